"""Teaching from landmarks: kinds, small gestures, silence, and changes of mind."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from benchmarks.own_gestures import small, stream_models
from kinetrace.core import KinetraceError, Recipe, Recognizer, Tuning, load_model, save_model, train
from kinetrace.core.evaluation.reports import classify_take
from kinetrace.core.events import NOTHING, GestureKind
from kinetrace.core.frame import Modality
from staging.control import corpus
from staging.control.cameras import projected
from tests.core.stick_figures import (
    CHOP,
    POINT,
    SWIPE,
    WAVE,
    figure,
    labels_given,
    takes_from,
    teach,
)

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1"
NAMES = ["hello", "point", "chop"]


@pytest.fixture(scope="module")
def model():
    return teach([WAVE, POINT, CHOP] * 3)


@pytest.fixture(scope="module")
def exam():
    return figure([WAVE, POINT, CHOP] * 2, seed=7)


def mirror_image(track):
    other_side = [*range(11), *np.arange(11, 33).reshape(-1, 2)[:, ::-1].flat]
    bodies = track.bodies[:, other_side] * (-1, 1, 1, 1) + (640, 0, 0, 0)
    return track.of_bodies(bodies.astype("f"), is_metric=False)


def test_the_kinds_are_told_from_the_takes(model):
    kinds = GestureKind.REPEATED, GestureKind.HELD, GestureKind.ONE_OFF
    assert model.kinds == dict(zip(NAMES, kinds, strict=True))


def test_each_gesture_fires_once_and_a_lasting_one_before_it_ends(model, exam):
    track, labels = exam
    recognizer = Recognizer(model)
    steps = [recognizer.step(frame) for frame in track.frames()]
    events = [event for step in steps for event in step.events]
    assert [event.label for event in events] == NAMES * 2
    for event, label in zip(events, labels, strict=True):
        holding = [
            s.time
            for s in steps
            if s.people[0].holding == label.label and label.start < s.time < label.end + 2
        ]
        if label.label == "chop":
            assert not holding
            assert event.at < label.end + 0.7
        else:
            assert event.at < label.end - 1.8  # It lasts for about 3 s
            assert (holding[0], holding[-1]) == pytest.approx((event.at, label.end + 0.6), abs=0.6)


def test_whole_clips_are_classified_from_landmarks_alone(model, exam):
    takes = [take for take in takes_from(*exam) if take.label != NOTHING]
    assert [classify_take(model, take).label for take in takes] == NAMES * 2


def test_the_other_hand_counts_only_when_it_is_asked_for(model, exam):
    image = mirror_image(exam[0])
    assert labels_given(model, image) == []
    assert labels_given(teach([WAVE, POINT, CHOP] * 3, both_hands=True), image) == NAMES * 2


@pytest.mark.parametrize("fps", [8, 20, 30])
def test_the_frame_rate_does_not_matter(model, exam, fps):
    frames = list(exam[0].frames())
    times = np.arange(0, frames[-1].time, 1 / fps)
    retimed = (replace(frames[round(time * 15)], time=time) for time in times.tolist())
    assert [event.label for event in Recognizer(model).events(retimed)] == NAMES * 2


def test_sensitivity_only_adds_or_removes_events(exam):
    extended = teach([POINT, CHOP] * 3, base=load_model(modality=Modality.COLOR))
    track = figure([WAVE, SWIPE, POINT, CHOP, SWIPE], seed=3)[0]
    found = [
        set(Recognizer(extended, Tuning(sensitivity)).events(track.frames()))
        for sensitivity in (0, 0.3, 0.5, 0.8, 1)
    ]
    assert found[2]
    assert all(fewer <= more for fewer, more in pairwise(found))


def test_the_model_survives_saving(model, exam, tmp_path):
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert loaded.kinds == model.kinds
    before, after = (list(Recognizer(m).events(exam[0].frames())) for m in (model, loaded))
    assert after == before


def test_labels_are_renamed_merged_and_deleted_without_retraining(model, exam):
    changed = model.renamed({"hello": "hi", "point": "hi", "chop": None})
    assert changed.labels == ("hi",)
    assert labels_given(changed, exam[0]) == ["hi"] * 4


def test_a_users_name_for_a_bundled_gesture_replaces_it():
    bundled, track = load_model(modality=Modality.COLOR), figure([SWIPE, WAVE] * 2, seed=9)[0]
    assert labels_given(bundled, track) == ["swipe_left", "wave"] * 2
    assert labels_given(teach([SWIPE] * 3, base=bundled), track) == ["next", "wave"] * 2


def test_one_take_of_nothing_silences_a_bundled_mistake_and_no_more():
    bundled, (track, labels) = load_model(modality=Modality.COLOR), figure([SWIPE], seed=4)
    wrong = takes_from(track, (replace(labels[0], label=NOTHING, end=labels[0].end + 1),))
    corrected = train(wrong, Recipe(), base=bundled)
    assert corrected.labels == bundled.labels
    assert labels_given(bundled, track) == ["swipe_left"]
    assert labels_given(corrected, track) == []
    assert labels_given(corrected, figure([WAVE], seed=4)[0]) == ["wave"]


def test_a_model_of_the_motion_history_refuses_landmarks(exam):
    old = load_model(FORMAT_1 / "color.npz")
    with pytest.raises(KinetraceError, match="needs pictures"):
        labels_given(old, exam[0])
    with pytest.raises(KinetraceError, match="needs pictures"):
        classify_take(old, takes_from(*exam)[0])


def test_the_papers_features_refuse_landmarks(exam):
    with pytest.raises(KinetraceError, match="landmark files have none"):
        train(takes_from(*exam), Recipe("mhi-hu"))


def test_a_taught_model_is_silent_in_strangers_everyday_movement(model, data):
    clips = [c for c in corpus.skeleton_clips(data) if c.set_name == "cad60" and c.person == "3"]
    rng = np.random.default_rng(0)
    assert len(clips) > 100
    assert [
        label for c in clips[::2] for label in labels_given(model, projected(c.joints_mm, rng))
    ] == []


def test_three_real_takes_teach_a_persons_other_takes(data):
    counts = [counts for _, counts in stream_models(data, ["p2", "p3"])]
    assert sum(each["found"] for each in counts) >= 0.85 * sum(each["takes"] for each in counts) > 0


def test_a_nod_a_tilt_and_a_finger_are_found_among_talking(data):
    counts = small(data, ["p2", "p3"], has_details=True)["all"]
    assert counts["found"] >= 0.85 * counts["takes"] > 0
    assert counts["extra"] <= 0.15 * counts["takes"]
