"""Decoding the frame that the player wants, on a thread of its own."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.devices.source import FileSource

_LONE_FRAME_S = 1 / 30
_TYPED_TIME_SLACK_S = 0.00051  # Times are shown, and so typed, in whole milliseconds


@dataclass(frozen=True, slots=True, eq=False)
class Footage:
    """What is known of a recording once it is open."""

    times: np.ndarray
    modality: Modality
    period_s: float
    is_simulated: bool

    @classmethod
    def of(cls, source: FileSource) -> Footage:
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

    footage: None until the recording is open.
    newest: the frame last decoded, or what went wrong with it or with opening.
    is_busy: false once `newest` answers the last request.
    """

    def __init__(self, open_recording: Callable[[], FileSource]) -> None:
        self.footage: Footage | None = None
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
                self.footage = Footage.of(source)
                self._serve(_Cursor(source))
        except Exception as error:
            self.newest, self.is_busy = error, False

    def _serve(self, cursor: _Cursor) -> None:
        while True:
            with self._change:
                self._change.wait_for(lambda: self._is_stopping or self._wanted is not None)
                if self._is_stopping or self._wanted is None:
                    return
                index, self._wanted = self._wanted, None
            try:
                self.newest = cursor.read(index)
            except Exception as error:  # One damaged frame does not end the replay
                self.newest = error
            with self._change:
                self.is_busy = self._wanted is not None


class _Cursor:
    """Reaches a frame by decoding up to it or by seeking, whichever has lately been cheaper.

    A seek costs one frame in our own recordings, but hundreds in some ordinary videos.
    """

    def __init__(self, source: FileSource) -> None:
        self._source = source
        self._frames: Iterator[Frame] = iter(())
        self._next_index = math.inf
        self._frame_cost_s = 0.005
        self._seek_cost_s = 0.02

    def read(self, index: int) -> Frame:
        ahead, self._next_index = index - self._next_index, math.inf
        must_seek = ahead < 0 or ahead * self._frame_cost_s > self._seek_cost_s
        began = time.perf_counter()
        if must_seek:
            self._frames = self._source.frames_from(index)
        frame = self._first_at(float(self._source.times[index]))
        cost_s = time.perf_counter() - began
        if must_seek:
            self._seek_cost_s += (cost_s - self._seek_cost_s) / 4
        else:
            self._frame_cost_s += (cost_s / (ahead + 1) - self._frame_cost_s) / 4
        self._next_index = int(np.searchsorted(self._source.times, frame.time, "right"))
        return frame

    def _first_at(self, time_s: float) -> Frame:
        for frame in self._frames:
            if frame.time >= time_s:
                return frame
        raise KinetraceError(f"{self._source.name} has no readable picture at {time_s:.2f} s.")
