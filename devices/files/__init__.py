"""Recordings on disk. To add a format, write a `Reader` and list it in FORMATS."""

from contextlib import suppress
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.files.arrays.matlab import MatlabClip
from kinetrace.devices.files.arrays.msr_bin import MsrBinClip
from kinetrace.devices.files.arrays.npy import NumpyClip
from kinetrace.devices.files.arrays.poses import PoseFile
from kinetrace.devices.files.decoding import PICTURE_SUFFIXES, picture_codec
from kinetrace.devices.files.images.fakenect import FakenectDump
from kinetrace.devices.files.images.kinect_sdk import G3dSequence, UtKinectSequence
from kinetrace.devices.files.images.picture_folder import PictureFolder
from kinetrace.devices.files.images.tum import TumFolder
from kinetrace.devices.files.listing import visible
from kinetrace.devices.files.reader import Reader, read_head, reading
from kinetrace.devices.files.realsense.recording import RealSenseRecording
from kinetrace.devices.files.video.video import Video
from kinetrace.devices.poses import POSE_SUFFIX
from kinetrace.devices.source import FileSource, SourceOptions

type Format = type[Reader | PoseFile]

# The first that recognises a file or folder reads it.
FORMATS: tuple[Format, ...] = (
    PoseFile,
    Video,
    MatlabClip,
    NumpyClip,
    RealSenseRecording,
    MsrBinClip,
    TumFolder,
    FakenectDump,
    UtKinectSequence,
    G3dSequence,
    PictureFolder,
)
# Contents decide what is read. These only spare a long list from opening every file.
USUAL_SUFFIXES = (".mkv", ".mp4", ".mov", ".avi", ".bag", ".db3", ".mat", ".npy", POSE_SUFFIX)


def open_file(path: str | Path, options: SourceOptions = SourceOptions()) -> FileSource:  # noqa: B008
    """Open a recording, be it a file or a folder of pictures. Its contents decide its format."""
    path = Path(path)
    if reader := format_of(path):
        return reader(path, options)
    if path.is_dir():
        example = next((f", such as {entry}" for entry in visible(path) if format_of(entry)), "")
        raise KinetraceError(
            f"{path} is a folder without pictures of frames. "
            f"Give one of the recordings in it{example}."
        )
    if not (head := read_head(path)):
        raise KinetraceError(f"{path} is empty. Record or copy it again.")
    if path.suffix.lower() in PICTURE_SUFFIXES and picture_codec(head):
        raise KinetraceError(f"{path} is a single picture. Give the folder that holds the frames.")
    raise KinetraceError(
        f"{path} is damaged, or not a kind of recording that Kinetrace reads. Give a video, a "
        "folder of pictures, or a .bag, .db3, .mat, .npy, .pose.npz or MSR .bin file."
    )


def is_recording_file(file: Path) -> bool:
    """Whether `open_file` takes this file, or it is named like a recording and may be damaged."""
    if file.name.lower().endswith(USUAL_SUFFIXES):
        return True
    with suppress(KinetraceError):
        return format_of(file) is not None
    return False


def format_of(path: Path) -> Format | None:
    with reading(path):
        head = read_head(path)
        return next((reader for reader in FORMATS if reader.recognises(path, head)), None)
