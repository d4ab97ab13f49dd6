"""The lists beside the player: the project's recordings, and the open one's labels."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QMessageBox, QStyledItemDelegate, QStyleOptionViewItem

from kinetrace.app.project import recording_title
from kinetrace.app.window import theme
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.replay.timeline.lanes import color_of
from kinetrace.app.window.widgets.painting import RIGHT, WRAPPED, draw_pill, draw_text
from kinetrace.app.window.widgets.parts import as_tooltip, tell
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.labels import labels_path, read_labels

Index = QModelIndex | QPersistentModelIndex

_RELEASE_WAIT_S = 2.0
_NO_LABELS = "No labels yet.\nDrag in the timeline's Labels lane, or press N."
_UNREADABLE = "The labels appear as soon as their file is mended."


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._rows.row_px)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(option.rect).adjusted(0, 1, -2, -1)
        if index.row() == self._rows.chosen_row:
            draw_pill(painter, area, theme.BORDER, 6)
        self._rows.draw_row(painter, area.adjusted(8, 0, -8, 0), index.row())
        painter.restore()


class _Rows(QListView):
    """Paints only the rows in view. The keys stay with the screen, which has its own for them."""

    row_px: int
    empty_text: str

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chosen_row = -1
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_RowPainter(self))
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(name)

    def draw_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        raise NotImplementedError

    def show_rows(self, names: list[str], chosen_row: int) -> None:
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


class Recordings(_Rows):
    """The project's, newest first, under the open one if that is from elsewhere."""

    row_px = 44
    empty_text = "What you record appears here."

    def __init__(self, review: Review) -> None:
        super().__init__("Recordings")
        self.paths: list[Path] = []
        self._review = review
        self._workspace = review.workspace
        self.clicked.connect(lambda index: review.open(self.paths[index.row()]))
        self.setMouseTracking(True)
        self.entered.connect(
            lambda index: self.setToolTip(as_tooltip(str(self.paths[index.row()])))
        )
        review.recording_changed.connect(self.refresh)
        self._workspace.project_changed.connect(self.refresh)
        self._workspace.recordings_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        path = self._review.path
        self.paths = [one.absolute() for one in reversed(self._workspace.project.recordings())]
        if path and path not in self.paths:
            self.paths.insert(0, path)
        self.show_rows([one.name for one in self.paths], self.paths.index(path) if path else -1)

    def open_neighbour(self, direction: int) -> None:
        if 0 <= (row := self.chosen_row + direction) < len(self.paths):
            self._review.open(self.paths[row])

    def ask_to_delete(self) -> None:
        path, project = self._review.path, self._workspace.project
        if path is None:
            return
        if not project.holds(path):
            self._workspace.say("Only the project's own recordings can be moved to its trash.")
            return
        box = QMessageBox(self)
        box.setWindowTitle("Move to the trash")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Move {path.name} and its labels to {project.trash_folder}?")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.addButton(QMessageBox.StandardButton.Cancel)
        move = box.addButton("Move to the trash", QMessageBox.ButtonRole.AcceptRole)
        move.clicked.connect(lambda: self._delete(path))
        box.open()

    def _delete(self, path: Path) -> None:
        self._review.close(_RELEASE_WAIT_S)  # Windows moves no file that is open
        try:
            place = self._workspace.project.delete_recording(path)
        except KinetraceError as error:
            tell(self, "Not deleted", str(error))
        else:
            self._workspace.say(f"Moved {path.name} to {place}.")
        self._workspace.recordings_changed.emit()

    def draw_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        path, left, top = self.paths[row], area.left(), area.top()
        # The end of a name is what tells takes apart.
        title = QFontMetrics(theme.font(12)).elidedText(
            recording_title(path), Qt.TextElideMode.ElideMiddle, int(area.width())
        )
        draw_text(painter, QRectF(left, top + 4, area.width(), 18), title, theme.TEXT)
        is_loaded = path == self._review.path and self._review.labels
        summary = _summary(self._review.labels) if is_loaded else _summary_on_disk(path)
        draw_text(painter, QRectF(left, top + 22, area.width(), 16), summary, size_px=11)


def _summary(labels: Iterable[Label]) -> str:
    counts = Counter(label.label for label in labels).most_common(8)
    return ", ".join(f"{name} ({n})" if n > 1 else name for name, n in counts) or "No labels"


def _summary_on_disk(recording: Path) -> str:
    path = labels_path(recording)
    try:
        status = path.stat()
    except OSError:
        return _summary(())
    return _read_summary(path, (status.st_mtime_ns, status.st_size, status.st_ino))


@lru_cache(maxsize=1024)
def _read_summary(path: Path, version: object) -> str:
    try:
        return _summary(read_labels(path))
    except KinetraceError:
        return "The labels file has a mistake"


class LabelList(_Rows):
    row_px = 26
    empty_text = ""

    def __init__(self, review: Review) -> None:
        super().__init__("Labels")
        self._review = review
        self.pressed.connect(self._go_to)
        for signal in (review.recording_changed, review.labels_changed):
            signal.connect(self._refresh)
        review.analysis_changed.connect(self.viewport().update)

    def _refresh(self) -> None:
        labels, selected, editor = self._review.labels, self._review.selected, self._review.editor
        self.empty_text = _UNREADABLE if editor and editor.problem else _NO_LABELS
        self.show_rows([one.label for one in labels], labels.index(selected) if selected else -1)

    def _go_to(self, index: QModelIndex) -> None:
        label = self._review.labels[index.row()]
        self._review.player.seek(label.start)
        self._review.select(label)

    def draw_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        label = self._review.labels[row]
        draw_pill(painter, QRectF(area.left(), area.center().y() - 4, 8, 8), color_of(label.label))
        draw_text(painter, area.adjusted(16, 0, -66, 0), label.label, theme.TEXT)
        is_missed = label in self._review.disagreements.missed
        ink = QColor(theme.DANGER if is_missed else theme.MUTED)
        draw_text(painter, area, clock_text(label.start), ink, 11, RIGHT)
