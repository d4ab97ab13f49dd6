"""Kinect v2 through kinect-next and Microsoft's runtime, which exists only on Windows."""

import sys
import time
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

import cv2
import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice
from kinetrace.core.frame import Frame, Intrinsics, Modality
from kinetrace.devices.cameras.driver import Device, Driver, Shot, frames_missed

FPS = 30
COLOR_SIZE = (960, 540)  # Half the sensor's, whose 8 MB a frame would crowd out the depth
COLOR_LASTS_FRAMES = 3
WAKES_WITHIN_S = 4.0
WAIT_MS = 500
_LENS_FITS_WITHIN_PX = 1.0


def find() -> list[Device]:
    import kinect_next as sdk

    # The runtime serves one sensor, and tells whether it is there only some time after opening.
    try:
        with sdk.KinectSensor(sdk.StreamType.DEPTH) as sensor:
            deadline = time.monotonic() + WAKES_WITHIN_S
            while not sensor.is_available and time.monotonic() < deadline:
                time.sleep(0.05)
            return [Device(0, DRIVER.title)] if sensor.is_available else []
    except sdk.KinectNotAvailableError as error:
        raise KinetraceError(f"Its runtime does not load. {_RUNTIME}") from error


def stream(index: int, mode: str, color: bool) -> Generator[Shot]:
    import kinect_next as sdk

    with ExitStack() as stack:
        depths = stack.enter_context(sdk.KinectSensor(sdk.StreamType.DEPTH))
        # One reader for both would hold the depth to the colour's rate, which halves in dim light.
        colors = stack.enter_context(sdk.KinectSensor(sdk.StreamType.COLOR)) if color else None
        lens, previous_time, picture, picture_age = None, None, None, 0
        while True:
            depth = _next_image(depths, "depth", WAIT_MS)
            if depth is None:
                if lens and not depths.is_available:
                    return
                continue
            if lens is None:
                points = depths.mapper.map_depth_frame_to_camera_space(
                    np.full_like(depth.data, 1000)
                )
                if (lens := fit_lens(points[:, ::-1])) is None:
                    continue  # The calibration arrives a little after the first frames
            picture_age += 1
            if colors and (image := _next_image(colors, "color", 0)):
                small = cv2.resize(image.data, COLOR_SIZE, interpolation=cv2.INTER_AREA)
                picture, picture_age = cv2.cvtColor(cv2.flip(small, 1), cv2.COLOR_BGRA2RGB), 0
            now = depth.relative_time_ns / 1e9
            fresh = picture if picture_age < COLOR_LASTS_FRAMES else None
            # The runtime's pictures are mirror images.
            frame = Frame(now, cv2.flip(depth.data, 1), fresh, lens)
            yield Shot(frame, frames_missed(previous_time, now, FPS))
            previous_time = now


def _next_image(sensor: Any, stream_name: str, timeout_ms: int) -> Any:
    import kinect_next as sdk

    try:
        return getattr(sensor.wait_for_frames(timeout_ms), stream_name)
    except sdk.KinectTimeoutError:
        return None


def fit_lens(points: np.ndarray) -> Intrinsics | None:
    """The lens that sees these points (height, width, 3), one at each pixel; None if none does.

    The binding's own intrinsics leave out the radial distortion.
    The directions of the points' axes do not matter.
    """
    height, width = points.shape[:2]
    rows, columns = np.mgrid[0:height:8, 0:width:8].reshape(2, -1)
    seen = points[rows, columns].astype(np.float64)
    if not (np.isfinite(seen).all() and seen[:, 2].all()):
        return None
    x, y = (seen[:, :2] / seen[:, 2:]).T
    powers = (x**2 + y**2)[:, None] ** np.arange(4)
    ones = np.ones(len(x))
    # column = cx + fx x (1 + k1 r^2 + k2 r^4 + k3 r^6) is linear in cx, fx, and fx times each k.
    across = np.column_stack([ones, x[:, None] * powers])
    cx, *terms = np.linalg.lstsq(across, columns)[0]
    if not np.allclose(across @ (cx, *terms), columns, atol=_LENS_FITS_WITHIN_PX):
        return None
    radial = np.divide(terms, terms[0])
    cy, fy = np.linalg.lstsq(np.column_stack([ones, y * (powers @ radial)]), rows)[0]
    _, k1, k2, k3 = radial.tolist()
    fx, fy, cx, cy = map(float, (abs(terms[0]), abs(fy), cx, cy))
    return Intrinsics(width, height, fx, fy, cx, cy, (k1, k2, 0.0, 0.0, k3))


_RUNTIME = (
    "Install Microsoft's Kinect for Windows SDK 2.0, and connect the Kinect through its power "
    "adapter to a USB 3 port."
    if sys.platform == "win32"
    else "It needs Windows, because Microsoft's runtime for it exists nowhere else."
)

DRIVER = Driver(
    title="Kinect v2",
    modality=Modality.DEPTH,
    binding="kinect_next",
    install=f"{_RUNTIME} {install_advice('kinect2')}" if sys.platform == "win32" else _RUNTIME,
    find=find,
    stream=stream,
)
