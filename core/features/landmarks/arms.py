"""What the right arm has just done, beside a rougher account of the left arm and the trunk.

The left arm is described by mirroring the poses, so that all that is learned serves both.
"""

import math

import numpy as np

from kinetrace.core.features.landmarks.spans import (
    compressed,
    mean,
    oscillation,
    path_length,
    rhythm,
)
from kinetrace.core.jit import kernel
from kinetrace.core.representation.landmarks.layout import (
    ELBOW,
    FACING,
    HAND,
    LEFT,
    NOSE,
    RIGHT,
    TILT,
    TRAVEL,
)

SIZE = 143
# Edges of spans in samples ago, finer near the present.
_HAND_EDGES = (0, 1, 3, 5, 7, 10, 13, 17, 23, 31, 42)
_ELBOW_EDGES = (0, 4, 10, 20, 42)
_SWING_EDGES = (0, 6, 12, 20, 32)
_OTHER_EDGES = (0, 3, 7, 13, 23, 42)
_LOOP_LENGTHS = (12, 20, 32)
_LOWEST = -1.45  # Below this a hand hangs, and how it hangs says nothing
_RAISED_OVER = 0.45
_FADE = 0.94  # Of each span's weight against the next newer one's


@kernel
def describe(past: np.ndarray, row: np.ndarray) -> None:
    """Fill `row` from (pose columns, HISTORY), newest first. The hands' columns are changed."""
    hand, other = past[RIGHT + HAND : RIGHT + HAND + 3], past[LEFT + HAND : LEFT + HAND + 3]
    _calm(hand, -0.6)
    _calm(other, 0.6)
    n = _path(hand, row)
    for span in range(len(_ELBOW_EDGES) - 1):
        for axis in range(2):
            elbow = past[RIGHT + ELBOW + axis]
            row[n] = (
                0.8 * _FADE ** (3 * span) * mean(elbow, _ELBOW_EDGES[span], _ELBOW_EDGES[span + 1])
            )
            n += 1
    n += _swings(hand, row[n:])
    n += _loops(hand, row[n:])
    n += _other_arm(hand, other, row[n:])
    row[n], row[n + 1] = (
        0.4 * mean(past[LEFT + ELBOW], 0, 6),
        0.4 * mean(past[LEFT + ELBOW + 1], 0, 6),
    )
    n += 2
    for axis in range(3):
        travel = past[TRAVEL + axis]
        for near, far in ((0, 8), (8, 24)):
            change = travel[near] - travel[far]
            row[n] = 0.45 * compressed(change if axis == 1 else abs(change), 0.3)
            n += 1
    row[n] = 0.3 * compressed(oscillation(past[TRAVEL + 1], 0, 24), 0.02)
    row[n + 1], row[n + 2] = mean(past[FACING], 0, 10), mean(past[TILT], 0, 6)
    for axis in range(2):
        nose = mean(past[NOSE + axis], 0, 6)
        row[n + 3 + axis] = 0.4 * (0.7 * axis if math.isnan(nose) else nose)


@kernel
def _calm(hand: np.ndarray, rest_x: float) -> None:
    """Draw a hand towards its place of rest as it sinks."""
    for n in range(hand.shape[1]):
        raised = min(max((hand[1, n] - _LOWEST) / _RAISED_OVER, 0.15), 1.0)
        hand[0, n] = rest_x + raised * (hand[0, n] - rest_x)
        hand[1, n] = max(hand[1, n], _LOWEST)
        hand[2, n] *= raised


@kernel
def _path(hand: np.ndarray, row: np.ndarray) -> int:
    """Where the hand was, and which way it went from there."""
    n = 0
    for axis in range(3):
        later = 0.0
        for span in range(len(_HAND_EDGES) - 1):
            place, weight = (
                mean(hand[axis], _HAND_EDGES[span], _HAND_EDGES[span + 1]),
                _FADE ** (span * span / 6),
            )
            row[n] = 0.45 * weight * place
            n += 1
            if span:
                row[n] = 0.5 * weight * compressed(later - place, 0.25 if axis == 2 else 0.15)
                n += 1
            later = place
    return n


@kernel
def _swings(hand: np.ndarray, row: np.ndarray) -> int:
    n = 0
    for axis in range(3):
        for span in range(len(_SWING_EDGES) - 1):
            swing = oscillation(hand[axis], _SWING_EDGES[span], _SWING_EDGES[span + 1])
            row[n] = (0.15 if axis == 2 else 0.35) * compressed(swing, 0.008)
            n += 1
    for axis in range(2):
        for near, far in ((0, 9), (6, 20)):
            for lag in (1, 2, 3):
                row[n] = 0.3 * rhythm(hand[axis], near, far, lag)
                n += 1
    return n


@kernel
def _loops(hand: np.ndarray, row: np.ndarray) -> int:
    """The area that the path encloses, by which way round it goes, and the path's spread."""
    n = 0
    for length in _LOOP_LENGTHS:
        x0, y0 = mean(hand[0], 0, length), mean(hand[1], 0, length)
        area = wide = tall = 0.0
        for ago in range(length):
            x, y = hand[0, ago] - x0, hand[1, ago] - y0
            area += ((hand[0, ago + 1] - x0) * y - (hand[1, ago + 1] - y0) * x) / 2
            wide, tall = wide + x * x / length, tall + y * y / length
        row[n] = 0.4 * compressed(area, 0.15)
        row[n + 1] = 0.35 * compressed(math.sqrt(wide), 0.08)
        row[n + 2] = 0.35 * compressed(math.sqrt(tall), 0.08)
        n += 3
    return n


@kernel
def _other_arm(hand: np.ndarray, other: np.ndarray, row: np.ndarray) -> int:
    n = 0
    for span in range(len(_OTHER_EDGES) - 1):
        near, far = _OTHER_EDGES[span], _OTHER_EDGES[span + 1]
        for axis in range(3):
            row[n] = 0.35 * _FADE ** (2 * span) * mean(other[axis], near, far)
            n += 1
        for axis in range(2):
            row[n] = 0.2 * compressed(path_length(other[axis], near, far), 0.03)
            n += 1
    for ago in range(0, 14, 2):
        gap = np.inf
        for at in (ago, ago + 1):
            gap = min(gap, math.hypot(hand[0, at] - other[0, at], hand[1, at] - other[1, at]))
        row[n] = 0.6 / (1 + 2 * gap)
        n += 1
    return n
