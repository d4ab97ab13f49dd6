"""A source's frames without a window: a file's as fast as possible, a camera's as they come."""

import math
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.capture import Capture, CaptureState
from kinetrace.devices.source import FileSource, Source

_READ_AHEAD_FRAMES = 8


def read_ahead(frames: Iterable[Frame]) -> Generator[Frame]:
    """Decode on another thread, beside recognition. Frames before a fault are still given."""
    source = iter(frames)

    def read(into: list[Frame]) -> None:
        for frame in islice(source, _READ_AHEAD_FRAMES):
            into.append(frame)

    with ThreadPoolExecutor(1, "kinetrace-decode") as decoder:
        coming: list[Frame] = []
        reading = decoder.submit(read, coming)
        while True:
            fault, ready, coming = reading.exception(), coming, []
            if ready and not fault:
                reading = decoder.submit(read, coming)
            yield from ready
            if fault:
                raise fault
            if not ready:
                return


def live_frames(
    source: Source, say: Callable[[str], None], idle: Callable[[], None] | None = None
) -> Generator[Frame]:
    """The newest frame each time, in real time. A lost or regained camera is told to `say`.

    `idle` is called five times a second while no frame comes.
    """
    capture = Capture(lambda: source)
    capture.start()
    told = ""
    try:
        while (status := capture.status).state is not CaptureState.ENDED:
            if status.state is CaptureState.FAILED:
                raise KinetraceError(status.message)
            if status.message != told:
                told = status.message
                say(told or "The camera is back.")
            if captured := capture.newest(0.2):
                yield captured.frame
            elif idle:
                idle()
    finally:
        capture.stop()
        if capture.status.dropped:
            say(f"{capture.status.dropped} frames were dropped.")


def frames_of(
    source: Source,
    say: Callable[[str], None],
    in_real_time: bool = False,
    idle: Callable[[], None] | None = None,
    until_s: float = math.inf,
) -> Generator[Frame]:
    """The frames of a file that recognition needs, at once, or a camera's in real time.

    A file is not read past `until_s`. The source is closed at the end.
    """
    if source.is_live or in_real_time:
        yield from live_frames(source, say, idle)
    else:
        needed = source.sampled(until_s) if isinstance(source, FileSource) else source
        with source, closing(read_ahead(needed)) as frames:
            yield from frames
