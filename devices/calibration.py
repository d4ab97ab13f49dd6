"""What a sensor's numbers mean, for its live camera and its files alike."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from kinetrace.core.frame import ColorCamera, Intrinsics

# Depth mode: width, height, the side of the calibrated square, and the crop from its corner.
AZURE_DEPTH_MODES = {
    "NFOV_UNBINNED": (640, 576, 1024, 192, 180),
    "NFOV_2X2BINNED": (320, 288, 512, 96, 90),
    "WFOV_2X2BINNED": (512, 512, 512, 0, 0),
    "WFOV_UNBINNED": (1024, 1024, 1024, 0, 0),
}
# Sizes that only one camera gives: an Azure Kinect's modes, and a Kinect v2.
USUAL_FOCALS_PX = {(640, 576): 504.0, (320, 288): 252.0, (512, 424): 365.0}
AZURE_WIDE_FOCALS_PX = {(512, 512): 252.0, (1024, 1024): 504.0}  # Anybody may scale to these
FARTHEST_KINECT_V1_MM = 10_000
_UNUSABLE = (ValueError, LookupError, TypeError, AttributeError, StopIteration)


def azure_lens(calibration_json: str | bytes, depth_mode: str) -> Intrinsics:
    """An Azure Kinect's depth lens, from its factory calibration (pyk4a's `calibration_raw`).

    Raises ValueError if the calibration or the mode is not one that the camera gives.
    """
    try:
        width, height, side, *crop = AZURE_DEPTH_MODES[depth_mode]
        camera = _azure_camera(calibration_json, "Depth")
        return _azure_intrinsics(camera, (width, height), (side, side), crop)
    except _UNUSABLE as error:
        raise ValueError(f"no usable calibration for the depth mode {depth_mode!r}") from error


def azure_color_camera(
    calibration_json: str | bytes, width: int, height: int
) -> ColorCamera | None:
    """Its colour camera at this size, or None if the calibration does not have it."""
    whole_height = width * 3 // 4  # The wide sizes are cut from the middle of the 4:3 sensor.
    try:
        camera = _azure_camera(calibration_json, "PhotoVideo")
        crop = (0, (whole_height - height) // 2)
        return ColorCamera(
            _azure_intrinsics(camera, (width, height), (width, whole_height), crop),
            tuple(np.reshape(camera["Rt"]["Rotation"], 9).astype(float).tolist()),
            tuple((np.reshape(camera["Rt"]["Translation"], 3).astype(float) * 1000).tolist()),
        )
    except _UNUSABLE:
        return None


def _azure_camera(calibration_json: str | bytes, purpose: str) -> dict[str, Any]:
    text = calibration_json.decode() if isinstance(calibration_json, bytes) else calibration_json
    cameras = json.loads(text.rstrip("\0"))["CalibrationInformation"]["Cameras"]
    return next(camera for camera in cameras if camera["Purpose"].endswith(purpose))


def _azure_intrinsics(
    camera: dict[str, Any], size: tuple[int, int], whole: tuple[int, int], crop: Sequence[int]
) -> Intrinsics:
    parameters = map(float, camera["Intrinsics"]["ModelParameters"])
    cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, _, _, p2, p1 = parameters
    centre = (cx * whole[0] - crop[0] - 0.5, cy * whole[1] - crop[1] - 0.5)
    return Intrinsics(
        *size, fx * whole[0], fy * whole[1], *centre, (k1, k2, p1, p2, k3, k4, k5, k6)
    )


def usual_lens(width: int, height: int, focal_px: float | None = None) -> Intrinsics:
    """For depth that states none: a typical unit's of the camera that gives this size."""
    return Intrinsics.pinhole(width, height, focal_px or USUAL_FOCALS_PX.get((width, height)))


def realsense_context() -> Any:
    """A pyrealsense2 context that does not search the network. ImportError without the extra."""
    import pyrealsense2

    return pyrealsense2.context(json.dumps({"inherit": False, "dds": {"enabled": False}}))


def realsense_lens(profile: Any) -> Intrinsics:
    """The lens of a pyrealsense2 stream profile."""
    lens = profile.as_video_stream_profile().get_intrinsics()
    pinhole = (lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy)
    return realsense_intrinsics(pinhole, lens.model.name, lens.coeffs)


def realsense_color_camera(depth: Any, color: Any) -> ColorCamera | None:
    """From two pyrealsense2 stream profiles. None if the device does not relate them."""
    try:
        pose, lens = depth.get_extrinsics_to(color), realsense_lens(color)
    except RuntimeError:
        return None
    by_rows = np.reshape(pose.rotation, (3, 3)).T.ravel()  # The SDK lists it by columns.
    return ColorCamera(lens, tuple(by_rows.tolist()), tuple(1000 * m for m in pose.translation))


def realsense_intrinsics(
    pinhole: tuple[int, int, float, float, float, float], model: str, coefficients: Iterable[float]
) -> Intrinsics:
    """Of the SDK's models only Brown-Conrady is OpenCV's. D400 depth has no distortion at all."""
    distortion = tuple(coefficients)
    is_opencvs = model.lower().replace(" ", "_") == "brown_conrady" and len(distortion) == 5
    return Intrinsics(*pinhole, distortion if is_opencvs and any(distortion) else ())


def disparity_to_mm(disparity: np.ndarray) -> np.ndarray:
    """A Kinect v1's raw 11-bit values as uint16 millimetres, 0 where unknown (2047)."""
    return _disparity_table().take(disparity, mode="clip")


@cache
def _disparity_table() -> np.ndarray:
    # Stéphane Magnenat's fit, less the 37 mm by which it differs from Nicolas Burrus's.
    depth_mm = 123.6 * np.tan(np.arange(2048) / 2842.5 + 1.1863) - 37
    return np.where((depth_mm > 0) & (depth_mm <= FARTHEST_KINECT_V1_MM), depth_mm + 0.5, 0).astype(
        np.uint16
    )


def to_millimetres(depth: np.ndarray, mm_per_unit: float) -> np.ndarray:
    """Depth of any number type as new uint16 millimetres. NaN and what does not fit become 0."""
    if mm_per_unit == 1 and depth.dtype.kind == "u" and depth.dtype.itemsize <= 2:
        return depth.astype(np.uint16, order="C")
    if depth.dtype == np.uint16 and float(mm_per_unit).is_integer() and 0 < mm_per_unit < 65536:
        depth = np.ascontiguousarray(depth)
        return depth * (depth <= 65535 // int(mm_per_unit)) * np.uint16(mm_per_unit)
    with np.errstate(over="ignore", invalid="ignore"):
        depth_mm = depth.astype(np.float32, order="C")
        depth_mm *= mm_per_unit
        np.rint(depth_mm, out=depth_mm)
        depth_mm[~((depth_mm > 0) & (depth_mm <= 65535))] = 0
    return depth_mm.astype(np.uint16)


def mirror_lens(lens: Intrinsics) -> Intrinsics:
    """The lens of the same picture flipped left to right."""
    distortion = tuple(-k if place == 3 else k for place, k in enumerate(lens.distortion))  # p2
    return replace(lens, cx=lens.width - 1 - lens.cx, distortion=distortion)


def mirror_color_camera(camera: ColorCamera) -> ColorCamera:
    """The colour camera of the same two pictures, each flipped left to right."""
    flip = np.array([-1.0, 1, 1])
    return ColorCamera(
        mirror_lens(camera.intrinsics),
        tuple((np.outer(flip, flip).ravel() * camera.rotation).tolist()),
        tuple((flip * camera.translation_mm).tolist()),
    )
