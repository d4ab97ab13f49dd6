"""Several people in depth: in generated rooms, cut out of them, and in a real room."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from benchmarks.crowds import IN_ROOMS_ONLY, SCENARIOS, WIDE, Score, crossing, idle
from benchmarks.finding import CRATE, GREY, USUAL, acting, beside, clip
from kinetrace.core.frame import Intrinsics
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.devices import open_source
from kinetrace.devices.simulation import SimulatedSource
from kinetrace.devices.simulation.scene.mesh import box, ease
from kinetrace.devices.source import SourceOptions
from staging import gliding, stand_about, together, without_room

pytestmark = pytest.mark.usefixtures("data")
COVERED_BY_OTHERS = {"side by side, 1.6 m", "half behind", "one arrives", "one leaves"}


def numbers_in(frames):
    """Those of the people who are seen, frame by frame."""
    tracker = DepthTracker()
    return [sorted(person.number for person in tracker.step(frame).people) for frame in frames]


def assert_kept_apart(recording, also_cut_out=True):
    frames = list(recording.with_surfaces())
    for view in [frames] + [[without_room(*each) for each in frames]] * also_cut_out:
        score = Score()
        score.add(view)
        assert (score.swaps, score.renumbered, score.extra) == (0, 0, 0)
        assert np.mean(score.found) > 0.95
        assert np.mean(score.overlaps) > 0.9
        assert score.delay_s < 1.01


@pytest.mark.parametrize("name", sorted((SCENARIOS | IN_ROOMS_ONLY).keys() - COVERED_BY_OTHERS))
def test_everybody_is_found_within_a_second_and_keeps_their_number(name):
    assert_kept_apart((SCENARIOS | IN_ROOMS_ONLY)[name](0), name in SCENARIOS)


@pytest.mark.parametrize("seed", range(5))
def test_people_who_cross_keep_their_numbers(seed):
    assert_kept_apart(crossing(seed))


def test_people_who_brush_past_each_other_do_not_bounce():
    rightwards = gliding(idle(0, 5, 0), [(1, -1000, 0), (4, 1000, 0)])
    leftwards = gliding(idle(1, 5, 0, 100), [(1, 1000, 0), (4, -1000, 0)])
    tracker = DepthTracker()
    scenes = [tracker.step(frame) for frame in together([rightwards, leftwards], WIDE)]
    before, after = (
        [person.number for person in sorted(scene.people, key=lambda person: person.centre_px)]
        for scene in (scenes[10], scenes[-1])
    )
    assert len(before) == 2
    assert after == before[::-1]


def test_someone_behind_another_is_hidden_and_someone_who_went_out_is_gone():
    tracker = DepthTracker()
    behind = [tracker.step(frame) for frame in SCENARIOS["hidden for four seconds"](0)][90]
    assert ([person.number for person in behind.people], behind.hidden) == ([1], {2})
    tracker = DepthTracker()
    *_, last = map(tracker.step, SCENARIOS["one leaves"](0))
    assert (len(last.people), last.hidden) == (1, set())


def test_a_cut_out_who_follows_blank_seconds_is_somebody_new(data):
    frame = next(iter(open_source(data / "utd-mhad/a1_s1_t1_depth.mat")))
    shown = [True] * 3 + [False] * 10 + [True] * 3 + [False] * 50 + [True]
    frames = [replace(frame, time=n / 10, depth=frame.depth * on) for n, on in enumerate(shown)]
    numbers = numbers_in(frames)
    assert numbers[0] == numbers[13] != numbers[-1]


@pytest.mark.parametrize(
    "thing",
    [
        lambda time_s: CRATE.moved((1500 - 900 * ease((time_s - 1) / 2), 0, 0)),
        lambda time_s: box((1400 - 500 * ease((time_s - 1) / 2), 0, 300), (800, 2000, 40), GREY),
        lambda time_s: box((600 * ease((time_s - 1) / 2) - 600, 0, -700), (120, 2600, 100), GREY),
        lambda time_s: box((0, 700 * ease(time_s - 1), -500), (1500, 300 * ease(time_s), 30), GREY),
    ],
    ids=["a crate", "a door", "a post across the body", "a board across the hips"],
)
def test_things_that_move_or_part_a_body_add_nobody(thing):
    numbers = numbers_in(beside(thing, acting())(1))
    assert {number for shown in numbers for number in shown} == {1}


def test_a_plant_behind_a_chair_is_no_second_person():
    recording = stand_about(clip(1, 0), 3, replace(USUAL, distance_mm=3000), 142, restless=False)
    assert numbers_in(recording) == [[1]] * 46


def test_a_real_clip_set_in_a_real_room_is_a_second_person(data):
    options = SourceOptions(depth_scale=6000 / 65535, fps=15)
    room = list(open_source(data / "ur-fall/fall-01-cam0-d", options))
    waving = list(open_source(data / "utd-mhad/a3_s1_t1_depth.mat"))

    def both(frame, pasted):
        body = np.roll(pasted.depth.repeat(2, 0).repeat(2, 1), (-30, -210), (0, 1))
        return replace(frame, depth=np.where(body > 0, body, frame.depth))

    assert numbers_in(map(both, room[:40], waving, strict=False))[10:] == [[1, 2]] * 30


def test_simulated_guests_are_numbered_as_they_come():
    source = SimulatedSource(performers=3, lens=Intrinsics.pinhole(160, 144, 126), color=False)
    numbers = numbers_in(islice(source, 0, 300, 2))
    assert list(dict.fromkeys(map(tuple, numbers))) == [(1,), (1, 2), (1, 2, 3)]
