from itertools import groupby, islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Intrinsics, Modality
from kinetrace.devices import open_source
from kinetrace.devices.simulation import ACTIONS, SimulatedSource
from kinetrace.devices.simulation.performer.figure import Figure
from kinetrace.devices.simulation.performer.pose import STANDING, Curve
from kinetrace.devices.simulation.performer.repertoire import MOVEMENTS
from kinetrace.devices.source import SourceOptions

TINY = {"lens": Intrinsics.pinhole(80, 72, 63), "color": False}
FIGURE = Figure()
AT_REST = FIGURE.posed(dict(STANDING)).vertices


def run(source, seconds):
    return list(islice(source, round(30 * seconds)))


def test_frames_look_like_a_cameras():
    with SimulatedSource() as source:
        first, second = islice(source, 2)
    assert source.is_live
    assert source.is_simulated
    assert source.modality is first.modality is Modality.DEPTH
    assert (first.time, second.time) == (0, 1 / 30)
    assert (first.depth.shape, first.depth.dtype) == ((576, 640), np.uint16)
    assert (first.color.shape, first.color.dtype) == ((480, 640, 3), np.uint8)
    assert np.median(first.depth[220:260, 310:330]) == pytest.approx(2580, abs=50)
    assert not np.array_equal(first.depth, second.depth)
    assert not np.array_equal(first.color, second.color)


def test_colour_alone_shows_the_right_hand_on_the_pictures_left():
    source = SimulatedSource(lens=None)
    source.perform("wave")
    frames = run(source, 1)
    assert source.modality is frames[0].modality is Modality.COLOR
    changed = np.abs(frames[-1].color.astype(int) - frames[0].color).max(axis=2) > 60
    assert changed[:, :300].sum() > 5 * changed[:, 340:].sum()


def test_a_performer_out_of_view_leaves_the_room_in_the_picture():
    assert run(SimulatedSource(offset_mm=4000), 0.1)[-1].color.std() > 10


def test_a_seed_gives_one_stream():
    first, again, other = (run(SimulatedSource(seed, **TINY), 2)[-1].depth for seed in (4, 4, 5))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_routine_repeats_with_pauses_and_varied_takes():
    source = SimulatedSource(actions=("clap", "wave"), **TINY)
    run(source, 10)
    labels = source.labels
    assert [label.label for label in labels] == ["clap", "wave", "clap"]
    assert all(b.start - a.end > 1 for a, b in pairwise(labels))
    assert labels[0].end - labels[0].start != labels[2].end - labels[2].start


def test_a_request_waits_for_the_action_under_way_and_ends_the_routine():
    source = SimulatedSource(**TINY)
    run(source, 1.5)
    source.perform("jump")
    source.repeat(())
    source.perform("salute")
    assert run(source, 8)[0].time == 1.5
    under_way, requested = source.labels
    assert requested.label == "salute"
    assert 0 <= requested.start - under_way.end < 0.04


def test_an_unknown_action_is_refused_with_the_choices():
    with pytest.raises(KinetraceError, match=r"cartwheel.*swipe_left"):
        SimulatedSource(actions=["cartwheel"])


@pytest.mark.parametrize("action", ACTIONS)
def test_movements_run_smoothly_from_standing_to_standing_above_the_floor(action):
    movement = MOVEMENTS[action]
    times = np.linspace(0, movement.duration_s, round(30 * movement.duration_s))
    path = np.array([FIGURE.posed(movement.at(time)).vertices for time in times])
    np.testing.assert_allclose(path[[0, -1]], [AT_REST, AT_REST], atol=0.1)
    assert np.abs(path - AT_REST).max() > 150
    assert np.linalg.norm(np.diff(path, axis=0), axis=2).max() * 30 < 10_000  # mm/s
    assert path[..., 1].min() > -60


@given(st.lists(st.floats(-100, 100), min_size=2, max_size=6), st.floats(0, 1))
def test_a_curve_meets_its_keyframes_and_stays_between_them(values, share):
    curve = Curve.through(list(enumerate(values)))
    for time, (value, following) in enumerate(pairwise(values)):
        assert curve.at(time)[0] == pytest.approx(value, abs=1e-9)
        between = curve.at(time + share)[0]
        assert min(value, following) - 1e-9 <= between <= max(value, following) + 1e-9


def test_further_performers_come_and_go_and_act_only_on_their_spots():
    source = SimulatedSource(performers=3, **TINY)
    times = np.arange(0, 45, 0.25)
    for guest in source.performers[1:]:
        bodies = [guest.body_at(time) for time in times]
        is_there = [body is not None for body in bodies]
        assert [there for there, _ in groupby(is_there)][:4] == [False, True, False, True]
        assert len(guest.labels) > 3
        for label in guest.labels:
            x, _, z = bodies[np.searchsorted(times, label.start) - 1].vertices.mean(axis=0)
            assert label.person_x == pytest.approx(0.5 + 63 / 80 * x / z, abs=0.02)
    assert len(source.labels) == sum(len(guest.labels) for guest in source.performers)


@pytest.mark.parametrize("name", ["simulated:0", "simulated:7"])
def test_a_number_of_performers_out_of_range_is_refused(name):
    with pytest.raises(KinetraceError, match="1 to 6 performers"):
        open_source(name)


def test_a_number_after_the_name_gives_that_many_performers():
    assert len(open_source("Simulated:3", SourceOptions(color=False)).performers) == 3
