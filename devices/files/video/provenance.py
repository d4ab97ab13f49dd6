"""What a video says about its own tracks: Kinetrace's and Azure Kinect's recordings say most.

A copy made with another tool keeps some of that, and loses the rest.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import ColorCamera, Intrinsics
from kinetrace.devices import recording_format as ours
from kinetrace.devices.calibration import azure_color_camera, azure_lens
from kinetrace.devices.files.decoding import is_deep_grey

AZURE_TITLE = "Azure Kinect"
AZURE_PIXELS = "gray16be"
# What FFmpeg calls any raw pixels of 16 bits once it has copied them to Matroska, AVI or NUT
MISNAMED_PIXELS = "rgb555le"
COPY_ADVICE = "Use the original, or copy it with ffmpeg's `-map 0:v -map 0:t -c copy`."


@dataclass(frozen=True, slots=True)
class Provenance:
    """is_ours: colour has exactly the time of its depth. lacks_calibration: a copy has lost it."""

    kind: str
    lens: Intrinsics | None = None
    color_camera: ColorCamera | None = None
    started: datetime | None = None
    is_metric: bool = True
    is_ours: bool = False
    is_simulated: bool = False
    lacks_calibration: bool = False
    details: dict[str, str] = field(default_factory=dict)


def choose_streams(container: InputContainer) -> tuple[VideoStream | None, VideoStream | None]:
    """The depth stream and the colour stream. Infrared looks like depth but for its title."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.cctx is not None
        and _title(stream) != "IR"
        and not stream.disposition & Disposition.attached_pic
    ]
    streams.sort(key=lambda stream: _title(stream) != ours.DEPTH_TRACK)
    depths = [
        stream
        for stream in streams
        if _title(stream) == ours.DEPTH_TRACK or is_deep_grey(stream.cctx.format)
    ]
    colors = [stream for stream in streams if stream not in depths]
    return next(iter(depths), None), next(iter(colors), None)


def is_misnamed(stream: VideoStream) -> bool:
    return stream.cctx.name == "rawvideo" and stream.cctx.pix_fmt == MISNAMED_PIXELS


def is_azures(stream: VideoStream) -> bool:
    """Whether this is an Azure Kinect's depth."""
    return "K4A_DEPTH_MODE" in stream.metadata or (
        stream.container.metadata.get("title") == AZURE_TITLE and _title(stream) == ours.DEPTH_TRACK
    )


def has_lost_its_values(stream: VideoStream) -> bool:
    """Whether a track that calls itself depth was converted to fewer bits, or to colours."""
    if _title(stream) != ours.DEPTH_TRACK or stream.cctx.pix_fmt is None:
        return False
    is_whole = stream.cctx.pix_fmt.startswith("gray16")
    return not (is_whole or (is_misnamed(stream) and is_azures(stream)))


def provenance_of(
    path: Path, container: InputContainer, main: VideoStream, color: VideoStream | None
) -> Provenance:
    """Raises ValueError if a recording's calibration is damaged."""
    attachments = {stream.name: stream.data for stream in container.streams.attachments}
    if ours.VERSION_TAG in container.metadata:
        return _our_provenance(
            path, container.metadata, attachments.get(ours.CALIBRATION_ATTACHMENT)
        )
    if not is_azures(main):
        return Provenance(f"{container.format.long_name} video, {main.cctx.codec.canonical_name}")
    mode, calibration = main.metadata.get("K4A_DEPTH_MODE"), attachments.get("calibration.json")
    if not (mode and calibration):
        return Provenance("Copy of an Azure Kinect recording", lacks_calibration=True)
    return Provenance(
        "Azure Kinect recording",
        azure_lens(calibration, mode),
        azure_color_camera(calibration, color.cctx.width, color.cctx.height) if color else None,
        _moment(container.metadata.get(ours.DATE_TAG)),
        details={"Depth mode": mode},
    )


def _our_provenance(path: Path, tags: dict[str, str], attachment: bytes | None) -> Provenance:
    version = tags[ours.VERSION_TAG]
    if not version.isdecimal():
        raise ValueError("its format version is not a number")
    if int(version) > ours.FORMAT_VERSION:
        raise KinetraceError(
            f"{path} is a recording of format {version}, from a newer Kinetrace. This one "
            f"reads up to format {ours.FORMAT_VERSION}. Update Kinetrace to open it."
        )
    calibration = attachment or tags.get(ours.CALIBRATION_TAG)
    lens, color_camera = ours.decode_calibration(calibration) if calibration else (None, None)
    started = _moment(tags.get(ours.STARTED_TAG))
    is_simulated = ours.SIMULATED_TAG in tags
    return Provenance(
        f"Kinetrace recording{' of the simulated performer' * is_simulated}, format {version}",
        lens,
        color_camera,
        started if started == _moment(tags.get(ours.DATE_TAG)) else None,
        is_metric=lens is not None or not calibration,
        is_ours=True,
        is_simulated=is_simulated,
        lacks_calibration=not calibration,
        details={"Dropped frames": tags.get(ours.DROPPED_TAG, "").lstrip("0") or "0"},
    )


def _moment(tag: str | None) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(tag or "")
    return None


def _title(stream: VideoStream) -> str | None:
    return stream.metadata.get("title") or stream.metadata.get("name")  # The second in MOV
