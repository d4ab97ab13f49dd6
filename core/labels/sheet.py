"""A labels file in memory, with everything that its owner added to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kinetrace.core.events import Label

REQUIRED_COLUMNS = ("start", "end", "label")
COLUMNS = (*REQUIRED_COLUMNS, "subject", "person_x")
TIME_DECIMALS = 3
_SAME_PLACE_SHARE = 0.05  # Of the picture's width: less than a body's at 6 m


@dataclass(frozen=True, slots=True)
class Row:
    """A label, and its non-empty cells in the user's own columns as (column name, text)."""

    label: Label
    own_cells: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows, and the layout in which the user's spreadsheet expects to find them again."""

    rows: tuple[Row, ...] = ()
    header: tuple[str, ...] = REQUIRED_COLUMNS
    title_rows: tuple[tuple[str, ...], ...] = ()
    delimiter: str = ","
    decimal_mark: str = "."

    @property
    def labels(self) -> tuple[Label, ...]:
        return tuple(row.label for row in self.rows)


def are_different_people(one: Label, other: Label) -> bool:
    """Whether two labels may overlap: both say where their performer is, and that is two people."""
    if one.person_x is None or other.person_x is None:
        return False
    is_named_apart = len({one.subject, other.subject} - {""}) == 2
    distance = round(abs(one.person_x - other.person_x), 3)
    return distance >= _SAME_PLACE_SHARE or (is_named_apart and distance > 0)


def first_overlap(labels: Sequence[Label]) -> tuple[int, int] | None:
    """Among labels in time order, the indices of the first two of one person that overlap."""
    under_way: list[int] = []
    for index, label in enumerate(labels):
        under_way = [other for other in under_way if labels[other].end > label.start]
        for other in under_way:
            if not are_different_people(labels[other], label):
                return other, index
        under_way.append(index)
    return None
