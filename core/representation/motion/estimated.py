"""The side and top views of a motion history in colour, from the depth of the landmarks.

They are for people to look at. No feature is made of them.
"""

import math

import numpy as np

from kinetrace.core.landmarks import SHOULDERS, Joint, Landmarks
from kinetrace.core.representation.motion.history import advance, empty_history
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.timing import MAX_GAP_S
from kinetrace.core.tracking.color.anatomy import px_per_mm

# Where the cube stands on the still figure of `motion_points`.
_CELL_MM = 36.0
_SHOULDERS_CELL = np.array([(GRID - 1) / 2, 21.0, (GRID - 1) / 2])
_DEPTH_SCALE = 0.36  # Makes an arm that points at the camera about as long as an arm
_JOINTS = list(Joint)
_NEAREST_POWER = 4
_THICKNESS = np.arange(-1, 2)


class EstimatedViews:
    """Each place that moves in the front view takes the depth of the joints nearest to it."""

    def __init__(self) -> None:
        self._history = empty_history()
        self._time = -math.inf

    def step(self, time: float, ages_s: np.ndarray, landmarks: Landmarks | None) -> np.ndarray:
        """A motion history's (3, 64, 64) ages, with the side and top views replaced."""
        moved = np.argwhere(ages_s[0] == 0)[:, ::-1]
        voxels = np.empty((0, 3), np.int32)
        if landmarks and len(moved):
            layers = (_layers(moved, landmarks.body)[:, None] + _THICKNESS).ravel()
            voxels = np.column_stack([moved.repeat(len(_THICKNESS), 0), layers]).astype(np.int32)
        advance(self._history, min(time - self._time, MAX_GAP_S), voxels, 0, 0)
        self._time = time
        return np.concatenate([ages_s[:1], self._history[1:]])


def _layers(cells: np.ndarray, body: np.ndarray) -> np.ndarray:
    joints = (body[_JOINTS, :3] - body[SHOULDERS, :3].mean(axis=0)) / (px_per_mm(body) * _CELL_MM)
    joints = joints * (1, 1, _DEPTH_SCALE) + _SHOULDERS_CELL
    gaps = np.linalg.norm(cells[:, None] - joints[:, :2], axis=2)
    weights = (body[_JOINTS, 3] + 0.01) / (gaps + 1) ** _NEAREST_POWER
    return np.rint(weights @ joints[:, 2] / weights.sum(axis=1)).clip(1, GRID - 2)
