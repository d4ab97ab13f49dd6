"""Waiting for a camera that is late, as one is when the computer has only just started."""

import threading
from collections.abc import Callable

from kinetrace.core.errors import CancelledError
from kinetrace.devices.cameras import open_first_camera
from kinetrace.devices.live import CameraUnavailableError, stop_request
from kinetrace.devices.opening import open_source
from kinetrace.devices.source import Source, SourceOptions

RETRY_AFTER_S = 2.0


def await_camera(name: str | None, options: SourceOptions, tell: Callable[[str], None]) -> Source:
    """This source, or with no name the first camera found, however long that takes.

    `tell` gets the reason after each attempt. What waiting cannot mend, such as a missing driver,
    raises KinetraceError. On a capture thread, stopping it raises CancelledError.
    """
    stopping = stop_request.get() or threading.Event()
    while True:
        try:
            return open_source(name, options) if name else open_first_camera(options)
        except CameraUnavailableError as error:
            tell(f"Waiting for the camera. {error}")
        if stopping.wait(RETRY_AFTER_S):
            raise CancelledError
