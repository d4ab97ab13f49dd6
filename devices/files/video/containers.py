"""Opening a video so that it can only ever be read as that one file."""

from pathlib import Path

import av
from av.container import InputContainer

from kinetrace.devices.files.decoding import DECODER_OPTIONS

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


def open_container(path: Path, demuxer: str) -> InputContainer:
    return av.open(
        f"file:{path.absolute()}",
        format=demuxer,
        options=DECODER_OPTIONS,
        # By default FFmpeg thins out an index of more than 43,000 frames.
        container_options={"protocol_whitelist": "file", "indexmem": str(2**30)},
    )
