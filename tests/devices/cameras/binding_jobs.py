"""Jobs that need a real binding, and so run in a driver's process."""

import threading
import time
from itertools import count

import numpy as np

from kinetrace.devices.calibration import AZURE_DEPTH_MODES, azure_lens, realsense_context
from kinetrace.devices.cameras.drivers import k4a, realsense

MM_PER_UNIT = 0.25


def play_with_the_azure_sdk(path):
    """Yield the first capture as our driver has it, and the SDK's lens and rays in each mode."""
    import pyk4a

    with pyk4a.PyK4APlayback(path) as playback:
        raw = playback.calibration_raw
        lens = k4a.lens_of(playback.calibration, "NFOV_UNBINNED")
        beside = k4a.color_camera_of(playback.calibration)
        frame = k4a.frame_of(playback.get_next_capture(), lens, beside)
        point = (300.0, -200.0, 2000.0)
        kinds = pyk4a.CalibrationType.DEPTH, pyk4a.CalibrationType.COLOR
        seen = point, playback.calibration.convert_3d_to_2d(point, *kinds)
        lenses = {}
        for mode in AZURE_DEPTH_MODES:
            sdk = pyk4a.Calibration.from_raw(raw, pyk4a.DepthMode[mode], pyk4a.ColorResolution.OFF)
            live = k4a.lens_of(sdk, mode)
            # The middle, and near the ends of the two axes: the corners are outside the lens.
            x, y, right, bottom = live.width // 2, live.height // 2, live.width - 3, live.height - 3
            pixels = [(x, y), (20, y), (right, y), (x, 20), (x, bottom)]
            depth = pyk4a.CalibrationType.DEPTH
            points = {pixel: sdk.convert_2d_to_3d(pixel, 1000, depth) for pixel in pixels}
            lenses[mode] = azure_lens(raw, mode), live, points
        yield frame, lenses, seen


def start_an_absent_azure():
    yield from k4a.stream(0, "wfov-unbinned", True)


def find_a_software_realsense(has_color):
    """Plug in a software device, whose depth is 4000 units plus 4 for each frame, then list."""
    import pyrealsense2 as rs

    device = rs.software_device()
    device.register_info(rs.camera_info.name, "Software")
    device.register_info(rs.camera_info.serial_number, "123")
    depth_sensor = device.add_sensor("Depth")
    streams = [(depth_sensor, _add_stream(depth_sensor, rs.stream.depth, rs.format.z16, 2), 2)]
    depth_sensor.add_read_only_option(rs.option.depth_units, MM_PER_UNIT / 1000)
    if has_color:
        sensor = device.add_sensor("Color")
        streams.append((sensor, _add_stream(sensor, rs.stream.color, rs.format.rgb8, 3), 3))
        pose = rs.extrinsics()
        pose.rotation, pose.translation = [0, 1, 0, -1, 0, 0, 0, 0, 1], [0.015, 0, 0]
        streams[0][1].register_extrinsics_to(streams[1][1], pose)
    device.create_matcher(rs.matchers.default)
    context = realsense_context()
    # A context forgets an added device unless the list that announced it is kept.
    announced = []
    context.set_devices_changed_callback(lambda change: announced.append(change.get_new_devices()))
    device.add_to(context)
    realsense.realsense_context = lambda: context
    threading.Thread(target=_feed, args=(device, streams), daemon=True).start()
    return realsense.find()


def _add_stream(sensor, kind, pixel_format, pixel_bytes):
    import pyrealsense2 as rs

    lens = rs.intrinsics()
    lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = 640, 480, 380, 381, 322, 238
    stream = rs.video_stream()
    stream.type, stream.fmt, stream.bpp, stream.uid = kind, pixel_format, pixel_bytes, pixel_bytes
    stream.width, stream.height, stream.fps, stream.intrinsics = 640, 480, 30, lens
    return sensor.add_video_stream(stream, True).as_video_stream_profile()


def _feed(device, streams):
    import pyrealsense2 as rs

    for number in count(1):
        time.sleep(1 / 30)
        for sensor, profile, pixel_bytes in streams:
            if number % 4 == 0 or not sensor.get_active_streams():  # Every fourth is lost
                continue
            frame = rs.software_video_frame()
            frame.pixels = (
                np.full((480, 640), 4000 + 4 * number, np.uint16)
                if pixel_bytes == 2
                else np.full((480, 640, 3), (200, 100, 50), np.uint8)
            )
            frame.bpp, frame.stride, frame.profile = pixel_bytes, 640 * pixel_bytes, profile
            frame.frame_number, frame.timestamp = number, number * 1000 / 30
            frame.domain, frame.depth_units = rs.timestamp_domain.hardware_clock, MM_PER_UNIT / 1000
            sensor.on_video_frame(frame)
