"""A camera as a source: watches its driver's process, and restarts it until frames come again."""

import threading
import time
import weakref
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import cv2

from kinetrace.core.errors import CancelledError, KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.calibration import mirror_color_camera, mirror_lens
from kinetrace.devices.cameras.child import (
    OPEN_TIMEOUT_S,
    RESTART_AFTER_S,
    Delivery,
    stream_frames,
)
from kinetrace.devices.cameras.driver import Driver
from kinetrace.devices.cameras.privacy import privacy_advice
from kinetrace.devices.cameras.process import DriverProcess
from kinetrace.devices.live import SILENCE_S, CameraUnavailableError, LiveSource, stop_request
from kinetrace.devices.source import SourceOptions

RETRY_AFTER_S = 1.0
CAPTURE_BACKLOG = 30
CLOCK_LEAP_S = 1.0  # A camera's clock that gains more than this on ours in one step has jumped
_POLL_S = 0.05


class Camera(LiveSource):
    """Opening waits for the first frame, and raises KinetraceError if there is none.

    After that, iterating outlasts every failure: it waits, with `problem` set, until the camera
    is back. Times keep rising across the gap. A slow reader gets the newest frame.

    has_clock: whether any frame was timed by the camera's own clock, rather than by its arrival.
    """

    has_clock = False

    def __init__(
        self, kind: str, driver: Driver, index: int | None, mode: str, options: SourceOptions
    ) -> None:
        self.name = kind if index is None else f"{kind}:{index}"
        self.modality = driver.modality
        self._driver = driver
        self._options = options
        self._closed = threading.Event()
        self._stop_request = stop_request.get()
        self._job = partial(stream_frames, driver, mode=mode, color=options.color)
        self._last: tuple[Delivery, float] | None = None
        self._time = 0.0
        self._process = self._start(index, None)
        try:
            self._first: tuple[Delivery, float] | None = self._receive(OPEN_TIMEOUT_S)
        except BaseException as error:
            self.close()
            if isinstance(error, KinetraceError):
                # A driver that the system blocks fails in ways that point elsewhere.
                causes = " ".join(filter(None, (privacy_advice(), str(error))))
                message = f"Cannot open {self.name} ({driver.title}). {causes}"
                raise CameraUnavailableError(message) from None
            raise
        self._device = self._first[0].device
        self.name = f"{kind}:{self._device.index}"

    def __iter__(self) -> Iterator[Frame]:
        try:
            while True:
                yield self._next_frame()
        except CancelledError:
            return

    def close(self) -> None:
        self._closed.set()
        self._end_process()

    def _start(self, index: int | None, name: str | None) -> DriverProcess[Delivery | None]:
        # The capture thread keeps up and records, so it wants every frame of a burst.
        backlog = CAPTURE_BACKLOG if self._stop_request else 1
        process = DriverProcess(partial(self._job, index, name), backlog)
        # A camera that a script merely forgets is switched off too.
        self._end_process = weakref.finalize(self, process.close)
        return process

    def _next_frame(self) -> Frame:
        first, self._first = self._first, None
        if first and time.perf_counter() - first[1] < _POLL_S:
            return self._timed(*first, is_continuous=False)
        is_continuous = True
        while True:
            try:
                received = self._receive(RESTART_AFTER_S if is_continuous else OPEN_TIMEOUT_S)
            except KinetraceError as error:
                self.problem = f"Waiting for {self.name} ({self._driver.title}). {error}"
                is_continuous = False
                self._restart()
            else:
                self.problem = None
                return self._timed(*received, is_continuous)

    def _restart(self) -> None:
        retry_at = time.perf_counter() + RETRY_AFTER_S
        self._end_process()
        while time.perf_counter() < retry_at:
            self._check_wanted()
            time.sleep(_POLL_S)
        self._check_wanted()
        self._process = self._start(self._device.index, self._device.name)

    def _receive(self, timeout_s: float) -> tuple[Delivery, float]:
        began = time.perf_counter()
        while (waited_s := time.perf_counter() - began) < timeout_s:
            self._check_wanted()
            if received := self._process.receive(_POLL_S):
                delivery, began = received
                if delivery:
                    return delivery, began
                continue  # The driver waits for the user, which starts the time anew
            if waited_s > SILENCE_S and not self.problem:
                self.problem = f"{self.name} ({self._driver.title}) has stopped sending frames."
        raise KinetraceError("It sends no frames. Plug it in again.")

    def _check_wanted(self) -> None:
        if self._closed.is_set() or (self._stop_request and self._stop_request.is_set()):
            raise CancelledError

    def _timed(self, delivery: Delivery, arrived: float, is_continuous: bool) -> Frame:
        """Follow the camera's own clock, which is steadier, and ours wherever that one breaks."""
        if self._last:
            previous, previously_arrived = self._last
            our_step = arrived - previously_arrived
            its_step = delivery.frame.time - previous.frame.time
            if is_continuous and 0 < its_step < our_step + CLOCK_LEAP_S:
                self._time += its_step
                self.has_clock = True
                self.just_missed = delivery.number - previous.number - 1
            else:
                self._time += max(our_step, 0.001)
                self.just_missed = 0
        self.frames_dropped += self.just_missed
        self._last = delivery, arrived
        frame = replace(delivery.frame, time=self._time)
        return _flipped(frame) if self._options.mirrored else frame


def _flipped(frame: Frame) -> Frame:
    depth, color = (None if i is None else cv2.flip(i, 1) for i in (frame.depth, frame.color))
    lens = frame.intrinsics and mirror_lens(frame.intrinsics)
    beside = frame.color_camera and mirror_color_camera(frame.color_camera)
    return Frame(frame.time, depth, color, lens, color_camera=beside)
