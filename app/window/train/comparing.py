"""The dialog that tries several methods on the project."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from kinetrace.app.reports import wording
from kinetrace.app.reports.comparison import compare_methods, strictest_test
from kinetrace.app.reports.documents import export_comparison
from kinetrace.app.teaching.training import for_one_model, read_project
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.train.figures import FiguresTable
from kinetrace.app.window.widgets.parts import Card, as_caption, button, text_label
from kinetrace.app.window.widgets.saving import document_button
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.evaluation.scores import Score
from kinetrace.core.models.methods import check_recipe
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress

_ADVICE = (
    "Each ticked feature is tried with each ticked classifier. The project's model stays as it is."
)


class ComparisonDialog(QDialog):
    """results: those so far. Closing it stops the comparison, and keeps them."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare methods")
        self.resize(1120, 640)
        self.results: list[tuple[Recipe, Score]] = []
        self.job: Job | None = None
        self._workspace = workspace
        self._test = ""
        self.features = _boxes(wording.FEATURE_NAMES, (Recipe().features, "mhi-hu"))
        self.classifiers = _boxes(wording.CLASSIFIER_NAMES, (Recipe().classifier,))
        self.table = FiguresTable("Method")
        self.status = text_label(_ADVICE, "muted", wrap=True)
        self.bar = QProgressBar()
        self.run_button = button("Compare", self._run, "primary")
        self.cancel_button = button("Stop", self.cancel)
        self.export_button = document_button(workspace, "Export", "methods", self._export)
        self._lay_out()
        self.finished.connect(self.cancel)
        workspace.project_changed.connect(self._forget)
        self._show_state()

    def _lay_out(self) -> None:
        choices, row = QHBoxLayout(), QHBoxLayout()
        choices.addWidget(Card("Features", *self.features.values()))
        choices.addWidget(Card("Classifiers", *self.classifiers.values()))
        row.addWidget(self.status, 1)
        for each in (self.cancel_button, self.export_button, self.run_button):
            row.addWidget(each)
        column = QVBoxLayout(self)
        column.addLayout(choices)
        column.addWidget(Card("", self.table), 1)
        column.addWidget(self.bar)
        column.addLayout(row)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def _run(self) -> None:
        ticked = (
            [name for name, box in boxes.items() if box.isChecked()]
            for boxes in (self.features, self.classifiers)
        )
        recipes, project = (
            [Recipe(one, other) for one, other in product(*ticked)],
            self._workspace.project,
        )
        self.results = results = []

        def work(progress: Progress) -> None:
            for recipe in recipes:
                check_recipe(recipe)
            takes = for_one_model(read_project(project, progress)).takes
            self._test, folds = strictest_test(takes, Recipe().seed)
            for result in compare_methods(takes, folds, recipes, progress):
                results.append(result)

        if not recipes:
            self.status.setText("Tick at least one feature and one classifier.")
            return
        self.job = Job(work, self)
        self.job.progressed.connect(self._show_progress)
        self.job.succeeded.connect(
            lambda: self.status.setText(f"{self._test}. {wording.HOW_MEASURED}")
        )
        self.job.failed.connect(self.status.setText)
        self.job.finished.connect(self._on_finished)
        self.job.start()
        self._show_progress("Starting", 0, 1)

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        self.status.setText(f"{stage}…")
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self._show_state()

    def _on_finished(self) -> None:
        self.job = None
        if self.status.text().endswith("…"):
            self.status.setText("Stopped.")
        self._show_state()

    def _forget(self) -> None:
        self.results = []
        self.status.setText(_ADVICE)
        self._show_state()

    def _show_state(self) -> None:
        is_busy = self.job is not None
        self.bar.setVisible(is_busy)
        self.cancel_button.setVisible(is_busy)
        self.run_button.setEnabled(not is_busy)
        self.export_button.setEnabled(bool(self.results) and not is_busy)
        if len(results := self.results.copy()) != self.table.topLevelItemCount():
            self.table.show_figures({wording.method_text(r): score.overall for r, score in results})

    def _export(self, path: Path) -> None:
        export_comparison(path, self._test, self.results)


def _boxes(in_words: Mapping[str, str], ticked: tuple[str, ...]) -> dict[str, QCheckBox]:
    boxes = {name: QCheckBox(as_caption(words)) for name, words in in_words.items()}
    for name in ticked:
        boxes[name].setChecked(True)
    return boxes
