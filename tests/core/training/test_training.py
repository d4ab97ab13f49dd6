from dataclasses import replace

import pytest

from kinetrace.core.errors import CancelledError, KinetraceError
from kinetrace.core.evaluation.reports import (
    classify_take,
    protocol_report,
)
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.frame import Modality
from kinetrace.core.models.file import load_model, save_model
from kinetrace.core.models.model import Model
from kinetrace.core.training.fitting import train, usable_takes
from kinetrace.core.training.quality import flag_takes
from kinetrace.core.training.reading.takes import read_takes
from tests.core.performances import GESTURES, QUICK, exam, lesson_takes, perform, taught_model


def motionless_take(label):
    return read_takes([exam().example(labels=(Label(0.1, 1.0, label),))])[0]


def gestures():
    return [take for take in lesson_takes() if take.label != NOTHING]


@pytest.fixture(scope="module")
def extended():
    """One take of one new gesture, added to the taught model."""
    return train(read_takes([perform(("side_kick",)).example()]), QUICK, base=taught_model())


def test_other_takes_of_the_taught_gestures_are_named():
    takes = [take for take in read_takes([exam().example()]) if take.label != NOTHING]
    assert taught_model().labels == GESTURES
    assert tuple(classify_take(taught_model(), take).label for take in takes) == GESTURES


def test_one_take_of_one_gesture_is_spotted_and_others_are_not(extended):
    alone = Model(Modality.DEPTH, extended.vocabularies[:1])
    assert perform(("salute", "side_kick", "flap"), seed=6).found_by(alone) == ["side_kick"]


def test_a_model_keeps_its_bases_gestures_through_saving(extended, tmp_path):
    save_model(extended, tmp_path / "model.npz")
    model, actions = load_model(tmp_path / "model.npz"), ("salute", "side_kick", "flap")
    assert set(model.labels) == {"side_kick", *GESTURES}
    assert tuple(perform(actions, seed=6).found_by(model)) == actions


def test_a_base_of_another_kind_is_refused():
    with pytest.raises(KinetraceError, match="colour"):
        train(lesson_takes(), QUICK, base=replace(taught_model(), modality=Modality.COLOR))


def test_a_motionless_take_is_flagged_and_left_out():
    takes = [*gestures(), motionless_take("flap")]
    assert flag_takes(takes) == [(takes[-1], "nothing moves")]
    assert usable_takes(takes) == takes[:-1]


def test_a_gesture_that_never_moves_is_named():
    with pytest.raises(KinetraceError, match=r'lesson\.mkv: nothing moves.*"statue"'):
        train([*gestures(), motionless_take("statue")], QUICK)


@pytest.mark.parametrize("count", [0, 1])
def test_there_must_be_a_gesture(count):
    with pytest.raises(KinetraceError, match="no labelled gesture"):
        train([replace(take, label=NOTHING) for take in gestures()[:count]], QUICK)


def test_training_stops_when_it_is_cancelled():
    calls = []

    def progress(stage, done, total):
        calls.append(stage)
        if len(calls) >= 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        train(lesson_takes(), QUICK, progress)
    assert len(calls) == 3


def test_a_held_out_person_is_really_unseen():
    """The second person has swapped two names, so only a leak could get those right."""
    flap, _, salute, second_flap, _, second_salute = gestures()[:6]
    takes = [replace(take, subject="a") for take in (flap, salute)]
    takes += [replace(second_flap, subject="b", label="salute")]
    takes += [replace(second_salute, subject="b", label="flap")]
    assert protocol_report(takes, QUICK, "cross-subject").accuracy == 0


def test_too_few_takes_give_no_report():
    with pytest.raises(KinetraceError, match="nothing to train or to test"):
        protocol_report(gestures()[:3], QUICK, "test-two")
