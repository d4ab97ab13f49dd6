"""The Train screen, put together."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from kinetrace.app.curation.catalog import Catalog, read_catalog
from kinetrace.app.reports.wording import counted, score_text
from kinetrace.app.window import theme
from kinetrace.app.window.train.comparing import ComparisonDialog
from kinetrace.app.window.train.curator import Curator
from kinetrace.app.window.train.form import TrainingForm
from kinetrace.app.window.train.results import Results
from kinetrace.app.window.train.trainer import Trainer
from kinetrace.app.window.widgets.parts import Banner, EmptyState, action, button, menu_button
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.evaluation.scores import Score
from kinetrace.core.events import NOTHING

_SIDE_PX = 290
_CHANGED = "The takes have changed since this model was trained. Train again to use them."


class TrainScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._goes_to_live = False
        self.trainer = trainer = Trainer(workspace, self)
        self.curator = Curator(workspace, self)
        self.comparison: ComparisonDialog | None = None
        self._catalog: Catalog | None = None
        self.form = TrainingForm(trainer, self.curator, self._compare)
        self.results = Results(workspace)
        self.banner = Banner()
        self.record_button = button("Record gestures", lambda: workspace.show_screen("Record"))
        self.import_button = menu_button(self.form.gestures.import_menu, "Import videos")
        self.empty = EmptyState(
            "", "", theme.styled(self.record_button, "primary"), self.import_button
        )
        self._pages = QStackedWidget()
        self._lay_out()

        action(self, "&Train", self.form.train, "Ctrl+T")
        action(self, "&Cancel", self.form.cancel, "Esc")
        action(self, "Compare &methods…", self.form.compare_button.click)
        action(self, "&Restore the previous model", self.form.restore_button.click)
        for menu in (self.form.gestures.import_menu, self.form.gestures.menu):
            self.addAction(menu.menuAction())

        for signal in (self.curator.changed, workspace.model_changed):
            signal.connect(self._refresh)
        trainer.changed.connect(self._read_again)  # Another program may have edited labels
        trainer.changed.connect(self._tell_from_afar)
        trainer.changed.connect(self._on_trainer_changed)
        trainer.went_live.connect(self._on_live)
        for signal in (workspace.project_changed, workspace.recordings_changed):
            signal.connect(self._read_again)

    def _lay_out(self) -> None:
        self.form.setFixedWidth(_SIDE_PX)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.results)
        row = QHBoxLayout()
        row.addWidget(self.form)
        row.addWidget(self._pages, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, 0)
        column.setSpacing(theme.GAP)
        column.addWidget(self.banner)
        column.addLayout(row, 1)

    def train_and_go_live(self) -> None:
        """For someone who still stands in front of the camera."""
        if not self.trainer.is_busy:
            self.form.train()
            self._goes_to_live = True

    def import_paths(self, paths: Sequence[Path]) -> None:
        self.form.gestures.import_paths(paths)

    def finish(self) -> None:
        self.form.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self._read_again()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Whoever has gone elsewhere is not pulled away from it
            self._goes_to_live = False

    def _on_trainer_changed(self) -> None:
        self._goes_to_live &= self.trainer.is_busy

    def _on_live(self) -> None:
        self._workspace.say("Your new model is live.")
        if self._goes_to_live:
            self._workspace.show_screen("Live")

    def _compare(self) -> None:
        self.comparison = self.comparison or ComparisonDialog(self._workspace, self)
        self.comparison.open()

    def _tell_from_afar(self) -> None:
        report = self.trainer.report
        if self.isVisible() or self.trainer.is_busy:
            return
        if self.trainer.failure:
            self._workspace.say(f"Training failed: {self.trainer.failure}")
        elif report and report.evaluation:
            tests = report.evaluation.tests.items()
            scores = (f"{name}: {score_text(one)}" for name, one in tests if isinstance(one, Score))
            self._workspace.say(f"{next(scores, 'There is no score yet.')} See Train for more.")

    def _read_again(self) -> None:
        self._catalog = None
        self._refresh()

    def _refresh(self) -> None:
        trainer, project = self.trainer, self._workspace.project
        if not self.isVisible():
            return
        if (catalog := self._catalog) is None:
            catalog = self._catalog = read_catalog(project)
            self.form.gestures.show_catalog(catalog)
        gestures = catalog.gestures.keys() - catalog.manifest.left_out - {NOTHING}
        self.form.show_state(bool(gestures), project.previous_model_path.exists())
        trainer.look_at_model()
        if report := trainer.report:
            self.results.show_report(report, trainer.is_busy)
        else:
            self._show_empty(len(gestures))
        self._pages.setCurrentWidget(self.results if report else self.empty)
        is_stale = (
            report
            and report.data_stamp
            and not trainer.is_busy
            and (report.data_stamp != catalog.stamp or report.gestures.keys() - gestures)
        )
        remark = _CHANGED if is_stale else "" if report else "".join(catalog.problems[:1])
        self.banner.set_text(self.curator.failure or trainer.failure or remark)

    def _show_empty(self, gesture_count: int) -> None:
        gestures = counted(gesture_count, "gesture")
        if self.trainer.is_busy:
            title, advice = f"Learning {gestures}…", "The model goes live as soon as it is ready."
        elif not gesture_count:
            title = "Nothing to learn from yet"
            advice = (
                "Record a few takes of each gesture, or drop a folder of videos for each one here."
            )
        elif self._workspace.project.model_path.exists():
            title = "This project has a model"
            advice = "Train again to take in new takes and see its score. The last model is kept."
        else:
            title = f"Ready to learn {gestures}"
            advice = "Press Train. The model goes live at once, and its score appears here."
        self.empty.title.setText(title)
        # The user may still be standing across the room.
        self.empty.title.setStyleSheet("font-size: 56px" if self.trainer.is_busy else "")
        self.empty.advice.setText(advice)
        for each in (self.record_button, self.import_button):
            each.setVisible(not gesture_count)
