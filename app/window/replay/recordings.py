"""The project's recordings, to search, sort and open."""

from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMessageBox, QTableView, QVBoxLayout, QWidget

from kinetrace.app.curation.catalog import Recording, read_catalog, read_recording
from kinetrace.app.curation.importing import Arrival, import_recordings
from kinetrace.app.project import recording_title
from kinetrace.app.window import theme
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.widgets.parts import as_tooltip, button, tell
from kinetrace.core.errors import KinetraceError

type Index = QModelIndex | QPersistentModelIndex

_RELEASE_WAIT_S = 2.0
_SETTLE_MS = 400  # So that labelling in a large project does not list it at every key
_COLUMNS = ("Recording", "Person", "Labels")


def _cells(recording: Recording) -> tuple[str, str, str]:
    return recording_title(recording.path), recording.people, recording.summary


class _Table(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[Recording] = []

    def show_rows(self, rows: list[Recording]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        is_title = orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return _COLUMNS[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> object:
        recording = self.rows[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return _cells(recording)[index.column()]
            case Qt.ItemDataRole.ToolTipRole:
                lines = str(recording.path), recording.people, recording.summary
                return as_tooltip("\n".join(filter(None, lines)))
            case Qt.ItemDataRole.ForegroundRole if index.column():
                return QColor(theme.DANGER if recording.problem else theme.MUTED)
        return None


class Recordings(QWidget):
    """Newest first, under the open one if that is from elsewhere."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self._review, self._workspace = review, review.workspace
        self._listed: list[Recording] = []
        self._rows = _Table(self)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self.search = QLineEdit(
            placeholderText="Search names, people and labels", clearButtonEnabled=True
        )
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.add_button = button("Add this recording to the project", self._add, "primary")
        self.table = QTableView()
        self._lay_out()
        self.table.clicked.connect(lambda index: review.open(self.paths[index.row()]))
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._show_rows)
        self.search.textChanged.connect(self._show_rows)
        self._settling.timeout.connect(self.refresh)
        review.recording_changed.connect(self._show_rows)
        self._workspace.project_changed.connect(self.refresh)
        self._workspace.recordings_changed.connect(self._settling.start)

    def _lay_out(self) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setModel(self._rows)
        table.setAccessibleName("Recordings")
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The screen has its own keys for it
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # The end tells takes apart
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setFont(theme.font(12))
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(24)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 64)
        header.resizeSection(2, 90)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for each in (self.search, table, self.add_button):
            column.addWidget(each)

    @property
    def paths(self) -> list[Path]:
        """Those on show."""
        return [recording.path.absolute() for recording in self._rows.rows]

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            self._listed = list(reversed(read_catalog(self._workspace.project).recordings))
            self._show_rows()

    def _show_rows(self) -> None:
        rows, path, header = self._listed, self._review.path, self.table.horizontalHeader()
        is_outside = path is not None and not self._workspace.project.holds(path)
        if words := self.search.text().casefold().split():
            rows = [one for one in rows if _matches(one, words)]
        if 0 <= (column := header.sortIndicatorSection()) < len(_COLUMNS):
            is_falling = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
            rows = sorted(rows, key=lambda one: _cells(one)[column].casefold(), reverse=is_falling)
        rows = [read_recording(path), *rows] if path and is_outside else rows
        if rows != self._rows.rows:
            scrolled = self.table.verticalScrollBar().value()
            self._rows.show_rows(rows)
            self.table.verticalScrollBar().setValue(scrolled)
        self.table.clearSelection()
        if path in (paths := self.paths):
            self.table.selectRow(paths.index(path))
        self.add_button.setVisible(is_outside and self._review.editor is not None)

    def open_neighbour(self, direction: int) -> None:
        path, paths = self._review.path, self.paths
        if 0 <= (row := (paths.index(path) if path in paths else -1) + direction) < len(paths):
            self._review.open(paths[row])

    def _add(self) -> None:
        """A copy of the open recording, with its labels and how it is read."""
        review, project = self._review, self._workspace.project
        if (path := review.path) is None:
            return
        review.closing.emit()  # A name that is being typed goes with it
        arrival = Arrival(path, review.options)

        def show(result: tuple[list[Path], list[str]]) -> None:
            places, notes = result
            self.refresh()
            self._workspace.recordings_changed.emit()
            if notes:
                tell(self.window(), "Not added", notes[0])
            elif review.path == path:
                review.open(places[0], review.player.position_s)
                self._workspace.say(f"Added {places[0].name} to the project.")

        job = Job(lambda progress: import_recordings(project, [arrival], progress), self)
        job.succeeded.connect(show)
        job.failed.connect(lambda problem: tell(self.window(), "Not added", problem))
        job.finished.connect(lambda: self.add_button.setEnabled(True))
        self.add_button.setEnabled(False)
        job.start()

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
        self.refresh()


def _matches(recording: Recording, words: list[str]) -> bool:
    labels = {label.label for label in recording.labels}
    text = " ".join([recording.path.name, *_cells(recording)[:2], *labels]).casefold()
    return all(word in text for word in words)
