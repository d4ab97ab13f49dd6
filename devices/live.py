"""What a camera and the capture thread that reads it know of each other."""

import threading
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import replace

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.source import Source

# A live source that has been silent for this long is shown as lost.
SILENCE_S = 1.5
# Between two rounds of a looped file. After a gap this long the tracker starts afresh.
LOOP_GAP_S = 2.0

# The capture thread's stop button. A camera opened on that thread gives up waiting once it is set.
stop_request: ContextVar[threading.Event | None] = ContextVar("stop_request", default=None)


class CameraUnavailableError(KinetraceError):
    """A camera is missing, busy or silent, which may pass. A missing driver is not this."""


class LiveSource(Source):
    """A source that runs on whether or not it is read. Any thread may read these attributes.

    problem: why no frames come just now, or None.
    frames_dropped: frames that the camera took but never delivered.
    just_missed: how many of those came right before the latest frame.
    """

    is_live = True
    problem: str | None = None
    frames_dropped: int = 0
    just_missed: int = 0


class Looped(Source):
    """A file again and again, with times that keep rising. Closing it closes the file."""

    def __init__(self, file: Source) -> None:
        self._file = file
        self.name, self.modality, self.is_simulated = file.name, file.modality, file.is_simulated

    def __iter__(self) -> Iterator[Frame]:
        offset_s = 0.0
        while True:
            frame = None
            for frame in self._file:
                self.notices = self._file.notices
                yield replace(frame, time=offset_s + frame.time)
            if frame is None:
                return
            offset_s += frame.time + LOOP_GAP_S

    def close(self) -> None:
        self._file.close()
