"""What the body's landmarks say about its size and its parts."""

import math

import numpy as np

from kinetrace.core.landmarks import HIPS, SHOULDERS, VISIBLE, WRISTS, Joint

EARS = [Joint.LEFT_EAR, Joint.RIGHT_EAR]
EYES = [Joint.LEFT_EYE, Joint.RIGHT_EYE]
MOUTH, LITTLE_FINGERS = [9, 10], [17, 18]
OTHER_SIDE = [0, 4, 5, 6, 1, 2, 3, *(n + 1 if n % 2 else n - 1 for n in range(7, 33))]
SAME_BODY_MM = 170.0  # By `apart_mm`
_RAISED_HAND_MM = 300.0  # Below the shoulders, at most
# Of a typical adult, between the landmarks.
SHOULDERS_MM, _TRUNK_MM, _EARS_MM, _NOSE_TO_EAR_MM = 335.0, 510.0, 150.0, 125.0


def middle(body: np.ndarray, joints: list[int] | list[Joint]) -> np.ndarray:
    """Of a pair of landmarks, in pixels."""
    return (body[joints[0], :2] + body[joints[1], :2]) / 2


def span(body: np.ndarray, joints: list[Joint]) -> float:
    return math.dist(body[joints[0], :2], body[joints[1], :2])


def px_per_mm(body: np.ndarray) -> float:
    """Turning or bending only ever shortens a part, so the one that says largest is believed."""
    nose_to_ear = max(span(body, [Joint.NOSE, ear]) for ear in EARS)
    return max(
        span(body, SHOULDERS) / SHOULDERS_MM,
        math.dist(middle(body, SHOULDERS), middle(body, HIPS)) / _TRUNK_MM,
        span(body, EARS) / _EARS_MM,
        nose_to_ear / _NOSE_TO_EAR_MM,
        1e-3,
    )


def apart_mm(body: np.ndarray, other: np.ndarray) -> float:
    """How far the head and trunk of two bodies lie from each other, whichever way each faces."""
    gaps = [math.dist(middle(body, pair), middle(other, pair)) for pair in (EARS, SHOULDERS)]
    return sum(gaps) / (px_per_mm(body) + px_per_mm(other))


def is_raised(body: np.ndarray, px_per_mm: float) -> np.ndarray:
    """For the left hand and the right, whether it is seen at about the elbow's level or above."""
    drops_px = body[WRISTS, 1] - middle(body, SHOULDERS)[1]
    return (drops_px < _RAISED_HAND_MM * px_per_mm) & (body[WRISTS, 3] > VISIBLE)


def is_inside(point: np.ndarray, shape: tuple[int, ...]) -> bool:
    return bool(0 <= point[0] < shape[1] and 0 <= point[1] < shape[0])
