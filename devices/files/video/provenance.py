"""What a video says about its own tracks: Kinetrace's and Azure Kinect's recordings say most."""

from dataclasses import dataclass, field
from pathlib import Path

from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Intrinsics
from kinetrace.devices import recording_format as ours
from kinetrace.devices.calibration import azure_lens
from kinetrace.devices.files.decoding import is_deep_grey


@dataclass(frozen=True, slots=True)
class Provenance:
    """is_ours: every frame is a key frame, and colour has exactly the time of its depth."""

    kind: str
    lens: Intrinsics | None = None
    is_metric: bool = True
    is_ours: bool = False
    is_simulated: bool = False
    details: dict[str, str] = field(default_factory=dict)


def choose_streams(container: InputContainer) -> tuple[VideoStream | None, VideoStream | None]:
    """The depth stream and the colour stream. Infrared looks like depth but for its title."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.cctx is not None
        and stream.metadata.get("title") != "IR"
        and not stream.disposition & Disposition.attached_pic
    ]
    streams.sort(key=lambda stream: stream.metadata.get("title") != ours.DEPTH_TRACK)
    depths = [
        stream
        for stream in streams
        if stream.metadata.get("title") == ours.DEPTH_TRACK or is_deep_grey(stream.cctx.format)
    ]
    colors = [stream for stream in streams if stream not in depths]
    return next(iter(depths), None), next(iter(colors), None)


def provenance_of(path: Path, container: InputContainer, main: VideoStream) -> Provenance:
    """Raises ValueError if a recording's calibration is damaged."""
    attachments = {stream.name: stream.data for stream in container.streams.attachments}
    if version := container.metadata.get(ours.VERSION_TAG):
        if not version.isdecimal():
            raise ValueError("its format version is not a number")
        if int(version) > ours.FORMAT_VERSION:
            raise KinetraceError(
                f"{path} is a recording of format {version}, from a newer Kinetrace. This one "
                f"reads up to format {ours.FORMAT_VERSION}. Update Kinetrace to open it."
            )
        lens = ours.decode_calibration(attachments.get(ours.CALIBRATION_ATTACHMENT, b"{}"))
        dropped = container.metadata.get(ours.DROPPED_TAG, "").lstrip("0") or "0"
        is_simulated = ours.SIMULATED_TAG in container.metadata
        return Provenance(
            f"Kinetrace recording{' of the simulated performer' * is_simulated}, format {version}",
            lens,
            is_metric=lens is not None,
            is_ours=True,
            is_simulated=is_simulated,
            details={"Dropped frames": dropped},
        )
    mode = main.metadata.get("K4A_DEPTH_MODE")
    # A copy made with another tool may have lost the attachment; it is then plain 16-bit video.
    if mode and "calibration.json" in attachments:
        lens = azure_lens(attachments["calibration.json"], mode)
        return Provenance("Azure Kinect recording", lens, details={"Depth mode": mode})
    return Provenance(f"{container.format.long_name} video, {main.cctx.codec.canonical_name}")
