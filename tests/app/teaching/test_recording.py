"""The guide and free recording, on made-up motion and tiny frames, with real files."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinetrace.app.project import Project
from kinetrace.app.teaching.free import FreeRecording
from kinetrace.app.teaching.guide import NOTHING_S, Guide, Phase
from kinetrace.app.teaching.performance import HELD_S, REPEATED_S, SMALL_S, PerformerState
from kinetrace.app.teaching.performer import assign_actions
from kinetrace.app.teaching.plan import PlannedTake, gesture_names, plan_takes
from kinetrace.app.teaching.takes import delete_take, list_takes
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING
from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.landmarks import Joint
from kinetrace.devices import open_source, recorder
from kinetrace.devices.datasets import load_examples

STILL, MOVING = 0.01, 0.8


class Studio:
    """A camera whose depth says how much the person moves, so that files can be checked."""

    def __init__(self, folder, fps=15):
        self.project, self.fps = Project(folder), fps
        self.recorder = self.session = None
        self.time = 1000.0

    def guide(self, *plan):
        plan = [
            PlannedTake(planned, "Ann") if isinstance(planned, str) else planned for planned in plan
        ]
        self.session = Guide(plan, self.project, self)
        return self.session

    def free(self):
        self.session = FreeRecording(self.project, self, "Ann")
        return self.session

    def spend(self, seconds, energy=STILL, is_in_view=True, hand_up=None):
        """Unless `hand_up` says otherwise, a hand is up while there is motion."""
        joints = np.zeros((33, 2))
        joints[Joint.LEFT_SHOULDER] = 40, 0
        joints[Joint.RIGHT_WRIST] = 0, -60 * (energy == MOVING if hand_up is None else hand_up)
        for _ in range(max(1, round(seconds * self.fps))):
            self.time += 1 / self.fps
            if self.recorder:
                depth = np.full((8, 8), round(1000 * energy), np.uint16)
                self.recorder.write(Frame(self.time, depth, None, Intrinsics.pinhole(8, 8, 8)))
            self.session.step(PerformerState(self.time, energy, is_in_view, joints))

    def reach(self, phase, energy=STILL, hand_up=None):
        began = self.time
        while self.session.phase is not phase:
            assert self.time - began < 30, f"stuck in {self.session.phase}"
            self.spend(0, energy, hand_up=hand_up)
        return self.time - began

    def perform(self, seconds=1.5):
        self.reach(Phase.PERFORMING)
        self.spend(0.4)
        self.spend(seconds, MOVING)
        self.reach(Phase.SAVED)

    def takes(self):
        return list_takes(self.project)[0]


def motion_in(path):
    with open_source(path) as source:
        times = [frame.time for frame in source if frame.depth[0, 0] > 100]
    return pytest.approx((times[0], times[-1]), abs=0.21)


def span(take):
    return take.label.start, take.label.end


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path / "project")


@pytest.mark.parametrize("fps", [5, 15, 60])
def test_each_take_is_a_file_with_its_motion_labelled(tmp_path, fps):
    studio = Studio(tmp_path, fps)
    studio.guide(*plan_takes(["../x", "挥手"], "Ann", 1))
    studio.reach(Phase.SAVED)
    studio.perform(1.0)
    studio.perform(4.0)
    studio.reach(Phase.DONE)
    takes = {take.label.label: take for take in studio.takes()}
    assert {take.path.parent for take in takes.values()} == {tmp_path}
    for name in ("../x", "挥手"):
        assert span(takes[name]) == motion_in(takes[name].path)
    assert np.diff(span(takes[NOTHING])) == pytest.approx(NOTHING_S, abs=1.2)
    assert len(load_examples([tmp_path]).examples) == 3


def test_an_early_start_and_a_pause_inside_belong_to_the_take(studio):
    guide = studio.guide("reach")
    studio.spend(0)
    studio.spend(guide.remaining_s - 0.4)
    for seconds, energy in ((1.5, MOVING), (0.7, STILL), (1.0, MOVING)):
        studio.spend(seconds, energy)
    studio.reach(Phase.DONE)
    (take,) = studio.takes()
    assert span(take) == motion_in(take.path)


def test_it_waits_for_a_person_and_asks_again_if_they_leave(studio):
    guide = studio.guide("wave")
    studio.spend(60, is_in_view=False)
    assert guide.phase is Phase.WAITING and not studio.project.recordings()
    studio.reach(Phase.PERFORMING)
    studio.spend(1, MOVING)
    studio.spend(5, is_in_view=False)
    assert guide.phase is Phase.WAITING and not studio.project.recordings()
    studio.perform()
    assert len(studio.takes()) == 1


@pytest.mark.parametrize("jump_s", [-500, 30])
def test_a_jump_in_time_repeats_the_take(studio, jump_s):
    guide = studio.guide("wave")
    studio.reach(Phase.PERFORMING)
    studio.time += jump_s
    studio.spend(0)
    assert guide.phase is Phase.WAITING
    studio.perform()
    (take,) = studio.takes()
    assert span(take) == motion_in(take.path)


def test_a_gesture_too_small_to_show_as_motion_is_kept_whole_at_the_first_try(studio):
    studio.guide("nod")
    studio.reach(Phase.PERFORMING)
    assert studio.reach(Phase.SAVED) == pytest.approx(SMALL_S, abs=0.2)
    (take,) = studio.takes()
    assert take.label.start > 0.5 and np.diff(span(take)) > SMALL_S


def test_a_held_pose_is_labelled_with_rest_before_it_and_two_seconds_of_holding(studio):
    studio.guide("arm up")
    studio.reach(Phase.PERFORMING)
    studio.spend(1.5)
    studio.spend(1, MOVING)
    assert studio.reach(Phase.SAVED, hand_up=True) == pytest.approx(HELD_S, abs=0.2)
    (take,) = studio.takes()
    first, last = motion_in(take.path).expected
    assert take.label.start < first - 0.5 and take.label.end >= last + HELD_S - 0.2


def test_a_free_mark_gives_up_the_start_of_the_next_gesture(studio):
    free = studio.free()
    studio.spend(2)
    free.mark("nod")
    studio.spend(2)
    studio.spend(0.6, MOVING)
    free.mark("wave")
    studio.spend(1, MOVING)
    studio.spend(4)
    free.stop()
    nod, wave = studio.takes()
    assert span(nod) == pytest.approx((1, 4), abs=0.2)
    assert span(wave) == motion_in(wave.path)


def test_someone_who_never_keeps_still_is_not_held_up_for_ever(studio):
    studio.guide("wave")
    studio.reach(Phase.SETTLING, MOVING)
    studio.reach(Phase.PERFORMING, MOVING)
    assert studio.reach(Phase.SAVED, MOVING) == pytest.approx(REPEATED_S, abs=0.8)


def test_a_redone_take_stays_until_the_new_one_is_saved(studio):
    studio.guide("wave")
    studio.perform()
    (old,) = studio.takes()
    studio.guide(PlannedTake("wave", "Ann", replaces=old))
    studio.reach(Phase.PERFORMING)
    studio.session.stop()
    assert studio.takes() == [old] and studio.project.recordings() == [old.path]
    studio.guide(PlannedTake("wave", "Ann", replaces=old))
    studio.perform()
    (new,) = studio.takes()
    assert new.path != old.path and list(studio.project.trash_folder.rglob(old.path.name))


def test_a_full_disk_is_reported_and_keeps_the_finished_takes(studio, monkeypatch):
    guide = studio.guide("wave", "clap")
    studio.perform()
    studio.reach(Phase.PERFORMING)
    monkeypatch.setattr(recorder, "RESERVE_BYTES", 2**80)
    with pytest.raises(KinetraceError, match="nearly full"):
        studio.perform()
    guide.stop()
    assert "wave" in [take.label.label for take in studio.takes()]
    assert load_examples([studio.project.folder]).examples


def test_a_late_or_corrected_key_marks_the_whole_movement(studio):
    free = studio.free()
    studio.spend(2)
    studio.spend(0.5, MOVING)
    free.mark("wrong")
    studio.spend(0.3, MOVING)
    free.mark("wave")
    studio.spend(1, MOVING)
    studio.spend(3)
    assert free.marking is None
    free.mark(NOTHING)
    studio.spend(20)
    free.stop()
    wave, nothing = studio.takes()
    assert wave.label.label == "wave" and span(wave) == motion_in(wave.path)
    assert np.diff(span(nothing)) == pytest.approx(20, abs=0.2)


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "b", NOTHING, None]),
            st.floats(0, 2),
            st.sampled_from([STILL, MOVING]),
        ),
        max_size=8,
    )
)
def test_any_keys_give_a_labels_file_that_reads_back(tmp_path_factory, presses):
    studio = Studio(tmp_path_factory.mktemp("free"))
    free = studio.free()
    for name, seconds, energy in presses:
        free.mark(name)
        studio.spend(seconds, energy)
    free.stop()
    assert len(studio.takes()) == free.saved_count
    if free.saved_count:
        assert len(load_examples([studio.project.folder]).examples[0].labels) == free.saved_count


def test_deleting_trashes_only_a_guided_recording_and_can_be_undone(studio):
    studio.guide("wave")
    studio.perform()
    free = studio.free()
    studio.spend(1)
    free.mark("clap")
    studio.spend(1, MOVING)
    free.stop()
    before = studio.takes()
    undos = [delete_take(studio.project, take) for take in before]
    assert not studio.takes() and studio.project.recordings() == [free.recording.recorder.path]
    for undo in undos:
        undo()
    assert studio.takes() == before
    with pytest.raises(KinetraceError, match="meanwhile"):
        delete_take(studio.project, replace(before[0], label=before[1].label))


KILLED = """
import os, sys, time
from pathlib import Path
from tests.app.teaching.test_recording import *
guided, free = Studio(Path(sys.argv[1])), Studio(Path(sys.argv[1]))
guided.guide("guided", "unfinished")
guided.perform()
guided.reach(Phase.PERFORMING)
free.free()
free.spend(1)
free.session.mark("free")
free.spend(1, MOVING)
while not free.session.saved_count:
    free.spend(0)
    time.sleep(0.002)
os._exit(9)
"""


def test_a_killed_process_leaves_every_finished_take_readable(tmp_path, pytestconfig):
    command = [sys.executable, "-c", KILLED, str(tmp_path)]
    assert subprocess.run(command, cwd=pytestconfig.rootpath, timeout=100).returncode == 9
    takes = list_takes(Project(tmp_path))[0]
    assert sorted(take.label.label for take in takes) == ["free", "guided"]
    assert all(span(take) == motion_in(take.path) for take in takes)
    assert len(load_examples([tmp_path]).examples) == 2


def test_names_as_people_type_them():
    typed = "  Wave \r\n\nwave\nLights  ON\nNothing\n\u200b\na, b"
    assert gesture_names(typed, known=["lights on"]) == ["Wave", "lights on", "a, b"]
    with pytest.raises(KinetraceError, match="Shorten"):
        gesture_names("x" * 201)


def test_the_performer_gives_each_name_a_movement_of_its_own():
    actions = assign_actions(["hello", "Salute", NOTHING, "привет", "hello"], {})
    assert actions["Salute"] == "salute" and len(set(actions.values())) == len(actions) == 3


def test_a_gesture_keeps_its_movement_whatever_is_recorded_later():
    first = assign_actions(["a", "b", "c"], {})
    later = assign_actions(["d", "b"], first)
    assert first.items() <= later.items()
    assert len(set(later.values())) == 4
