"""Stands in for pyk4a 1.5's live camera, traps included. Depth counts the frames in mm."""

import os
import time
from enum import IntEnum
from types import SimpleNamespace

import bench
import cv2
import numpy as np

FPS = IntEnum("FPS", "FPS_5 FPS_15 FPS_30", start=0)
ImageFormat = IntEnum("ImageFormat", "COLOR_MJPG COLOR_NV12 COLOR_YUY2 COLOR_BGRA32", start=0)
ColorResolution = IntEnum("ColorResolution", "OFF RES_720P", start=0)
DepthMode = IntEnum("DepthMode", "NFOV_2X2BINNED NFOV_UNBINNED WFOV_2X2BINNED WFOV_UNBINNED")
CalibrationType = IntEnum("CalibrationType", "DEPTH COLOR", start=0)
Config = SimpleNamespace

SHAPES = {1: (288, 320), 2: (576, 640), 3: (512, 512), 4: (1024, 1024)}
RED_JPEG = cv2.imencode(".jpg", np.full((72, 128, 3), (0, 0, 255), np.uint8))[1].ravel()


class K4AException(Exception):
    pass


class K4ATimeoutException(K4AException):
    pass


def connected_device_count():
    print("Drivers write to standard output.", flush=True)
    return int(bench.state().get("fault") != "unplugged")


class PyK4A:
    @property
    def calibration_raw(self):
        """As from Orbbec's wrapper, where pyk4a reads on past the end."""
        return b"{}\xfd".decode()

    @property
    def calibration(self):
        height, width = SHAPES[self.config.depth_mode]
        matrix = np.array([[500, 0, width / 2], [0, 501, height / 2], [0, 0, 1]])
        return SimpleNamespace(
            get_camera_matrix=lambda kind: matrix,
            get_distortion_coefficients=lambda kind: np.array([0.1] + [0] * 7),
            depth_to_color_3d=lambda point: np.add(point, (-32.0, -2, 4)),
        )

    def __init__(self, config, device_id=0, thread_safe=True):
        assert not thread_safe and not config.synchronized_images_only
        assert config.color_format == ImageFormat.COLOR_MJPG
        self.config = config
        self.fps = (5, 15, 30)[config.camera_fps]
        self.opened = self.is_running = False
        self.count = 0

    def start(self):
        self.opened = True
        is_too_fast = self.config.depth_mode == DepthMode.WFOV_UNBINNED and self.fps == 30
        if is_too_fast or bench.state().get("fault") == "does not start":
            raise K4AException()
        self.is_running = True
        bench.note("start")

    def stop(self):
        if not self.is_running:
            os.abort()
        bench.note("stop")

    def close(self):
        bench.note("close")

    def get_capture(self, timeout=-1):
        state = bench.state()
        if state.get("fault") == "unplugged":
            raise K4AException()
        if state.get("fault") == "times out":
            time.sleep(timeout / 1000 if timeout >= 0 else 120)
            self.count += timeout * self.fps // 1000
            raise K4ATimeoutException()
        time.sleep(1 / self.fps)
        self.count += 1
        lacks = state.get("lacks", {}).get(str(self.count))
        depth = np.full(SHAPES[self.config.depth_mode], self.count, np.uint16)
        depth[:, 0] = 0
        color = {"colour": None, "half its colour": RED_JPEG[:20]}.get(lacks, RED_JPEG)
        return SimpleNamespace(
            depth=None if lacks == "depth" else depth,
            depth_timestamp_usec=0
            if lacks == "depth" or state.get("fault") == "has no clock"
            else 200_000 + self.count * 10**6 // self.fps,
            color=color if self.config.color_resolution else None,
        )
