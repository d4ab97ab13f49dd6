"""The live source, what the recogniser sees in it, and what it decides."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.live.actions import ActionsPanel
from kinetrace.app.window.live.control import ControlPanel
from kinetrace.app.window.live.corrector import LiveCorrector
from kinetrace.app.window.live.people import PeoplePanel
from kinetrace.app.window.live.strip import EventStrip
from kinetrace.app.window.live.tuning import TuningPanel
from kinetrace.app.window.session import LiveState
from kinetrace.app.window.widgets.activity import activity_of, person_in
from kinetrace.app.window.widgets.corrections import CorrectionBanner
from kinetrace.app.window.widgets.live_picture import LivePicture
from kinetrace.app.window.widgets.motion import MotionPanel
from kinetrace.app.window.widgets.parts import Banner, Card, TabbedCard, action, button, splitter
from kinetrace.app.window.widgets.verdict import ScoresView, VerdictView
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.frame import Frame
from kinetrace.core.recognition.steps import Step
from kinetrace.devices.opening import SIMULATED

_FALLBACK = "This is a simulated performer, who sends and presses nothing unless chosen as Source."
_SIDE_HIDDEN, _SIDE_TAB = "layout/live_side_hidden", "layout/live_side_tab"


class LiveScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._live = live = workspace.live

        self.verdict = VerdictView()
        self.picture = LivePicture(workspace)
        self.scores = ScoresView()
        self.motion = MotionPanel()
        self.strip = EventStrip()
        self.corrector = LiveCorrector(workspace, self.strip)
        self.known_actions = ActionsPanel(workspace)
        self.control = ControlPanel(workspace)
        self.people = PeoplePanel(workspace, self.picture)
        self.side = TabbedCard(
            {
                "Actions": self.known_actions,
                "People": self.people,
                "Control": self.control,
                "Tuning": TuningPanel(workspace),
            }
        )
        self.pause_button = button("Pause", self._toggle_pause)
        self.bundled_button = button("Use the bundled model", lambda: workspace.use_model(None))
        self.problem = Banner(self.bundled_button)
        self.notices = Banner()
        self.fallback = Banner(button("Look again", live.reopen))
        self.correction = CorrectionBanner(workspace)
        self.failure = Banner(
            button("Try again", live.reopen),
            button("Use the simulated performer", lambda: live.open(SIMULATED)),
        )
        self.armed = Banner(button("Disarm", self.control.disarm, "danger"))
        self._lay_out()

        self._pause_action = action(self, "", self._toggle_pause)
        action(self, "&Arm key presses", self._toggle_armed, "Ctrl+K")
        action(self, "That was &wrong", self.corrector.wrong_button.click, "Ctrl+D")
        action(self, "You &missed one…", self.corrector.missed_button.click, "Ctrl+E")
        action(self, "Show or hide the &side panel", self._toggle_side, "Ctrl+B")

        live.frame_ready.connect(self._show_frame)
        live.stepped.connect(self.strip.add_step)
        live.status_changed.connect(self._show_status)
        workspace.stored_changed.connect(self._show_status)
        live.source_closing.connect(self._clear)
        self.control.armed_changed.connect(self._show_armed)
        self._restore_side()
        self._clear()
        self._show_status()

    def _lay_out(self) -> None:
        scores = Card("Top scores", self.scores)
        scores.setFixedWidth(210)
        seeing = QWidget()
        row = QHBoxLayout(seeing)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        row.addWidget(Card("", self.picture), 1)
        row.addWidget(scores)

        rows = splitter("live_rows", Qt.Orientation.Vertical)
        for widget, share in ((Card("", self.verdict), 100), (seeing, 290), (self.motion, 170)):
            rows.addWidget(widget)
            rows.setStretchFactor(rows.count() - 1, share)
        rows.setSizes([100, 290, 170])
        main = QWidget()
        column = QVBoxLayout(main)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.GAP)
        for banner in (self.failure, self.fallback, self.problem, self.notices, self.armed):
            column.addWidget(banner)
        column.addWidget(rows, 1)
        history, line = Card(), QHBoxLayout()
        self.pause_button.setFixedWidth(84)
        line.setSpacing(12)
        line.addWidget(self.pause_button)
        line.addWidget(self.strip, 1)
        line.addWidget(self.corrector)
        history.body.addLayout(line)
        column.addWidget(self.correction)
        column.addWidget(history)

        columns = splitter("live_columns", Qt.Orientation.Horizontal)
        columns.addWidget(main)
        columns.addWidget(self.side)
        columns.setStretchFactor(0, 1)
        columns.setSizes([960, 290])
        outer = QVBoxLayout(self)
        outer.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, 0)
        outer.addWidget(columns)

    def finish(self) -> None:
        self.control.finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # As a shortcut, Space would be taken from people who tick boxes with the keyboard.
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._toggle_pause()
        elif event.key() == Qt.Key.Key_Escape and self.picture.is_drawing_zone:
            self.people.draw_button.click()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        # Minimising is spontaneous, and is how people get Kinetrace out of another program's way.
        if not event.spontaneous():
            self.control.disarm()

    def _show_frame(self, frame: Frame, step: Step | None) -> None:
        if not self.isVisible():
            return
        events, selected = self._live.events, self._workspace.selected_person
        self.verdict.show_step(step, events)
        person = person_in(step, selected)
        activity = activity_of(person, step.time, events) if step and person else None
        self.scores.show_person(person, activity.event if activity else None)
        self.motion.projections.mirrored = self.picture.mirrored
        self.motion.show_frame(frame, step, selected)

    def _clear(self) -> None:
        self.verdict.show_step(None)
        self.scores.show_person(None)
        self.motion.show_frame(None)
        self.strip.clear()

    def _show_status(self) -> None:
        status = self._live.status
        if status.state in (LiveState.LOST, LiveState.FAILED):
            self.verdict.show_step(None)
        self.failure.set_text(status.message if status.state is LiveState.FAILED else "")
        self.problem.set_text(status.problem)
        self.fallback.set_text(status.why_fallback and f"{status.why_fallback} {_FALLBACK}")
        notices = (self._workspace.stored_problem, *status.notices)
        self.notices.set_text("\n".join(filter(None, notices)))
        self.bundled_button.setVisible(self._workspace.models.path is not None)
        self.pause_button.setText("Resume" if self._live.paused else "Pause")
        self._pause_action.setText(f"{self.pause_button.text()}\tSpace")

    def _show_armed(self, is_armed: bool) -> None:
        warning = "Key presses are armed: gestures press keys in the program in front. Esc disarms."
        self.armed.set_text(warning if is_armed else "")

    def _toggle_pause(self) -> None:
        self._live.paused = not self._live.paused

    def _toggle_armed(self) -> None:
        self._show_side(True)
        self.side.show_tab(self.control)
        self.control.toggle_armed()

    def _toggle_side(self) -> None:
        self._show_side(self.side.isHidden())

    def _show_side(self, is_shown: bool) -> None:
        self.side.setVisible(is_shown)
        self._workspace.settings.setValue(_SIDE_HIDDEN, not is_shown)

    def _restore_side(self) -> None:
        settings = self._workspace.settings
        self.side.setHidden(bool(settings.value(_SIDE_HIDDEN, False, bool)))
        if page := self.side.pages.get(str(settings.value(_SIDE_TAB, "", str))):
            self.side.show_tab(page)
        self.side.tab_shown.connect(lambda title: settings.setValue(_SIDE_TAB, title))
