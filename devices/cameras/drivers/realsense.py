"""RealSense through pyrealsense2."""

import sys
from collections.abc import Generator
from typing import Any

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice
from kinetrace.core.frame import Frame, Modality
from kinetrace.devices.calibration import (
    realsense_color_camera,
    realsense_context,
    realsense_lens,
    to_millimetres,
)
from kinetrace.devices.cameras.driver import Device, Driver, Shot

FPS = 30
SIZE, ANY_SIZE = (640, 480), (0, 0)
# Depth and colour sizes, best first. Not every model, nor any on USB 2, offers them all.
STREAM_CHOICES = (
    (SIZE, SIZE),
    (SIZE, ANY_SIZE),
    (ANY_SIZE, ANY_SIZE),
    (SIZE, None),
    (ANY_SIZE, None),
)
WAIT_MS = 500


def find() -> list[Device]:
    import pyrealsense2 as rs

    return [
        Device(index, f"{device.get_info(rs.camera_info.name)} {_serial(device)}")
        for index, device in enumerate(_depth_cameras(realsense_context()))
    ]


def stream(index: int, mode: str, color: bool) -> Generator[Shot]:
    import pyrealsense2 as rs

    context = realsense_context()
    pipeline = rs.pipeline(context)
    try:
        profile = pipeline.start(_choose_streams(pipeline, _depth_cameras(context)[index], color))
    except RuntimeError as error:
        rules = ", and install librealsense's udev rules" if sys.platform == "linux" else ""
        raise KinetraceError(
            f"It does not start ({error}). Close other programs that use it{rules}."
        ) from error
    try:
        mm_per_unit = profile.get_device().first_depth_sensor().get_depth_scale() * 1000
        depths = profile.get_stream(rs.stream.depth)
        colors = [one for one in profile.get_streams() if one.stream_type() == rs.stream.color]
        lens = realsense_lens(depths)
        beside = realsense_color_camera(depths, colors[0]) if colors else None
        previous_number = None
        while True:
            arrived, images = pipeline.try_wait_for_frames(WAIT_MS)
            depth = arrived and images.get_depth_frame()
            # When only colour is new, the pipeline repeats the last depth.
            if not depth or (number := depth.get_frame_number()) == previous_number:
                continue
            picture = images.get_color_frame()
            frame = Frame(
                depth.get_timestamp() / 1000,
                to_millimetres(np.asarray(depth.get_data()), mm_per_unit),
                np.array(picture.get_data()) if picture else None,
                lens,
                color_camera=beside,
            )
            yield Shot(
                frame, 0 if previous_number is None else max(number - previous_number - 1, 0)
            )
            previous_number = number
    finally:
        pipeline.stop()


def _depth_cameras(context: Any) -> list[Any]:
    # On some systems the library lists ordinary webcams too.
    return [d for d in context.devices if any(sensor.is_depth_sensor() for sensor in d.sensors)]


def _serial(device: Any) -> str:
    import pyrealsense2 as rs

    return device.get_info(rs.camera_info.serial_number)


def _choose_streams(pipeline: Any, device: Any, color: bool) -> Any:
    import pyrealsense2 as rs

    for depth_size, color_size in STREAM_CHOICES:
        config = rs.config()
        config.enable_device(_serial(device))
        config.enable_stream(rs.stream.depth, *depth_size, rs.format.z16, FPS)
        if color and color_size:
            config.enable_stream(rs.stream.color, *color_size, rs.format.rgb8, FPS)
        if config.can_resolve(rs.pipeline_wrapper(pipeline)):
            return config
    raise KinetraceError(
        f"It offers no depth at {FPS} frames a second. Use a USB 3 port and cable."
    )


DRIVER = Driver(
    title="RealSense",
    modality=Modality.DEPTH,
    binding="pyrealsense2",
    install=(
        "pyrealsense2 has no build for macOS. Its recordings open without it."
        if sys.platform == "darwin"
        else install_advice("realsense")
    ),
    find=find,
    stream=stream,
)
