"""The bundled control gestures. Nothing in `everyday` or `gmdcsa24` was trained on."""

from dataclasses import replace

import numpy as np
import pytest

from kinetrace.core import Modality, Recognizer, load_model
from kinetrace.core.events import BODY_MOVEMENTS
from kinetrace.devices import open_source
from kinetrace.devices.datasets import load_examples
from staging import Clip, Conditions, stage
from staging.capsules import CapsuleVideo
from staging.control.cameras import projected
from staging.skeletons import mirrored
from tests.core.stick_figures import standing_mm

SHARED = {"wave", "swipe_left", "swipe_right", "circle_clockwise", "circle_counterclockwise"}
SHARED |= {"clap", "push", "raise_hand", "arms_up", "arms_out"}
COLOR_ONLY = {"swipe_up", "swipe_down", "thumbs_up", "open_palm"}
RELEASED_COLOR = {"throw", "two_hand_wave", "squat", "jog", "side_kick", "bend", "cross_arms"}


@pytest.fixture(scope="module")
def models():
    return {
        modality: load_model(modality=modality) for modality in (Modality.DEPTH, Modality.COLOR)
    }


def gestures_in(model, frames):
    return [e.label for e in Recognizer(model).events(frames) if e.label not in BODY_MOVEMENTS]


def test_the_control_gestures_are_on_and_no_released_label_is_lost(models):
    depth, color = models.values()
    assert set(depth.default_labels) >= SHARED
    assert set(color.default_labels) >= SHARED | COLOR_ONLY
    assert len(set(depth.labels) - {"raise_hand", "arms_up", "arms_out"}) == 37
    assert set(color.labels) == SHARED | COLOR_ONLY | RELEASED_COLOR


def _stroke(start, end):
    def movement(p):
        p.lift(np.array(start))
        p.pause(0.2, 0.2)
        p.go(np.array(end), 0.5, bow=0)
        p.label("", 0)

    return movement


def _hold(place, both=False):
    def movement(p):
        p.lift(np.array(place), both)
        p.pause(3, 3)
        p.label("", 0)

    return movement


def _wave(p):
    p.lift(np.array([-0.8, 1.0, -0.4]))
    p.trace(4, lambda t: np.sin(12 * t)[:, None] * (0.3, 0, 0))
    p.label("", 0)


@pytest.mark.parametrize("modality", [Modality.DEPTH, Modality.COLOR])
@pytest.mark.parametrize(
    ("movement", "right", "left"),
    [
        (_wave, "wave", "wave"),
        (_stroke((-1.2, 0, -0.9), (0.4, 0, -0.9)), "swipe_left", "swipe_right"),
        (_hold((-0.7, 1.6, -0.2)), "raise_hand", "raise_hand"),
        (_hold((-1.1, 1.5, -0.2), both=True), "arms_up", "arms_up"),
        (_hold((-2.2, 0, -0.1), both=True), "arms_out", "arms_out"),
    ],
)
def test_getting_there_and_back_is_no_second_gesture(models, modality, movement, right, left):
    joints_mm = standing_mm([movement], np.random.default_rng(3))[0]
    for joints, label in ((joints_mm, right), (mirrored(joints_mm), left)):
        if modality is Modality.DEPTH:
            frames = CapsuleVideo(joints, Conditions(fps=15), seed=1).in_room()
        else:
            frames = projected(joints, np.random.default_rng(0)).frames()
        assert gestures_in(models[modality], frames) == [label]


def test_a_gesture_does_not_silence_one_that_follows_at_once(models, data):
    """The model has seen these clips, so this tests the merging and gives no score."""
    paths = [data / f"msr-action3d/a{action}_s01_e01_sdepth.mat" for action in (10, 11, 12, 17, 18)]
    clips = list(map(Clip.from_example, load_examples(paths).examples))
    recording = stage(clips, Conditions(fps=15, pause_s=(0, 0)), seed=1)
    assert gestures_in(models[Modality.DEPTH], recording) == [e.label for e in recording.labels]


@pytest.mark.parametrize("name", ["home-1-16", "home-3-18", "walking"])
def test_everyday_video_is_silent(models, data, name):
    with open_source(data / "everyday" / f"{name}.mp4") as source:
        assert gestures_in(models[Modality.COLOR], source) == []


def test_two_people_wave_side_by_side_under_two_numbers(models, data):
    def pictures(name):
        with open_source(data / "iri-gestures/moving/greeting" / name) as source:
            return list(source)

    frames = [
        replace(one, color=np.hstack([one.color, other.color]))
        for one, other in zip(pictures("s3_4m.mp4"), pictures("s7_4m.mp4"), strict=False)
    ]
    events = Recognizer(models[Modality.COLOR]).events(frames)
    assert sorted((event.person, event.label) for event in events) == [(1, "wave"), (2, "wave")]


def test_a_pose_that_the_file_ends_in_is_decided_by_finishing(models):
    rng = np.random.default_rng(3)
    joints_mm, [label] = standing_mm([_hold((-0.7, 1.6, -0.2))], rng)
    frames = [f for f in projected(joints_mm, rng).frames() if f.time < label.end - 2.65]
    recognizer = Recognizer(models[Modality.COLOR])
    assert not any(recognizer.step(frame).events for frame in frames)
    [event] = recognizer.finish()
    assert event.label == "raise_hand"
    assert event.start <= event.end <= event.at <= recognizer.time
