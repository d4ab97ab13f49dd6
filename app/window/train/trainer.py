"""One training after another, off the window's thread. Used from the window's thread only."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from kinetrace.app.reports.stored import ModelReport, checksum, load_report, save_report
from kinetrace.app.teaching.training import (
    TrainingSet,
    doubtful_takes,
    evaluate_recipe,
    for_one_model,
    read_project,
    teach,
)
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.journal import contents_of
from kinetrace.core.models.file import load_model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress


class Trainer(QObject):
    """Trains, puts the model to use, and only then tests it.

    report: that of the project's model, if it has one.
    changed(): `is_busy`, `report` or `failure` has changed.
    went_live(): the new model is in use.
    """

    changed = Signal()
    progressed = Signal(str, int, int)
    went_live = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.report: ModelReport | None = None
        self.failure = ""
        self._workspace = workspace
        self._job: Job | None = None
        self._is_cancelled = False
        self._model_state: object = None
        workspace.project_changed.connect(self._forget)

    @property
    def is_busy(self) -> bool:
        return bool(self._job and self._job.is_running)

    def look_at_model(self) -> None:
        """Take in the report of a model that anything else has made or changed."""
        path, state = self._workspace.project.model_path, None
        with suppress(OSError):
            state = path, (status := path.stat()).st_mtime_ns, status.st_ino, status.st_size
        if state != self._model_state and not self.is_busy:
            self._model_state, self.report = state, load_report(path)

    def train(self, recipe: Recipe, add_to_bundled: bool) -> None:
        if self.is_busy:
            return
        project = self._workspace.project
        known, self._workspace.known_takes = self._workspace.known_takes, {}
        saved: list[tuple[TrainingSet, ModelReport]] = []

        def work(progress: Progress) -> None:
            data = for_one_model(read_project(project, progress, known))
            saved.append((data, teach(project, data, recipe, add_to_bundled, progress)))

        def go_on() -> None:
            # A model that was saved just as Cancel was pressed is the project's all the same.
            if saved and project == self._workspace.project:
                self._go_live(*saved[0])

        self.failure, self._is_cancelled = "", False
        self._run(work, go_on)

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._job and self.is_busy:
            self._job.cancel()
            self.progressed.emit("Stopping", 0, 1)

    def restore_previous(self) -> None:
        project = self._workspace.project
        try:
            load_model(project.previous_model_path)  # A damaged one must not displace a good one
            project.restore_previous_model()
            self._workspace.use_model(project.model_path)
        except KinetraceError as error:
            self.failure = str(error)
            self.changed.emit()
        else:
            self._workspace.say("The previous model is live. Restore again to swap back.")
            self._forget()

    def _run(self, work: Callable[[Progress], None], go_on: Callable[[], None]) -> None:
        self._job = job = Job(work, self)
        job.progressed.connect(self.progressed)
        job.failed.connect(lambda message: setattr(self, "failure", message))
        job.finished.connect(go_on)
        job.finished.connect(self.changed)
        job.start()
        self.changed.emit()

    def _go_live(self, data: TrainingSet, report: ModelReport) -> None:
        workspace = self._workspace
        try:
            workspace.use_model(workspace.project.model_path)
        except KinetraceError as error:
            self.failure = str(error)
            return
        # A bundled action that was switched off must not silence a new gesture of the same name.
        off = workspace.tuning.disabled_labels - report.gestures.keys()
        workspace.tune(replace(workspace.tuning, disabled_labels=frozenset(off)))
        self.look_at_model()
        self.report = report
        if not self._is_cancelled:
            self._test(data, report)
            self.went_live.emit()

    def _test(self, data: TrainingSet, report: ModelReport) -> None:
        path, tested = self._workspace.project.model_path, []

        def work(progress: Progress) -> None:
            doubted = report.with_doubts(doubtful_takes(data.takes, progress))
            scores = evaluate_recipe(data, report.recipe, report.with_bundled, progress)
            tested.append(replace(doubted, evaluation=scores))
            if checksum(contents_of(path) or b"") == report.model_sha256:  # Not retrained meanwhile
                save_report(tested[0], path)

        def show() -> None:
            if tested and self.report is report:
                self.report = tested[0]

        self._run(work, show)

    def _forget(self) -> None:
        self.report, self._model_state, self.failure = None, None, ""
        self.changed.emit()
