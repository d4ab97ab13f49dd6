"""Encodes frames into a recording, so that whatever has reached the file can be read."""

from datetime import UTC, datetime
from fractions import Fraction
from io import FileIO

import av
import cv2
import numpy as np
from av.stream import Disposition
from av.video.stream import VideoStream

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.recording_format import (
    CALIBRATION_ATTACHMENT,
    CALIBRATION_TAG,
    COLOR_TRACK,
    DATE_TAG,
    DEPTH_TRACK,
    DROPPED_TAG,
    FORMAT_VERSION,
    SIMULATED_TAG,
    STARTED_TAG,
    VERSION_TAG,
    encode_calibration,
)

MILLISECOND = Fraction(1, 1000)
NOMINAL_FPS = 30  # Only a hint to players: every frame has its own time
JPEG_QUALITY = 90
DROPPED_DIGITS = 10
BUFFER_BYTES = 1024**2  # A whole packet, since each write has to wait for the GIL

MUXER_OPTIONS = {
    # Each packet goes to the file as soon as the next one comes, even if the other track stalls.
    "flush_packets": "1",
    "cluster_size_limit": "1",
    "max_interleave_delta": "1",
    # A checksum over the tags would forbid updating the count of dropped frames in place.
    "write_crc32": "0",
}


class RecordingWriter:
    """Writes frames like `first` to an empty file, which stays the caller's to close."""

    def __init__(
        self,
        file: FileIO,
        first: Frame,
        is_simulated: bool = False,
        started: datetime | None = None,
    ) -> None:
        self._file = file
        self._container = av.open(
            file, "w", "matroska", container_options=MUXER_OPTIONS, buffer_size=BUFFER_BYTES
        )
        self._container.metadata[VERSION_TAG] = str(FORMAT_VERSION)
        self._container.metadata[DROPPED_TAG] = "0" * DROPPED_DIGITS
        if is_simulated:
            self._container.metadata[SIMULATED_TAG] = "1"
        if started:
            self._container.metadata[STARTED_TAG] = started.isoformat()
            in_utc = started.astimezone(UTC)
            self._container.metadata[DATE_TAG] = f"{in_utc:%Y-%m-%dT%H:%M:%S.%f}Z"
        self._depth = None
        if first.depth is not None:
            self._depth = self._add_track(DEPTH_TRACK, "ffv1", "gray16le", first.depth)
            # A tool that copies one track takes this one, rather than the larger colour.
            self._depth.disposition = Disposition.default
            # Level 3 has checksums, but cannot cut a single column into slices.
            is_column = first.depth.shape[1] == 1
            self._depth.cctx.options = (
                {"level": "1"} if is_column else {"level": "3", "slicecrc": "1"}
            )
        picture = first.depth if first.color is None else first.color
        if picture is None:
            raise KinetraceError("a frame has no picture")
        self._color = self._add_track(COLOR_TRACK, "mjpeg", "yuvj420p", picture)
        calibration = encode_calibration(first.intrinsics, first.color_camera)
        self._container.add_attachment(CALIBRATION_ATTACHMENT, "application/json", calibration)
        self._container.metadata[CALIBRATION_TAG] = calibration.decode()
        self._container.start_encoding()
        self._dropped_offset = self._find_dropped_digits()

    def write(self, frame: Frame, time_ms: int) -> None:
        if self._depth and frame.depth is not None:
            image = av.VideoFrame.from_ndarray(np.ascontiguousarray(frame.depth), "gray16le")
            image.pts, image.time_base = time_ms, MILLISECOND
            self._container.mux(self._depth.encode(image))
        if frame.color is not None:
            # OpenCV's encoder is the faster one, and takes any size from frame to frame.
            bgr = cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGR)
            _, jpeg = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))
            packet = av.Packet(jpeg.tobytes())
            packet.stream, packet.time_base, packet.is_keyframe = self._color, MILLISECOND, True
            packet.pts = packet.dts = time_ms
            self._container.mux(packet)

    def store_dropped(self, count: int) -> None:
        """Update the tag in the header, where it survives a crash and needs no free space."""
        end = self._file.tell()
        self._file.seek(self._dropped_offset)
        self._file.write(b"%0*d" % (DROPPED_DIGITS, count))
        self._file.seek(end)

    def finish(self) -> None:
        """Add the index and the duration. This resets the count of dropped frames."""
        self._container.close()

    def _add_track(self, title: str, codec: str, pixels: str, image: np.ndarray) -> VideoStream:
        track = self._container.add_stream(codec, rate=NOMINAL_FPS)
        assert isinstance(track, VideoStream)
        track.cctx.height, track.cctx.width = image.shape[:2]
        track.cctx.pix_fmt = pixels
        track.time_base = track.cctx.time_base = MILLISECOND
        track.cctx.gop_size = 1
        track.metadata["title"] = title
        return track

    def _find_dropped_digits(self) -> int:
        end = self._file.tell()
        self._file.seek(0)
        header = self._file.read(end)
        return header.index(b"0" * DROPPED_DIGITS, header.index(DROPPED_TAG.encode()))
