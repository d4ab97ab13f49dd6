"""A video track's packets: when each is shown, and how to read them from any one on."""

import zlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterable
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream

from kinetrace.core.limits import MAX_FILE_FRAMES
from kinetrace.devices.files.video.containers import VideoFile
from kinetrace.devices.files.video.matroska import NO_TRACK, MatroskaFile

MARKED_BYTES = 4096  # Of a key packet, to know it again by

# Packets with their numbers, which count in the file's order. (LOST, None) stands for damage.
type Packets = Generator[tuple[int, av.Packet | None]]
LOST = -1


class VideoTrack(ABC):
    """times: of the frames, in the order shown. frame_of: each packet's frame, -1 if hidden."""

    is_in_decoding_order = False  # True where `frame_of` cannot know the order shown

    def __init__(
        self, stream: VideoStream, stamps: np.ndarray, is_key: np.ndarray, is_shown: np.ndarray
    ) -> None:
        order = np.arange(len(stamps))
        if stream.cctx.codec.reorder:  # Only between key frames, in case a clock was set back
            order = np.lexsort((stamps, np.cumsum(is_key)))
        frames_before = np.empty_like(order)
        frames_before[order] = np.cumsum(is_shown[order]) - is_shown[order]
        self.frame_of = np.where(is_shown, frames_before, -1)
        self.times = stamps[order[is_shown[order]]] * float(stream.time_base or 0)
        self.is_key = is_key
        self._key_packets = np.flatnonzero(is_key)
        self._key_frames = frames_before[is_key]

    def first_packet_for(self, frame: int) -> int:
        """Where decoding has to start to give this frame."""
        keys_before = np.searchsorted(self._key_frames, frame, side="right")
        return int(self._key_packets[keys_before - 1]) if keys_before and frame else 0

    @abstractmethod
    def packets_from(self, first: int) -> Packets: ...


class BlockTrack(VideoTrack):
    """A Matroska track, read straight from its blocks. `rows` are (stamp, is_key, cluster)."""

    def __init__(
        self, path: Path, stream: VideoStream, number: int, rows: Iterable[tuple[int, bool, int]]
    ) -> None:
        self._path, self._number = path, number
        stamps, is_key, self.clusters = _columns(rows, 3)
        super().__init__(stream, stamps, is_key > 0, np.ones(len(stamps), bool))

    def packets_from(self, first: int) -> Packets:
        with MatroskaFile(self._path) as file:
            cluster, number, intact_until = -1, 0, 0.0
            for block in file.blocks(int(self.clusters[first]) if first else file.first_cluster):
                if block.track == NO_TRACK:
                    yield LOST, None
                if block.track != self._number:
                    continue
                if block.cluster != cluster:
                    cluster, intact_until = block.cluster, file.intact_until(block.cluster)
                    number = int(np.searchsorted(self.clusters, cluster))
                if number >= len(self.clusters):  # Still being recorded
                    return
                if number >= first and self.clusters[number] == cluster:
                    packet = av.Packet(file.contents(block))
                    packet.is_keyframe, packet.is_corrupt = block.is_key, block.end > intact_until
                    yield number, packet
                number += 1


class DemuxedTrack(VideoTrack):
    """A track of any other container. Listing it reads the file through, without decoding.

    damaged: the first and last bytes of stretches that FFmpeg would pass over in silence.
    """

    def __init__(
        self, file: VideoFile, stream_index: int, damaged: Iterable[tuple[int, int]] = ()
    ) -> None:
        self._file, self._stream_index, self._damaged = file, stream_index, list(damaged)
        with file.open() as container:
            stream = container.streams[stream_index]
            assert isinstance(stream, VideoStream)
            # AVI stores no display times, and FFmpeg's guesses at them fail for these codecs.
            is_unordered = stream.cctx.name in ("h264", "hevc")
            self.is_in_decoding_order = file.demuxer == "avi" and is_unordered
            rows = (
                self._row(packet)
                for packet in container.demux(stream)
                if packet.size and not (file.is_cut and packet.is_corrupt)
            )
            self._seek_stamps, self._marks, stamps, is_key, is_hidden = _columns(rows, 5)
            super().__init__(stream, stamps, is_key > 0, is_hidden == 0)

    def packets_from(self, first: int) -> Packets:
        ahead = deque(self._damaged)
        for number, packet in self._demuxed_from(first):
            position = packet.pos or 0
            while ahead and ahead[0][1] < position:
                ahead.popleft()
                if number > first or not first:
                    yield LOST, None
            if ahead and ahead[0][0] < position + packet.size:
                packet.is_corrupt = True
            yield number, packet
        if ahead:
            yield LOST, None

    def _demuxed_from(self, first: int) -> Generator[tuple[int, av.Packet]]:
        # Some containers land past the packet asked for; the key frame before it then does.
        earlier = self._key_packets[self._key_packets <= first][::-1][:2]
        for start in (*earlier[earlier > 0], 0):
            with self._file.open() as container:
                stream = container.streams[self._stream_index]
                if start:
                    container.seek(int(self._seek_stamps[start]), stream=stream)
                number = None if start else 0
                for packet in container.demux(stream):
                    if not packet.size:
                        continue
                    number = self._number_of(packet) if number is None else number
                    if number is None:
                        continue
                    if number > first and start:
                        break
                    if number >= len(self._marks):
                        return
                    if number >= first:
                        start = 0
                        yield number, packet
                    number += 1
                if not start:
                    return

    def _row(self, packet: av.Packet) -> tuple[int, int, int, bool, bool]:
        stamps = [stamp for stamp in (packet.dts, packet.pts) if stamp is not None] or [0]
        shown = stamps[0 if self.is_in_decoding_order else -1]
        mark = zlib.crc32(memoryview(packet)[:MARKED_BYTES]) if packet.is_keyframe else -1
        return stamps[0], mark, shown, packet.is_keyframe, packet.is_discard

    def _number_of(self, packet: av.Packet) -> int | None:
        """Which key packet a seek has landed on, if it is one and there is no doubt."""
        if not packet.is_keyframe:
            return None
        stamp, mark, *_ = self._row(packet)
        matches = np.flatnonzero((self._seek_stamps == stamp) & (self._marks == mark))
        return int(matches[0]) if len(matches) == 1 else None


def _columns(rows: Iterable[tuple], count: int) -> np.ndarray:
    """Stops one row past the limit, which is enough for the file to be refused."""
    return np.fromiter(islice(rows, MAX_FILE_FRAMES + 1), np.dtype((np.int64, count))).T.copy()
