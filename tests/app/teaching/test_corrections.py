"""What is kept of the last seconds, and which of them a correction is about."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kinetrace.app.project import Project
from kinetrace.app.teaching import recent
from kinetrace.app.teaching.corrections import label_for_event, label_for_missed
from kinetrace.app.teaching.performance import PerformerState
from kinetrace.app.teaching.recent import RecentFrames, frames_between
from kinetrace.app.teaching.retraining import save_take
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Event, GestureKind, Guess, Label
from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.landmarks import Joint
from kinetrace.devices import open_source
from tests.app.made_up import someone, step_of

SOMEONE = {1: PerformerState(0)}


def noise(time):
    depth = np.random.default_rng(round(30 * time)).integers(0, 2**16, (24, 32), np.uint16)
    return Frame(time, depth, np.zeros((8, 8, 3), np.uint8), Intrinsics.pinhole(32, 24))


def states(*stretches):
    """Each is seconds, and by how many shoulder widths a hand rises and the body travels."""
    made, joints = [], np.zeros((33, 2))
    joints[Joint.LEFT_SHOULDER] = 40, 0
    for seconds, rise, travel in stretches:
        count = round(15 * seconds)
        for _ in range(count):
            joints = joints + np.array([40 * travel / count, 0])
            joints[Joint.RIGHT_WRIST, 1] -= 40 * rise / count
            made.append(PerformerState(len(made) / 15, 0.8 * bool(rise or travel), True, joints))
    return made


def test_memory_is_bounded_in_time_and_in_bytes(monkeypatch):
    kept = RecentFrames()
    for number in range(30 * 50):
        kept.add(noise(number / 30), SOMEONE)
    assert len(kept.snapshot()) == pytest.approx(15 * recent.KEPT_S, abs=2)
    monkeypatch.setattr(recent, "MOST_BYTES", 20_000)
    kept.add(noise(50), SOMEONE)
    assert 18_000 < sum(len(each.picture) for each in kept.snapshot()) <= 20_000
    kept.add(noise(100), {})
    assert (kept.snapshot(), kept.size_bytes) == ((), 0)


def test_a_saved_take_has_the_same_depth_and_its_label_in_the_files_time(tmp_path):
    kept = RecentFrames()
    for number in range(150):
        kept.add(noise(100 + number / 30), SOMEONE)
    frames = frames_between(kept.snapshot(), 101, 104)
    take = save_take(Project(tmp_path), frames, Label(102, 103, "../wave"))
    assert take.path.parent == tmp_path and take.label == Label(1, 2, "../wave")
    with open_source(take.path) as source:
        assert all(np.array_equal(each.depth, noise(101 + each.time).depth) for each in source)


def test_colour_comes_back_in_its_colours():
    color = np.full((16, 16, 3), (200, 90, 10), np.uint8)
    kept = RecentFrames()
    kept.add(Frame(0, color=color), SOMEONE)
    (frame,) = frames_between(kept.snapshot(), 0, 1)
    assert np.abs(frame.color.astype(int) - color).max() <= 2


def test_a_missed_gesture_is_not_the_walk_to_the_mouse():
    label = label_for_missed(
        "wave", states((3, 0, 0), (0.5, 2, 0), (0.5, -2, 0), (2, 0, 0), (3, 0, 4), (1, 0, 0))
    )
    assert (label.start, label.end) == pytest.approx((3, 4), abs=0.2)


def test_a_missed_pose_is_its_holding_and_not_the_lowering_of_the_arm():
    label = label_for_missed("up", states((2, 0, 0), (1, 2, 0), (4, 0, 0), (1, -2, 0), (2, 0, 0)))
    assert label.start < 2 and 4.8 <= label.end < 7


def test_of_two_movements_the_one_that_nearly_fired_is_taken():
    seen = states(*[(2, 0, 0), (0.5, 2, 0), (0.5, -2, 0)] * 2, (2, 0, 0))
    assert label_for_missed("wave", seen).start == pytest.approx(5, abs=0.2)
    seen[40] = replace(seen[40], top=(Guess("wave", 0.4),))
    assert label_for_missed("wave", seen).start == pytest.approx(2, abs=0.2)


def test_of_attempts_in_quick_succession_only_the_last_is_taken():
    label = label_for_missed(
        "wave", states(*[(0.6, 0, 0), (0.4, 2, 0), (0.4, -2, 0)] * 6, (1, 0, 0))
    )
    assert (label.start, label.end) == pytest.approx((7.6, 8.4), abs=0.2)


def test_what_is_not_in_memory_is_refused():
    model, event = SimpleNamespace(kinds={"up": GestureKind.HELD}), Event("wave", 2, 3, 3, 0.9)
    seen = states((8, 0, 0))
    assert label_for_event(event, NOTHING, seen, model).end == pytest.approx(3.5, abs=0.1)
    assert label_for_event(event, "up", seen, model).end == pytest.approx(5, abs=0.1)
    with pytest.raises(KinetraceError, match="too long ago"):
        label_for_event(event, NOTHING, seen[45:], model)
    with pytest.raises(KinetraceError, match="Nobody"):
        label_for_missed("wave", [])


def test_the_clicked_person_is_recorded_and_otherwise_whoever_moves():
    step = step_of(someone(1, 0, 10, energy=0.9), someone(2, 20, 40, energy=0.1))
    clicked, anyone = PerformerState.of(step, 2), PerformerState.of(step)
    assert (clicked.energy, clicked.person_x) == (0.1, 0.75)
    assert (anyone.energy, anyone.person_x) == (0.9, None)
    assert not PerformerState.of(step_of(someone(1, 0, 10, is_hidden=True))).is_in_view
