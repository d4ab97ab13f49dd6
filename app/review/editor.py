"""Editing one labels file, with undo and redo.

What the editor holds is always what the file holds: an edit that cannot be saved does not happen.
Each edit is applied to the file as it is at that moment, so that changes made meanwhile in a
spreadsheet or in another window stay.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from kinetrace.app.review.lanes import LabelLane
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label, is_posture
from kinetrace.core.labels.reading import read_sheet
from kinetrace.core.labels.sheet import TIME_DECIMALS, Row, Sheet, are_different_people
from kinetrace.core.labels.writing import as_stored, in_order, locked, sheet_bytes, write_contents
from kinetrace.core.limits import MAX_LABELS_FILE_BYTES

_RECENT = 100  # Accepted labels that may still be under way


@dataclass(frozen=True, slots=True)
class _Edit:
    removed: tuple[Label, ...] = ()
    added: tuple[Row, ...] = ()


def _inheriting(added: tuple[Row, ...], removed: tuple[Row, ...]) -> tuple[Row, ...]:
    """What replaces a label takes over the cells that the user wrote beside it."""
    if len(added) == len(removed):
        return tuple(Row(new.label, old.own_cells) for new, old in zip(added, removed, strict=True))
    cells = {column: text for row in reversed(removed) for column, text in row.own_cells}
    return tuple(Row(new.label, tuple(cells.items())) for new in added)


def _is_same_person(one: Label, other: Label) -> bool:
    return not are_different_people(one, other)


class LabelEditor:
    """Every method that edits raises KinetraceError, in words for the user, if it cannot.

    labels: in time order. One person's never overlap.
    locate: gives the `person_x` of a label that has none, if several people are in view.
    problem: why the file cannot be read. It is then left alone until the user has mended it.
    """

    def __init__(self, path: Path, duration_s: float) -> None:
        self.path = path
        self.duration_s = round(duration_s, TIME_DECIMALS)
        self.labels: tuple[Label, ...] = ()
        self.problem: str | None = None
        self.locate: Callable[[Label], float | None] = lambda label: None
        self._sheet = Sheet()
        self._contents: bytes | str | None = None
        self._undo: list[_Edit] = []
        self._redo: list[_Edit] = []
        self.refresh()

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def refresh(self) -> bool:
        """Take in changes made to the file from outside. Tells whether there were any."""
        contents = self._look_at_file()
        if contents == self._contents:
            return False
        self._contents, self.problem, sheet = contents, None, Sheet()
        if contents is not None:
            try:
                sheet = read_sheet(self.path, self.duration_s)
            except KinetraceError as error:
                self.problem = str(error)
        self._sheet, self.labels = sheet, sheet.labels
        return True

    def add(self, label: Label) -> Label:
        self._catch_up()
        label = self._checked(label)
        self._locate_beside([label])
        self._do(_Edit(added=(Row(label),)))
        return label

    def change(self, old: Label, new: Label) -> Label:
        """Move, resize or rename."""
        new = self._checked(new, latest_end_s=old.end)
        if new != old:
            self._locate_beside([new], but=old)
            self._do(_Edit((old,), (Row(new),)))
        return new

    def set_subject(self, labels: Sequence[Label], subject: str) -> None:
        renamed = (Row(as_stored(replace(label, subject=subject))) for label in labels)
        self._do(_Edit(tuple(labels), tuple(renamed)))

    def split(self, label: Label, time_s: float) -> tuple[Label, Label]:
        halves = as_stored(replace(label, end=time_s)), as_stored(replace(label, start=time_s))
        self._do(_Edit((label,), tuple(map(Row, halves))))
        return halves

    def delete(self, labels: Iterable[Label]) -> None:
        self._do(_Edit(removed=tuple(labels)))

    def accept(self, proposals: Iterable[Label]) -> list[Label]:
        """Add them as one edit. Existing labels always win, and postures are no labels.

        A proposal whose middle has a label of the same person is skipped; the others shrink to
        the room they have. One that names no person takes the name of the label before it.
        """
        self._catch_up()
        accepted: list[Label] = []
        existing = [self._located(label) for label in self.labels]
        everybody = LabelLane(existing, self.duration_s)
        for proposal in sorted(map(as_stored, proposals), key=lambda one: one.start):
            is_own = partial(_is_same_person, proposal)
            lane = everybody
            if proposal.person_x is not None:
                lane = LabelLane(filter(is_own, existing), self.duration_s)
            start = max([proposal.start, *(one.end for one in accepted[-_RECENT:] if is_own(one))])
            if not is_posture(proposal.label) and (span := lane.free_part(start, proposal.end)):
                subject = proposal.subject or (
                    near.subject if (near := lane.nearest(start)) else ""
                )
                accepted.append(
                    as_stored(replace(proposal, start=span[0], end=span[1], subject=subject))
                )
        if accepted:
            self._locate_beside(accepted)
            self._do(_Edit(added=tuple(map(Row, accepted))))
        return accepted

    def undo(self) -> tuple[Label, ...]:
        """Returns the labels that came back."""
        return self._replay(self._undo, self._redo)

    def redo(self) -> tuple[Label, ...]:
        return self._replay(self._redo, self._undo)

    def _replay(self, history: list[_Edit], opposite: list[_Edit]) -> tuple[Label, ...]:
        if not history:
            return ()
        self._catch_up()
        edit = history.pop()
        # A step that an outside change has made impossible is dropped, so the rest stay in reach.
        sheet, inverse = self._applied(edit)
        history.append(edit)
        self._save(sheet)
        history.pop()
        opposite.append(inverse)
        return inverse.removed

    def _do(self, edit: _Edit) -> None:
        self._catch_up()
        sheet, inverse = self._applied(edit)
        self._save(sheet)
        self._undo.append(inverse)
        self._redo.clear()

    def _applied(self, edit: _Edit) -> tuple[Sheet, _Edit]:
        """The sheet after an edit, and the edit that takes it back."""
        rows = {row.label: row for row in self._sheet.rows}
        if any(label not in rows for label in edit.removed):
            raise KinetraceError(
                f"That label was changed in {self.path.name} meanwhile, and that change was kept."
            )
        removed = tuple(rows.pop(label) for label in edit.removed)
        added = _inheriting(edit.added, removed) if removed else edit.added
        sheet = replace(self._sheet, rows=in_order((*rows.values(), *added)))
        return sheet, _Edit(tuple(row.label for row in added), removed)

    def _save(self, sheet: Sheet) -> None:
        contents = sheet_bytes(sheet)
        with locked(self.path):
            if self.refresh():
                raise KinetraceError(f"{self.path.name} was changed just now. Try again.")
            write_contents(self.path, contents)
        self._contents, self._sheet, self.labels = contents, sheet, sheet.labels

    def _catch_up(self) -> None:
        self.refresh()
        if self.problem:
            raise KinetraceError(self.problem)

    def _checked(self, label: Label, latest_end_s: float = -math.inf) -> Label:
        label = as_stored(label)
        if label.end > max(self.duration_s, latest_end_s):
            raise KinetraceError(
                f"The recording ends at {self.duration_s:g} s. End the label there."
            )
        return label

    def _located(self, label: Label) -> Label:
        return (
            label
            if label.person_x is not None
            else as_stored(replace(label, person_x=self.locate(label)))
        )

    def _locate_beside(self, new: Sequence[Label], but: Label | None = None) -> None:
        """A label must say where its performer stands before another person's may overlap it."""
        placed = [one for one in new if one.person_x is not None]
        old = [
            label
            for label in self.labels
            if label.person_x is None
            and label != but
            and any(one.start < label.end and label.start < one.end for one in placed)
        ]
        if (located := [self._located(label) for label in old]) != old:
            self._do(_Edit(tuple(old), tuple(map(Row, located))))

    def _look_at_file(self) -> bytes | str | None:
        """Its contents, or why they cannot be read, or None if there is no file.

        Contents, because a file's time is too coarse on some disks to show a change.
        """
        try:
            if self.path.stat().st_size > MAX_LABELS_FILE_BYTES:
                return "too large"
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            return str(error)
