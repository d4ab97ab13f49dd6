"""The model's events beside the user's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kinetrace.core.evaluation.scoring import match_events
from kinetrace.core.events import NOTHING, Event, Label, is_posture
from kinetrace.core.recognition.steps import Step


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
    events = [event for event in events if not is_posture(event.label)]
    labels = [label for label in labels if not is_posture(label.label)]
    matches = match_events(events, labels)
    due = {label for label in labels if label.end <= until_s and label.label != NOTHING}
    return Disagreements(
        missed=frozenset(due - set(matches)),
        wrong=frozenset(event for event, label in zip(events, matches, strict=True) if not label),
    )


def events_on_show(events: Sequence[Event], step: Step) -> list[Event]:
    """Each person's last to have begun, as if already decided: replay knows what comes."""
    present = {each.number for each in step.people}
    latest: dict[int, Event] = {}
    for event in reversed(events):
        if event.start <= step.time and event.person in present and not is_posture(event.label):
            latest.setdefault(event.person, event)
            if len(latest) == len(present):
                break
    ordered = sorted(latest.values(), key=lambda event: event.start)
    return [replace(event, at=min(event.end, step.time)) for event in ordered]
