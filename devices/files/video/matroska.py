"""Finds the blocks of a Matroska file (RFC 9559) without reading their contents.

FFmpeg can list a file's frames, or seek in one that was never finished, only by reading all of it.
"""

import math
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

SEGMENT, TRACKS, CLUSTER = 0x18538067, 0x1654AE6B, 0x1F43B675
TRACK_ENTRY, TRACK_NUMBER, TRACK_TYPE, CONTENT_ENCODINGS = 0xAE, 0xD7, 0x83, 0x6D80
TIMESTAMP, SIMPLE_BLOCK, BLOCK_GROUP, BLOCK, REFERENCE_BLOCK = 0xE7, 0xA3, 0xA0, 0xA1, 0xFB
CRC_32 = 0xBF
# What else may stand among clusters and blocks: SeekHead, Info, Cues, Attachments, Chapters, Tags,
# Void, CRC-32, Position, PrevSize and SilentTracks. Anything else there is damage.
SKIPPED = {TRACKS, 0x114D9B74, 0x1549A966, 0x1C53BB6B, 0x1941A469, 0x1043A770, 0x1254C367}
SKIPPED |= {0xEC, CRC_32, 0xA7, 0xAB, 0x5854}
VIDEO_TRACK_TYPE = 1
NO_TRACK = 0  # Tracks count from 1
LARGEST_CHECKED_BYTES = 1 << 27  # Of a cluster. Writers keep them to a few megabytes, or one frame.
PEEK_BYTES = 24  # The longest heading, and the start of a block
SEARCH_BYTES = 1 << 16
BLANK = re.compile(rb"\0{16}|\0\0+\Z")
LARGEST_SIZE = 2**56 - 1  # Stands for "unknown"

# Nearly all of a file is simple blocks, each perhaps the first of its cluster. Taking those in one
# match, rather than element by element, is what makes a long unfinished recording quick to open.
_SIZE = rb"(?:[\x80-\xff]|[\x40-\x7f].|[\x20-\x3f]..|[\x10-\x1f]...)"
USUAL_BLOCK = re.compile(
    rb"(?:\x1f\x43\xb6\x75%b\xe7(\x81.|\x82..|\x83...|\x84....))?" % _SIZE  # The cluster's time
    + rb"\xa3(%b)([\x81-\xfe]...)" % _SIZE,  # The block's size; its track, time and flags
    re.DOTALL,
)


class Element(NamedTuple):
    """`first_bytes` are those of its contents. An id of 0 stands for what is no element."""

    id: int
    start: int
    end: int
    first_bytes: bytes

    @property
    def number(self) -> int:
        return int.from_bytes(self.first_bytes[: min(self.end - self.start, 8)])


class Block(NamedTuple):
    """One frame. `stamp` counts in the file's time base; the others are positions in bytes."""

    track: int
    stamp: int
    is_key: bool
    cluster: int
    start: int
    end: int


class MatroskaFile:
    """video_tracks: their numbers in FFmpeg's order, None for one whose blocks are packed.

    is_cut: it is shorter than its heading says. One that was never finished says nothing.
    """

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb", buffering=512)
        self._size = os.fstat(self._file.fileno()).st_size
        self.video_tracks: list[int | None] = []
        self.is_finished = self.is_cut = False
        self._end: float = math.inf
        self.first_cluster = self._size
        for segment in self._children(0, self._size):
            if segment.id == SEGMENT:
                self.is_finished = segment.start < segment.end <= self._size
                self.is_cut = self._size < segment.end < LARGEST_SIZE
                self._end = segment.end if self.is_finished else math.inf
                self._read_heading(segment.start)
                break

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def contents(self, block: Block) -> bytes:
        self._file.seek(block.start)
        return self._file.read(block.end - block.start)

    def blocks(self, cluster: int) -> Iterator[Block]:
        """Every whole block from this cluster on, and one of NO_TRACK for each damaged stretch.

        Past damage, it goes on at the next cluster.
        """
        held = None
        for block in self._found_blocks(cluster):
            if held and not (block.track == NO_TRACK and self._runs_into(held, block.start)):
                yield held
            held = block
        if held:
            yield held

    def damaged_ranges(self) -> Iterator[tuple[int, int]]:
        """The first and the last byte of each stretch that cannot be trusted. Reads everything."""
        cluster, intact_until, whole_until = -1, math.inf, self.first_cluster
        for block in self.blocks(self.first_cluster):
            if block.track == NO_TRACK:
                yield whole_until + PEEK_BYTES, block.end - 1
            elif block.cluster != cluster:
                cluster, intact_until = block.cluster, self.intact_until(block.cluster)
            if block.track != NO_TRACK and block.end > intact_until:
                yield block.start, block.end - PEEK_BYTES
            whole_until = block.end

    def intact_until(self, cluster: int) -> float:
        """Where damage begins in a cluster that fails its checksum; otherwise infinity."""
        whole = self._element(cluster)
        checksum = self._element(whole.start)
        if checksum.id != CRC_32 or not checksum.end < whole.end <= self._size:
            return math.inf
        if whole.end - whole.start > LARGEST_CHECKED_BYTES:
            return math.inf
        self._file.seek(checksum.end)
        contents = self._file.read(whole.end - checksum.end)
        if zlib.crc32(contents).to_bytes(4, "little") == checksum.first_bytes[:4]:
            return math.inf
        blank = BLANK.search(contents)
        return checksum.end + (blank.start() if blank else 0)

    def _runs_into(self, block: Block, damage: int) -> bool:
        """Whether the damage may begin inside the block. Where zeros begin, one can see."""
        self._file.seek(damage - 1)
        last, first = self._file.read(2)
        return block.end == damage and not (last and not first)

    def _found_blocks(self, cluster: int) -> Iterator[Block]:
        position, cluster_stamp = cluster, None
        while position < self._size:
            self._file.seek(position)
            if usual := USUAL_BLOCK.match(self._file.read(PEEK_BYTES)):
                time, size, head = usual.groups()
                if time:
                    cluster, cluster_stamp = position, int.from_bytes(time[1:])
                start = position + usual.end()
                end = start - len(head) + _variable_integer(size, 0)[0]
                if start < end <= self._size and cluster_stamp is not None:
                    stamp = cluster_stamp + int.from_bytes(head[1:3], signed=True)
                    yield Block(head[0] & 0x7F, stamp, head[3] >= 0x80, cluster, start, end)
                    position = end
                    continue
            element = self._element(position)
            if element.id == CLUSTER:  # Entered without its size, which a live writer leaves out.
                cluster, cluster_stamp, position = position, None, element.start
                continue
            is_whole = element.end <= self._size
            if is_whole and element.id == TIMESTAMP and element.number < 2**62:
                cluster_stamp = element.number
            elif (
                is_whole and element.id in (SIMPLE_BLOCK, BLOCK_GROUP) and cluster_stamp is not None
            ):
                if block := self._block(element, cluster, cluster_stamp):
                    yield block
            elif not is_whole or element.id not in SKIPPED:
                resumed = self._find_cluster(position + 1)
                is_cut_here = not is_whole or self._size - position < PEEK_BYTES
                if position < self._end and not (is_cut_here and self._end > resumed == self._size):
                    yield Block(NO_TRACK, 0, False, position, position, resumed)
                position, cluster_stamp = resumed, None
                continue
            position = element.end

    def _block(self, element: Element, cluster: int, cluster_stamp: int) -> Block | None:
        parts = None
        if element.id == BLOCK_GROUP:
            parts = {part.id: part for part in self._children(element.start, element.end)}
            if BLOCK not in parts or parts[BLOCK].end > element.end:
                return None
            element = parts[BLOCK]
        head = element.first_bytes
        track, length = _variable_integer(head, 0)
        start = element.start + length + 3
        if not length or start >= element.end or len(head) < length + 3:
            return None
        stamp = cluster_stamp + int.from_bytes(head[length : length + 2], signed=True)
        is_key = REFERENCE_BLOCK not in parts if parts else head[length + 2] >= 0x80
        return Block(track, stamp, is_key, cluster, start, element.end)

    def _read_heading(self, position: int) -> None:
        for element in self._children(position, self._size):
            if element.id == CLUSTER:
                break
            position = element.end
            if element.id != TRACKS:
                continue
            for entry in self._children(element.start, element.end):
                if entry.id != TRACK_ENTRY:
                    continue
                fields = {part.id: part.number for part in self._children(entry.start, entry.end)}
                if fields.get(TRACK_TYPE) == VIDEO_TRACK_TYPE:
                    is_packed = CONTENT_ENCODINGS in fields
                    self.video_tracks.append(None if is_packed else fields.get(TRACK_NUMBER))
        self.first_cluster = position

    def _children(self, position: int, end: int) -> Iterator[Element]:
        while position < min(end, self._size) and (element := self._element(position)).id:
            yield element
            position = element.end

    def _element(self, position: int) -> Element:
        self._file.seek(position)
        head = self._file.read(PEEK_BYTES)
        _, id_length = _variable_integer(head, 0)
        size, size_length = _variable_integer(head, id_length)
        if not (0 < id_length <= 4 and size_length):
            return Element(0, position, position, b"")
        start = position + id_length + size_length
        return Element(
            int.from_bytes(head[:id_length]), start, start + size, head[start - position :]
        )

    def _find_cluster(self, position: int) -> int:
        while position < self._size:
            self._file.seek(position)
            found = self._file.read(SEARCH_BYTES + 3).find(CLUSTER.to_bytes(4))
            if found >= 0:
                return position + found
            position += SEARCH_BYTES
        return self._size


def _variable_integer(data: bytes, offset: int) -> tuple[int, int]:
    """An EBML number and its length in bytes, which is 0 if there is none."""
    length = 9 - data[offset].bit_length() if offset < len(data) else 9
    if length > 8 or offset + length > len(data):
        return 0, 0
    return int.from_bytes(data[offset : offset + length]) & ((1 << 7 * length) - 1), length
