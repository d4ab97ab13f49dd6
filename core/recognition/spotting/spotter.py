"""From samples to events, with a model."""

import numpy as np

from kinetrace.core.events import NOTHING, Event, Guess
from kinetrace.core.features.windows import LONGEST_S, describe_for_spotting, find_windows
from kinetrace.core.models.model import Model, first_sure
from kinetrace.core.models.scores import USUAL_LEAST_SCORE
from kinetrace.core.recognition.detection import TOP_COUNT
from kinetrace.core.recognition.spotting.decider import Decider, Spot
from kinetrace.core.representation.samples import Sample, SampleRun
from kinetrace.core.representation.segments import without_strays

_KEPT_S = LONGEST_S + 1.5
_SCORE_EVERY_S = 0.11  # Every second sample: windows a sample apart score almost alike


def _shown(score: float) -> float:
    """The spotter's score on the scale of an event's, where a usual take gets about 0.8."""
    return min(max(1.3 * score, 0.0), 1.0)


class Spotter:
    """Scores the windows that end at each sample, and names the actions that the decider finds.

    Each event comes with the place of its vocabulary in the model.
    """

    def __init__(self, model: Model) -> None:
        self.top: tuple[Guess, ...] = ()
        self._ranked = [(n, each) for n, each in enumerate(model.vocabularies) if each.spotter]
        self._columns = [label for _, each in self._ranked for label in each.classes]
        self._samples: list[Sample] = []
        self._decider = Decider()
        self._scored_at = -np.inf

    @property
    def provisional(self) -> Guess | None:
        spot = self._decider.provisional
        return Guess(self._columns[spot.label], _shown(spot.label_score)) if spot else None

    def step(self, sample: Sample) -> list[tuple[int, Event]]:
        if not (self._ranked and sample.has_motion):
            return []
        samples = self._samples
        samples.append(sample)
        while sample.time - samples[0].time > _KEPT_S:
            del samples[0]
        displaced = None
        if sample.time - self._scored_at >= _SCORE_EVERY_S or sample.time < self._scored_at:
            displaced = self._score_windows(sample.time)
        events = self._confirm(displaced, sample.time)
        return events + self._confirm(self._decider.due(sample.time), sample.time)

    def finish(self, time: float) -> list[tuple[int, Event]]:
        """End the sighting: decide what is undecided, and forget the samples."""
        events = self._confirm(self._decider.finish(), time)
        self._samples, self._decider, self.top = [], Decider(), ()
        return events

    def _score_windows(self, time: float) -> Spot | None:
        """Score the windows that end now. Gives an action that this decides."""
        times = np.array([sample.time for sample in self._samples])
        starts, last_moving = find_windows(
            times, np.array([sample.energy for sample in self._samples])
        )
        self.top, self._scored_at = (), time
        if len(starts) == 0:
            return None
        starts = starts[times[starts] >= self._decider.earliest_start]
        if len(starts) == 0:
            self._decider.observe_nothing()
            return None
        first = int(starts[-1])
        scores = self._score(
            describe_for_spotting(SampleRun.of(self._samples[first:]), starts - first)
        )
        self.top = self._best_labels(np.concatenate(scores, axis=2).sum(axis=1).max(axis=0))
        return self._decider.observe(time, times[starts], float(times[last_moving]), scores)

    def _score(self, features: np.ndarray) -> list[np.ndarray]:
        return [
            vocabulary.spotter.scores(features).reshape(len(features), 2, -1)
            for _, vocabulary in self._ranked
            if vocabulary.spotter
        ]

    def _best_labels(self, scores: np.ndarray) -> tuple[Guess, ...]:
        best: dict[str, float] = {}
        for column in np.argsort(-scores)[:TOP_COUNT].tolist():
            best.setdefault(self._columns[column], _shown(float(scores[column])))
        return tuple(Guess(*entry) for entry in best.items())

    def _confirm(self, spot: Spot | None, time: float) -> list[tuple[int, Event]]:
        """The spot's event, which scores low if it is unlike every taught gesture."""
        if spot is None:
            return []
        samples = [sample for sample in self._samples if spot.start <= sample.time <= spot.seen_at]
        if not samples:
            return []
        action = samples[without_strays(np.array([sample.energy for sample in samples]))]
        guesses = {rank: each.classify_spotted(action) for rank, each in self._ranked}
        guess = first_sure(guesses.values())
        rank, vocabulary = next(entry for entry in self._ranked if guesses[entry[0]] is guess)
        if guess.score >= USUAL_LEAST_SCORE:
            self._decider.claim(spot)
        if guess.label == NOTHING or guess.label in vocabulary.unspotted:
            return []
        return [(rank, Event(guess.label, spot.start, spot.end, time, guess.score))]
