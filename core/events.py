"""Actions in time: those that the model finds, and those that people label."""

from dataclasses import dataclass
from enum import StrEnum

# A stretch with this label shows what is *not* a gesture. It never becomes a class.
NOTHING = "nothing"
# These say what a body does in passing. Nobody means anything by them.
BODY_MOVEMENTS = frozenset({"walk", "jog", "sit_down", "stand_up", "bend", "squat"})
# Starts the label of a posture's event, since "walk" and "squat" are also the names of gestures.
EVENT_PREFIX = "posture:"


def is_posture(label: str) -> bool:
    """Whether it names a change of posture, which rules find and no model learns."""
    return label.casefold().startswith(EVENT_PREFIX)


class GestureKind(StrEnum):
    """A repeated or held gesture gives its one event as soon as it is sure, and then lasts."""

    ONE_OFF = "one-off"
    REPEATED = "repeated"
    HELD = "held"


@dataclass(frozen=True, slots=True)
class Event:
    """One recognised action. Times are seconds from the first frame; `at` is the decision's."""

    label: str
    start: float
    end: float
    at: float
    score: float
    person: int = 1


@dataclass(frozen=True, slots=True)
class Guess:
    """A label with its score from 0 to 1."""

    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Label:
    """One row of a labels file: what happens from `start` to `end` (seconds), and who does it.

    person_x: where the performer stands at `start`, as a share of the picture's width.
    """

    start: float
    end: float
    label: str
    subject: str = ""
    person_x: float | None = None
