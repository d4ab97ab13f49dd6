"""Walking from place to place over the floor."""

import math

import numpy as np

from kinetrace.devices.simulation.performer.gait import stride
from kinetrace.devices.simulation.performer.pose import Curve, Pose
from kinetrace.devices.simulation.scene.mesh import ease

_FULL_STRIDE_MM_S = 500.0  # Any slower, and the walker is turning to face the camera
_GLANCE_S = 0.05


def walking(path: Curve, time_s: float) -> Pose:
    """The pose of someone who follows a path of (x, z), about their place on it."""
    x, z = (path.at(time_s + _GLANCE_S) - path.at(time_s - _GLANCE_S)) / (2 * _GLANCE_S)
    speed_mm_s = math.hypot(x, z)
    vigour = ease(speed_mm_s / _FULL_STRIDE_MM_S)
    pose = stride(time_s, speed_mm_s, running=False, vigour=vigour)
    pose["place"] = np.array([0, vigour * math.degrees(math.atan2(-x, -z))])
    return pose
