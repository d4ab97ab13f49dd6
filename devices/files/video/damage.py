"""Telling a destroyed packet from a whole one. Most decoders make a picture of either."""

import re
import zlib

_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

# What a failing disk or an interrupted download leaves. These codecs never pack a picture so
# loosely, though some pad with zeros at a packet's end, or up to their next start code.
ZEROS = bytes(128)
BLANK_START = bytes(16)
TIGHT_CODECS = {"h264", "hevc", "vp8", "vp9", "av1", "mpeg4"}
START_CODES = (b"\0\0\x01", b"\0\0\0\x01")
_ZEROS_BEFORE_DATA = re.compile(ZEROS + rb"[^\0\x01]")

JPEG_TABLES, JPEG_SCAN, JPEG_END = b"\xff\xc4", b"\xff\xda", b"\xff\xd9"
# The start of the Huffman tables in ITU-T T.81, annex K. Fitted tables may code a plain wall as 0s.
USUAL_JPEG_TABLE = bytes([0, 1, 5, 1, 1, 1, 1, 1, 1, 0])


def has_ffv1_checksums(packet: bytes) -> bool:
    """Whether this is a whole frame of version 3, where each slice, and so all, has a CRC of 0.

    It is zlib's CRC with the bits of each byte in the other order, and nothing inverted (RFC 9043).
    FFmpeg tests it too, but only to patch a bad slice without telling us.
    """
    return any(packet) and zlib.crc32(packet.translate(_BITS_REVERSED), 0xFFFFFFFF) == 0xFFFFFFFF


def is_zeroed(codec: str, packet: bytes, following: bytes = b"") -> bool:
    """Whether a part of the packet was blanked. Zeros at its end count if they run on."""
    if codec != "mjpeg" and codec not in TIGHT_CODECS:
        return False
    if packet.startswith(BLANK_START) or (
        packet.endswith(b"\0") and following.startswith(BLANK_START)
    ):
        return True
    if ZEROS not in packet:
        return False
    if codec == "mjpeg":
        heading, _, scan = packet.rpartition(JPEG_SCAN)
        has_usual_tables = JPEG_TABLES not in heading or USUAL_JPEG_TABLE in heading
        return has_usual_tables and ZEROS in scan.partition(JPEG_END)[0]
    if packet.startswith(START_CODES):
        return _ZEROS_BEFORE_DATA.search(packet) is not None
    return ZEROS in packet.rstrip(b"\0")
