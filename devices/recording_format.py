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

from kinetrace.core.frame import Intrinsics

FORMAT_VERSION = 1

# Tags of the file
VERSION_TAG = "KINETRACE_FORMAT"
DROPPED_TAG = "KINETRACE_DROPPED_FRAMES"  # Decimal with leading zeros; kept current while recording
SIMULATED_TAG = "KINETRACE_SIMULATED"  # "1", and only on recordings of the simulated performer
CALIBRATION_TAG = "KINETRACE_CALIBRATION"  # As the attachment, which FFmpeg's copies leave behind

# `title` tags of the tracks
DEPTH_TRACK = "DEPTH"
COLOR_TRACK = "COLOR"

CALIBRATION_ATTACHMENT = "kinetrace.json"


def encode_calibration(lens: Intrinsics | None) -> bytes:
    """The contents of the calibration attachment."""
    fields = {"version": FORMAT_VERSION, "intrinsics": lens and asdict(lens)}
    return json.dumps(fields, default=lambda number: number.item()).encode()


def decode_calibration(attachment: str | bytes) -> Intrinsics | None:
    """The depth lens, or None without metric depth. Raises ValueError if it is damaged."""
    try:
        lens = json.loads(attachment)["intrinsics"]
        if lens is None:
            return None
        return Intrinsics(
            int(lens["width"]),
            int(lens["height"]),
            float(lens["fx"]),
            float(lens["fy"]),
            float(lens["cx"]),
            float(lens["cy"]),
            tuple(map(float, lens["distortion"])),
        )
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError("the calibration is damaged") from error
