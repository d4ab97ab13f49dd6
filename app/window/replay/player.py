"""The playhead, and the frame under it."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from kinetrace.app.review.frames import FrameServer, Outline
from kinetrace.app.review.lanes import Span
from kinetrace.app.window.jobs import explain
from kinetrace.core.frame import Frame
from kinetrace.devices.source import FileSource

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_TICK_MS = 8


def speed_text(speed: float) -> str:
    return f"{speed:g}\N{MULTIPLICATION SIGN}"


class Player(QObject):
    """The playhead follows the clock, and frames that cannot be decoded in time are skipped.

    opened(): `outline` is known.
    changed(): the position, speed, range, looping or playing has changed.
    frame_changed(): `frame` or `problem` has changed.
    """

    opened = Signal()
    changed = Signal()
    frame_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = 1.0
        self._server: FrameServer | None = None
        self._ticked_at = 0.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._forget()

    def _forget(self) -> None:
        self.outline: Outline | None = None
        self.frame: Frame | None = None
        self.problem = ""
        self.position_s = 0.0
        self.index = 0
        self.is_playing = False
        self.is_looping = False
        self.range: Span | None = None
        self._served: object = None

    @property
    def duration_s(self) -> float:
        return self.outline.duration_s if self.outline else 0.0

    @property
    def is_settled(self) -> bool:
        """Whether the frame on show is the playhead's."""
        return bool(
            self.outline and self.frame and self.frame.time == self.outline.times[self.index]
        )

    def open(self, open_recording: Callable[[], FileSource]) -> None:
        self.close()
        self._server = FrameServer(open_recording)
        self._timer.start()

    def close(self, wait_s: float = 0) -> None:
        self._timer.stop()
        if self._server:
            self._server.stop(wait_s)
        self._server = None
        self._forget()

    def seek(self, time_s: float) -> None:
        if self.outline:
            time_s = min(max(time_s, 0.0), self.duration_s)
            self._go(time_s, self.outline.index_at(time_s))

    def step(self, frames: int) -> None:
        if self.outline:
            self.is_playing = False
            index = min(max(self.index + frames, 0), len(self.outline.times) - 1)
            self._go(float(self.outline.times[index]), index)

    def set_playing(self, playing: bool) -> None:
        if self.outline is None:
            return
        self.is_playing, self._ticked_at = playing, time.perf_counter()
        start, end = self._played_span()
        is_spent = self.position_s >= end or self.index == len(self.outline.times) - 1
        if playing and (is_spent or self.position_s < start):
            self.seek(start)
        else:
            self._go(self.position_s, self.index)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def set_range(self, span: Span | None) -> None:
        if span:
            span = (max(0.0, min(span)), min(max(span), self.duration_s))
        self.range = span if span and span[1] > span[0] else None
        self.changed.emit()

    def set_looping(self, looping: bool) -> None:
        """Loop the range, or without one the whole recording."""
        self.is_looping = looping
        self.set_playing(looping or self.is_playing)

    def _played_span(self) -> Span:
        return self.range if self.is_looping and self.range else (0.0, self.duration_s)

    def _go(self, position_s: float, index: int) -> None:
        if self._server and (index != self.index or self._served is None):
            self._server.ask(index)
        self.position_s, self.index = position_s, index
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _tick(self) -> None:
        server = self._server
        if server is None:
            return
        if self.outline is None and server.outline:
            self.outline = server.outline
            self.opened.emit()
            self.seek(self.position_s)
        if self.is_playing:
            self._advance()
        if not (self.is_playing or server.is_busy):
            self._timer.stop()
        newest = server.newest
        if newest is not self._served:
            self._served = newest
            if isinstance(newest, Exception):
                self.frame, self.problem = None, explain(newest)
            else:
                self.frame, self.problem = newest, ""
            self.frame_changed.emit()

    def _advance(self) -> None:
        now = time.perf_counter()
        position_s = self.position_s + (now - self._ticked_at) * self.speed
        self._ticked_at = now
        start, end = self._played_span()
        if self.is_looping and not start <= position_s < end:
            position_s = start
        self.is_playing = position_s < end
        self.seek(position_s)
