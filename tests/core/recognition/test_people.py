"""Several people: their numbers, the zone, and who is in control."""

from dataclasses import replace

import numpy as np
import pytest

from kinetrace.core import Frame, KinetraceError, Recognizer, Tuning, Zone
from kinetrace.core.events import Event, Guess
from kinetrace.core.landmarks import Poses
from kinetrace.core.recognition.control import Control
from kinetrace.core.recognition.steps import PersonStep
from tests.core.stick_figures import CHOP, WAVE, figure, teach


@pytest.fixture(scope="module")
def model():
    return teach([WAVE, CHOP] * 3)


@pytest.fixture(scope="module")
def pair():
    """The left one chops and then idles. The right one comes 1 s later, and waves after 6 s."""
    left, right = (list(figure([move], seed=5)[0].frames()) for move in (CHOP, WAVE))
    frames = []
    for n in range(90 + len(right)):
        people = {7: _shifted(left[min(n, len(left) - 1)], 0)}
        if n >= 15:
            people[3] = _shifted(right[max(n - 90, 0)], 640)
        frames.append(Frame(n / 15, poses=Poses((1280, 720), people)))
    return frames


def _shifted(frame, x_px):
    landmarks = frame.poses.people[1]
    return replace(landmarks, body=landmarks.body + np.array([x_px, 0, 0, 0], "f"), hands=None)


def given(model, frames, **tuning):
    return [(e.person, e.label) for e in Recognizer(model, Tuning(**tuning)).events(frames)]


def test_each_event_has_its_own_person_and_control_goes_with_the_gesture(model, pair):
    recognizer = Recognizer(model)
    steps = [recognizer.step(frame) for frame in pair]
    fired = [(step, event) for step in steps for event in step.events]
    assert [(event.person, event.label) for _, event in fired] == [(1, "chop"), (2, "hello")]
    for step, event in fired:
        [holder] = [person for person in step.people if person.in_control]
        assert holder.number == event.person == step.sighting.person.number
    assert [person.number for person in steps[-1].people] == [1, 2]


def test_a_zone_ignores_everyone_outside_it(model, pair):
    assert given(model, pair, zone=Zone(0.5, 0, 1, 1)) == [(1, "hello")]


def test_the_first_to_come_are_followed(model, pair):
    assert given(model, pair, max_people=1) == [(1, "chop")]


def test_a_number_lasts_through_a_moment_out_of_sight_and_is_never_given_again(pair):
    def numbers(gap):
        frames = [
            replace(f, poses=Poses((1280, 720), {})) if n in gap else f for n, f in enumerate(pair)
        ]
        recognizer = Recognizer(None)
        return [[person.number for person in recognizer.step(f).people] for f in frames]

    assert {tuple(each) for each in numbers(range(30, 45))[20:]} == {(1, 2)}
    long = numbers(range(30, 100))
    assert (long[99], long[-1]) == ([], [3, 4])


def test_another_model_takes_over_without_new_numbers(model, pair):
    recognizer = Recognizer(None)
    for frame in pair[:80]:
        recognizer.step(frame)
    recognizer.use_model(model)
    assert [(e.person, e.label) for e in recognizer.events(pair[80:])] == [(2, "hello")]


def test_only_the_chosen_gestures_give_events(model, pair):
    assert given(model, pair, gestures=["hello"]) == [(2, "hello")]
    off = replace(model.vocabularies[0], off=frozenset({"hello"}))
    model = replace(model, vocabularies=(off,))
    assert given(model, pair) == [(1, "chop")]
    assert len(given(model, pair, gestures="all")) == 2


@pytest.mark.parametrize(
    "box", [(0.6, 0, 0.4, 1), (0, 0, 640, 480), (0, 0, 1, np.nan), (0, 0, 1, 1, 3, 2)]
)
def test_an_impossible_zone_is_refused(box):
    with pytest.raises(KinetraceError, match="zone"):
        Zone(*box)


def holder_after(second_event, time=5.0, first=None, second=None):
    people = {n: PersonStep(n, None, posture="standing") for n in (1, 2)}
    control = Control()
    control.step(0.0, people, [Event("wave", 0, 0, 0, 1, person=1)])
    people = {1: replace(people[1], **first or {}), 2: replace(people[2], **second or {})}
    control.step(time, people, [Event(second_event, 0, 0, time, 1, person=2)])
    return control.holder


def test_control_passes_only_from_an_idle_holder():
    assert holder_after("clap", time=1.0) == 2
    assert holder_after("clap", time=0.3) == 1
    assert holder_after("clap", first={"holding": "raise_hand"}) == 1
    assert holder_after("clap", first={"provisional": Guess("swipe_left", 0.6)}) == 1


def test_control_never_passes_to_a_passer_by():
    assert holder_after("clap", second={"posture": "walk"}) == 1
    assert holder_after("walk") == 1
    assert holder_after("posture:standing") == 1
