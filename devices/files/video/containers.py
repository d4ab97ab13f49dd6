"""Opening a video so that it can only ever be read as that one file."""

import struct
from pathlib import Path

import av
from av.container import InputContainer

from kinetrace.devices.files.decoding import DECODER_OPTIONS
from kinetrace.devices.files.reader import read_head

MATROSKA = "matroska"

# FFmpeg's demuxer, then the bytes that mark it and their offsets. We choose it ourselves: left to
# guess, FFmpeg would also follow playlists and concat scripts to other files and addresses.
SIGNATURES: tuple[tuple[str, dict[int, bytes]], ...] = (
    (MATROSKA, {0: b"\x1a\x45\xdf\xa3"}),
    *(("mov", {4: box}) for box in (b"ftyp", b"moov", b"mdat", b"wide", b"free")),
    ("avi", {0: b"RIFF", 8: b"AVI "}),
    ("asf", {0: b"\x30\x26\xb2\x75"}),
    ("flv", {0: b"FLV\x01"}),
    ("mpeg", {0: b"\0\0\x01\xba"}),
    ("mpegts", {0: b"G", 188: b"G", 376: b"G"}),
    ("mpegts", {4: b"G", 196: b"G", 388: b"G"}),
    ("nut", {0: b"nut/multimedia"}),
    ("ogg", {0: b"OggS"}),
)


def demuxer_for(head: bytes) -> str | None:
    for demuxer, marks in SIGNATURES:
        if all(head.startswith(mark, offset) for offset, mark in marks.items()):
            return demuxer
    return None


class VideoFile:
    """is_cut: it is an MP4 in fragments, as cameras and browsers write, and ends inside one."""

    def __init__(self, path: Path) -> None:
        self.path, self._head = path, read_head(path)
        self.demuxer = demuxer_for(self._head) or ""
        self._usable_bytes = _usable_bytes(path) if self.demuxer == "mov" else None
        self.is_cut = self._usable_bytes is not None

    def open(self) -> InputContainer:
        # By default FFmpeg thins out an index of more than 43,000 frames.
        options = {"protocol_whitelist": "file", "indexmem": str(2**30)}
        address = f"file:{self.path.absolute()}"
        if self.is_cut:  # FFmpeg refuses the whole file for half a fragment's heading.
            address = f"subfile:{address}"
            options |= {"protocol_whitelist": "file,subfile", "end": str(self._usable_bytes)}
        if self.demuxer == "avi":  # Follow the index, or the frames after damage come too early.
            options["fflags"] = "+sortdts"
        return av.open(
            address, format=self.demuxer, options=DECODER_OPTIONS, container_options=options
        )

    def check_length(self, stream: av.VideoStream) -> None:
        """Raises ValueError for a copy that broke off, where the file's own heading shows it."""
        claimed = 0
        if self.demuxer == "avi" and self._head[4:8] != b"\xff" * 4:
            claimed = int.from_bytes(self._head[4:8], "little")
        elif self.demuxer == "mov" and not self.is_cut and len(stream.index_entries):
            last = stream.index_entries[-1]
            claimed = last.pos + last.size
        if claimed > self.path.stat().st_size:
            raise ValueError("it ends before its last frame")


def _usable_bytes(path: Path) -> int | None:
    """Of a fragmented MP4 that was cut: how far it goes without a broken box. Otherwise None."""
    size, position, usable, is_fragmented = path.stat().st_size, 0, 0, False
    with path.open("rb", buffering=0) as file:
        while position + 8 <= size:
            file.seek(position)
            length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            length = long_length if length == 1 else length or size - position
            is_fragmented |= kind == b"moof"
            if length < 8 or not kind.isalnum():
                return None
            position += length
            if kind == b"mdat":
                usable = min(position, size)
    return usable if is_fragmented and usable and (position != size or kind == b"moof") else None
