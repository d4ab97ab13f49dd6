"""The project's takes by gesture, with their flags and what can be done to one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QTreeWidgetItem

from kinetrace.app.project import Project
from kinetrace.app.reports.wording import counted
from kinetrace.app.teaching.takes import Entry, by_gesture, delete_take, list_takes
from kinetrace.app.teaching.training import doubtful_takes, read_project
from kinetrace.app.window import theme
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.train.gestures import add_gesture_row, gesture_tree
from kinetrace.app.window.widgets.parts import Card, as_tooltip, button, tell, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.progress import Progress

Flags = dict[tuple[Path, float], str]  # By recording and start time

_ENTRY = Qt.ItemDataRole.UserRole
_RELEASE_WAIT_S = 2.0
_EMPTY = "No takes yet.\n\nEach one appears here, to play, redo or delete."


def _check(project: Project, progress: Progress) -> Flags:
    takes = read_project(project, progress).takes
    return {(take.path, take.start): why for take, why in doubtful_takes(takes, progress)}


class TakesPanel(Card):
    """Checks the takes while it is shown, which also fills the cache for training.

    listed(): `entries` has been read anew.
    redo_requested(list[Entry])
    """

    listed = Signal()
    redo_requested = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Takes")
        self.entries: list[Entry] = []
        self.flags: Flags = {}
        self.job: Job | None = None
        self._workspace = workspace
        self._undo: list[Callable[[], None]] = []

        self.tree = gesture_tree("Takes")
        self.status = text_label(role="hint")
        self.problems = text_label(role="warning", wrap=True)
        self.play_button = button("Play", self.play)
        self.redo_button = button("Redo", self.redo)
        self.delete_button = button("Delete", self.delete)
        self.undo_button = button("Undo delete", self.undo_delete)
        self.redo_flagged_button = button("", lambda: self.redo_requested.emit(self._flagged()))
        self.train_button = button("Go on to Train", lambda: workspace.show_screen("Train"))
        self._empty = text_label(_EMPTY, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.header.addWidget(self.status)
        self.body.addWidget(self._empty, 1)
        self.body.addWidget(self.tree, 1)
        self.body.addWidget(self.problems)
        row = QHBoxLayout()
        for each in (self.play_button, self.redo_button, self.delete_button):
            row.addWidget(each)
        self.body.addLayout(row)
        for each in (self.undo_button, self.redo_flagged_button, self.train_button):
            self.body.addWidget(each)

        self.tree.currentItemChanged.connect(self._show_buttons)
        self.tree.itemActivated.connect(self.play)
        workspace.recordings_changed.connect(self._refresh_if_shown)
        workspace.project_changed.connect(self._undo.clear)
        workspace.project_changed.connect(self._refresh_if_shown)

    @property
    def chosen(self) -> Entry | None:
        item = self.tree.currentItem()
        return item.data(0, _ENTRY) if item and self.isVisible() else None

    def play(self) -> None:
        if entry := self.chosen:
            self._workspace.open_in_replay(entry.path, entry.label.start)

    def redo(self) -> None:
        if entry := self.chosen:
            self.redo_requested.emit([entry])

    def delete(self) -> None:
        if entry := self.chosen:
            self._change(lambda: self._undo.append(delete_take(self._workspace.project, entry)))

    def undo_delete(self) -> None:
        if self._undo and self.isVisible():
            self._change(self._undo.pop())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_if_shown()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_checking()  # Recording and training need the processor

    def _change(self, change: Callable[[], None]) -> None:
        self._stop_checking(_RELEASE_WAIT_S)  # Windows moves no file that is open
        try:
            change()
        except KinetraceError as error:
            tell(self, "The take stays as it is", str(error))
        self._workspace.recordings_changed.emit()

    def _refresh_if_shown(self) -> None:
        if not self.isVisible():
            return
        self._stop_checking()
        workspace = self._workspace
        self.entries, problems = list_takes(workspace.project)
        self.problems.setText(problems[0] if problems else "")
        self.problems.setVisible(bool(problems))
        if self.entries:
            self.job = job = Job(partial(_check, workspace.project), self)
            job.succeeded.connect(self._on_checked)
            job.failed.connect(workspace.say)
            job.finished.connect(self._show_buttons)
            job.start()
        self._fill()
        self.listed.emit()

    def _stop_checking(self, wait_s: float = 0) -> None:
        if self.job:
            self.job.cancel()
            self.job.wait(wait_s)

    def _on_checked(self, flags: Flags) -> None:
        self.flags = flags
        self._fill()

    def _flag(self, entry: Entry) -> str:
        return self.flags.get((entry.path, entry.label.start), "")

    def _flagged(self) -> list[Entry]:
        return [entry for entry in self.entries if self._flag(entry)]

    def _fill(self) -> None:
        chosen, scrolled = self.chosen, self.tree.verticalScrollBar().value()
        self.tree.clear()
        for gesture, entries in by_gesture(self.entries).items():
            group = add_gesture_row(self.tree, gesture, len(entries))
            for number, entry in enumerate(entries, start=1):
                row = self._add_take_row(group, number, entry)
                if entry == chosen:
                    self.tree.setCurrentItem(row)
        self.tree.expandAll()
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        self._show_buttons()

    def _add_take_row(self, group: QTreeWidgetItem, number: int, entry: Entry) -> QTreeWidgetItem:
        label, flag = entry.label, self._flag(entry)
        remark = flag or label.subject
        name = f"{number}  {remark}" if remark else f"Take {number}"
        row = QTreeWidgetItem(group, [name, f"{label.end - label.start:.1f} s"])
        row.setData(0, _ENTRY, entry)
        row.setForeground(0, QColor(theme.WARNING if flag else theme.MUTED))
        row.setForeground(1, QColor(theme.MUTED))
        row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        row.setToolTip(0, as_tooltip(f"{entry.path.name} at {label.start:.1f} s"))
        return row

    def _show_buttons(self) -> None:
        has_takes, flagged = bool(self.entries), len(self._flagged())
        self._empty.setVisible(not has_takes)
        for widget in (self.tree, self.train_button):
            widget.setVisible(has_takes)
        for each in (self.play_button, self.redo_button, self.delete_button):
            each.setVisible(has_takes)
            each.setEnabled(self.chosen is not None)
        self.undo_button.setVisible(bool(self._undo))
        self.redo_flagged_button.setVisible(bool(flagged))
        self.redo_flagged_button.setText(f"Redo {counted(flagged, 'flagged take')}")
        self.status.setText("Checking…" if self.job and self.job.is_running else "")
