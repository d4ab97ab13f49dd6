"""What became of each held-out take, and the figures that follow from that."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

from kinetrace.core.events import NOTHING

NEW_PEOPLE, SAME_PEOPLE = "New people", "The same people again"
_CONFIDENCE = 0.95
_ALIKE_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Answer:
    """One take, tried on a model that never saw it.

    given: its name as a trimmed clip; NOTHING if it got none.
    is_found: played as a stream, it gave its event.
    false_events: the labels of the other events that it gave.
    duration_s: how long its performer is in view.
    """

    path: Path
    start: float
    label: str
    subject: str
    given: str
    is_found: bool
    false_events: tuple[str, ...]
    duration_s: float


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)
        centre = (self.count + z**2 / 2) / (self.total + z**2)
        reach = z * math.sqrt(self.count * (1 - self.value) + z**2 / 4) / (self.total + z**2)
        return max(0.0, centre - reach), min(1.0, centre + reach)


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    duration_s: float

    @property
    def per_minute(self) -> float:
        return 60 * self.count / self.duration_s if self.duration_s else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Garwood's for a Poisson rate, at 95%: no event in a minute still allows 3.7 a minute."""
        from scipy.special import gammaincinv

        tail, minutes = (1 - _CONFIDENCE) / 2, max(self.duration_s, 1.0) / 60
        low = gammaincinv(self.count, tail) if self.count else 0.0
        return float(low / minutes), float(gammaincinv(self.count + 1, 1 - tail) / minutes)


@dataclass(frozen=True, slots=True)
class Figures:
    """Of all gestures, or of one gesture's or person's takes."""

    named: Share
    found: Share
    false: Rate

    @classmethod
    def of(cls, answers: Sequence[Answer], false: Rate) -> Figures:
        named = sum(answer.given == answer.label for answer in answers)
        found = sum(answer.is_found for answer in answers)
        return cls(Share(named, len(answers)), Share(found, len(answers)), false)

    def summary(self) -> dict[str, Any]:
        return {
            "accuracy": self.named.value,
            "recall": self.found.value,
            "false_per_minute": self.false.per_minute,
            "takes": self.named.total,
            "named": self.named.count,
            "found": self.found.count,
            "missed": self.found.total - self.found.count,
            "false_events": self.false.count,
            "duration_s": round(self.false.duration_s, 3),
            "accuracy_interval": self.named.interval,
            "recall_interval": self.found.interval,
            "false_per_minute_interval": self.false.interval,
        }


@dataclass(frozen=True, slots=True)
class Score:
    """One test. untested: the gestures' takes that had nothing to be tested against."""

    answers: tuple[Answer, ...]
    folds: int
    untested: int = 0

    @property
    def gestures(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.label != NOTHING]

    @property
    def overall(self) -> Figures:
        return Figures.of(self.gestures, _false_rate(self.answers))

    @property
    def unseen(self) -> list[Answer]:
        """Those in which nobody was found. They count as wrong."""
        return [answer for answer in self.gestures if not answer.duration_s]

    def by_gesture(self) -> dict[str, Figures]:
        """A gesture's false events are those that bear its name, in any take."""
        duration_s = _false_rate(self.answers).duration_s
        false = Counter(label for answer in self.answers for label in answer.false_events)
        return {
            label: Figures.of(answers, Rate(false[label], duration_s))
            for label, answers in _grouped(self.gestures, "label").items()
        }

    def by_person(self) -> dict[str, Figures]:
        played = _grouped(self.answers, "subject")
        return {
            person: Figures.of(answers, _false_rate(played[person]))
            for person, answers in _grouped(self.gestures, "subject").items()
            if person
        }

    def confusion(self) -> tuple[list[str], dict[tuple[str, str], list[Answer]]]:
        """The labels, and the takes of each (true, given) pair that has any."""
        cells: dict[tuple[str, str], list[Answer]] = {}
        for answer in self.gestures:
            cells.setdefault((answer.label, answer.given), []).append(answer)
        labels = {label for pair in cells for label in pair}
        return sorted(labels, key=lambda label: (label == NOTHING, label)), cells

    def alike(self) -> list[tuple[str, str]]:
        """Pairs of gestures of whose takes a quarter or more were taken for the other."""
        totals = Counter(answer.label for answer in self.gestures)
        mixed = Counter(
            (min(answer.label, answer.given), max(answer.label, answer.given))
            for answer in self.gestures
            if answer.given not in (answer.label, NOTHING)
        )
        return sorted(
            pair
            for pair, count in mixed.items()
            if count >= _ALIKE_SHARE * sum(totals[one] for one in pair)
        )

    def summary(self) -> dict[str, Any]:
        labels, cells = self.confusion()
        return self.overall.summary() | {
            "folds": self.folds,
            "untested": self.untested,
            "nobody_found": [str(answer.path) for answer in self.unseen],
            "gestures": {name: each.summary() for name, each in self.by_gesture().items()},
            "people": {name: each.summary() for name, each in self.by_person().items()},
            "labels": labels,
            "confusion": [[len(cells.get((row, one), ())) for one in labels] for row in labels],
        }


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Each test's score, or a sentence on why the data cannot give it."""

    same_people: Score | str
    new_people: Score | str

    @property
    def tests(self) -> dict[str, Score | str]:
        """By their names in words, the stricter first."""
        return {NEW_PEOPLE: self.new_people, SAME_PEOPLE: self.same_people}

    @property
    def strictest(self) -> Score | None:
        return next((test for test in self.tests.values() if isinstance(test, Score)), None)

    def summary(self) -> dict[str, Any]:
        tests = {"same_people": self.same_people, "new_people": self.new_people}
        scores = {
            key: None if isinstance(one, str) else one.summary() for key, one in tests.items()
        }
        return scores | {"why_not": {k: one for k, one in tests.items() if isinstance(one, str)}}


def _false_rate(answers: Sequence[Answer]) -> Rate:
    count = sum(len(answer.false_events) for answer in answers)
    return Rate(count, sum(answer.duration_s for answer in answers))


def _grouped(answers: Iterable[Answer], field: str) -> dict[str, list[Answer]]:
    groups: dict[str, list[Answer]] = {}
    for answer in answers:
        groups.setdefault(getattr(answer, field), []).append(answer)
    return dict(sorted(groups.items()))
