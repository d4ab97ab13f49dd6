"""Stands in for the list of webcams, and for OpenCV's capture in a process that asks for it."""

import time
from types import SimpleNamespace

import bench
import cv2
import numpy as np


def enumerate_cameras(backend):
    cv2.VideoCapture = VideoCapture
    return [
        SimpleNamespace(index=int(index), name=name, path=str(bench.folder()), **usb_id(name))
        for index, name in bench.state().get("webcams", {}).items()
    ]


def usb_id(name):
    return {"vid": 0x045E, "pid": 0x097D} if name == "4K Camera" else {"vid": None, "pid": None}


class VideoCapture:
    """Its pictures are blue, with the camera's number in red and noise in green."""

    def __init__(self, index, backend, wishes=()):
        self.index, self.backend = index, backend
        bench.note(f"open with {list(wishes)}")
        self.picture = np.full((48, 64, 3), (255, 0, index), np.uint8)

    def isOpened(self):
        state = bench.state()
        is_allowed = state.get("permission", "Authorized") == "Authorized"
        is_busy = state.get("fault") == "does not start" or self.index in state.get("busy", ())
        return is_allowed and not is_busy

    def set(self, setting, value):
        if self.backend == cv2.CAP_DSHOW:
            bench.note("restart")
        return False

    def read(self):
        time.sleep(1 / 30)
        fault = bench.state().get("fault")
        if fault == "unplugged":
            return False, None
        if fault != "repeats":
            self.picture[0, 0, 1] ^= 1
        return True, self.picture.copy()

    def release(self):
        bench.note("release")
