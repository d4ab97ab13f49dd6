"""The Train screen, put together."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from kinetrace.app.teaching.takes import by_gesture, list_takes
from kinetrace.app.teaching.training import counted
from kinetrace.app.window import theme
from kinetrace.app.window.train.form import TrainingForm
from kinetrace.app.window.train.results import Results, verdict
from kinetrace.app.window.train.trainer import Trainer
from kinetrace.app.window.widgets.parts import Banner, EmptyState, action, button
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.events import NOTHING

_SIDE_PX = 290
_CHANGED = "The takes have changed since this model was trained. Train again to use them."


class TrainScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._goes_to_live = False
        self.trainer = trainer = Trainer(workspace, self)
        self.form = TrainingForm(trainer)
        self.results = Results(workspace)
        self.banner = Banner()
        self.record_button = button("Record gestures", lambda: workspace.show_screen("Record"))
        self.empty = EmptyState("", "", theme.styled(self.record_button, "primary"))
        self._pages = QStackedWidget()
        self._lay_out()

        action(self, "&Train", self.form.train, "Ctrl+T")
        action(self, "&Cancel", trainer.cancel, "Esc")
        action(self, "&Restore the previous model", self.form.restore_button.click)

        trainer.changed.connect(self._refresh)
        trainer.changed.connect(self._tell_from_afar)
        trainer.went_live.connect(self._on_live)
        for signal in (workspace.project_changed, workspace.recordings_changed):
            signal.connect(self._refresh)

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

    def finish(self) -> None:
        self.trainer.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Whoever has gone elsewhere is not pulled away from it
            self._goes_to_live = False

    def _on_live(self) -> None:
        self._workspace.say("Your new model is live.")
        if self._goes_to_live:
            self._workspace.show_screen("Live")

    def _tell_from_afar(self) -> None:
        outcome = self.trainer.outcome
        if self.isVisible() or self.trainer.is_busy:
            return
        if self.trainer.failure:
            self._workspace.say(f"Training failed: {self.trainer.failure}")
        elif outcome and outcome.is_tested:
            doubts = outcome.flags or (outcome.report and outcome.report.alike)
            advice = "Some takes are worth a look in Train" if doubts else "See Train for more"
            self._workspace.say(f"{verdict(outcome, is_busy=False)[1]}. {advice}.")

    def _refresh(self) -> None:
        trainer, project = self.trainer, self._workspace.project
        self._goes_to_live &= trainer.is_busy
        if not self.isVisible():
            return
        entries, problems = list_takes(project)
        gestures = [name for name in by_gesture(entries) if name != NOTHING]
        self.form.show_takes(entries)
        self.form.show_state(bool(gestures), project.previous_model_path.exists())
        outcome = trainer.outcome
        if outcome:
            self.results.show_outcome(outcome, trainer.is_busy)
        else:
            self._show_empty(len(gestures))
        self._pages.setCurrentWidget(self.results if outcome else self.empty)
        is_stale = outcome and outcome.entries != entries and not trainer.is_busy
        unreported = "" if outcome or not problems else problems[0]
        self.banner.set_text(trainer.failure or (_CHANGED if is_stale else unreported))

    def _show_empty(self, gesture_count: int) -> None:
        gestures = counted(gesture_count, "gesture")
        if self.trainer.is_busy:
            title, advice = f"Learning {gestures}…", "The model goes live as soon as it is ready."
        elif not gesture_count:
            title = "Nothing to learn from yet"
            advice = "Record a few takes of each gesture, or label a recording in Replay."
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
        self.record_button.setVisible(not gesture_count)
