"""The live source as the screens see it. Used from the window's thread only."""

import math
import threading
import time
from collections import deque
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from kinetrace.app.outputs import Dispatcher
from kinetrace.app.settings import with_bound_labels
from kinetrace.app.window.feed import Feed
from kinetrace.app.window.models import ModelChoice
from kinetrace.core.events import Event
from kinetrace.core.frame import Frame
from kinetrace.core.models.model import Model
from kinetrace.core.recognition.steps import PersonStep, Step, Tuning
from kinetrace.core.timing import is_due
from kinetrace.devices import open_source
from kinetrace.devices.cameras import open_first_camera
from kinetrace.devices.capture import Capture, Captured, CaptureState
from kinetrace.devices.live import CameraUnavailableError, Looped
from kinetrace.devices.opening import SIMULATED
from kinetrace.devices.poses import is_pose_path, pose_frame
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.source import Source, SourceOptions
from kinetrace.devices.waiting import await_camera

_STATUS_MS = 200
_EVENTS_KEPT = 100
_SLOW_STEP_S = 0.7  # Only compiling takes this long
_CLOSE_WAIT_S = 1.0
_COMPILING = "Getting ready…\nThe first start takes a while, compiling code for this computer."


class LiveState(Enum):
    OFF = auto()
    OPENING = auto()
    COMPILING = auto()
    RUNNING = auto()
    PAUSED = auto()
    LOST = auto()
    FAILED = auto()


@dataclass(frozen=True, slots=True)
class LiveStatus:
    """message: why no frames come, for any state but RUNNING.
    problem: why frames come but no labels can, such as a model that does not suit the source.
    notices: what the source itself has to say, such as that a stretch of it is damaged.
    why_fallback: why no camera would open, if the simulated performer runs for that reason.
    """

    state: LiveState = LiveState.OFF
    message: str = ""
    problem: str = ""
    notices: tuple[str, ...] = ()
    why_fallback: str = ""


class LiveSession(QObject):
    """Runs a camera or the simulated performer through the recogniser.

    frame_ready(Frame, Step | None): the newest frame. A busy window skips some.
    stepped(Step): every step, none skipped.
    status_changed(): `status`, `source` or `model` has changed.
    source_closing(): the source is about to be replaced; close your recorder now.
    """

    frame_ready = Signal(object, object)
    stepped = Signal(object)
    status_changed = Signal()
    source_closing = Signal()
    _woken = Signal()

    def __init__(self, options: SourceOptions, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.status = LiveStatus()
        self.source: Source | None = None  # None until it is open
        self.model: Model | None = None  # The one in use
        self.shown: Captured | None = None  # The last frame sent with `frame_ready`
        self.events: deque[Event] = deque(maxlen=_EVENTS_KEPT)  # The latest, of this source
        self.dispatcher = Dispatcher()
        self._request = _Request(None, "", options)
        self.models = ModelChoice()
        self._tuning = Tuning()
        self._feed: Feed | None = None
        self._stopped: list[Feed] = []
        self._pose_recorder: Recorder | None = None
        self._posed_at = -math.inf
        self._people: tuple[PersonStep, ...] = ()  # The same tuple from one sample to the next
        self._wake_pending = threading.Event()
        self._woken.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_STATUS_MS)
        self._timer.timeout.connect(self._update_status)

    def open(
        self, name: str | None, preferred: str = "", *, wait: bool = False, loop: bool = False
    ) -> None:
        """Switch source, without waiting. With no name: the `preferred` camera if it is connected,
        else the first one that works, else the simulated performer.

        wait: for a camera that is late, and never fall back. loop: a file starts again at its end.
        """
        self._stop_feed()
        self._request = request = _Request(name, preferred, self._request.options, wait, loop)
        self._feed = Feed(
            Capture(request.open),
            self.models,
            self._tuning,
            self._wake,
            lambda: None if request.why_fallback else self.dispatcher,
        )
        self._feed.start(after=self._stopped[-1] if self._stopped else None)
        self._timer.start()
        self._update_status()

    def reopen(self) -> None:
        """Try the same again. A fallback looks for a camera anew, and so never becomes a choice."""
        name, request = None if self.is_fallback else self.name, self._request
        self.open(name, request.preferred, wait=request.wait, loop=request.loop)

    def close(self) -> None:
        """Stop, and wait a moment for the threads. A driver that hangs is left behind."""
        self._stop_feed()
        self._timer.stop()
        deadline = time.monotonic() + _CLOSE_WAIT_S
        for feed in self._stopped:
            feed.join(max(0, deadline - time.monotonic()))
        self.dispatcher.close()
        self._update_status()

    def set_models(self, models: ModelChoice) -> None:
        self.models = models
        if self._feed:
            self._feed.models = models

    def set_tuning(self, tuning: Tuning) -> None:
        self._tuning = tuning
        if self._feed:
            self._feed.tuning = tuning

    @property
    def name(self) -> str | None:
        """What `open_source` was given; None while still looking for a camera."""
        return self._request.name

    @property
    def is_fallback(self) -> bool:
        """The simulated performer runs because no camera would, and must drive no output."""
        return bool(self._request.why_fallback)

    @property
    def enabled_labels(self) -> frozenset[str]:
        """Those of `model` that give events."""
        tuning = with_bound_labels(self._tuning, self.dispatcher.bound_labels)
        return tuning.enabled_labels(self.model) if self.model else frozenset()

    @property
    def dropped(self) -> int:
        return self._feed.dropped if self._feed else 0

    @property
    def paused(self) -> bool:
        return bool(self._feed and self._feed.capture.paused)

    @paused.setter
    def paused(self, paused: bool) -> None:
        if self._feed:
            self._feed.capture.paused = paused
            self._update_status()

    @property
    def recorder(self) -> Recorder | None:
        """Gets every frame of the open source while it is set. Whoever sets it also closes it.

        One that writes a landmark file gets the landmarks of each sample instead.
        """
        return (self._pose_recorder or self._feed.capture.recorder) if self._feed else None

    @recorder.setter
    def recorder(self, recorder: Recorder | None) -> None:
        takes_poses = recorder is not None and is_pose_path(recorder.path)
        self._pose_recorder, self._posed_at = recorder if takes_poses else None, -math.inf
        if self._feed:
            self._feed.capture.recorder = None if takes_poses else recorder

    def _record_poses(self, frame: Frame, step: Step) -> None:
        is_sample = (
            step.people is not self._people if step.people else is_due(step.time, self._posed_at)
        )
        self._people = step.people
        if self._pose_recorder and is_sample:
            seen = {p.number: p.person.landmarks for p in step.people if not p.is_hidden}
            self._pose_recorder.offer(replace(pose_frame(frame, seen), time=step.time))
            self._posed_at = step.time

    def _stop_feed(self) -> None:
        if self._feed is None:
            return
        self.events.clear()
        self.source_closing.emit()
        self._feed.stop()
        self._stopped.append(self._feed)
        self._feed = self.shown = self._pose_recorder = None

    def _wake(self) -> None:
        """Called on the recognition thread. A busy window finds one call waiting, not a queue."""
        if not self._wake_pending.is_set():
            self._wake_pending.set()
            self._woken.emit()

    def _deliver(self) -> None:
        self._wake_pending.clear()
        feed = self._feed
        if feed is None or feed.newest is None:
            return
        captured, step = feed.newest
        self._update_status()
        # A listener may switch the source, after which nothing more of this feed may be sent.
        while feed is self._feed and feed.steps:
            each = feed.steps.popleft()
            self.events.extend(each.events)
            self._record_poses(captured.frame, each)
            self.stepped.emit(each)
        if feed is self._feed and captured is not self.shown:
            self.shown = captured
            self.frame_ready.emit(captured.frame, step)

    def _update_status(self) -> None:
        self._stopped = [each for each in self._stopped if each.is_alive]
        feed = self._feed
        status = self._status_of(feed) if feed else LiveStatus()
        source, model = (feed.capture.source, feed.model) if feed else (None, None)
        if status != self.status or source is not self.source or model is not self.model:
            self.status, self.source, self.model = status, source, model
            self.status_changed.emit()

    def _status_of(self, feed: Feed) -> LiveStatus:
        capture, busy_since = feed.capture.status, feed.busy_since
        state, message = LiveState.RUNNING, ""
        if capture.state is CaptureState.FAILED:
            state, message = LiveState.FAILED, capture.message
        elif capture.state is CaptureState.ENDED:
            state, message = LiveState.FAILED, "The source has ended."
        elif capture.state is CaptureState.LOST:
            state, message = LiveState.LOST, capture.message
        elif busy_since and time.perf_counter() - busy_since > _SLOW_STEP_S:
            state, message = LiveState.COMPILING, _COMPILING
        elif feed.capture.paused:
            state, message = LiveState.PAUSED, "Paused"
        elif not feed.is_ready:
            state = LiveState.OPENING
            name = feed.capture.source.name if feed.capture.source else self.name
            message = f"Starting {name}…" if name else "Looking for a camera…"
            message = message if feed.capture.source else self._request.why_waiting or message
        problem, source = f"{feed.model_problem}\n{feed.frame_problem}".strip(), feed.capture.source
        notices = source.notices if source else ()
        return LiveStatus(state, message, problem, notices, self._request.why_fallback)


@dataclass(slots=True)
class _Request:
    """A source to open. Without a name, the capture thread chooses one and notes it here."""

    name: str | None
    preferred: str
    options: SourceOptions
    wait: bool = False
    loop: bool = False
    why_fallback: str = ""
    why_waiting: str = ""

    def open(self) -> Source:
        if self.wait:
            source = await_camera(self.name, self.options, partial(setattr, self, "why_waiting"))
        else:
            source = self._open_now()
        return Looped(source) if self.loop and not source.is_live else source

    def _open_now(self) -> Source:
        if self.name is None:
            try:
                camera = open_first_camera(self.options, self.preferred)
            except CameraUnavailableError as error:
                self.why_fallback, self.name = str(error), SIMULATED
            else:
                is_preferred = f"{self.preferred}:".startswith(f"{camera.name}:")  # With its mode
                self.name = self.preferred if is_preferred else camera.name
                return camera
        return open_source(self.name, self.options)
