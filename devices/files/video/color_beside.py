"""The colour that belongs to each depth frame of a Matroska file."""

from collections import deque

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext

from kinetrace.devices.files.decoding import Converter
from kinetrace.devices.files.video.damage import is_zeroed
from kinetrace.devices.files.video.matroska import Block, MatroskaFile

LOOK_AHEAD_S = 0.2  # How far from its depth a colour block may be stored


class ColorBeside:
    """Walks a colour track of key frames alongside the depth. Ask for times in rising order."""

    def __init__(
        self,
        file: MatroskaFile,
        cluster: int,
        track: int,
        decoder: VideoCodecContext,
        seconds_per_stamp: float,
    ) -> None:
        self._file, self._track, self._decoder = file, track, decoder
        self._seconds_per_stamp = seconds_per_stamp
        self._blocks = file.blocks(cluster)
        self._waiting: deque[tuple[float, Block]] = deque()
        self._reached_s = -np.inf
        self._converter = Converter()

    def at(self, time_s: float, tolerance_s: float, is_wanted: bool) -> np.ndarray | None:
        """The nearest picture within the tolerance. Raises ValueError if that one is damaged."""
        while self._reached_s <= time_s + LOOK_AHEAD_S and (block := next(self._blocks, None)):
            self._reached_s = block.stamp * self._seconds_per_stamp
            if block.track == self._track:
                self._waiting.append((self._reached_s, block))
        while self._waiting and self._waiting[0][0] < time_s - tolerance_s:
            self._waiting.popleft()
        gap_s, block = min(
            ((abs(shown_s - time_s), block) for shown_s, block in self._waiting), default=(0, None)
        )
        if block is None or gap_s > tolerance_s:
            return None
        contents = self._file.contents(block)
        if is_zeroed(self._decoder.name, contents):
            raise ValueError("a part of the picture is blank")
        try:
            frames = self._decoder.decode(av.Packet(contents)) if is_wanted else []
        except av.FFmpegError as error:
            raise ValueError("the picture does not decode") from error
        return self._converter.color(frames[0]) if frames else None
