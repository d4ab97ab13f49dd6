"""What a landmark file holds: one row for each person in each frame, or one for nobody.

A finished file is an .npz with an array for each field of ROW. While it is being recorded it is a
journal, which a kill cannot spoil: JOURNAL_SIGNATURE, a line of JSON, and then the rows' bytes.
"""

from pathlib import Path

import numpy as np

from kinetrace.core.labels import POSE_SUFFIX
from kinetrace.core.landmarks import BODY_POINTS, HAND_POINTS, Landmarks, Poses

FORMAT_VERSION = 1
TABLE_SUFFIX = ".csv"
JOURNAL_SIGNATURE = b"Kinetrace landmarks, unfinished\n"
NOBODY = 0  # As a row's person

# The arrays that a file may lack, by their fields of `Landmarks`.
OPTIONAL = {"hands": "hands", "head": "head_degrees", "body_mm": "body_mm"}
ROW = np.dtype(
    [
        ("time", "<f8"),
        ("person", "<i4"),
        ("body", "<f4", (BODY_POINTS, 4)),
        ("hands", "<f4", (2, HAND_POINTS, 3)),
        ("head", "<f4", (3,)),
        ("body_mm", "<f4", (BODY_POINTS, 3)),
    ]
)

SIDES = ("left", "right")
_EYE = ("eye_inner", "eye", "eye_outer")
_ARM = ("shoulder", "elbow", "wrist", "pinky", "index", "thumb")
_LEG = ("hip", "knee", "ankle", "heel", "foot_index")
BODY_NAMES = (
    "nose",
    *(f"{side}_{part}" for side in SIDES for part in _EYE),
    *("left_ear", "right_ear", "mouth_left", "mouth_right"),
    *(f"{side}_{part}" for part in (*_ARM, *_LEG) for side in SIDES),
)
HAND_NAMES = (
    "wrist",
    *(f"thumb_{joint}" for joint in ("cmc", "mcp", "ip", "tip")),
    *(
        f"{finger}_{joint}"
        for finger in ("index", "middle", "ring", "pinky")
        for joint in ("mcp", "pip", "dip", "tip")
    ),
)
_OTHER_SIDE = [
    BODY_NAMES.index(name.replace(*(SIDES if "left" in name else SIDES[::-1])))
    for name in BODY_NAMES
]


def is_pose_path(path: Path) -> bool:
    return path.name.lower().endswith(POSE_SUFFIX)


def rows_of(poses: Poses, time_s: float) -> np.ndarray:
    rows = np.zeros(max(len(poses.people), 1), ROW)
    rows["time"] = time_s
    for name in ("body", *OPTIONAL):
        rows[name] = np.nan
    for row, (number, landmarks) in zip(rows, sorted(poses.people.items()), strict=False):
        row["person"], row["body"] = number, landmarks.body
        for name, field in OPTIONAL.items():
            if (values := getattr(landmarks, field)) is not None:
                row[name] = values
    return rows


def mirrored(landmarks: Landmarks, width: int) -> Landmarks:
    """As they would be found in the flipped picture, where left and right change places."""

    def flipped(points: np.ndarray | None, order: list[int], about: int) -> np.ndarray | None:
        if points is not None:
            points = points[order]
            points[..., 0] = about - points[..., 0]
        return points

    body, head = flipped(landmarks.body, _OTHER_SIDE, width), landmarks.head_degrees
    assert body is not None
    return Landmarks(
        body,
        flipped(landmarks.hands, [1, 0], width),
        None if head is None else head * np.array([-1, 1, -1], np.float32),
        flipped(landmarks.body_mm, _OTHER_SIDE, 0),
    )
