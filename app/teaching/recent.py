"""The last half minute of a live source, in memory only, from which a correction is cut."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from compression import zstd
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from kinetrace.app.teaching.performance import PerformerState
from kinetrace.core.frame import Frame
from kinetrace.core.timing import is_due

KEPT_S = 36.0  # The strip's half minute, and the whole of an event at its far end
MOST_BYTES = 160 * 1024**2
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 90)
_ZSTD_LEVEL = 1


@dataclass(frozen=True, slots=True)
class PackedFrame:
    """The one picture that people are found in: depth without loss, or colour as a JPEG.

    states: of each person in it, by number.
    """

    rest: Frame
    picture: bytes
    depth_shape: tuple[int, ...] | None
    states: Mapping[int, PerformerState]

    @classmethod
    def of(cls, frame: Frame, states: Mapping[int, PerformerState]) -> Self:
        rest = replace(frame, depth=None, color=None)
        if frame.depth is not None:
            packed = zstd.compress(frame.depth.tobytes(), _ZSTD_LEVEL)
            return cls(rest, packed, frame.depth.shape, states)
        if frame.color is None:
            return cls(rest, b"", None, states)
        _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGR), _JPEG)
        return cls(rest, jpeg.tobytes(), None, states)

    @property
    def time(self) -> float:
        return self.rest.time

    def unpacked(self) -> Frame:
        if self.depth_shape:
            depth = np.frombuffer(bytearray(zstd.decompress(self.picture)), np.uint16)
            return replace(self.rest, depth=depth.reshape(self.depth_shape))
        if not self.picture:
            return self.rest
        jpeg = np.frombuffer(self.picture, np.uint8)
        return replace(self.rest, color=cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))


class RecentFrames:
    """Keeps frames at the recogniser's rate, and only while somebody is in view.

    size_bytes: of the pictures. The oldest go sooner than it would pass MOST_BYTES.
    """

    def __init__(self) -> None:
        self.size_bytes = 0
        self._frames: deque[PackedFrame] = deque()

    def add(self, frame: Frame, states: Mapping[int, PerformerState]) -> None:
        frames = self._frames
        if frames and frame.time < frames[-1].time:
            self.clear()
        if states and (not frames or is_due(frame.time, frames[-1].time)):
            frames.append(PackedFrame.of(frame, states))
            self.size_bytes += len(frames[-1].picture)
        while frames and (frames[0].time < frame.time - KEPT_S or self.size_bytes > MOST_BYTES):
            self.size_bytes -= len(frames.popleft().picture)

    def clear(self) -> None:
        self._frames.clear()
        self.size_bytes = 0

    def snapshot(self) -> tuple[PackedFrame, ...]:
        """What there is now, which any thread may keep and read."""
        return tuple(self._frames)


def frames_between(kept: Sequence[PackedFrame], start: float, end: float) -> Iterator[Frame]:
    return (each.unpacked() for each in kept if start <= each.time <= end)


def states_of(kept: Sequence[PackedFrame], number: int) -> list[PerformerState]:
    return [each.states[number] for each in kept if number in each.states]
