"""One person's gestures: from their samples to events."""

import math
from collections.abc import Iterable
from dataclasses import replace

from kinetrace.core.events import Event, Guess
from kinetrace.core.models.model import Model
from kinetrace.core.models.scores import USUAL_LEAST_SCORE
from kinetrace.core.recognition.detection import TOP_COUNT, DetectorBank
from kinetrace.core.recognition.spotting.spotter import Spotter
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.representation.sampler import Sampler
from kinetrace.core.representation.samples import Observation, Sample

_LONGEST_WAIT_S = 1.1  # For a raised hand to turn into a wave or a pose
_RETURN_S = 0.9  # After a detected gesture, what moves is the arm on its way back


class GestureReader:
    """Gives every candidate event, however low it scores, so that no setting changes another.

    The detectors and the spotter watch the same movement, and it gives one event: the detectors'
    if they are sure of one, since they know more people's ways of making it.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._restart()

    def _restart(self) -> None:
        self._detection = DetectorBank(self._model)
        self._spotter = Spotter(self._model)
        self._waiting: list[tuple[int, Event]] = []
        self._detected = (-math.inf, -math.inf)  # The latest sure gesture's start and end
        self._spotted_until = -math.inf

    @property
    def provisional(self) -> Guess | None:
        return self._detection.provisional or self._spotter.provisional

    @property
    def top(self) -> tuple[Guess, ...]:
        guesses = sorted(self._detection.top + self._spotter.top, key=lambda guess: guess.score)
        best = {guess.label: guess for guess in guesses}
        return tuple(sorted(best.values(), key=lambda guess: -guess.score)[:TOP_COUNT])

    @property
    def holding(self) -> Guess | None:
        return self._detection.holding

    def step(self, sample: Sample) -> list[Event]:
        self._waiting += self._spotter.step(sample)
        return self._merge(self._detection.step(sample), sample.time)

    def finish(self, time: float, is_last: bool = False) -> list[Event]:
        """Decide what is undecided, and forget the samples. `is_last`: the source has ended."""
        self._waiting += self._spotter.finish(time)
        detected = self._detection.linger() if is_last else []
        events = self._merge(detected + self._detection.finish(time), time)
        self._restart()
        return events

    def _merge(self, detected: list[Event], time: float) -> list[Event]:
        events = [each for each in detected if (each.start + each.end) / 2 > self._spotted_until]
        for event in events:
            if event.score >= USUAL_LEAST_SCORE:
                self._detected = event.start, time
        if self.holding:
            self._detected = self._detected[0], time
        is_open = self._detection.is_hand_raised or self._detection.provisional is not None
        waiting, self._waiting = self._waiting, []
        for rank, event in waiting:
            began, ended = self._detected
            is_same = event.end > began - _RETURN_S and event.start < ended + _RETURN_S / 2
            if is_same and (event.start + event.end) / 2 <= ended + _RETURN_S:
                continue
            if self._detection.speaks_against(rank, event, max(ended, self._spotted_until)):
                continue
            if is_open and time - event.end < _LONGEST_WAIT_S:
                self._waiting.append((rank, event))
                continue
            events.append(replace(event, at=time))
            if event.score >= USUAL_LEAST_SCORE:
                self._spotted_until = event.end
        return events


def play(
    model: Model, observations: Iterable[Observation], tuning: Tuning | None = None
) -> list[Event]:
    """The events that the recogniser gives for one person who has already been tracked."""
    tuning = tuning or Tuning()
    sampler, reader, events = Sampler(model.modality), GestureReader(model), []
    for observation in observations:
        if sampler.is_broken(observation.time, observation.track):
            events += reader.finish(sampler.time)
        if sample := sampler.step(observation, threshold_mm=tuning.motion_threshold_mm):
            events += reader.step(sample)
    events += reader.finish(sampler.time, is_last=True)
    enabled, least_score = tuning.enabled_labels(model), tuning.least_score
    return [event for event in events if event.label in enabled and event.score >= least_score]
