"""Reading a recording's frames in any order."""

import math
import time
from collections.abc import Iterator

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.source import FileSource


class Cursor:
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
