"""Simulated recordings and a model taught from them, each made once for all the engine's tests."""

from dataclasses import replace
from functools import cache
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from kinetrace.core.evaluation.scoring import match_events
from kinetrace.core.events import Label
from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.training.examples import Example
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import read_takes
from kinetrace.devices.simulation import SimulatedSource

LENS = Intrinsics.pinhole(240, 216, 190)
GESTURES = ("flap", "jog", "salute")
QUICK = Recipe(hidden_nodes=256)


class Performance(NamedTuple):
    frames: tuple[Frame, ...]
    labels: tuple[Label, ...]

    def example(self, path=Path("lesson.mkv"), labels=None):
        return Example(path, lambda: self.frames, self.labels if labels is None else labels)

    def found_by(self, model, tuning=None):
        """The labels of the events, or "false <label>" for one that matches no action."""
        events = events_of(model, self.frames, tuning)
        matches = match_events(events, self.labels)
        return [m.label if m else f"false {e.label}" for e, m in zip(events, matches, strict=True)]


@cache
def perform(actions, seed=2, **staging):
    """The actions in turn, with pauses, as depth at 15 frames a second."""
    source = SimulatedSource(seed, actions, lens=LENS, color=False, **staging)
    frames = takewhile(lambda _: len(source.labels) <= len(actions), source)
    frames = tuple(islice(frames, 0, None, 2))
    # To the millisecond, as a labels file keeps them.
    labels = (replace(a, start=round(a.start, 3), end=round(a.end, 3)) for a in source.labels)
    return Performance(frames, tuple(labels)[: len(actions)])


def lesson():
    return perform(GESTURES * 3)


def exam():
    """Other takes of the same gestures, in another room and at another place in it."""
    return perform(GESTURES, seed=5, distance_mm=2900, offset_mm=200)


@cache
def lesson_takes():
    return tuple(read_takes([lesson().example()]))


@cache
def taught_model():
    return train(lesson_takes(), QUICK)


def events_of(model, frames, tuning=None):
    return list(Recognizer(model, tuning).events(frames))
