"""The Control tab: which outputs are on, arming the keys, and the bindings."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.live.binding_list import BindingList
from kinetrace.app.window.live.switches import SwitchesPanel
from kinetrace.app.window.widgets.parts import button, text_label
from kinetrace.app.window.workspace import Workspace

_FALLBACK = (
    "No camera was found. The simulated performer sends and presses nothing, "
    "unless you choose it as the source."
)


class ControlPanel(QWidget):
    armed_changed = Signal(bool)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._live, self._outputs = workspace.live, workspace.outputs
        self._dispatcher = workspace.live.dispatcher
        self._shown_armed = False

        self.switches = SwitchesPanel(self._outputs)
        self.bindings = BindingList(workspace)
        self.arm_button = button("", self.toggle_armed)
        self.resume_button = button("Paused by a gesture: resume", self._resume, "primary")
        self.problem = text_label(role="warning", wrap=True)
        self.last_sent = text_label(role="hint", wrap=True)
        advice = "Keys and clicks go to the program in front. Esc disarms them from anywhere."
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        column.addWidget(self.switches)
        column.addWidget(self.arm_button)
        column.addWidget(text_label(advice, "hint", wrap=True))
        column.addWidget(self.resume_button)
        column.addWidget(self.problem)
        column.addWidget(self.bindings, 1)
        column.addWidget(self.last_sent)

        # Esc, pausing and failures to send happen on other threads.
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        self._outputs.changed.connect(self._refresh)
        workspace.live.source_closing.connect(self.disarm)
        workspace.model_changed.connect(self.disarm)
        self._refresh()

    def toggle_armed(self) -> None:
        if self._dispatcher.is_armed:
            self.disarm()
        else:
            self._outputs.attempt(self._outputs.arm)

    def disarm(self) -> None:
        self._dispatcher.disarm()
        self._refresh()

    def finish(self) -> None:
        self.disarm()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While armed, our window ignores keys: a gesture's Space must not pause the camera."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.disarm()
        event.accept()
        return True

    def _resume(self) -> None:
        self._dispatcher.set_paused(False)
        self._refresh()

    def _refresh(self) -> None:
        dispatcher, outputs, model = self._dispatcher, self._outputs, self._live.model
        is_armed = dispatcher.is_armed
        self.arm_button.setText(f"{'Disarm' if is_armed else 'Arm'} keys and mouse")
        if is_armed != self._shown_armed and (window := self.window().windowHandle()):
            self._shown_armed = is_armed
            theme.styled(self.arm_button, "danger" if is_armed else "")
            (window.installEventFilter if is_armed else window.removeEventFilter)(self)
            self.armed_changed.emit(is_armed)
        is_muted = self._live.is_fallback and (is_armed or outputs.switches.is_any_on)
        unknown = outputs.bindings.unknown_to(model.labels) if model else ""
        problems = (outputs.complaint, dispatcher.problem, _FALLBACK * is_muted, unknown)
        self.problem.setText("\n".join(filter(None, problems)))
        self.last_sent.setText(dispatcher.last_action)
        self.resume_button.setVisible(dispatcher.is_paused)
        for label in (self.problem, self.last_sent):
            label.setVisible(bool(label.text()))
