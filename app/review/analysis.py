"""One straight pass of the recogniser over a recording, kept so that any moment can be looked up.

What the recogniser shows at a moment depends on all that came before, such as the room that it has
learnt. So a seek never recomputes: it looks up what straight playback gave.
"""

import math
import threading
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Guess, Label
from kinetrace.core.models.model import Model
from kinetrace.core.progress import Progress
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Step, Tuning
from kinetrace.core.training.examples import Example
from kinetrace.devices.source import FileSource

_STAGE = "Analysing the recording"
_LONGEST_CLIP_S = 8.0
_EMPTY = np.empty(0)


@dataclass(frozen=True, slots=True)
class _Packed:
    """A mostly empty array in a small part of its size."""

    data: bytes
    shape: tuple[int, ...]
    dtype: np.dtype

    @classmethod
    def of(cls, values: np.ndarray) -> _Packed:
        return cls(zlib.compress(values.tobytes(), 3), values.shape, values.dtype)

    def unpacked(self) -> np.ndarray:
        return np.frombuffer(bytearray(zlib.decompress(self.data)), self.dtype).reshape(self.shape)


class Analysis:
    """Any thread may `run` it, while others read what there is so far.

    events: those found so far.
    clip_guess: for a short clip with movement but no event, what `kinetrace classify` answers.
    model: the one in use; None if `model_problem` says why. All but events works without one.
    problem: why the pass ended early, if it did.
    """

    def __init__(
        self,
        open_recording: Callable[[], FileSource],
        choose_model: Callable[[], Model],
        tuning: Tuning,
    ) -> None:
        self.model: Model | None = None
        self.model_problem = ""
        self.events: tuple[Event, ...] = ()
        self.clip_guess: Guess | None = None
        self.problem = ""
        self.is_done = False
        self._open_recording = open_recording
        self._choose_model = choose_model
        self._tuning = tuning
        self._recognizer: Recognizer | None = None
        self._running = threading.Lock()
        self._progress = (0, 0)
        self._times = array("d")
        self._energy = array("f")
        self._steps: list[tuple[Step, _Packed, _Packed | None]] = []
        self._last_projections = (_EMPTY, _Packed.of(_EMPTY))

    @property
    def reached_s(self) -> float:
        """The time of the last frame analysed, or -1."""
        return self._times[-1] if self._times else -1

    def energy(self) -> tuple[np.ndarray, np.ndarray]:
        """The frames' times so far, and the motion energy of each."""
        # Slices are copies: an array cannot grow while NumPy looks at its memory.
        times = self._times[:]
        return np.asarray(times), np.asarray(self._energy[: len(times)])

    def step_at(self, time_s: float) -> Step | None:
        """The step of the frame on show at this time, less the person's points; None until then."""
        index = bisect_right(self._times, time_s) - 1
        is_whole = self.is_done and not self.problem
        if index < 0 or (time_s > self.reached_s and not is_whole):
            return None
        step, projections, mask = self._steps[index]
        return _with_arrays(step, projections.unpacked(), mask.unpacked() if mask else _EMPTY)

    def run(self, progress: Progress) -> None:
        """Go on from where the last run was cancelled, or wait for the one under way."""
        while not self._running.acquire(timeout=0.05):
            progress(_STAGE, *self._progress)
        try:
            if not self.is_done:
                self._analyse(progress)
        except KinetraceError as error:
            self.problem = str(error)
            self.is_done = True
        finally:
            self._running.release()

    def _analyse(self, progress: Progress) -> None:
        progress(_STAGE, *self._progress)
        recognizer = self._recognizer = self._recognizer or self._make_recognizer()
        with self._open_recording() as source:
            total = len(source.times)
            first = int(np.searchsorted(source.times, self.reached_s, "right"))
            for frame in source.frames_from(first) if first < total else ():
                self._progress = (len(self._times), total)
                progress(_STAGE, *self._progress)
                self._keep(frame.time, recognizer.step(frame))
            self.events += recognizer.finish()
            if self.model and not self.events and self.reached_s <= _LONGEST_CLIP_S:
                self.clip_guess = _classify(self.model, source)
        self._recognizer, self.is_done = None, True

    def _make_recognizer(self) -> Recognizer:
        try:
            self.model = self._choose_model()
        except KinetraceError as error:
            self.model_problem = str(error)
        return Recognizer(self.model, self._tuning)

    def _keep(self, time_s: float, step: Step) -> None:
        if not self._steps:
            _ = step.hu_moments  # Compiles a kernel, which the window's thread must not wait for
        if step.projections is not self._last_projections[0]:
            self._last_projections = (step.projections, _Packed.of(step.projections))
        person = step.sighting.person
        mask = _Packed.of(person.mask) if person else None
        self._steps.append((_with_arrays(step, _EMPTY, _EMPTY), self._last_projections[1], mask))
        self._energy.append(step.energy)
        self.events += step.events
        self._times.append(time_s)  # Last, because readers take it to mean that all is there


def _classify(model: Model, source: FileSource) -> Guess | None:
    from kinetrace.core.evaluation.reports import classify_take
    from kinetrace.core.training.reading.takes import takes_of

    take = takes_of(Example(Path(source.name), lambda: source, (Label(0, math.inf, ""),)))[0]
    return classify_take(model, take) if take.action_s else None


def _with_arrays(step: Step, projections: np.ndarray, mask: np.ndarray) -> Step:
    sighting = step.sighting
    if sighting.person:
        sighting = replace(sighting, person=replace(sighting.person, points_mm=_EMPTY, mask=mask))
    return replace(step, projections=projections, sighting=sighting)
