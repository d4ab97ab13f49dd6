"""One training after another, off the window's thread. Used from the window's thread only."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from kinetrace.app.teaching.takes import Entry, list_takes
from kinetrace.app.teaching.training import (
    TrainingSet,
    doubtful_takes,
    for_one_model,
    read_project,
    teach,
)
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.reports import Report, held_out_report
from kinetrace.core.models.file import load_model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress
from kinetrace.core.training.reading.takes import Take


@dataclass(frozen=True, slots=True)
class Outcome:
    """What is known of the model that was trained last. `report` may be None even once tested."""

    entries: list[Entry]
    lessons: TrainingSet
    has_bundled: bool
    is_tested: bool = False
    report: Report | None = None
    flags: list[tuple[Take, str]] = field(default_factory=list)


class Trainer(QObject):
    """Trains, puts the model to use, and only then tests it.

    changed(): `is_busy`, `outcome` or `failure` has changed.
    went_live(): the new model is in use.
    """

    changed = Signal()
    progressed = Signal(str, int, int)
    went_live = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.outcome: Outcome | None = None
        self.failure = ""
        self._workspace = workspace
        self._job: Job | None = None
        self._is_cancelled = False
        workspace.project_changed.connect(self._forget)

    @property
    def is_busy(self) -> bool:
        return bool(self._job and self._job.is_running)

    def train(self, recipe: Recipe, add_to_bundled: bool) -> None:
        if self.is_busy:
            return
        project, options_for = self._workspace.project, self._workspace.options_for
        entries, _ = list_takes(project)
        saved: list[TrainingSet] = []

        def work(progress: Progress) -> None:
            lessons = for_one_model(read_project(project, options_for, progress))
            teach(project, lessons, recipe, add_to_bundled, progress)
            saved.append(lessons)

        def go_on() -> None:
            # A model that was saved just as Cancel was pressed is the project's all the same.
            if saved and project == self._workspace.project:
                self._go_live(Outcome(entries, saved[0], add_to_bundled), recipe)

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

    def _go_live(self, outcome: Outcome, recipe: Recipe) -> None:
        workspace = self._workspace
        try:
            workspace.use_model(workspace.project.model_path)
        except KinetraceError as error:
            self.failure = str(error)
            return
        # A bundled action that was switched off must not silence a new gesture of the same name.
        off = workspace.tuning.disabled_labels - {take.label for take in outcome.lessons.gestures}
        workspace.tune(replace(workspace.tuning, disabled_labels=off))
        self.outcome = outcome
        if not self._is_cancelled:
            self._test(outcome, recipe)
            self.went_live.emit()

    def _test(self, outcome: Outcome, recipe: Recipe) -> None:
        takes, tested = outcome.lessons.takes, []

        def work(progress: Progress) -> None:
            flags = doubtful_takes(takes, progress)
            report = held_out_report(takes, recipe, progress)
            tested.append(replace(outcome, is_tested=True, report=report, flags=flags))

        def show() -> None:
            if tested and self.outcome is outcome:
                self.outcome = tested[0]

        self._run(work, show)

    def _forget(self) -> None:
        self.outcome, self.failure = None, ""
        self.changed.emit()
