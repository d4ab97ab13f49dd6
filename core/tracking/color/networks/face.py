"""MediaPipe Face Mesh (Kartynnik and others, 2019), of which only the head's rotation is kept."""

import math
from typing import NamedTuple

import numpy as np

from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.runtime import run

_SIZE = 192
_MARGIN = 1.5
# Points that speech and expression leave alone. Eye corners, temples and cheekbones, in pairs:
_RIGHT = [33, 133, 127, 234, 162, 21, 116, 143]
_LEFT = [263, 362, 356, 454, 389, 251, 345, 372]
_FOREHEAD, _UNDER_NOSE = [10, 109, 338, 67, 297, 151], [2, 98, 327, 205, 425, 164]


class Face(NamedTuple):
    """points: float32 (468, 3) in pixels. presence: from 0 to 1."""

    points: np.ndarray
    presence: float


def find_face(color: np.ndarray, crop: Crop) -> Face:
    values, logit = run("face_landmark", crop.patch(color, _SIZE), (0, 1))
    presence = (1 + math.tanh(logit.item() / 2)) / 2
    return Face(crop.to_picture(values.reshape(-1, 3), _SIZE), presence)


def crop_around_face(points: np.ndarray) -> Crop:
    """The crop that suits a face with this mesh."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    across = points[_LEFT[0]] - points[_RIGHT[0]]
    side = _MARGIN * max(float((high - low).max()), 1.0)
    return Crop.upright((low + high) / 2, np.array([across[1], -across[0]]), side)


def head_degrees(points: np.ndarray) -> np.ndarray:
    """Yaw, pitch and roll of a mesh.

    They grow as the face turns to the picture's right, looks up, and tilts clockwise on screen.
    """
    across = (points[_LEFT] - points[_RIGHT]).sum(axis=0)
    down = (points[_UNDER_NOSE] - points[_FOREHEAD]).sum(axis=0)
    x, y, z = np.cross(down, across).tolist()  # Out of the face
    yaw, pitch = math.atan2(x, -z), math.atan2(-y, math.hypot(x, z))
    level = np.array([math.cos(yaw), 0, math.sin(yaw)])
    below = np.cross(level, (x, y, z)) / max(math.hypot(x, y, z), 1e-9)
    roll = math.atan2(across @ below, across @ level)
    return np.degrees([yaw, pitch, roll]).astype(np.float32)
