"""Dialogs that show who and what each recording is taken for, and let the user correct it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.curation import edits
from kinetrace.app.curation.catalog import Catalog
from kinetrace.app.curation.importing import Arrival, find_arrivals
from kinetrace.app.project import recording_title
from kinetrace.app.reports.wording import counted
from kinetrace.app.window import theme
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.train.curator import Curator
from kinetrace.app.window.widgets.parts import as_tooltip, text_label
from kinetrace.core.errors import KinetraceError
from kinetrace.core.labels import clean_label
from kinetrace.devices.datasets import Dataset, people

_GESTURE, _PERSON = 1, 2
_HELP = "Double-click a cell to correct it. What you type goes into every selected row."
_RULES = {
    "Evident names of files or folders": people.AUTO,
    "The folder that holds each file": people.FOLDER,
    "The folder above each gesture's": people.TOP_FOLDER,
    "The start of each file's name, up to _": "{person}_*",
    "Labels files alone": people.LABELS_ONLY,
}


class _RecordingsDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 520)
        self.summary = text_label(role="muted", wrap=True)
        self.problem = text_label(role="warning", wrap=True)
        self.table = table = QTableWidget(0, 3)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setHorizontalHeaderLabels(["Recording", "Gesture", "Person"])
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(26)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setDefaultSectionSize(170)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.itemDelegate().commitData.connect(
            self._fill_selection, Qt.ConnectionType.QueuedConnection
        )
        choices = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(choices.Ok | choices.Cancel)
        self.ok_button = theme.styled(buttons.button(choices.Ok), "primary")
        self.ok_button.setText(verb)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.options = QHBoxLayout()
        column = QVBoxLayout(self)
        column.addWidget(self.summary)
        column.addLayout(self.options)
        for each in (table, text_label(_HELP, "hint"), self.problem, buttons):
            column.addWidget(each)
        table.itemChanged.connect(self._note_edit)
        self._edited: QTableWidgetItem | None = None

    def show_rows(self, rows: Sequence[tuple[Path, str, Sequence[tuple[str, bool]]]]) -> None:
        """Each with its title, and for the gesture and the person a text and whether it is open."""
        self.table.setRowCount(len(rows))
        for number, (path, title, cells) in enumerate(rows):
            for column, (text, is_open) in enumerate([(title, False), *cells]):
                item = QTableWidgetItem(text)
                if not is_open:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                    item.setForeground(QColor(theme.MUTED))
                    item.setToolTip(as_tooltip(str(path)))
                self.table.setItem(number, column, item)
        self._edited = None

    def typed(self, row: int, column: int) -> str | None:
        """None for a cell that cannot be changed."""
        item = self.table.item(row, column)
        return item.text().strip() if item and item.flags() & Qt.ItemFlag.ItemIsEditable else None

    def _note_edit(self, item: QTableWidgetItem) -> None:
        self._edited = item

    def _fill_selection(self) -> None:
        if edited := self._edited:
            for item in self.table.selectedItems() if edited.isSelected() else ():
                if (
                    item.column() == edited.column()
                    and self.typed(item.row(), item.column()) is not None
                ):
                    item.setText(edited.text())
        self._edited = None


class ImportDialog(_RecordingsDialog):
    def __init__(
        self, parent: QWidget, paths: Sequence[Path], add: Callable[[list[Arrival]], None]
    ) -> None:
        super().__init__(parent, "Import recordings", "Import")
        self._paths, self._add = paths, add
        self._arrivals: list[Arrival] = []
        self._job: Job | None = None
        self.rule = QComboBox()
        self.rule.setAccessibleName("Take people from")
        self.rule.addItems(list(_RULES))
        self.mirrored = QCheckBox("Mirror images, as some selfie cameras save")
        self.options.addWidget(text_label("Take people from"))
        self.options.addWidget(self.rule, 1)
        self.options.addWidget(self.mirrored)
        self.rule.currentTextChanged.connect(self._look)
        self._look()

    def _look(self) -> None:
        if self._job:
            self._job.cancel()
        find = partial(find_arrivals, self._paths, _RULES[self.rule.currentText()])
        self._job = Job(lambda _: find(), self)
        self._job.succeeded.connect(self._show_arrivals)
        self._job.failed.connect(
            lambda why: self._show_arrivals(([], Dataset("", [], notes=[why])))
        )
        self._job.start()
        self.summary.setText("Looking…")
        self.ok_button.setEnabled(False)

    def _show_arrivals(self, found: tuple[list[Arrival], Dataset]) -> None:
        self._arrivals, dataset = found
        self.show_rows(
            [
                (one.path, f"{one.path.parent.name}/{one.path.name}", _cells(one))
                for one in self._arrivals
            ]
        )
        origin = f" People are from {dataset.people_from}." if dataset.people_from else ""
        self.summary.setText(
            f"{counted(len(self._arrivals), 'recording')} will be copied into the project. "
            f"One with a gesture is one take of it; one without can be labelled in Replay.{origin}"
        )
        self.problem.setText("\n".join([*map(str, dataset.errors), *dataset.notes][:3]))
        self.ok_button.setEnabled(bool(self._arrivals))

    def accept(self) -> None:
        try:
            arrivals = [self._corrected(row, one) for row, one in enumerate(self._arrivals)]
        except KinetraceError as error:
            self.problem.setText(str(error))
            return
        super().accept()
        self._add(arrivals)

    def _corrected(self, row: int, arrival: Arrival) -> Arrival:
        gesture, options = self.typed(row, _GESTURE), arrival.options
        options = replace(options, mirrored=True) if self.mirrored.isChecked() else options
        person = self.typed(row, _PERSON)
        return replace(
            arrival, gesture=gesture and clean_label(gesture), person=person, options=options
        )


class PeopleDialog(_RecordingsDialog):
    def __init__(self, parent: QWidget, catalog: Catalog, curator: Curator) -> None:
        super().__init__(parent, "Who performs", "Save")
        self._recordings, self._curator = catalog.labelled, curator
        origin = f" Where no label names them, they are from {catalog.people_from}." * bool(
            catalog.people_from
        )
        self.summary.setText(
            f"The score on new people needs everybody under one name of their own.{origin}"
        )
        self.show_rows(
            [
                (
                    one.path,
                    recording_title(one.path),
                    [
                        (one.summary, False),
                        (one.people, len({label.subject for label in one.labels}) == 1),
                    ],
                )
                for one in self._recordings
            ]
        )

    def accept(self) -> None:
        names = {
            one.path: person
            for row, one in enumerate(self._recordings)
            if (person := self.typed(row, _PERSON)) is not None and person != one.people
        }
        super().accept()
        if names:
            title = f"name the people of {counted(len(names), 'recording')}"
            self._curator.edit(title, partial(edits.name_people, people=names))


def _cells(arrival: Arrival) -> list[tuple[str, bool]]:
    gesture, person = arrival.gesture, arrival.person
    return [
        (
            counted(len(arrival.labels), "label") if gesture is None else gesture,
            gesture is not None,
        ),
        ("As labelled" if person is None else person, person is not None),
    ]
