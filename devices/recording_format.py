"""What a Kinetrace recording holds. The recorder writes it and the Matroska reader reads it.

A recording is one Matroska file with times in milliseconds, rising from 0. Every packet is a key
frame, and no image is mirrored.

| Frames                | DEPTH track    | COLOR track          | Lens in the attachment |
|-----------------------|----------------|----------------------|------------------------|
| Depth in millimetres  | FFV1, gray16le | JPEG, perhaps empty  | yes                    |
| Depth without a scale | FFV1, gray16le | JPEG, perhaps empty  | null                   |
| Colour only           | absent         | JPEG                 | null                   |

Beside depth, a colour packet has exactly the time of its depth packet and follows it, and any depth
packet may lack one. The COLOR track is declared even if no colour ever comes, because Matroska
cannot add a track later. Each JPEG states its own size, which may differ from the track's.
"""

import json
from dataclasses import asdict

from kinetrace.core.frame import ColorCamera, Intrinsics

FORMAT_VERSION = 1

# Tags of the file
VERSION_TAG = "KINETRACE_FORMAT"
DROPPED_TAG = "KINETRACE_DROPPED_FRAMES"  # Decimal with leading zeros; kept current while recording
SIMULATED_TAG = "KINETRACE_SIMULATED"  # "1", and only on recordings of the simulated performer
STARTED_TAG = "KINETRACE_STARTED"  # The first frame's wall-clock time: ISO 8601, with its zone
DATE_TAG = (
    "creation_time"  # The same moment. Tools drop this one, so a trimmed copy claims no start
)
CALIBRATION_TAG = "KINETRACE_CALIBRATION"  # As the attachment, which FFmpeg's copies leave behind

# `title` tags of the tracks
DEPTH_TRACK = "DEPTH"
COLOR_TRACK = "COLOR"

CALIBRATION_ATTACHMENT = "kinetrace.json"


def encode_calibration(lens: Intrinsics | None, color_camera: ColorCamera | None = None) -> bytes:
    """The contents of the calibration attachment."""
    fields = {"version": FORMAT_VERSION, "intrinsics": lens and asdict(lens)}
    fields |= {"color_camera": asdict(color_camera)} if color_camera else {}
    return json.dumps(fields, default=lambda number: number.item()).encode()


def decode_calibration(attachment: str | bytes) -> tuple[Intrinsics | None, ColorCamera | None]:
    """The depth lens, if the depth is metric, and the colour camera beside it, if that is known.

    Raises ValueError if they are damaged.
    """
    try:
        fields = json.loads(attachment)
        lens, camera = fields["intrinsics"], fields.get("color_camera")
        return (
            None if lens is None else _lens(lens),
            None if camera is None else _color_camera(camera),
        )
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError("the calibration is damaged") from error


def _lens(fields: dict) -> Intrinsics:
    fx, fy, cx, cy = (float(fields[name]) for name in ("fx", "fy", "cx", "cy"))
    distortion = tuple(map(float, fields["distortion"]))
    return Intrinsics(int(fields["width"]), int(fields["height"]), fx, fy, cx, cy, distortion)


def _color_camera(fields: dict) -> ColorCamera:
    rotation, shift = (tuple(map(float, fields[name])) for name in ("rotation", "translation_mm"))
    if (len(rotation), len(shift)) != (9, 3):
        raise ValueError("the colour camera's calibration is damaged")
    return ColorCamera(_lens(fields["intrinsics"]), rotation, shift)
