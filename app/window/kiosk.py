"""The audience's view: the picture and the label, on a whole screen, with nothing to operate."""

import sys

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.session import LiveState
from kinetrace.app.window.widgets.live_picture import LivePicture
from kinetrace.app.window.widgets.parts import action, text_label
from kinetrace.app.window.widgets.verdict import VerdictView
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.frame import Frame
from kinetrace.core.recognition.steps import Step

RETRY_MS = 5000
_HINT_MS = 8000
_LABEL_PX = 72
_MOST_SUGGESTED = 14


class KioskWindow(QWidget):
    """Opens its source again whenever that has failed. Problems also go to standard error."""

    def __init__(self, workspace: Workspace, retries: bool = True) -> None:
        super().__init__()
        self._workspace, self._live = workspace, workspace.live
        self._hint, self._told = "Ctrl+Q quits.", ""
        self.setWindowTitle(f"{workspace.project.name} - Kinetrace")
        self.setGeometry(self.screen().geometry())  # A kiosk may have no window manager to do it
        self.setObjectName("kiosk")
        self.setStyleSheet(f"#kiosk {{ background: {theme.SURFACE}; }}")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.picture = LivePicture(workspace)
        self.picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.label, self.invitation = text_label(), text_label(role="muted", wrap=True)
        self.problem = text_label(role="warning", wrap=True)
        self._verdict = VerdictView()  # Never shown: it decides how long an event stays
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 2 * theme.GAP)
        column.addWidget(self.picture, 1)
        for line, size_px in ((self.label, _LABEL_PX), (self.invitation, 24), (self.problem, 14)):
            line.setStyleSheet(f"font-size: {size_px}px")
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setMinimumWidth(1)  # A long label must not widen the screen
            column.addWidget(line)
        if not workspace.outputs.bindings.pointer:
            self.setCursor(Qt.CursorShape.BlankCursor)
        action(self, "Quit", self.close, "Ctrl+Q")

        self._live.frame_ready.connect(self._show_frame)
        self._live.status_changed.connect(self._show_status)
        QTimer.singleShot(_HINT_MS, self, lambda: setattr(self, "_hint", ""))
        for interval_ms, work in [(500, self._show_status), (RETRY_MS, self._retry)][: 1 + retries]:
            timer = QTimer(self, interval=interval_ms)
            timer.timeout.connect(work)
            timer.start()
        self._show_status()

    def quit(self, status: int = 0) -> None:
        self.close()
        QApplication.exit(status)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self._live.dispatcher.disarm()
        self._live.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._live.dispatcher.disarm()

    def _retry(self) -> None:
        if self._live.status.state is LiveState.FAILED:
            self._live.reopen()

    def _show_frame(self, frame: Frame, step: Step | None) -> None:
        self._verdict.show_step(step, self._live.events)
        main = next((person for person in step.people if person.in_control), None) if step else None
        event = self._verdict.shown_event
        label = event.label if event else main.holding if main else None
        if self._live.dispatcher.is_paused:
            label = "Paused"
        if (text := _in_words(label or "")) != self.label.text():
            self.label.setText(text)
            color = theme.label_color(label or "").name()
            self.label.setStyleSheet(f"font-size: {_LABEL_PX}px; font-weight: 600; color: {color}")
        self.invitation.setText(self._suggestion() if main else "Step in front of the camera")

    def _suggestion(self) -> str:
        enabled = self._live.enabled_labels
        labels = sorted(enabled & self._live.dispatcher.bound_labels or enabled)
        return "Try: " * bool(labels) + "  ·  ".join(map(_in_words, labels[:_MOST_SUGGESTED]))

    def _show_status(self) -> None:
        status, outputs = self._live.status, self._workspace.outputs
        if status.state is not LiveState.RUNNING:
            self.label.clear()
            self.invitation.clear()
        problems = [status.problem, outputs.complaint, outputs.dispatcher.problem]
        self.problem.setText("\n".join(filter(None, problems)) or self._hint)
        if (told := "\n".join(filter(None, [status.message, *problems]))) != self._told:
            self._told = told
            if told:
                print(told, file=sys.stderr, flush=True)


def _in_words(label: str) -> str:
    return label.replace("_", " ")
