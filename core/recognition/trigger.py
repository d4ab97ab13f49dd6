"""From the detectors' scores, sample after sample, to one event for each gesture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kinetrace.core.events import Event, GestureKind, Guess
from kinetrace.core.models.detector import Gesture
from kinetrace.core.models.scores import USUAL_LEAST_SCORE

_LEAST_SCORE = 0.2  # A run of scores above this is one performance
_LULL_S = {GestureKind.ONE_OFF: 0.1, GestureKind.REPEATED: 0.6, GestureKind.HELD: 0.4}
_RISING = 0.04  # A score that gains this much in a sample has not yet shown how sure it is
_LONGEST_RISE_S = 0.12
_REFRACTORY_S = 0.75  # The arm is on its way back
_SETTLING_S = 1.6  # A hand that stays up after a gesture is not yet a pose
_DOUBTFUL_AFTER_S = 1.5  # A weak pose that lasts so long will not become a strong one


@dataclass(slots=True)
class _Run:
    """sure_at: when it first reached the usual threshold. is_spent: it can give no more events."""

    began_at: float
    seen_at: float
    peak: float = 0.0
    peak_at: float = 0.0
    sure_at: float | None = None
    is_spent: bool = False
    is_reported: bool = False


class Trigger:
    """Fires as soon as a gesture is sure. A doubtful one gives a low-scoring event once it is over.

    holding: the held or repeated gesture that has fired and still lasts.
    """

    def __init__(self, gestures: Sequence[Gesture]) -> None:
        self.holding: Guess | None = None
        self._gestures = gestures
        self._runs: dict[int, _Run] = {}
        self._held: int | None = None
        self._before = [0.0] * len(gestures)
        self._fired_at = self._moved_at = -math.inf
        self._time = -math.inf

    @property
    def is_idle(self) -> bool:
        """Whether scores of zero would change nothing."""
        return not self._runs

    def step(self, time: float, scores: list[float]) -> list[Event]:
        before, self._before, self._time = self._before, scores, time
        best = scores.index(max(scores))
        for index, score in enumerate(scores):
            if score < _LEAST_SCORE:
                continue
            run = self._runs.setdefault(index, _Run(time, time))
            run.seen_at = time
            if score > run.peak:
                run.peak, run.peak_at = score, time
            if run.sure_at is None and score >= USUAL_LEAST_SCORE:
                run.sure_at = time

        events = []
        for index, run in list(self._runs.items()):
            kind, gain = self._gestures[index].kind, scores[index] - before[index]
            if time - run.seen_at > _LULL_S[kind]:
                events += self._end(index, run)
            elif index == best and self._is_ready(run, kind, scores[index], gain):
                events.append(self._fire(index, run))
            elif run.sure_at is None and time - run.began_at > _DOUBTFUL_AFTER_S:
                events += self._doubtful(index, run)
        if self._held is not None and self._gestures[self._held].kind is GestureKind.REPEATED:
            self._moved_at = time
        return events

    def finish(self, time: float) -> list[Event]:
        """No more samples follow."""
        self._time, events = time, []
        for index, run in sorted(self._runs.items(), key=lambda entry: -entry[1].peak):
            kind = self._gestures[index].kind
            is_sure = self._is_ready(run, kind, self._before[index], 0.0)
            events += [self._fire(index, run)] if is_sure else self._end(index, run)
        self._runs, self._held, self.holding = {}, None, None
        return events

    def _is_ready(self, run: _Run, kind: GestureKind, score: float, gain: float) -> bool:
        time = self._time
        if run.is_spent or run.sure_at is None or score < USUAL_LEAST_SCORE:
            return False
        if gain > _RISING and time - run.sure_at < _LONGEST_RISE_S:
            return False
        if kind is GestureKind.ONE_OFF:
            run.is_spent = time - max(self._fired_at, self._moved_at) < _REFRACTORY_S
            return not run.is_spent
        if kind is GestureKind.HELD and time - self._moved_at < _SETTLING_S:
            return False
        is_contested = self._held is not None and self._before[self._held] >= _LEAST_SCORE
        return time - self._fired_at >= _REFRACTORY_S and not is_contested

    def _fire(self, index: int, run: _Run) -> Event:
        gesture = self._gestures[index]
        run.is_spent = run.is_reported = True
        self._fired_at = self._time
        self._held, self.holding = index, Guess(gesture.label, run.peak)
        if gesture.kind is GestureKind.ONE_OFF:
            self._held, self.holding, self._moved_at = None, None, self._time
        return self._event(index, run.peak, self._time)

    def _end(self, index: int, run: _Run) -> list[Event]:
        del self._runs[index]
        if index == self._held:
            self._held, self.holding, self._fired_at = None, None, run.seen_at - _REFRACTORY_S / 2
        return self._doubtful(index, run)

    def _doubtful(self, index: int, run: _Run) -> list[Event]:
        is_shadow = self._held is not None or run.began_at - self._fired_at < _REFRACTORY_S
        is_shadow |= any(other.peak > run.peak for other in self._runs.values())
        if run.is_reported or run.sure_at is not None or is_shadow:
            return []
        run.is_reported = True
        return [self._event(index, run.peak, run.peak_at)]

    def _event(self, index: int, score: float, shown_at: float) -> Event:
        gesture = self._gestures[index]
        start, end = (max(shown_at - ago_s, 0.0) for ago_s in (gesture.began_s, gesture.ended_s))
        return Event(gesture.label, round(start, 3), round(end, 3), self._time, min(score, 1.0))
