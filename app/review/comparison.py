"""The model's events beside the user's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kinetrace.core.evaluation.scoring import match_events
from kinetrace.core.events import NOTHING, Event, Label


@dataclass(frozen=True, slots=True)
class Disagreements:
    """missed: labels that no event is right for. wrong: events that are right for no label."""

    missed: frozenset[Label] = frozenset()
    wrong: frozenset[Event] = frozenset()

    def __len__(self) -> int:
        return len(self.missed) + len(self.wrong)

    def starts(self) -> list[float]:
        return sorted([one.start for one in self.missed] + [one.start for one in self.wrong])


def compare(events: Sequence[Event], labels: Sequence[Label], until_s: float) -> Disagreements:
    """Labels that end after `until_s` may yet get their event. Without labels nothing is wrong."""
    if not labels:
        return Disagreements()
    matches = match_events(events, labels)
    due = {label for label in labels if label.end <= until_s and label.label != NOTHING}
    return Disagreements(
        missed=frozenset(due - set(matches)),
        wrong=frozenset(event for event, label in zip(events, matches, strict=True) if not label),
    )


def event_on_show(events: Sequence[Event], time_s: float) -> Event | None:
    """The last event to have begun, as if already decided: unlike live, replay knows what comes."""
    latest = next((event for event in reversed(events) if event.start <= time_s), None)
    return latest and replace(latest, at=min(latest.end, time_s))
