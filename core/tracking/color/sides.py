"""Keeps a body's left and right from changing places.

On a far or masked face the pose network may take the front for the back for a few samples, or
blend the two into a body with narrow shoulders and both wrists halfway.
"""

import math
from dataclasses import replace

import numpy as np

from kinetrace.core.landmarks import Joint
from kinetrace.core.tracking.color.anatomy import OTHER_SIDE, SHOULDERS_MM
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.pose import Pose, find_pose

_SQUARE_ON = 0.6  # Of the shoulders' usual width
_SUDDEN = 0.85  # Of their width of late
_MEMORY_S = 0.25
_PATIENCE_S = 1.0  # After that, they have really turned


class Sides:
    def __init__(self) -> None:
        self._width = 0.0  # Below 0 from behind
        self._time = self._agreed_at = -math.inf

    def find_pose(
        self, time: float, color: np.ndarray, crop: Crop, px_per_mm: float, with_mask: bool
    ) -> Pose:
        """The network's pose, or a second opinion on the mirror image if the shoulders jump."""

        def width(pose: Pose) -> float:
            across_px = pose.body[Joint.LEFT_SHOULDER, 0] - pose.body[Joint.RIGHT_SHOULDER, 0]
            return float(across_px) / (SHOULDERS_MM * px_per_mm)

        pose = find_pose(color, crop, with_mask)
        if abs(self._width) < _SQUARE_ON or width(pose) / self._width > _SUDDEN:
            self._agreed_at = time
        elif time - self._agreed_at < _PATIENCE_S:
            second = find_pose(color, crop, with_mask, mirrored=True)
            pose = max(pose, second, key=lambda each: abs(width(each)) * each.clarity)
            if width(pose) / self._width < -_SQUARE_ON:
                pose = replace(pose, body=pose.body[OTHER_SIDE])
        self._width += (self._width - width(pose)) * math.expm1((self._time - time) / _MEMORY_S)
        self._time = time
        return pose
