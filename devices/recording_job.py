"""Copies a source into a recorder, for recording without a window."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Self

from kinetrace.core.errors import CancelledError
from kinetrace.core.frame import Frame
from kinetrace.devices.live import LiveSource, stop_request
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.source import FileSource, Source

STOP_WAIT_S = 3.0


class RecordingJob:
    """Runs on its own thread within a `with` block, for `seconds` of the source's time if given.

    A camera sets its own pace, and the simulated performer keeps real time if it has no end.
    Anything else goes as fast as the recorder can. Only a camera's frames can be dropped.
    `frames_of` turns the source into what is recorded, such as its landmarks.

    total_s: how long the recording will be, if that is known.
    error: what the source raised, or None.
    """

    def __init__(
        self,
        open: Callable[[], Source],
        recorder: Recorder,
        seconds: float | None = None,
        frames_of: Callable[[Source], Iterable[Frame]] = iter,
    ) -> None:
        self.total_s = seconds
        self.error: Exception | None = None
        self._open, self._frames_of = open, frames_of
        self._recorder = recorder
        self._seconds = seconds or math.inf
        self._camera: LiveSource | None = None
        self._deadline = math.inf
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recording", daemon=True)

    @property
    def problem(self) -> str:
        """Why the camera sends no frames just now, or nothing."""
        return (self._camera and self._camera.problem) or ""

    def wait(self, timeout_s: float) -> bool:
        """Whether the job is over, after waiting that long for it."""
        self._thread.join(timeout_s)
        is_overdue = bool(self.problem) and time.monotonic() > self._deadline
        return is_overdue or bool(self._recorder.error) or not self._thread.is_alive()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._thread.join(STOP_WAIT_S)

    def _run(self) -> None:
        stop_request.set(self._stopping)
        try:
            with suppress(CancelledError), self._open() as source:
                self._copy(source)
        except Exception as error:
            self.error = error

    def _copy(self, source: Source) -> None:
        if isinstance(source, FileSource):
            self.total_s = min(float(source.times[-1]), self._seconds)
        elif isinstance(source, LiveSource):
            self._camera = source
        frames = self._frames_of(source)
        self._recorder.copy_from(source)
        is_endless = source.is_live and math.isinf(self._seconds)
        began = time.monotonic()
        self._deadline = began + self._seconds
        for frame in frames:
            if source.is_simulated and is_endless:  # Or it would fill the disk
                self._stopping.wait(began + frame.time - time.monotonic())
            if self._stopping.is_set() or frame.time >= self._seconds:
                return
            if self._camera:
                self._recorder.offer(frame, self._camera.just_missed)
            else:
                self._recorder.write(frame)
