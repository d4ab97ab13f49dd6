"""What the RealSense reader needs of a bag, be it ROS 1's or ROS 2's."""

import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from kinetrace.core.frame import Intrinsics
from kinetrace.core.limits import MAX_FRAME_SIDE_PX

IMAGE_TOPIC = re.compile(r"(/device_0/sensor_\d+/(Depth|Color)_0)/image/data(/compressed\w*)?")
DEPTH_UNITS_TOPIC = re.compile(r"/device_0/sensor_\d+/option/Depth[ _]Units/value")
MAX_MESSAGE_BYTES = 8 * MAX_FRAME_SIDE_PX**2


@dataclass(frozen=True, slots=True)
class ImageStream:
    """times: in seconds. places: one row for each image, by which its bag finds it."""

    times: np.ndarray
    places: np.ndarray
    is_compressed: bool = False


class Message:
    """Reads a message's fields in turn. ROS 2 aligns each number to its size; ROS 1 does not."""

    def __init__(self, data: bytes | memoryview, is_aligned: bool) -> None:
        self._data, self._is_aligned, self._position = memoryview(data), is_aligned, 0

    def numbers(self, code: str, count: int = 1) -> tuple:
        size = struct.calcsize(f"<{code}")
        self._position += -self._position % size if self._is_aligned else 0
        data = self._take(size * count)
        return struct.unpack(f"<{count}{code}", data)

    def blob(self) -> memoryview:
        return self._take(self.numbers("I")[0])

    def text(self) -> str:
        return str(self.blob(), "latin-1").rstrip("\0")

    def past_header(self) -> Message:
        """Skip the time and the frame's name, and ROS 1's sequence number before them."""
        self.numbers("I", 2 if self._is_aligned else 3)
        self.blob()
        return self

    def _take(self, size: int) -> memoryview:
        self._position += size
        if self._position > len(self._data):
            raise ValueError("a message ends too soon")
        return self._data[self._position - size : self._position]


class Bag(ABC):
    """streams: "Depth" and "Color", as far as they were recorded. Damage raises ValueError."""

    streams: dict[str, ImageStream]
    lens: Intrinsics | None = None
    metres_per_unit: float = 0.001

    @abstractmethod
    def messages(self) -> AbstractContextManager[Callable[[np.ndarray], Message]]:
        """Holds the file open for a function that reads the message at a place."""
