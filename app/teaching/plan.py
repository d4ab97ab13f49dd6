"""Which takes a guided recording asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from kinetrace.app.teaching.takes import Entry
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING
from kinetrace.core.labels import clean_label
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.limits import MAX_MODEL_LABELS


@dataclass(frozen=True, slots=True)
class PlannedTake:
    """One take to record. The one that it `replaces` is deleted once this one is saved."""

    gesture: str
    subject: str
    replaces: Entry | None = None


def gesture_names(text: str, known: Sequence[str] = ()) -> list[str]:
    """One name for each line. Names that differ only in case are one, spelled as first known."""
    spellings = {name.casefold(): name for name in reversed(known)}
    typed = [clean_label(line) for line in text.splitlines() if clean_text(line)]
    names = dict.fromkeys(spellings.setdefault(name.casefold(), name) for name in typed)
    if len(names) > MAX_MODEL_LABELS:
        raise KinetraceError(f"A model holds {MAX_MODEL_LABELS} gestures. Name fewer.")
    return [name for name in names if name != NOTHING]


def plan_takes(gestures: Sequence[str], subject: str, takes: int) -> list[PlannedTake]:
    """In rounds: repeats in a row would be more alike than the gesture is in use.

    The long take of nothing comes before the last round, so that it is read by the time that ends.
    """
    names = [*list(gestures) * (takes - 1), NOTHING, *gestures]
    return [PlannedTake(name, subject) for name in names]
