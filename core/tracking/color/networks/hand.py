"""MediaPipe Hands (Zhang and others, 2020): 21 landmarks of a hand that the pose has pointed to."""

from typing import NamedTuple

import numpy as np

from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.runtime import run

_RECROP_SIZE, _SIZE = 256, 224
_DEPTH_SCALE = 1 / 0.4
_STEADY_POINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # All but the ends of the fingers
_MARGIN, _TOWARDS_FINGERS = 2.0, 0.1


class Hand(NamedTuple):
    """points: float32 (21, 3) in pixels, z from the wrist. presence: from 0 to 1."""

    points: np.ndarray
    presence: float


def recrop_hand(color: np.ndarray, rough: Crop) -> Crop:
    """A crop that fits the hand which lies somewhere in a rough one, as in MediaPipe Holistic."""
    [values] = run("hand_recrop", rough.patch(color, _RECROP_SIZE), (0,))
    centre, rim = rough.to_picture(values.reshape(2, 2), _RECROP_SIZE)
    side = max(2 * float(np.linalg.norm(rim - centre)), 1.0)
    return Crop.upright(centre, centre - rim, side).raised(_TOWARDS_FINGERS)


def find_hand(color: np.ndarray, crop: Crop) -> Hand:
    values, presence, *_ = run("hand_landmark_lite", crop.patch(color, _SIZE), (0, 1, 2, 3))
    points = crop.to_picture(values.reshape(21, 3), _SIZE)
    points[:, 2] *= _DEPTH_SCALE
    return Hand(points, float(presence[0]))


def crop_around_hand(points: np.ndarray) -> Crop:
    """The crop that suits a hand with these landmarks."""
    points = points[:, :2]
    up = (points[5] + points[13]) / 4 + points[9] / 2 - points[0]
    axes = Crop.upright(points[0], up, 1.0).matrix(1)[:, :2]
    turned = points[_STEADY_POINTS] @ axes
    low, high = turned.min(axis=0), turned.max(axis=0)
    width, height = high - low
    middle = (low + high) / 2 - (0, _TOWARDS_FINGERS * height)
    return Crop.upright(axes @ middle, up, _MARGIN * max(width, height, 1.0))
