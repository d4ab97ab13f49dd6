"""The confusion matrix. A cell opens the takes behind it."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from kinetrace.app.project import recording_title
from kinetrace.app.reports.stored import TakeRow
from kinetrace.app.reports.wording import counted
from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import CENTRE, RIGHT, draw_outline, draw_pill, draw_text
from kinetrace.app.window.widgets.parts import as_caption, as_tooltip
from kinetrace.core.evaluation.scores import Answer, Score

_SHARE = Qt.ItemDataRole.UserRole
_SMALLEST_CELL_PX = 26
_LARGEST_CELL_PX = (160, 96)
_NAMED_COLUMN_PX = 72  # A narrower column is headed by its row's number
_ROW_NAME_PX = 150


def take_title(take: Answer | TakeRow) -> str:
    person = f" ({take.subject})" if take.subject else ""
    return f"{recording_title(take.path)}{person} at {take.start:.1f} s"


class _CellPainter(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area, share = QRectF(option.rect).adjusted(2, 2, -2, -2), index.data(_SHARE)
        draw_pill(painter, area, theme.BACKGROUND, 6)
        if share:
            color = QColor(theme.ACCENT if index.row() == index.column() else theme.DANGER)
            color.setAlphaF(0.3 + 0.7 * share)
            draw_pill(painter, area, color, 6)
            ink = theme.WELL if share > 0.5 else theme.TEXT
            size_px = min(18, round(area.height() / 2))
            draw_text(painter, area, index.data(), ink, size_px, CENTRE, bold=True)
        is_hovered = share and option.state & QStyle.StateFlag.State_MouseOver
        if is_hovered or option.state & QStyle.StateFlag.State_HasFocus:
            draw_outline(painter, area, theme.TEXT, 1.5, radius=6)
        painter.restore()


class ConfusionMatrix(QTableWidget):
    """Rows are what was done, and columns what it was taken for.

    take_chosen(path, start): from a cell with one take, or from the `choices` of a fuller one.
    """

    take_chosen = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.labels: tuple[str, ...] = ()
        self.choices = QMenu(self)
        self._takes: dict[tuple[int, int], list[Answer]] = {}
        self.setAccessibleName("Confusion matrix")
        self.setItemDelegate(_CellPainter(self))
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setStyleSheet(
            "QHeaderView::section, QTableCornerButton::section "
            f"{{ border: none; background: {theme.SURFACE}; }}"
        )
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(_SMALLEST_CELL_PX)
            header.setSectionsClickable(False)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self.verticalHeader().setFixedWidth(_ROW_NAME_PX)
        self.cellClicked.connect(self._open)

    def show_score(self, score: Score) -> None:
        labels, cells = score.confusion()
        self.labels, places = tuple(labels), {label: place for place, label in enumerate(labels)}
        self._takes = {
            (places[done], places[given]): takes for (done, given), takes in cells.items()
        }
        self.clear()
        self.setRowCount(len(labels))
        self.setColumnCount(len(labels))
        totals = Counter(answer.label for answer in score.gestures)
        for (row, column), takes in self._takes.items():
            cell = QTableWidgetItem(str(len(takes)))
            cell.setData(_SHARE, len(takes) / totals[labels[row]])
            verdict = "named right" if row == column else f"taken for {labels[column]}"
            cell.setToolTip(as_tooltip(f"{counted(len(takes), 'take')} of {labels[row]} {verdict}"))
            self.setItem(row, column, cell)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        room, count = self.maximumViewportSize(), max(len(self.labels), 1)
        width, height = (
            max(_SMALLEST_CELL_PX, min(largest, side // count))
            for largest, side in zip(_LARGEST_CELL_PX, (room.width(), room.height()), strict=True)
        )
        self.horizontalHeader().setDefaultSectionSize(width)
        self.verticalHeader().setDefaultSectionSize(height)
        is_named = width >= _NAMED_COLUMN_PX
        for place, label in enumerate(self.labels):
            number = "" if is_named else f"  {place + 1}"
            row_name = self._elided(label, _ROW_NAME_PX - 16 - 8 * len(number)) + number
            column_name = self._elided(label, width - 14) if is_named else number.strip()
            headings = QTableWidgetItem(row_name), QTableWidgetItem(column_name)
            for heading in headings:
                heading.setToolTip(as_tooltip(label))
            self.setVerticalHeaderItem(place, headings[0])
            self.setHorizontalHeaderItem(place, headings[1])

    def _elided(self, text: str, width_px: int) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width_px)

    def _open(self, row: int, column: int) -> None:
        takes = self._takes.get((row, column), [])
        if len(takes) == 1:
            self._choose(takes[0])
        elif takes:
            self.choices.clear()
            for take in takes:
                entry = self.choices.addAction(as_caption(take_title(take)))
                entry.triggered.connect(partial(self._choose, take))
            cell = self.visualRect(self.model().index(row, column))
            self.choices.popup(self.viewport().mapToGlobal(cell.center()))

    def _choose(self, take: Answer) -> None:
        self.take_chosen.emit(take.path, take.start)
