"""Azure Kinect through pyk4a, and Orbbec Femto through its K4A wrapper."""

import os
import sys
from collections.abc import Generator
from typing import Any

import cv2
import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice
from kinetrace.core.frame import ColorCamera, Frame, Intrinsics, Modality
from kinetrace.devices.calibration import AZURE_DEPTH_MODES
from kinetrace.devices.cameras.driver import Device, Driver, Shot, frames_missed
from kinetrace.devices.cameras.usb import permission_advice

SDK_MODES = {mode.lower().replace("_", "-"): mode for mode in AZURE_DEPTH_MODES}
USB_IDS = ("045e:097c", "045e:097d", "2bc5:066b", "2bc5:0669")  # Depth, colour; Femto Bolt, Mega
WAIT_MS = 500
COLOR_SIZE = (1280, 720)
FEMTO_CLOCK_ADVICE = (
    "On Windows, a Femto times its frames only after Orbbec's `obsensor_metadata_win10.ps1 -op "
    "install_all` was run as administrator while it was connected."
)


def find() -> list[Device]:
    import pyk4a

    advice = permission_advice(USB_IDS) or _display_advice()
    return [Device(index, DRIVER.title, advice) for index in range(pyk4a.connected_device_count())]


def stream(index: int, mode: str, color: bool) -> Generator[Shot]:
    import pyk4a

    fps = 15 if SDK_MODES[mode] == "WFOV_UNBINNED" else 30
    config = pyk4a.Config(
        color_resolution=pyk4a.ColorResolution["RES_720P" if color else "OFF"],
        color_format=pyk4a.ImageFormat.COLOR_MJPG,
        depth_mode=pyk4a.DepthMode[SDK_MODES[mode]],
        camera_fps=pyk4a.FPS[f"FPS_{fps}"],
        synchronized_images_only=False,  # Depth must go on when colour fails
    )
    camera = pyk4a.PyK4A(config, device_id=index, thread_safe=False)  # True holds the GIL
    try:
        camera.start()
    except pyk4a.K4AException:
        if camera.opened:  # `stop` would crash here
            camera.close()
        raise KinetraceError(
            "It does not start. Close other programs that use it, and give it its own power "
            "supply and a USB 3 port. Depth also needs a graphics driver with "
            f"{'DirectX 11' if sys.platform == 'win32' else 'OpenGL 4.4'}."
        ) from None
    try:
        lens = lens_of(camera.calibration, SDK_MODES[mode])
        beside = color_camera_of(camera.calibration) if color else None
        previous_time = None
        while True:
            try:
                frame = frame_of(camera.get_capture(timeout=WAIT_MS), lens, beside)
            except pyk4a.K4ATimeoutException:
                continue
            except pyk4a.K4AException:
                return
            if frame:
                yield Shot(frame, frames_missed(previous_time, frame.time, fps))
                previous_time = frame.time
    finally:
        camera.stop()


def lens_of(calibration: Any, depth_mode: str) -> Intrinsics:
    """The depth lens as the SDK has parsed it.

    pyk4a reads the raw calibration up to a closing NUL, which Orbbec's wrapper leaves out.
    """
    import pyk4a

    return _lens(calibration, pyk4a.CalibrationType.DEPTH, *AZURE_DEPTH_MODES[depth_mode][:2])


def color_camera_of(calibration: Any) -> ColorCamera:
    import pyk4a

    # Where the origin and a metre along each axis end up is the shift and the rotation.
    points = ((0, 0, 0), (1000, 0, 0), (0, 1000, 0), (0, 0, 1000))
    origin, *ends = np.array([calibration.depth_to_color_3d(point) for point in points])
    rotation = (np.array(ends) - origin).T / 1000
    lens = _lens(calibration, pyk4a.CalibrationType.COLOR, *COLOR_SIZE)
    return ColorCamera(lens, tuple(rotation.ravel().tolist()), tuple(origin.tolist()))


def _lens(calibration: Any, kind: Any, width: int, height: int) -> Intrinsics:
    (fx, _, cx), (_, fy, cy), _ = calibration.get_camera_matrix(kind).tolist()
    distortion = tuple(calibration.get_distortion_coefficients(kind).tolist())
    return Intrinsics(width, height, fx, fy, cx, cy, distortion)


def frame_of(capture: Any, lens: Intrinsics, beside: ColorCamera | None) -> Frame | None:
    """A pyk4a capture with MJPG colour as a frame; None if it has no depth."""
    if capture.depth is None:
        return None
    has_color = capture.color is not None and capture.color.size > 0
    color = cv2.imdecode(capture.color, cv2.IMREAD_COLOR_RGB) if has_color else None
    return Frame(
        capture.depth_timestamp_usec / 1e6, capture.depth, color, lens, color_camera=beside
    )


def _display_advice() -> str:
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        return ""
    return (
        "Its depth engine needs a display with OpenGL 4.4. Run from the desktop or, over SSH, "
        "log in to the desktop as well and run `export DISPLAY=:0`."
    )


def _install_advice() -> str:
    if sys.platform == "darwin":
        return "Its SDK exists only for Windows and Linux. Its recordings open without it."
    if sys.platform == "win32":
        needs = 'the Microsoft C++ Build Tools ("Desktop development with C++")'
        wrapper = f"set K4A_DLL_DIR to the folder of its libraries. {FEMTO_CLOCK_ADVICE}"
    else:
        needs = "g++ (the SDK's packages are libk4a1.4 and libk4a1.4-dev)"
        wrapper = "set LD_LIBRARY_PATH to the folder of its libraries."
    return (
        f"It is compiled, so install Microsoft's Azure Kinect Sensor SDK 1.4 and {needs}. For an "
        f"Orbbec Femto, install Orbbec's K4A wrapper too, and {wrapper} {install_advice('k4a')}"
    )


DRIVER = Driver(
    title="Azure Kinect",
    modality=Modality.DEPTH,
    binding="pyk4a",
    install=_install_advice(),
    find=find,
    stream=stream,
    modes=tuple(SDK_MODES),
)
