"""Imports, and edits of the whole project with their undo, off the window's thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from kinetrace.app.curation import edits
from kinetrace.app.curation.importing import Arrival, import_recordings
from kinetrace.app.project import Project
from kinetrace.app.reports.wording import counted
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.journal import Change
from kinetrace.core.progress import Progress

_MOST_NOTES_SHOWN = 4
_MOST_UNDONE = 20  # Each may hold a model


class Curator(QObject):
    """Does one thing at a time. Used from the window's thread only.

    failure: what did not go as asked the last time.
    changed(): `is_busy`, `failure` or `undoable` has changed.
    """

    changed = Signal()
    progressed = Signal(str, int, int)

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.failure = ""
        self._workspace = workspace
        self._job: Job | None = None
        self._history: list[tuple[str, list[Change]]] = []
        workspace.project_changed.connect(self._forget)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    @property
    def undoable(self) -> str:
        """The last edit in words, or nothing."""
        return self._history[-1][0] if self._history else ""

    def rename(self, title: str, old: str, new: str) -> None:
        """The new name is switched on or off as the old one is."""
        tuning, switches = self._workspace.tuning, {}
        for field in ("disabled_labels", "extra_labels", "gestures"):
            if isinstance(labels := getattr(tuning, field), frozenset) and old in labels:
                switches[field] = labels | {new}
        tuning = replace(tuning, **switches)  # type: ignore[arg-type]
        self.edit(
            title,
            partial(edits.rename_gesture, old=old, new=new),
            partial(self._workspace.tune, tuning),
        )

    def edit(
        self,
        title: str,
        plan: Callable[[Project], list[Change]],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def remember(changes: list[Change]) -> None:
            self._history = [*self._history, (title, changes)][-_MOST_UNDONE:]
            self._workspace.say(f"Done: {title}. Undo takes it back.")
            then()

        self._change(plan, remember)

    def undo(self) -> None:
        def forget(_: list[Change]) -> None:
            self._workspace.say(f"Undone: {self._history.pop()[0]}.")

        if self._history:
            self._change(partial(edits.undo, changes=self._history[-1][1]), forget)

    def add(self, arrivals: Sequence[Arrival]) -> None:
        def tell(result: tuple[list[Path], list[str]]) -> None:
            places, notes = result
            more = [f"And {len(notes) - _MOST_NOTES_SHOWN} more."] * (
                len(notes) > _MOST_NOTES_SHOWN
            )
            self.failure = "\n".join(notes[:_MOST_NOTES_SHOWN] + more)
            self._workspace.say(f"Imported {counted(len(places), 'recording')}.")

        self._run(partial(import_recordings, self._workspace.project, arrivals), tell)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _change(
        self, plan: Callable[[Project], list[Change]], on_done: Callable[[list[Change]], None]
    ) -> None:
        workspace, project = self._workspace, self._workspace.project
        made: list[list[Change]] = []

        def work(progress: Progress) -> None:
            progress("Changing the project", 0, 0)
            changes = plan(project)
            progress("Changing the project", 0, 0)
            edits.carry_out(project, changes)
            made.append(changes)

        def take_in() -> None:
            # What was written just as Cancel was pressed is written all the same.
            if not (made and made[0] and project == workspace.project):
                return
            on_done(made[0])
            paths = {change.path for change in made[0]}
            if (
                project.model_path in paths
                and workspace.models.path == project.model_path.resolve()
            ):
                workspace.choose(ModelChoice(project.model_path))
            workspace.files_changed.emit()

        self._run(work, None, take_in)

    def _run(
        self,
        work: Callable[[Progress], object],
        on_success: Callable | None,
        on_end: Callable | None = None,
    ) -> None:
        if self._job:
            self._workspace.say("Wait for the change under way to end.")
            return
        self._job, self.failure = Job(work, self), ""
        self._job.progressed.connect(self.progressed)
        self._job.failed.connect(lambda message: setattr(self, "failure", message))
        for signal, slot in ((self._job.succeeded, on_success), (self._job.finished, on_end)):
            if slot:
                signal.connect(slot)
        self._job.finished.connect(self._on_finished)
        self._job.start()
        self.changed.emit()

    def _on_finished(self) -> None:
        self._job = None
        self._workspace.recordings_changed.emit()
        self.changed.emit()

    def _forget(self) -> None:
        self._history, self.failure = [], ""
        self.changed.emit()
