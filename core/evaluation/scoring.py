"""How well events agree with the labels of a continuous recording."""

import statistics
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from kinetrace.core.events import NOTHING, Event, Label
from kinetrace.core.limits import MAX_PEOPLE


@dataclass(frozen=True, slots=True)
class EventScore:
    """Counts that add up over recordings. `delays_s` has one entry for each right event."""

    actions: int = 0
    events: int = 0
    duration_s: float = 0.0
    delays_s: tuple[float, ...] = ()

    def __add__(self, other: EventScore) -> EventScore:
        return EventScore(
            self.actions + other.actions,
            self.events + other.events,
            self.duration_s + other.duration_s,
            self.delays_s + other.delays_s,
        )

    @property
    def right(self) -> int:
        return len(self.delays_s)

    @property
    def precision(self) -> float:
        return self.right / self.events if self.events else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.actions if self.actions else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.actions + self.events) if self.actions + self.events else 1.0

    @property
    def median_delay_s(self) -> float | None:
        """From the labelled end of an action to the decision."""
        return statistics.median(self.delays_s) if self.delays_s else None

    @property
    def false_per_minute(self) -> float:
        return 60 * (self.events - self.right) / self.duration_s if self.duration_s else 0.0


def match_events(events: Sequence[Event], labels: Sequence[Label]) -> list[Label | None]:
    """For each event, the action that it is right for, or None.

    An event is right if its label is, and its middle lies within the action. A second event for
    the same action is false.
    """
    waiting: dict[str, list[Label]] = {}
    for label in sorted(labels, key=lambda label: label.start):
        waiting.setdefault(label.label, []).append(label)
    matches: list[Label | None] = []
    for event in events:
        middle, actions = (event.start + event.end) / 2, waiting.get(event.label, [])
        begun = bisect_right(actions, middle, key=lambda label: label.start)
        recent = range(max(0, begun - MAX_PEOPLE), begun)  # Different people's actions overlap
        index = min(
            (n for n in recent if middle <= actions[n].end),
            key=lambda n: actions[n].end,
            default=None,
        )
        matches.append(None if index is None else actions.pop(index))
    return matches


def score_events(events: Sequence[Event], labels: Sequence[Label], duration_s: float) -> EventScore:
    actions = [label for label in labels if label.label != NOTHING]
    delays_s = tuple(
        event.at - min(action.end, duration_s)
        for event, action in zip(events, match_events(events, actions), strict=True)
        if action
    )
    return EventScore(len(actions), len(events), duration_s, delays_s)
