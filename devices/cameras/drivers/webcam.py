"""Webcams through OpenCV."""

import os
import sys
import time
from collections.abc import Generator
from typing import Any

import cv2
import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.devices.cameras.driver import Device, Driver, Shot
from kinetrace.devices.cameras.privacy import await_permission

# A camera's number holds only within one back end. Windows' other one is slow to open.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
WIDTH, HEIGHT, FPS = 640, 480, 30  # Wishes; a camera gives the nearest that it has
WARM_UP_S = 5.0  # Some give nothing, or black, at first
RETRY_S = 0.01

# The sensors of depth cameras that the system also offers as webcams: by USB id, else by name.
_DEPTH_CAMERA_IDS = {
    (0x045E, 0x097D): "k4a",
    (0x2BC5, 0x066B): "k4a",  # Femto Bolt
    (0x2BC5, 0x0669): "k4a",  # Femto Mega
    (0x045E, 0x02AE): "freenect",
}
_DEPTH_CAMERA_NAMES = {
    "azure kinect": "k4a",
    "orbbec femto": "k4a",
    "kinect v2": "kinect2",
    "realsense": "realsense",
}


def find() -> list[Device]:
    from cv2_enumerate_cameras import enumerate_cameras

    cameras = sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    return [Device(each.index, each.name, _advice(each.path), _part_of(each)) for each in cameras]


def stream(index: int, mode: str, color: bool) -> Generator[Shot | None]:
    yield from await_permission()
    camera = _open(index)
    try:
        if not camera.isOpened():
            raise KinetraceError("It does not open. Close other programs that use it.")
        previous, changed_at = None, time.perf_counter()
        while (time.perf_counter() - changed_at) < WARM_UP_S:
            was_read, picture = camera.read()
            # A sensor's noise makes every real picture new, but once unplugged some back ends
            # repeat the last. So the first counts only as something to compare with.
            if not was_read or (previous is not None and np.array_equal(picture, previous)):
                time.sleep(RETRY_S)
                continue
            changed_at = time.perf_counter()
            if previous is not None:
                yield Shot(Frame(changed_at, color=cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))
            previous = picture
        raise KinetraceError(
            "Its picture is missing or frozen. Open its shutter, and close other programs that "
            "use it."
        )
    finally:
        camera.release()


def _open(index: int) -> cv2.VideoCapture:
    size = {cv2.CAP_PROP_FRAME_WIDTH: WIDTH, cv2.CAP_PROP_FRAME_HEIGHT: HEIGHT}
    if BACKEND == cv2.CAP_DSHOW:
        # It restarts the stream for each later setting. It takes the size while opening, but no
        # rate, so the camera keeps its usual one.
        return cv2.VideoCapture(
            index, BACKEND, [number for wish in size.items() for number in wish]
        )
    # The others would refuse to open for a wish that they cannot meet.
    camera = cv2.VideoCapture(index, BACKEND)
    for setting, wish in (size | {cv2.CAP_PROP_FPS: FPS}).items():
        camera.set(setting, wish)
    return camera


def _part_of(camera: Any) -> str:
    by_name = (kind for name, kind in _DEPTH_CAMERA_NAMES.items() if name in camera.name.lower())
    return _DEPTH_CAMERA_IDS.get((camera.vid, camera.pid)) or next(by_name, "")


def _advice(path: str | None) -> str:
    if sys.platform != "linux" or not path or os.access(path, os.R_OK | os.W_OK):
        return ""
    return (
        f"You lack permission to use {path}. Run this, then log in again:\n"
        "sudo usermod -aG video $USER"
    )


DRIVER = Driver(
    title="Webcam",
    modality=Modality.COLOR,
    binding="cv2_enumerate_cameras",
    install="It comes with Kinetrace, so install Kinetrace again.",
    find=find,
    stream=stream,
)
