"""A RealSense `.bag` or `.db3` as a source."""

import re
from pathlib import Path

import cv2
import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.files.decoding import Converter, decode_picture
from kinetrace.devices.files.reader import (
    PAIRED_WITHIN_S,
    Layout,
    Pictures,
    Reader,
    nearest,
    read_head,
)
from kinetrace.devices.files.realsense import ros1, ros2
from kinetrace.devices.files.realsense.bag import Bag, Message

PNG_OFFSET_IN_DEPTH = 12  # ROS puts three numbers before the PNG of a depth image.
DEPTH_ENCODINGS = {"mono16", "16uc1", "z16"}
# Bytes a pixel, and the conversion to RGB
COLOR_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
}


class RealSenseRecording(Reader):
    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        return head.startswith((ros1.SIGNATURE, ros2.SIGNATURE))

    def _describe(self) -> Layout:
        is_ros1 = read_head(self.path).startswith(ros1.SIGNATURE)
        self._bag: Bag = ros1.Ros1Bag(self.path) if is_ros1 else ros2.Ros2Bag(self.path)
        self._converter = Converter()
        depth, color = (self._bag.streams.get(name) for name in ("Depth", "Color"))
        main, first = depth or color, None
        if main:
            with self._bag.messages() as read:
                first = self._picture(read(main.places[0]), main.is_compressed)
        if main is None or first is None or first.ndim != (2 if depth else 3):
            raise KinetraceError(
                f"{self.path} has no RealSense depth or colour that Kinetrace reads. "
                "Record Z16 depth with the RealSense Viewer or SDK."
            )
        if not 0 < self._bag.metres_per_unit < 1:
            raise ValueError("its depth unit is not a length")
        return Layout(
            f"RealSense recording (ROS {1 if is_ros1 else 2} bag)",
            (first.shape[1], first.shape[0]),
            main.times,
            has_depth=depth is not None,
            has_color=color is not None,
            mm_per_unit=float(f"{self._bag.metres_per_unit * 1000:.6g}"),  # Stored as float32
            lens=self._bag.lens,
        )

    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        depths, colors = (self._bag.streams.get(name) for name in ("Depth", "Color"))
        times = self.layout.times
        if depths and not self.options.color:
            colors = None
        beside = nearest(times, colors.times) if colors and depths else np.arange(len(times))
        with self._bag.messages() as read:
            for number in numbers:
                depth = color = None
                if depths:
                    depth = self._picture(read(depths.places[number]), depths.is_compressed)
                if colors and abs(colors.times[beside[number]] - times[number]) <= PAIRED_WITHIN_S:
                    color = self._picture(read(colors.places[beside[number]]), colors.is_compressed)
                    color = color if color is not None and color.ndim == 3 else None
                if (depth is None or depth.ndim != 2) if depths else color is None:
                    raise ValueError(f"frame {number + 1} is not of the first one's kind")
                yield number, depth, color

    def _picture(self, message: Message, is_compressed: bool) -> np.ndarray | None:
        """Depth, RGB, or None for an encoding that is neither."""
        message.past_header()
        if not is_compressed:
            (height, width), encoding = message.numbers("I", 2), message.text()
            message.numbers("B")  # The SDK only runs on little-endian machines.
            (row_bytes,) = message.numbers("I")
            return _unpack(message.blob(), encoding, width, height, row_bytes)
        kind, data = message.text(), message.blob()
        if raw := re.fullmatch(r"(\w+); zstd; (\d+)x(\d+) step=(\d+)", kind):
            return _unpack(ros2.unzstd(data), raw[1], *map(int, raw.groups()[1:]))
        if "compressedDepth" in kind:
            return self._converter.depth(decode_picture(bytes(data[PNG_OFFSET_IN_DEPTH:])))
        return self._converter.color(decode_picture(bytes(data)))


def _unpack(
    data: bytes | memoryview, encoding: str, width: int, height: int, row_bytes: int
) -> np.ndarray | None:
    encoding = encoding.lower()
    if encoding not in DEPTH_ENCODINGS and encoding not in COLOR_ENCODINGS:
        return None
    pixel_bytes, conversion = COLOR_ENCODINGS.get(encoding, (2, None))
    if not 0 < width * pixel_bytes <= row_bytes or not 0 < height * row_bytes <= len(data):
        raise ValueError("an image does not fit its stated size")
    rows = np.frombuffer(data, np.uint8, height * row_bytes).reshape(height, row_bytes)
    pixels = rows[:, : width * pixel_bytes].copy()
    if encoding in DEPTH_ENCODINGS:
        return pixels.view("<u2")
    pixels = pixels.reshape(height, width, pixel_bytes)
    if pixel_bytes == 2 and width % 2:
        return None
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)
