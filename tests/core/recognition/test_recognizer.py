import gc
import math
import time
import tracemalloc
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import GestureKind
from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices import open_source
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.simulation import SimulatedSource
from kinetrace.devices.simulation.performer.gait import on_the_spot
from kinetrace.devices.simulation.performer.repertoire import MOVEMENTS
from tests.core.performances import GESTURES, LENS, events_of, exam, perform, taught_model


@pytest.fixture(scope="module")
def model():
    return taught_model()


@pytest.fixture(scope="module")
def usual(model):
    return events_of(model, exam().frames)


def retimed(frames, start_s=0.0):
    return [replace(frame, time=start_s + n / 15) for n, frame in enumerate(frames)]


def labels_of(events):
    return tuple(event.label for event in events)


def assert_sound(step):
    numbers = [step.time, step.energy, *(guess.score for guess in step.top)]
    assert np.isfinite([*numbers, *step.hu_moments.ravel()]).all()
    for event in step.events:
        assert event.start <= event.end <= event.at < math.inf
        assert 0 <= event.score <= 1


def test_each_action_gives_one_prompt_event(model, usual):
    assert tuple(exam().found_by(model)) == GESTURES
    for event, label in zip(usual, exam().labels, strict=True):
        if model.kinds[event.label] is GestureKind.ONE_OFF:
            assert (event.start, event.end) == pytest.approx((label.start, label.end), abs=0.8)
        else:
            assert label.start < event.start < event.at < label.end
        assert event.end <= event.at < label.end + 1.5


def test_events_are_decided_from_the_frames_until_then(model, usual):
    recognizer = Recognizer(model)
    steps = [recognizer.step(frame) for frame in exam().frames if frame.time < usual[0].at + 0.01]
    assert steps[-1].events == (usual[0],)
    assert usual[0].label in {step.provisional.label for step in steps if step.provisional}
    for step in steps:
        scores = [guess.score for guess in step.top]
        assert scores == sorted(scores, reverse=True)


def test_standing_still_gives_no_event_and_no_guess(model):
    recognizer = Recognizer(model)
    steps = [
        recognizer.step(frame)
        for frame in islice(SimulatedSource(3, (), lens=LENS, color=False), 150)
    ]
    assert steps[-1].sighting.person
    assert not any(step.events or step.provisional for step in steps)


def test_an_action_at_the_very_end_is_decided_by_finishing(model, usual):
    frames = [frame for frame in exam().frames if frame.time < usual[0].at - 0.01]
    assert labels_of(events_of(model, frames)) == GESTURES[:1]


def test_the_replay_speed_does_not_matter(model, usual):
    def haltingly():
        for number, frame in enumerate(exam().frames):
            time.sleep(0.8 if number == 35 else 0.001)
            yield frame

    assert events_of(model, haltingly()) == usual


def test_a_recording_gives_the_events_that_were_seen_live(model, usual, tmp_path):
    with Recorder(tmp_path / "take.mkv") as recorder:
        for frame in exam().frames:
            recorder.write(frame)
    with open_source(tmp_path / "take.mkv") as source:
        assert events_of(model, source) == usual


def test_dropped_frames_lose_no_action(model):
    kept = np.random.default_rng(0).random(len(exam().frames)) > 0.2
    frames = [frame for frame, keep in zip(exam().frames, kept, strict=True) if keep]
    assert labels_of(events_of(model, frames)) == GESTURES


@pytest.mark.parametrize("jitter_px", [0, 400])
def test_the_dead_band_does_not_change_the_events(model, usual, jitter_px):
    events = events_of(model, exam().frames, Tuning(jitter_px=jitter_px))
    assert labels_of(events) == GESTURES
    assert [e.score for e in events] == pytest.approx([e.score for e in usual], abs=0.02)


def test_a_long_activity_is_one_event(model, monkeypatch):
    monkeypatch.setitem(MOVEMENTS, "long_jog", on_the_spot(16, running=True))
    performance = perform(("long_jog",))
    [event], [label] = events_of(model, performance.frames), performance.labels
    assert event.label == "jog"
    assert (event.start, event.end) == pytest.approx((label.start, label.end), abs=1.5)


def test_a_disabled_label_is_silent_and_does_not_become_another(model, usual):
    recognizer = Recognizer(model, Tuning(disabled_labels=frozenset({"flap"})))
    steps = [recognizer.step(frame) for frame in exam().frames]
    assert [event for step in steps for event in step.events] == usual[1:]
    guesses = [guess for step in steps for guess in (*step.top, step.provisional) if guess]
    assert "flap" not in labels_of(guesses)


def test_sensitivity_lets_more_doubtful_actions_through(model):
    vocabulary = replace(model.vocabularies[0], detectors=())
    usual = events_of(replace(model, vocabularies=(vocabulary,)), exam().frames)
    # Moving each label's edge makes the three gestures score 0.9, 0.62 and 0.28.
    shifts = {e.label: (e.score - s) / 2 for e, s in zip(usual, (0.9, 0.62, 0.28), strict=True)}
    prototypes = vocabulary.prototypes
    least = prototypes.least_cosines + [shifts[vocabulary.labels[k]] for k in prototypes.classes]
    vocabulary = replace(vocabulary, prototypes=replace(prototypes, least_cosines=least))
    doubtful = replace(model, vocabularies=(vocabulary,))
    for count, sensitivity in enumerate((0, 0.5, 1), start=1):
        events = events_of(doubtful, exam().frames, Tuning(sensitivity))
        assert tuple(event.label for event in events) == GESTURES[:count]


def test_a_step_does_not_change_afterwards():
    recognizer = Recognizer(None)
    kept = [(step, step.projections.copy()) for step in map(recognizer.step, exam().frames[:50])]
    assert all(view.any() for view in kept[-1][1])
    assert all(np.array_equal(step.projections, copy) for step, copy in kept)


def test_colour_has_estimated_side_views():
    recognizer = Recognizer(None)
    frames = islice(SimulatedSource(actions=("flap",), lens=None), 0, 80, 2)
    projections = np.array([recognizer.step(frame).projections for frame in frames])
    assert projections.any(axis=(0, 2, 3)).all()


def test_a_depth_model_refuses_colour(model):
    with pytest.raises(KinetraceError, match=r"depth.*colour"):
        Recognizer(model).step(Frame(0, color=np.zeros((120, 160, 3), np.uint8)))


def test_memory_stays_constant(model):
    recognizer, count = Recognizer(model, Tuning(posture_events=True)), len(exam().frames)
    sizes = []
    tracemalloc.start()
    try:
        for number, frame in enumerate(islice(cycle(exam().frames), 4 * count)):
            recognizer.step(replace(frame, time=number / 15))
            if number % count == count - 1:
                gc.collect()
                sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[-1] - sizes[1] < 200_000


SHAPE = (LENS.height, LENS.width)
ODD_FRAMES = {
    "zero": lambda frame: replace(frame, depth=np.zeros(SHAPE, np.uint16)),
    "saturated": lambda frame: replace(frame, depth=np.full(SHAPE, 65535, np.uint16)),
    "nan": lambda frame: replace(frame, depth=np.full(SHAPE, np.nan, np.float32)),
    "smaller": lambda frame: replace(frame, depth=frame.depth[::2, ::2]),
    "one pixel": lambda f: Frame(f.time, f.depth[:1, :1], None, Intrinsics.pinhole(1, 1)),
    "no pixels": lambda frame: replace(frame, depth=frame.depth[:0]),
    "no picture": lambda frame: Frame(frame.time),
    "repeated time": lambda frame: replace(frame, time=2.0),
    "backward time": lambda frame: replace(frame, time=4 - frame.time),
    "far time": lambda frame: replace(frame, time=frame.time + 1e6),
    "nan time": lambda frame: replace(frame, time=math.nan),
    "infinite time": lambda frame: replace(frame, time=math.inf),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ODD_FRAMES)
def test_recognition_recovers_from_odd_frames_within_an_action(model, kind):
    recognizer, events = Recognizer(model, Tuning(posture_events=True), trust_scale=True), []
    for frame in exam().frames:
        step = recognizer.step(ODD_FRAMES[kind](frame) if 2.3 < frame.time < 2.9 else frame)
        assert_sound(step)
        events += [event for event in step.events if event.label in GESTURES]
    assert labels_of(events)[-2:] == GESTURES[-2:]


@pytest.mark.filterwarnings("error")
def test_float_depth_with_nan_for_unknown_reads_the_same(model, usual):
    frames = (replace(f, depth=np.where(f.depth > 0, f.depth, np.nan)) for f in exam().frames)
    assert events_of(model, frames) == usual


def test_epoch_times_give_the_same_events(model, usual):
    epoch_s = 1_800_000_000
    events = events_of(model, retimed(exam().frames, epoch_s))
    assert labels_of(events) == GESTURES
    assert [e.end - epoch_s for e in events] == pytest.approx([e.end for e in usual], abs=0.15)


def test_a_file_that_starts_again_is_recognised_again(model):
    assert labels_of(events_of(model, exam().frames * 2)) == GESTURES * 2


def test_a_wrong_depth_scale_stops_a_file_but_not_a_camera(model):
    frames = [replace(frame, depth=frame.depth * np.uint16(8)) for frame in exam().frames[:30]]
    with pytest.raises(KinetraceError, match="depth scale"):
        events_of(model, frames)
    assert list(Recognizer(model, trust_scale=True).events(frames)) == []


@pytest.mark.parametrize(
    "frame",
    [
        Frame(0, np.ones((9, 9, 1), np.uint16)),
        Frame(0, color=np.ones((9, 9), np.uint8)),
        Frame(0, color=np.ones((9, 9, 4), np.uint8)),
        Frame(0, color=np.ones((9, 9, 3), np.float32)),
    ],
)
def test_a_picture_of_the_wrong_shape_is_explained(frame):
    with pytest.raises(KinetraceError, match="height, width"):
        Recognizer(None).step(frame)


def test_a_capture_that_lacks_its_depth_is_skipped(model):
    frames = list(exam().frames)
    frames[40] = Frame(frames[40].time, color=np.zeros((9, 9, 3), np.uint8))
    assert tuple(event.label for event in events_of(model, frames)) == GESTURES
