"""Saves corrections and retrains, off the window's thread. Used from the window's thread only."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from PySide6.QtCore import QObject, Signal

from kinetrace.app.window.jobs import Job
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.frame import Frame
from kinetrace.core.models.model import Model
from kinetrace.core.progress import Progress

if TYPE_CHECKING:
    from kinetrace.app.teaching.takes import Entry

_WAIT_S = 10.0


class Corrections(QObject):
    """One for each workspace. A correction that comes during retraining starts that afresh.

    message: what has happened, in words for the user; empty if there is nothing to say.
    last: the take that was saved last, while it can be undone.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.message = ""
        self.last: Entry | None = None
        self._workspace = workspace
        self._model: Model | None = None  # The one to retrain, and what it was chosen as
        self._choice = workspace.models
        self._saving: list[Job] = []
        self._training: Job | None = None
        self._is_due = False
        workspace.project_changed.connect(self.dismiss)
        workspace.model_changed.connect(self._on_model_changed)

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        return workspace.findChild(cls) or cls(workspace)

    @property
    def is_busy(self) -> bool:
        return bool(self._saving or self._training)

    def submit(
        self, frames: Callable[[], Iterable[Frame]], label: Label, model: Model, is_simulated: bool
    ) -> None:
        """Save a take, and retrain. Another thread calls `frames`, whose times the label has."""
        # These bring in FFmpeg and training, which the window's first picture must not wait for.
        from kinetrace.app.teaching.retraining import save_take
        from kinetrace.app.teaching.takes import SIMULATED_PERSON

        project, choice = self._workspace.project, self._workspace.models
        label = replace(label, subject=SIMULATED_PERSON) if is_simulated else label

        def on_saved(entry: Entry) -> None:
            self._workspace.recordings_changed.emit()
            self._model, self._choice = model, choice
            self._learn(entry)

        job = Job(lambda _: save_take(project, frames(), label), self)
        job.succeeded.connect(on_saved)
        job.failed.connect(self.refuse)
        job.finished.connect(lambda: self._saving.remove(job))
        self._saving.append(job)
        job.start()
        self.refuse("Saving…")

    def retrain(self, model: Model) -> None:
        """Learn again from the project's takes, keeping all that `model` knows."""
        self._model, self._choice = model, self._workspace.models
        self._learn(None)

    def undo(self) -> None:
        from kinetrace.app.teaching.takes import delete_take

        if self.last is None:
            return
        self._stop_training()  # Windows moves no file that is open
        try:
            delete_take(self._workspace.project, self.last)
        except KinetraceError as error:
            self.refuse(str(error))
            return
        self._workspace.recordings_changed.emit()
        self._learn(None)

    def refuse(self, reason: str) -> None:
        self.last, self.message = None, reason
        self.changed.emit()

    def dismiss(self) -> None:
        self.refuse("")

    def finish(self) -> None:
        """Give up retraining, but finish saving the takes that were asked for."""
        for job in self._saving.copy():
            job.wait(_WAIT_S)
        self._stop_training()

    def _stop_training(self) -> None:
        self._is_due = False
        if self._training:
            self._training.cancel()
            self._training.wait(_WAIT_S)

    def _learn(self, entry: Entry | None) -> None:
        self.last, self._is_due = entry, True
        self._report("Learning in the background…")
        if self._training:
            self._training.cancel()
        else:
            self._train_if_due()

    def _train_if_due(self) -> None:
        self._training, model, workspace = None, self._model, self._workspace
        if not (self._is_due and model):
            self.changed.emit()
            return
        self._is_due, project = False, workspace.project
        is_own = self._choice.path == project.model_path.resolve()

        def work(progress: Progress) -> tuple[list[Path], ModelChoice]:
            from kinetrace.app.teaching.retraining import retrain

            used = retrain(project, model, is_own, progress)
            return used, ModelChoice(project.model_path).loaded()

        self._training = job = Job(work, self)
        job.succeeded.connect(self._on_trained)
        job.failed.connect(lambda why: self._report(f"The model is unchanged: {why}"))
        job.finished.connect(self._train_if_due)
        job.start()

    def _on_trained(self, result: tuple[list[Path], ModelChoice]) -> None:
        used, choice = result
        self._training = None  # So that choosing it is not taken for a change of mind
        self._workspace.choose(choice)
        if self.last and self.last.path not in used:
            self._report("The model could learn nothing from it.")
        else:
            self._report("The new model is live.")

    def _on_model_changed(self) -> None:
        """Whoever chooses another model meanwhile keeps it."""
        if self._training:
            self._is_due = False
            self._training.cancel()
            self._report("It will be learned when you next train.")

    def _report(self, outcome: str) -> None:
        if self.last:
            label = self.last.label
            what = "something to ignore" if label.label == NOTHING else f"“{label.label}”"
            outcome = f"Saved {label.end - label.start:.1f} s as {what}. {outcome}"
        self.message = outcome
        self.changed.emit()
