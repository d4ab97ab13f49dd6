"""The open recording's labels, as a list."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from kinetrace.app.window import theme
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.widgets.painting import RIGHT, WRAPPED, draw_pill, draw_text

Index = QModelIndex | QPersistentModelIndex

_ROW_PX = 26
_NO_LABELS = "No labels yet.\nDrag in the timeline's Labels lane, or press N."
_UNREADABLE = "The labels appear as soon as their file is mended."


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: LabelList) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, _ROW_PX)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(option.rect).adjusted(0, 1, -2, -1)
        if index.row() == self._rows.chosen_row:
            draw_pill(painter, area, theme.BORDER, 6)
        self._rows.draw_row(painter, area.adjusted(8, 0, -8, 0), index.row())
        painter.restore()


class LabelList(QListView):
    """Paints only the rows in view. The keys stay with the screen, which has its own for them."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.chosen_row = -1
        self.empty_text = ""
        self._review = review
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_RowPainter(self))
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Labels")
        self.pressed.connect(self._go_to)
        for signal in (review.recording_changed, review.labels_changed):
            signal.connect(self._refresh)
        review.analysis_changed.connect(self.viewport().update)

    def _show_rows(self, names: list[str], chosen_row: int) -> None:
        if names != self._names.stringList():
            scrolled = self.verticalScrollBar().value()
            self._names.setStringList(names)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        if chosen_row != self.chosen_row:
            self.chosen_row = chosen_row
            self.scrollTo(self._names.index(chosen_row))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._names.rowCount():
            with QPainter(self.viewport()) as painter:
                area = QRectF(self.viewport().rect()).adjusted(8, 0, -8, 0)
                draw_text(painter, area, self.empty_text, theme.FAINT, align=WRAPPED)

    def _refresh(self) -> None:
        labels, selected, editor = self._review.labels, self._review.selected, self._review.editor
        self.empty_text = _UNREADABLE if editor and editor.problem else _NO_LABELS
        self._show_rows([one.label for one in labels], labels.index(selected) if selected else -1)

    def _go_to(self, index: QModelIndex) -> None:
        label = self._review.labels[index.row()]
        self._review.player.seek(label.start)
        self._review.select(label)

    def draw_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        label = self._review.labels[row]
        draw_pill(
            painter,
            QRectF(area.left(), area.center().y() - 4, 8, 8),
            theme.label_color(label.label),
        )
        whose = (
            f" \N{MIDDLE DOT} {label.subject}" if label.subject and self._review.lanes[1:] else ""
        )
        draw_text(painter, area.adjusted(16, 0, -66, 0), label.label + whose, theme.TEXT)
        is_missed = label in self._review.disagreements.missed
        ink = QColor(theme.DANGER if is_missed else theme.MUTED)
        draw_text(painter, area, clock_text(label.start), ink, 11, RIGHT)
