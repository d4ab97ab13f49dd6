"""Postures through the whole pipeline, on real recordings and on the simulated performer."""

from itertools import groupby, islice

import pytest

from benchmarks.postures import (
    DESCRIBED,
    KTH_PASSES,
    Performance,
    during,
    held_at_both_ends,
    simulated,
    spells_of,
    timeline,
    timeline_of,
)
from kinetrace.core.events import EVENT_PREFIX
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices import open_source
from kinetrace.devices.source import SourceOptions
from tests.core.performances import events_of, exam, taught_model


def reading(shown):
    return Performance("", shown).reading


@pytest.mark.parametrize("name", KTH_PASSES)
def test_kth_reads_as_walk_and_run(data, name):
    postures = timeline_of(data / "kth" / name)
    readings = [reading(during(postures, a / 25, b / 25)) for a, b in KTH_PASSES[name]]
    assert readings == ["walk" if "walking" in name else "run"] * 4
    assert not {"jump", "lie"} & set(during(postures))


@pytest.mark.parametrize("clip", [clip for clip in DESCRIBED if not clip.endswith("visitors")])
def test_a_clip_shows_the_postures_that_its_description_implies_and_no_others(data, clip):
    wanted, allowed = DESCRIBED[clip]
    spells = spells_of(data, clip)
    assert wanted <= set(spells) <= wanted | allowed
    assert "lie" not in wanted or spells[-1] == "lie"


def test_standing_seen_from_above_and_behind_is_not_sitting(data):
    with open_source(data / "everyday/visitors.mp4") as source:
        postures = timeline(frame for frame in islice(source, 260) if frame.time > 17)
    assert set(during(postures)) == {"standing", "walk"}


def test_a_landmark_file_has_postures(data):
    assert set(during(timeline_of(data / "pose-streams/p1-67.pose.npz"))) == {"standing", "walk"}


@pytest.mark.parametrize("person", [3, 7])
@pytest.mark.parametrize(("action", "spells"), [(25, "standing sit"), (24, "sit standing")])
def test_real_sitting_in_depth_is_never_a_squat(data, person, action, spells):
    frames = held_at_both_ends(data / f"utd-mhad/a{action}_s{person}_t1_depth.mat")
    assert " ".join(word for word, _ in groupby(during(timeline(frames)))) == spells


def test_walking_towards_a_real_kinect(data):
    postures = timeline_of(data / "ur-fall/fall-01-cam0-d", SourceOptions(6000 / 65535, fps=15))
    assert set(during(postures, end_s=2.7)) == {"standing", "walk"}


@pytest.mark.parametrize("person", [3, 7])
def test_real_squats_read_as_squat(data, person):
    clips = sorted((data / "utd-mhad").glob(f"a27_s{person}_*"))
    assert [reading(during(timeline_of(clip))) for clip in clips] == ["squat"] * 3


@pytest.mark.parametrize("action", [3, 7, 12, 17, 21, 22, 24, 25])
def test_real_arm_gestures_bending_and_sitting_are_never_lie_or_jump(data, action):
    for person in (3, 7):
        shown = during(timeline_of(data / f"utd-mhad/a{action}_s{person}_t1_depth.mat"))
        assert shown and not {"jump", "lie"} & set(shown)


@pytest.mark.parametrize("has_depth", [True, False], ids=["depth", "colour"])
def test_the_simulated_performers_movements(has_depth):
    actions = ("jump", "squat", "walk_across", "run_across", "lie", "sit")
    readings = [performance.reading for performance in simulated(has_depth, 20, actions)]
    assert readings == ["jump", "squat", "walk", "run", "lie", "sit"]


def test_posture_events_are_the_changes_and_leave_the_gestures_alone():
    recognizer = Recognizer(taught_model(), Tuning(posture_events=True))
    steps = [recognizer.step(frame) for frame in exam().frames]
    gestures, announced = [], None
    for step in steps:
        for event in step.events:
            if event.label.startswith(EVENT_PREFIX):
                assert event.label != announced
                announced = event.label
            else:
                gestures.append(event)
        assert announced == (step.posture and EVENT_PREFIX + step.posture)
    assert {step.posture for step in steps} == {None, "standing", "run"}
    assert gestures == events_of(taught_model(), exam().frames)
