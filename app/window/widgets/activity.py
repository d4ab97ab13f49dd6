"""What a person is said to be doing: in the large label, and on the tag over their head."""

from collections.abc import Reversible
from dataclasses import dataclass
from enum import StrEnum

from kinetrace.core.events import Event, is_posture
from kinetrace.core.recognition.steps import PersonStep, Step

_UNINTERRUPTED_S = 1.0  # An event is shown this long even if the next action has begun
_SHOWN_S = 2.0


class Certainty(StrEnum):
    UNDER_WAY = "Under way"
    RECOGNISED = "Recognised"
    HOLDING = "Holding"


@dataclass(frozen=True, slots=True)
class Activity:
    """event: the one that said so; None while it is only under way."""

    label: str
    certainty: Certainty
    event: Event | None = None

    @property
    def text(self) -> str:
        return f"{self.label}…" if self.certainty is Certainty.UNDER_WAY else self.label


def person_in(step: Step | None, number: int | None = None) -> PersonStep | None:
    """The person of that number if they are there, and otherwise the one in control."""
    people = step.people if step else ()
    chosen = [person for person in people if person.number == number]
    return next(iter(chosen or (person for person in people if person.in_control)), None)


def activity_of(person: PersonStep, time_s: float, events: Reversible[Event]) -> Activity | None:
    """What they hold, else their last event for a moment, else the action under way.

    `events` are everybody's, in the order of their decision.
    """
    own = (
        event
        for event in reversed(events)
        if event.person == person.number and event.at <= time_s and not is_posture(event.label)
    )
    last = next(own, None)
    if person.holding:
        is_its_event = last and last.label == person.holding
        return Activity(person.holding, Certainty.HOLDING, last if is_its_event else None)
    if last and time_s - last.at < (_UNINTERRUPTED_S if person.provisional else _SHOWN_S):
        return Activity(last.label, Certainty.RECOGNISED, last)
    return Activity(person.provisional.label, Certainty.UNDER_WAY) if person.provisional else None
