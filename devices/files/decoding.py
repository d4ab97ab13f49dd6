"""From FFmpeg's frames to arrays, for videos and still pictures alike."""

import re
from pathlib import Path

import av
import numpy as np
from av.video.format import VideoFormat
from av.video.reformatter import VideoReformatter

from kinetrace.core.limits import MAX_FRAME_SIDE_PX
from kinetrace.devices.files.reader import read_small, reading

# With this, a decoder refuses a huge frame before it sets memory aside. It counts padded rows.
DECODER_OPTIONS = {"max_pixels": str((MAX_FRAME_SIDE_PX + 128) ** 2)}
PICTURE_CODECS = {b"\x89PNG": "png", b"\xff\xd8": "mjpeg", b"BM": "bmp", b"P5": "pgm", b"P6": "ppm"}
PICTURE_CODECS |= {b"II*\0": "tiff", b"MM\0*": "tiff"}
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".tif", ".tiff"}
_GAP = rb"(?:\s|#[^\n]*\n)++"
PGM_HEADING = re.compile(rb"(P5%b\d+%b\d+%b)(\d{1,5})" % (_GAP, _GAP, _GAP))
GREY_WITHIN = 6  # Of 255: how far lossy coding moves a grey pixel's channels apart
BLANK_WITHIN = 24


def is_deep_grey(pixels: VideoFormat | None) -> bool:
    """Whether this is one channel of more than 8 bits, which is how depth is stored."""
    return pixels is not None and pixels.name.startswith("gray") and pixels.components[0].bits > 8


def is_grey(rgb: np.ndarray) -> bool | None:
    """Whether a picture has no colour at all. None for a blank one, which could become either."""
    some = rgb[::4, ::4]
    if np.ptp(some, axis=2).max() > GREY_WITHIN:
        return False
    return True if np.ptp(some) > BLANK_WITHIN else None


def picture_codec(head: bytes) -> str | None:
    return next((name for magic, name in PICTURE_CODECS.items() if head.startswith(magic)), None)


def read_picture(path: Path) -> av.VideoFrame:
    """Decode a picture file, whatever its name says that it is."""
    with reading(path):
        return decode_picture(read_small(path, 8 * MAX_FRAME_SIDE_PX**2))


def decode_picture(data: bytes) -> av.VideoFrame:
    """Raises ValueError unless this is a whole picture in one of the PICTURE_CODECS."""
    codec = picture_codec(data)
    if codec is None:
        raise ValueError("it is not a picture")
    decoder = av.CodecContext.create(codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    # Strictness catches damage, but would also refuse a TIFF for any tag that FFmpeg does not know.
    strictness = {} if codec == "tiff" else {"err_detect": "crccheck+explode"}
    decoder.options = {**DECODER_OPTIONS, **strictness}
    decoder.thread_count = 1
    if codec == "pgm" and (heading := PGM_HEADING.match(data)) and int(heading[2]) > 255:
        # FFmpeg would stretch the values until the stated largest one is 65535.
        data = heading[1] + b"65535" + data[heading.end() :]
    try:
        return decoder.decode(av.Packet(data))[0]
    except (av.FFmpegError, IndexError) as error:
        raise ValueError(
            f"it does not decode as a picture of at most {MAX_FRAME_SIDE_PX} pixels a side"
        ) from error


class Converter:
    """Makes upright arrays of one stream's frames, setting the conversion up only once."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def depth(self, frame: av.VideoFrame) -> np.ndarray:
        """The stored values of deep grey, or else the brightness from 0 to 255."""
        if is_deep_grey(frame.format):
            return _upright(frame.to_ndarray(), frame)
        return self.color(frame)[..., 1]

    def color(self, frame: av.VideoFrame) -> np.ndarray:
        rgb = self._reformatter.reformat(frame, format="rgb24").to_ndarray()
        return _upright(rgb, frame)


def _upright(picture: np.ndarray, frame: av.VideoFrame) -> np.ndarray:
    """Turned and flipped as its display matrix says, to the nearest quarter turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return picture
    # A stored (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(b) + abs(c) > abs(a) + abs(d):
        picture, a, d = picture.swapaxes(0, 1), c, b
    return picture[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]
