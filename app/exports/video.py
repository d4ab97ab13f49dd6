"""Pictures with their times as an MP4 that ordinary players open."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from kinetrace.app.exports.destination import exporting

_MILLISECOND = Fraction(1, 1000)


def export_video(
    path: Path, recording: Path, pictures: Iterable[tuple[float, np.ndarray]], fps: float
) -> None:
    """Encode (seconds, RGB picture) pairs of one even size. Each keeps its own time.

    The caller draws the pictures, because only a font engine can write labels in every script.
    """
    with exporting(path, recording) as draft, av.open(str(draft), "w", format="mp4") as container:
        stream = container.add_stream(
            "libx264",
            rate=Fraction(fps).limit_denominator(1001),
            options={"preset": "superfast", "crf": "20", "colorspace": "bt709"},
        )
        stream.cctx.pix_fmt = "yuv420p"
        stream.cctx.time_base = _MILLISECOND
        first_s, last_ms = 0.0, -1
        for time_s, picture in pictures:
            if last_ms < 0:
                first_s, (stream.cctx.height, stream.cctx.width) = time_s, picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24").reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            last_ms = max(last_ms + 1, round((time_s - first_s) * 1000))
            frame.pts, frame.time_base = last_ms, _MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def is_plain_mp4(path: Path) -> bool:
    """Whether it is upright 8-bit H.264 in MP4, the one kind that ELAN plays on every system."""
    if path.suffix.lower() != ".mp4" or not path.is_file():
        return False
    with (
        suppress(av.FFmpegError, IndexError, StopIteration),
        path.open("rb") as file,
        av.open(file, "r", format="mp4") as container,
    ):
        stream = container.streams.video[0]
        frame = next(container.decode(stream))
        return (stream.cctx.name, frame.format.name, frame.rotation) == ("h264", "yuv420p", 0)
    return False
