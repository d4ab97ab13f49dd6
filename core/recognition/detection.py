"""One person's poses, scored at every sample by all of a model's detectors."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from kinetrace.core.events import NOTHING, Event, GestureKind, Guess
from kinetrace.core.features.landmarks.spans import HISTORY
from kinetrace.core.models.detector import Gesture
from kinetrace.core.models.model import Model
from kinetrace.core.models.scores import USUAL_LEAST_SCORE
from kinetrace.core.recognition.trigger import Trigger
from kinetrace.core.representation import MOTION_HISTORY
from kinetrace.core.representation.landmarks.layout import HAND, LEFT, RIGHT, TRAVEL
from kinetrace.core.representation.samples import RecentPoses, Sample
from kinetrace.core.timing import SAMPLE_S

_WARM_UP_SAMPLES = 6  # Someone who has just been found has no past to judge by
_SILENCED_S = 0.6
_LEAST_SHOWN = 0.1
_PROVISIONAL = 0.3
TOP_COUNT = 5
_RAISED_Y, _HANGING_Y = -0.3, -1.1  # In body units from the shoulders
_LOWERED_S = 0.8  # A swipe may still show for so long after the hand has come down
_AT_REST = 0.15  # How far a hand may stray over three samples
_LINGERING_SAMPLES = 7
_HANDS = [LEFT + HAND, LEFT + HAND + 1, RIGHT + HAND, RIGHT + HAND + 1]
_VETO_SLACK_S = 0.3  # Until then the scores are of what came before the action
_LEAST_DOUBTS, _KEPT_DOUBTS = 5, 240  # In samples
_SURE = 0.65
_DUCKING_SAMPLES, _DUCKING_UNITS = 20, 0.4
_SPARE_SAMPLES = 8  # A quick camera gives more than 15 a second
_LAST = np.array([HISTORY - 1])


def _is_ducking(poses: np.ndarray) -> bool:
    """Someone who squats or sits down puts their arms out for balance, and not to push."""
    heights = poses[-_DUCKING_SAMPLES:, TRAVEL + 1].tolist()
    return max(heights) - min(heights) > _DUCKING_UNITS


class DetectorBank:
    """top, provisional: as in `Step`.
    is_hand_raised: so that a held pose or a wave may be about to show.
    """

    def __init__(self, model: Model) -> None:
        self.top: tuple[Guess, ...] = ()
        self.is_hand_raised = False
        # For each vocabulary, when an earlier one last silenced it.
        self._silenced_at = [-math.inf] * len(model.vocabularies)
        gestures: dict[str, Gesture] = {}
        for vocabulary in model.vocabularies:
            for gesture in vocabulary.gestures:
                if gesture.label != NOTHING:
                    gestures.setdefault(gesture.label, gesture)
        self._labels = list(gestures)
        own = self._own = model.vocabularies[0]
        is_taught = set(own.classes).issuperset(own.labels)
        self._own_one_offs = {
            each.label for each in own.gestures if is_taught and each.kind is GestureKind.ONE_OFF
        }
        self._columns = {label: n for n, label in enumerate(gestures)}
        self._detectors = [
            (rank, detector)
            for rank, vocabulary in enumerate(model.vocabularies)
            for detector in vocabulary.detectors
        ]
        self._doubts: deque[tuple[float, int, float]] = deque(maxlen=_KEPT_DOUBTS)
        self._trigger = Trigger(list(gestures.values()))
        self._samples: deque[Sample] = deque(maxlen=HISTORY + _SPARE_SAMPLES)
        self._poses = RecentPoses(HISTORY + _SPARE_SAMPLES)
        self._before = [0.0] * len(gestures)
        self._lifted_at = [-math.inf, -math.inf]  # The right hand, and the left

    @property
    def holding(self) -> Guess | None:
        return self._trigger.holding

    @property
    def provisional(self) -> Guess | None:
        return self.holding or next((g for g in self.top if g.score >= _PROVISIONAL), None)

    def step(self, sample: Sample) -> list[Event]:
        pose, time = sample.pose, sample.time
        if pose is None or not self._detectors:
            return (
                self.finish(time)
                if self._samples and time - self._samples[-1].time > _SILENCED_S
                else []
            )
        self._samples.append(sample)
        self._poses.add(time, pose)
        heights = float(pose[RIGHT + HAND + 1]), float(pose[LEFT + HAND + 1])
        self.is_hand_raised = max(heights) > _RAISED_Y
        for is_left, height in enumerate(heights):
            if height > _HANGING_Y:
                self._lifted_at[is_left] = time
        scores = self._score(time) if len(self._samples) > _WARM_UP_SAMPLES else None
        if not self._labels or (scores is None and self._trigger.is_idle):
            self.top, self._before = (), [0.0] * len(self._labels)
            return []
        scores = scores or [0.0] * len(self._labels)
        # Over two samples, so that one glitch of the tracker fires nothing.
        steadied = [(now + before) / 2 for now, before in zip(scores, self._before, strict=True)]
        self._before = scores
        shown = [
            Guess(label, score)
            for label, score in zip(self._labels, steadied, strict=True)
            if score >= _LEAST_SHOWN
        ]
        self.top = tuple(sorted(shown, key=lambda guess: -guess.score)[:TOP_COUNT])
        return list(map(self._second_opinion, self._trigger.step(time, steadied)))

    def _second_opinion(self, event: Event) -> Event:
        """A finished gesture of the user's that only just passed is named by their classifier.

        That one sees all of the movement, in the motion history too.
        """
        own = self._own
        action = [sample for sample in self._samples if event.start <= sample.time <= event.end]
        if event.score >= _SURE or event.label not in self._own_one_offs or len(action) < 3:
            return event
        if not (MOTION_HISTORY in own.representations and action[0].has_motion):
            return event
        label = own.classify_spotted(action).label
        return event if label == NOTHING else replace(event, label=label)

    def _score(self, time: float) -> list[float] | None:
        """Each label's best score; None if no detector had to be asked."""
        scores, poses = [0.0] * len(self._labels), None
        doubts: dict[int, float] = {}
        for rank, detector in self._detectors:
            hangs = time - self._lifted_at[detector.is_left] > _LOWERED_S
            if time - self._silenced_at[rank] < _SILENCED_S or (
                hangs and detector.needs_lifted_hand
            ):
                continue
            poses = self._poses.even(HISTORY) if poses is None else poses
            is_ducking = detector.needs_lifted_hand and _is_ducking(poses)
            doubts.setdefault(rank, 0.0)
            found = detector.scores(poses, _LAST)[0].tolist()
            for gesture, score in zip(detector.gestures, found, strict=True):
                if gesture.silences_spotter:
                    doubts[rank] = max(doubts[rank], score)
                elif is_ducking and gesture.kind is GestureKind.ONE_OFF:
                    continue
                elif gesture.label != NOTHING:
                    column = self._columns[gesture.label]
                    scores[column] = max(scores[column], score)
                elif score >= USUAL_LEAST_SCORE:
                    self._silenced_at[rank + 1 :] = [time] * (len(self._silenced_at) - rank - 1)
        self._doubts.extend((time, *doubt) for doubt in doubts.items())
        return None if poses is None else scores

    def speaks_against(self, rank: int, event: Event, last_gesture_end: float) -> bool:
        """Whether the landmarks say that this event of a vocabulary's spotter is no gesture."""
        if self._silenced_at[rank] > event.start + _VETO_SLACK_S:
            return True
        # To a detector that still sees the last gesture, two in a row look like a dance.
        since = max(event.start + _VETO_SLACK_S, last_gesture_end + HISTORY * SAMPLE_S)
        during = [
            doubt for time, own, doubt in self._doubts if own == rank and since < time <= event.end
        ]
        return len(during) >= _LEAST_DOUBTS and sum(during) / len(during) >= USUAL_LEAST_SCORE

    def linger(self) -> list[Event]:
        """At a source's end: a hand that has just come to rest in the air would have stayed."""
        recent = [
            sample.pose[_HANDS] for sample in list(self._samples)[-3:] if sample.pose is not None
        ]
        if not self.is_hand_raised or len(recent) < 3 or np.ptp(recent, axis=0).max() > _AT_REST:
            return []
        last, events = self._samples[-1], []
        for more in range(1, _LINGERING_SAMPLES + 1):
            events += self.step(replace(last, time=last.time + more * SAMPLE_S))
        return [
            replace(e, start=min(e.start, last.time), end=min(e.end, last.time), at=last.time)
            for e in events
        ]

    def finish(self, time: float) -> list[Event]:
        self._samples.clear()
        self._poses.clear()
        self.top, self.is_hand_raised = (), False
        return self._trigger.finish(time)
