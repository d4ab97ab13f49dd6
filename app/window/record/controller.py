"""Ties a guided or a free recording to the live source. Used from the window's thread only."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from kinetrace.app.reports.wording import counted
from kinetrace.app.teaching.free import FreeRecording
from kinetrace.app.teaching.guide import Guide, Phase
from kinetrace.app.teaching.plan import PlannedTake
from kinetrace.app.window.record.reader import BackgroundReader
from kinetrace.app.window.session import LiveState
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.recognition.steps import Step


class RecordingController(QObject):
    """session: the recording under way, if any.
    picture_problem: what the person should put right, such as standing too close.
    failure: why the last recording did not start or stopped early.

    changed(): a recording has begun, or has ended.
    advanced(): what to tell the person may have changed.
    completed(): the guide has come to its end.
    """

    changed = Signal()
    advanced = Signal()
    completed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.session: Guide | FreeRecording | None = None
        self.picture_problem = self.failure = ""
        self._workspace, self._live = workspace, workspace.live
        self._performer = workspace.performer
        self.reader = BackgroundReader(workspace, self)
        self._live.stepped.connect(self._step)
        self._live.source_closing.connect(self.stop)
        self._live.status_changed.connect(self._check_source)

    @property
    def is_simulated(self) -> bool:
        return bool(self._live.source and self._live.source.is_simulated)

    def guide(self, plan: Sequence[PlannedTake]) -> None:
        project, self._workspace.known_takes = self._workspace.project, {}
        self._start(lambda: Guide(plan, project, self._live), [planned.gesture for planned in plan])

    def record_freely(self, gestures: Sequence[str], subject: str) -> None:
        self._start(lambda: FreeRecording(self._workspace.project, self._live, subject), gestures)

    def mark(self, gesture: str | None) -> None:
        if isinstance(self.session, FreeRecording):
            self.session.mark(gesture)
            if gesture:
                self._performer.perform(gesture)
            self.advanced.emit()

    def stop(self) -> None:
        session, self.session = self.session, None
        if session is None:
            return
        try:
            session.stop()
        except KinetraceError as error:
            self.failure = self.failure or str(error)
        self._performer.carry_on()
        self.reader.stop()
        message = f"Saved {counted(session.saved_count, 'take')}."
        if isinstance(session, FreeRecording) and (
            dropped := session.recording.recorder.frames_dropped
        ):
            message += f" {counted(dropped, 'frame')} could not be recorded in time."
        self._workspace.say(message)
        self._workspace.recordings_changed.emit()
        self.changed.emit()

    def _start(self, begin: Callable[[], Guide | FreeRecording], gestures: Sequence[str]) -> None:
        self.stop()
        self.failure = ""
        try:
            with self._workspace.project.saving():
                self.session = begin()
        except KinetraceError as error:
            self.failure = str(error)
        if self.session:
            self._performer.get_ready(gestures)
        self.changed.emit()
        self.advanced.emit()

    def _step(self, step: Step) -> None:
        self.picture_problem = step.sighting.problem or ""
        session = self.session
        if session is None:
            return
        before = session.phase if isinstance(session, Guide) else None
        try:
            session.step(self._workspace.performer_in(step, self._workspace.selected_person))
        except KinetraceError as error:
            self._fail(str(error))
            return
        if isinstance(session, Guide) and session.phase is not before:
            self._announce(session)
        self.advanced.emit()
        is_done = isinstance(session, Guide) and session.phase is Phase.DONE
        # Training would otherwise start again on the take that is half read.
        if is_done and self.session is session and not self.reader.is_busy:
            self.stop()
            self.completed.emit()

    def _announce(self, guide: Guide) -> None:
        if guide.phase is Phase.PERFORMING:
            QApplication.beep()
            self._performer.perform(guide.planned.gesture)
        elif guide.phase is Phase.SAVED:
            self.reader.add(guide.saved[-1])
        elif guide.phase is Phase.DONE:
            self.reader.skip_waiting()

    def _check_source(self) -> None:
        status = self._live.status
        if self.session and status.state is LiveState.FAILED:
            self._fail(status.message)
        elif isinstance(self.session, Guide) and status.state is LiveState.LOST:
            self.picture_problem = "Waiting for the camera"
            self.session.interrupt()
            self.advanced.emit()

    def _fail(self, message: str) -> None:
        self.failure = message
        self.stop()
