"""Decoding the frame that the player wants, on a thread of its own."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.devices.cursor import Cursor
from kinetrace.devices.source import FileSource

_LONE_FRAME_S = 1 / 30
_SAME_MOMENT_S = 0.1  # A codec may leave out a frame in which nothing changed.
_TYPED_TIME_SLACK_S = 0.00051  # Times are shown, and so typed, in whole milliseconds


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    """What is known of a recording once it is open."""

    times: np.ndarray
    modality: Modality
    period_s: float
    is_simulated: bool

    @classmethod
    def of(cls, source: FileSource) -> Outline:
        times = source.times
        period_s = float(np.median(np.diff(times))) if len(times) > 1 else 0
        return cls(times, source.modality, period_s or _LONE_FRAME_S, source.is_simulated)

    @property
    def duration_s(self) -> float:
        """To the end of the last frame."""
        return float(self.times[-1]) + self.period_s

    def index_at(self, time_s: float) -> int:
        """The frame that is on show at this time."""
        return max(0, int(np.searchsorted(self.times, time_s + _TYPED_TIME_SLACK_S, "right")) - 1)


class FrameServer:
    """Opens a recording and decodes whichever frame was asked for last. Nothing here blocks.

    outline: None until the recording is open.
    newest: the frame last decoded, or what went wrong with it or with opening.
    is_busy: false once `newest` answers the last request.
    """

    def __init__(self, open_recording: Callable[[], FileSource]) -> None:
        self.outline: Outline | None = None
        self.newest: Frame | Exception | None = None
        self.is_busy = True
        self._wanted: int | None = None
        self._is_stopping = False
        self._change = threading.Condition()
        self._thread = threading.Thread(
            target=self._run, args=(open_recording,), name="replay frames", daemon=True
        )
        self._thread.start()

    def ask(self, index: int) -> None:
        with self._change:
            self._wanted, self.is_busy = index, True
            self._change.notify()

    def stop(self, wait_s: float = 0) -> None:
        with self._change:
            self._is_stopping = True
            self._change.notify()
        self._thread.join(wait_s)

    def _run(self, open_recording: Callable[[], FileSource]) -> None:
        try:
            with open_recording() as source:
                self.outline = Outline.of(source)
                self._serve(Cursor(source))
        except Exception as error:
            self.newest, self.is_busy = error, False

    def _own_frame(self, frame: Frame, index: int) -> Frame:
        """In a damaged stretch, reading gives the first frame after it, which must not be shown."""
        if self.outline and frame.time > self.outline.times[index] + _SAME_MOMENT_S:
            raise KinetraceError(f"Damaged here. The next whole frame is at {frame.time:.2f} s.")
        return frame

    def _serve(self, cursor: Cursor) -> None:
        while True:
            with self._change:
                self._change.wait_for(lambda: self._is_stopping or self._wanted is not None)
                if self._is_stopping or self._wanted is None:
                    return
                index, self._wanted = self._wanted, None
            try:
                self.newest = self._own_frame(cursor.read(index), index)
            except Exception as error:  # One damaged frame does not end the replay
                self.newest = error
            with self._change:
                self.is_busy = self._wanted is not None
