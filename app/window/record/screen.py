"""The Record screen, put together. While it records, the prompt takes the place of the panels."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from kinetrace.app.teaching.free import FreeRecording
from kinetrace.app.teaching.guide import Guide
from kinetrace.app.teaching.plan import PlannedTake, plan_takes
from kinetrace.app.teaching.takes import SIMULATED_PERSON, Entry, by_gesture
from kinetrace.app.window import theme
from kinetrace.app.window.record.controller import RecordingController
from kinetrace.app.window.record.form import NUMBER_KEYS, PlanForm
from kinetrace.app.window.record.prompt import PromptView, free_prompt, guided_prompt
from kinetrace.app.window.record.takes import TakesPanel
from kinetrace.app.window.session import LiveState
from kinetrace.app.window.train import TrainScreen
from kinetrace.app.window.widgets.live_picture import LivePicture
from kinetrace.app.window.widgets.parts import Banner, Card, action, as_caption, button, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.events import NOTHING
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.recognition.steps import Step

_SIDE_PX = 290
_KEY_NAME_PX = 150
_PLACING = (
    "Stand or sit where you will use the gestures, with room for them in the picture. "
    "If others are in view, click the person to record."
)
_LANDMARKS_OF_DEPTH = (
    "Landmark files train colour models, which this depth camera cannot use. "
    "To teach it gestures, keep the pictures or choose a webcam."
)
_SIMULATED = (
    "The simulated performer stands in for you, and makes up a movement for each name. "
    "To record yourself, choose a camera under Source."
)


class _LearnedPicture(LivePicture):
    """Only the picture that the model learns from, which leaves it room to be seen from afar."""

    def show_frame(self, frame: Frame | None, step: Step | None = None) -> None:
        if frame and frame.depth is not None:
            frame = replace(frame, color=None)
        super().show_frame(frame, step)


class RecordScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._trains_afterwards = False
        self.controller = RecordingController(workspace, self)
        self.form = PlanForm(self._start)
        self.takes = TakesPanel(workspace)
        self.picture = _LearnedPicture(workspace)
        self.prompt = PromptView()
        self.banner = Banner()
        self.keys: dict[int, QPushButton] = {}
        self.stop_button = button("Stop (Esc)", self.controller.stop, "danger")
        self._advice = text_label(role="muted", wrap=True)
        self._keys_grid = QGridLayout()
        self._lay_out()

        self._start_action = action(self, "&Start recording", self._start, "Ctrl+R")
        self._stop_action = action(self, "S&top", self.controller.stop, "Esc")
        action(self, "&Play the take", self.takes.play)
        action(self, "&Redo the take", self.takes.redo, "Ctrl+Shift+R")
        action(self, "&Delete the take", self.takes.delete, QKeySequence.StandardKey.Delete)
        action(self, "&Undo delete", self.takes.undo_delete, QKeySequence.StandardKey.Undo)

        self.controller.changed.connect(self._show_state)
        self.controller.advanced.connect(self._show_prompt)
        self.controller.completed.connect(self._on_completed)
        self.takes.redo_requested.connect(self._redo)
        self.takes.listed.connect(
            lambda: self.form.set_known_gestures(list(by_gesture(self.takes.entries)))
        )
        self.form.landmarks_only.clicked.connect(lambda is_on: workspace.keep(landmarks_only=is_on))
        workspace.live.status_changed.connect(self._show_source)
        workspace.stored_changed.connect(self._show_source)
        self._show_state()

    def _lay_out(self) -> None:
        seeing = Card("", self.picture)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.stop_button.setMinimumHeight(40)
        seeing.body.setSpacing(theme.GAP)
        seeing.body.addWidget(self._advice)
        seeing.body.addLayout(self._keys_grid)
        seeing.body.addWidget(self.stop_button)
        self.form.setFixedWidth(_SIDE_PX)
        self.takes.setFixedWidth(_SIDE_PX)
        row = QHBoxLayout()
        for widget, share in ((self.form, 0), (self.prompt, 5), (seeing, 3), (self.takes, 0)):
            row.addWidget(widget, share)
        column = QVBoxLayout(self)
        column.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, 0)
        column.setSpacing(theme.GAP)
        column.addWidget(self.banner)
        column.addLayout(row, 1)

    def finish(self) -> None:
        self.controller.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Nothing is recorded out of sight, unless it was minimised
            self.controller.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = self.keys.get(event.key() - Qt.Key.Key_0)
        if key is None and event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif event.isAutoRepeat():
            pass
        elif key:
            key.click()
        else:
            self.controller.mark(None)

    def _start(self) -> None:
        form = self.form
        if self.controller.session or not form.start_button.isEnabled():
            return
        is_of_no_use = self.banner.text() == _LANDMARKS_OF_DEPTH
        self._trains_afterwards = form.then_train.isChecked() and not is_of_no_use
        if form.is_guided:
            self.controller.guide(plan_takes(form.gestures, form.subject, form.takes.value()))
        else:
            self.controller.record_freely(form.gestures[:NUMBER_KEYS], form.subject)

    def _redo(self, entries: list[Entry]) -> None:
        is_simulated = self.controller.is_simulated
        if any((each.label.subject == SIMULATED_PERSON) != is_simulated for each in entries):
            needed = "a camera" if is_simulated else "the simulated performer"
            self.banner.set_text(f"To redo that, choose {needed} under Source.")
            return
        self._trains_afterwards = False
        self.controller.guide(
            [PlannedTake(each.label.label, each.label.subject, each) for each in entries]
        )

    def _on_completed(self) -> None:
        if self._trains_afterwards:
            self._workspace.show_screen("Train")
            for screen in self.window().findChildren(TrainScreen):
                screen.train_and_go_live()

    def _show_state(self) -> None:
        session = self.controller.session
        idle, busy = [self.form, self.takes], [self.prompt, self.stop_button]
        leaving, coming = (idle, busy) if session else (busy, idle)
        for widget in leaving:  # First, or the window would grow to hold both
            widget.hide()
        self._show_keys(isinstance(session, FreeRecording))
        for widget in coming:
            widget.show()
        self._start_action.setEnabled(session is None)
        self._stop_action.setEnabled(session is not None)
        self._show_source()
        self.setFocusProxy(None if session else self.form.names)  # type: ignore[arg-type]
        if session:
            self.setFocus()

    def _show_keys(self, is_free: bool) -> None:
        for key in self.keys.values():
            key.hide()
            key.deleteLater()
        self.keys = {}
        numbered = [*enumerate(self.form.gestures[:NUMBER_KEYS], start=1), (0, NOTHING)]
        for place, (number, gesture) in enumerate(numbered if is_free else ()):
            name = self.fontMetrics().elidedText(gesture, Qt.TextElideMode.ElideRight, _KEY_NAME_PX)
            key = button(as_caption(f"{number}   {name}"), partial(self.controller.mark, gesture))
            key.setStyleSheet("text-align: left")
            self._keys_grid.addWidget(key, *divmod(place, 2))
            self.keys[number] = key

    def _show_source(self) -> None:
        live, controller = self._workspace.live, self.controller
        has_failed = live.status.state is LiveState.FAILED
        self.form.set_source(live.source is not None and not has_failed, controller.is_simulated)
        landmarks_only = self._workspace.stored.landmarks_only
        self.form.landmarks_only.setChecked(landmarks_only)
        is_depth = live.source and live.source.modality is not Modality.COLOR
        self.banner.set_text(
            controller.failure
            or (live.status.message if has_failed else self._workspace.stored_problem)
            or (_LANDMARKS_OF_DEPTH if landmarks_only and is_depth else "")
        )
        self._advice.setText(_SIMULATED if controller.is_simulated else _PLACING)
        self._advice.setVisible(controller.session is None)

    def _show_prompt(self) -> None:
        session, problem = self.controller.session, self.controller.picture_problem
        if isinstance(session, Guide):
            self.prompt.show_prompt(guided_prompt(session, problem))
        elif session:
            self.prompt.show_prompt(free_prompt(session, problem))
