"""Stands in for Microsoft's Kinect v2 runtime, under the real kinect-next.

Like the runtime it gives mirror images, has no calibration in its first frames, and holds a reader
of both streams to the colour's rate, here the 15 a second of dim light. In the true picture a post
1 m away stands at the left edge, in red, before a wall whose depth counts the frames from 2000.
"""

import ctypes
import time
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np

from kinetrace.core.frame import Intrinsics, ray_table
from kinetrace.devices.cameras.drivers import kinect2

LENS = Intrinsics(512, 424, 365.4, 365.9, 251.3, 207.8, (0.092, -0.271, 0.0, 0.0, 0.095))
COLOR, DEPTH = 1, 8
FIRST_CALIBRATED_FRAME = 3
LOST_FRAME = 12


def find_a_kinect_v2(is_plugged_in=True, unplugged_at=None):
    from kinect_next.core import sensor

    runtime = Runtime(is_plugged_in, unplugged_at)
    sensor.get_default_kinect_sensor = lambda: None
    sensor.IKinectSensorNative = lambda pointer: runtime
    sensor.create_event = lambda: 0
    sensor.wait_for_multiple_objects = lambda handles, timeout_ms: handles[0].wait(timeout_ms)
    kinect2.WAKES_WITHIN_S = 0.5
    return kinect2.find()


def write(image, pointer):
    image = np.ascontiguousarray(image)
    ctypes.memmove(pointer, image.ctypes.data, image.nbytes)


class Runtime:
    def __init__(self, is_plugged_in, unplugged_at):
        self.is_plugged_in, self.unplugged_at = is_plugged_in, unplugged_at
        self.tick = self.times_asked = 0

    def is_available(self):
        self.times_asked += 1
        return self.is_plugged_in and self.times_asked > 2

    def get_coordinate_mapper(self):
        return self

    def map_depth_frame_to_camera_space(self, count, depth_pointer, points_pointer):
        # Its y is up, and its x rises with the mirror image's columns.
        rays = ray_table(LENS)[:, ::-1] * (-1, -1)
        points = np.dstack([rays, np.ones((424, 512))]).astype(np.float32)
        if self.tick < FIRST_CALIBRATED_FRAME:
            points[:] = -np.inf
        write(points, points_pointer)

    def open_multi_source_frame_reader(self, streams):
        return Reader(self, streams)

    open = close = release = lambda self: None


class Reader:
    """Also its own event, frame reference and frame."""

    def __init__(self, runtime, streams):
        self.runtime, self.streams, self.tick = runtime, streams, 0

    def wait(self, timeout_ms):
        from kinect_next.native.win32 import WAIT_OBJECT_0, WAIT_TIMEOUT

        runtime, period = self.runtime, 2 if self.streams & COLOR else 1
        if timeout_ms:
            time.sleep(period / 30)
            runtime.tick += period + (runtime.tick + period == LOST_FRAME)
            if runtime.tick == runtime.unplugged_at:
                runtime.is_plugged_in = False
        if not runtime.is_plugged_in or runtime.tick < self.tick + period:
            return WAIT_TIMEOUT
        self.tick = runtime.tick
        return WAIT_OBJECT_0

    def copy_frame_data_to_array(self, count, pointer):
        depth = np.full((424, 512), 2000 + self.tick, np.uint16)
        depth[:, -40:] = 1000
        write(depth, pointer)

    def copy_converted_frame_data_to_array(self, count, pointer, pixel_format):
        picture = np.zeros((1080, 1920, 4), np.uint8)
        picture[:, -150:, 2:] = 255
        write(picture, pointer)

    def get_relative_time(self):
        return self.tick * 10**7 // 30

    def get_color_camera_settings(self):
        return nullcontext(SimpleNamespace(get_exposure_time=int, get_gain=int, get_gamma=int))

    def itself(self, *_):
        return self

    def nothing(self, *_):
        return None

    subscribe_frame_arrived = acquire_latest_frame = acquire_frame = __enter__ = itself
    get_depth_frame_reference = get_color_frame_reference = itself
    clear_frame_arrived = unsubscribe_frame_arrived = release = __exit__ = nothing
    get_min_reliable_distance = get_max_reliable_distance = nothing
