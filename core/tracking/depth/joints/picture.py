"""From joints in millimetres to landmarks in the picture."""

import cv2
import numpy as np

from kinetrace.core.frame import Intrinsics
from kinetrace.core.jit import kernel
from kinetrace.core.landmarks import BODY_POINTS, Joint, Landmarks
from kinetrace.core.tracking.depth.joints.layout import SHOULDER

_PAIRS = ("SHOULDER", "ELBOW", "WRIST", "INDEX", "HIP")
# The landmark of each joint.
LANDMARK_ROWS = np.array(
    [Joint.NOSE, *(Joint[f"{side}_{pair}"] for pair in _PAIRS for side in ("LEFT", "RIGHT"))]
)
_NEAREST_MM = 100.0  # A guessed joint must not fall behind the lens
_OUTSIDE_VISIBILITY = 0.2


def as_landmarks(joints: np.ndarray, rotation: np.ndarray, lens: Intrinsics) -> Landmarks:
    """Joints from a `JointTracker`, whose points `rotation` (3, 3) levelled."""
    body, body_mm = _project(joints, rotation, (lens.fx, lens.fy, lens.cx, lens.cy))
    if any(lens.distortion):
        rays = np.ones((len(joints), 3))
        rays[:, :2] = (body[LANDMARK_ROWS, :2] - (lens.cx, lens.cy)) / (lens.fx, lens.fy)
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        still = np.zeros(3)
        pixels, _ = cv2.projectPoints(rays, still, still, matrix, np.array(lens.distortion))
        body[LANDMARK_ROWS, :2] = pixels[:, 0]
    _doubt_outside(body, lens.width, lens.height)
    return Landmarks(body, body_mm=body_mm)


@kernel
def _project(
    joints: np.ndarray, rotation: np.ndarray, lens: tuple[float, float, float, float]
) -> tuple[np.ndarray, np.ndarray]:
    fx, fy, cx, cy = lens
    body = np.full((BODY_POINTS, 4), np.nan, np.float32)
    body_mm = np.full((BODY_POINTS, 3), np.nan, np.float32)
    seen = np.zeros((len(joints), 3))  # As the camera has them
    for i in range(len(joints)):
        for axis in range(3):
            body_mm[LANDMARK_ROWS[i], axis] = joints[i, axis]
            for other in range(3):
                seen[i, other] += rotation[axis, other] * joints[i, axis]
        seen[i, 2] = max(seen[i, 2], _NEAREST_MM)
    neck_z = (seen[SHOULDER, 2] + seen[SHOULDER + 1, 2]) / 2
    body[:, 3] = 0
    for i in range(len(joints)):
        row, x, y, z = LANDMARK_ROWS[i], seen[i, 0], seen[i, 1], seen[i, 2]
        body[row, 0], body[row, 1] = cx + fx * x / z, cy - fy * y / z
        body[row, 2], body[row, 3] = fx * (z - neck_z) / neck_z, joints[i, 3]
    return body, body_mm


@kernel
def _doubt_outside(body: np.ndarray, width: int, height: int) -> None:
    for row in LANDMARK_ROWS:
        if not (0 <= body[row, 0] < width and 0 <= body[row, 1] < height):
            body[row, 3] = min(body[row, 3], _OUTSIDE_VISIBILITY)
