"""What a camera and the capture thread that reads it know of each other."""

import threading
from contextvars import ContextVar

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.source import Source

# A live source that has been silent for this long is shown as lost.
SILENCE_S = 1.5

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
