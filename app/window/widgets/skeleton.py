"""Landmarks as a stick figure."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from kinetrace.core.landmarks import BODY_POINTS, SHOULDERS, VISIBLE, WRISTS, Joint, Landmarks

_NECK = BODY_POINTS  # A row of our own, between the shoulders
_FINGERTIPS = [Joint.LEFT_INDEX, Joint.RIGHT_INDEX]
_BODY_CHAINS = (
    (Joint.LEFT_EAR, Joint.LEFT_EYE, Joint.NOSE, Joint.RIGHT_EYE, Joint.RIGHT_EAR),
    (Joint.NOSE, _NECK),
    SHOULDERS,
    (Joint.LEFT_HIP, Joint.RIGHT_HIP),
    (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST, Joint.LEFT_INDEX),
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST, Joint.RIGHT_INDEX),
    (Joint.LEFT_SHOULDER, Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE),
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE),
)
# The wrist is 0, and each finger has four points from its root, the thumb first.
_HAND_CHAINS = (range(5), (0, 5, 9, 13, 17, 0), *(range(n, n + 4) for n in (5, 9, 13, 17)))
_BODY_BONES = np.array([bone for chain in _BODY_CHAINS for bone in pairwise(chain)])
_HAND_BONES = np.array([bone for chain in _HAND_CHAINS for bone in pairwise(chain)])


def body_bones(landmarks: Landmarks) -> np.ndarray:
    """(n, 2, 3): both ends of each bone that is seen, in the picture's pixels."""
    body = landmarks.body
    joints = np.where(body[:, 3:] >= VISIBLE, body[:, :3], np.nan)
    joints[WRISTS] = np.where(np.isnan(joints[WRISTS]), joints[_FINGERTIPS], joints[WRISTS])
    if landmarks.hands is not None:  # Its own fingers are drawn instead
        joints[_FINGERTIPS] = np.where(np.isnan(landmarks.hands[:, 0]), joints[_FINGERTIPS], np.nan)
    return _seen(np.vstack([joints, joints[SHOULDERS].mean(axis=0)])[_BODY_BONES])


def hand_bones(landmarks: Landmarks) -> np.ndarray:
    """As `body_bones`, of the fingers."""
    if landmarks.hands is None:
        return np.zeros((0, 2, 3))
    return _seen(landmarks.hands[:, _HAND_BONES].reshape(-1, 2, 3))


def draw_skeleton(
    painter: QPainter,
    landmarks: Landmarks,
    placing: QTransform,
    color: QColor,
    axes: tuple[int, int] = (0, 1),
) -> None:
    """`placing` takes two of the landmarks' `axes` to the painter's."""
    for bones, width in ((body_bones(landmarks), 2.0), (hand_bones(landmarks), 1.0)):
        # Qt has a much quicker way to draw a line of one pixel, which suits the fingers.
        painter.setPen(QPen(color, width, c=Qt.PenCapStyle.FlatCap))
        ends = bones[:, :, axes].reshape(-1, 4).tolist()
        painter.drawLines([placing.map(QLineF(*each)) for each in ends])


def _seen(bones: np.ndarray) -> np.ndarray:
    return bones[np.isfinite(bones).all(axis=(1, 2))]
