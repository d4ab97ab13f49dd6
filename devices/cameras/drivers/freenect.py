"""Kinect v1 through libfreenect's own binding."""

import queue
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice
from kinetrace.core.frame import Frame, Intrinsics, Modality
from kinetrace.devices.calibration import disparity_to_mm
from kinetrace.devices.cameras.driver import Device, Driver, Shot, frames_missed
from kinetrace.devices.cameras.usb import permission_advice

# Camera, motor and audio of the Xbox 360 model, then of Kinect for Windows
USB_IDS = ("045e:02ae", "045e:02b0", "045e:02ad", "045e:02bf", "045e:02c2", "045e:02be")
FPS = 30
TICKS_PER_S = 60e6  # Inferred from a dump, whose frames are 2,002,155 ticks apart
TICKS_WRAP = 2**32
LENS = Intrinsics.pinhole(640, 480)


def find() -> list[Device]:
    import freenect

    context = freenect.init()
    count = freenect.num_devices(context) if context else 0
    return [Device(index, DRIVER.title, permission_advice(USB_IDS)) for index in range(count)]


def stream(index: int, mode: str, color: bool) -> Generator[Shot]:
    import freenect

    context = freenect.init()
    device = context and freenect.open_device(context, index)
    if not device:
        raise KinetraceError(
            "It does not open. Check its power supply, and close other programs that use it."
        )
    freenect.set_depth_mode(device, freenect.RESOLUTION_MEDIUM, freenect.DEPTH_11BIT)
    freenect.set_video_mode(device, freenect.RESOLUTION_MEDIUM, freenect.VIDEO_RGB)
    # USB packets are lost unless they are collected all the time, so that has its own thread.
    loop = _EventLoop(device, color)
    loop.start()
    try:
        previous_ticks, previous_time, time = None, None, 0.0
        for ticks, disparity, picture in iter(loop.images.get, None):
            if previous_ticks is not None:
                time += (ticks - previous_ticks) % TICKS_WRAP / TICKS_PER_S
            frame = Frame(time, disparity_to_mm(disparity), picture, LENS)
            yield Shot(frame, frames_missed(previous_time, time, FPS))
            previous_ticks, previous_time = ticks, time
    finally:
        loop.is_wanted = False
        loop.join(0.5)  # Without frames, it can wait for a minute
        if not loop.is_alive():
            freenect.close_device(device)


class _EventLoop(threading.Thread):
    """Queues (ticks, disparity, the latest colour) for each depth image, and None at the end."""

    def __init__(self, device: Any, color: bool) -> None:
        super().__init__(daemon=True)
        self.images: queue.Queue[tuple[int, np.ndarray, np.ndarray | None] | None] = queue.Queue(8)
        self.is_wanted = True
        self._device = device
        self._wants_color = color
        self._picture: np.ndarray | None = None
        self._picture_age = 0

    def run(self) -> None:
        import freenect

        def end_if_unwanted(*_: object) -> None:
            if not self.is_wanted:
                raise freenect.Kill

        on_color = self._on_color if self._wants_color else None
        freenect.runloop(self._on_depth, on_color, end_if_unwanted, self._device)
        self.images.put(None)

    # The binding's arrays are views of buffers that it fills again.
    def _on_depth(self, _: object, disparity: np.ndarray, ticks: int) -> None:
        self._picture_age += 1
        picture = self._picture if self._picture_age <= 3 else None
        with suppress(queue.Full):  # The gap in the ticks counts it as dropped
            self.images.put_nowait((ticks, disparity.copy(), picture))

    def _on_color(self, _: object, picture: np.ndarray, ticks: int) -> None:
        self._picture, self._picture_age = picture.copy(), 0


def _install_advice() -> str:
    if sys.platform == "win32":  # The package's build passes an option that MSVC refuses
        return (
            "On Windows its package does not compile. Build libfreenect with its Python wrapper "
            "for this Python, and give the Kinect the libusbK driver with Zadig."
        )
    library = (
        "`brew install libfreenect`"
        if sys.platform == "darwin"
        else "on Debian and Ubuntu: gcc, libfreenect-dev and libusb-1.0-0-dev"
    )
    return f"It is compiled against libfreenect ({library}). {install_advice('freenect')}"


DRIVER = Driver(
    title="Kinect v1",
    modality=Modality.DEPTH,
    binding="freenect",
    install=_install_advice(),
    find=find,
    stream=stream,
)
