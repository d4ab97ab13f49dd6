"""What the head, or the right hand's fingers, have just done."""

import math

import numpy as np

from kinetrace.core.features.landmarks.spans import compressed, mean, oscillation, path_length
from kinetrace.core.jit import kernel
from kinetrace.core.representation.landmarks.layout import (
    FINGERS,
    FINGERTIPS,
    GAZE,
    HAND,
    HEAD,
    LEFT,
    NOSE,
    POINTING,
    RIGHT,
    SIDE_SIZE,
    TRAVEL,
)

_HEAD_EDGES = (0, 2, 4, 6, 9, 12, 16, 22, 30)
_FINGER_EDGES = (0, 3, 7, 12, 20)
_BASELINE = (24, 42)  # Samples ago; a small gesture is a departure from how one was just before
_HEAD_COLUMNS = (GAZE, GAZE + 1, GAZE + 2, HEAD, HEAD + 1, HEAD + 2, NOSE, NOSE + 1)
_USUAL_RADIANS = 0.1  # Of a head that only listens or talks
HEAD_SIZE = len(_HEAD_COLUMNS) * (len(_HEAD_EDGES) + 1) + 6
FINGERS_SIZE = (SIDE_SIZE - FINGERTIPS) * (len(_FINGER_EDGES) + 1) + 12


@kernel
def describe_head(past: np.ndarray, row: np.ndarray) -> None:
    """Fill `row` from (pose columns, HISTORY), newest first."""
    n = 0
    for column in _HEAD_COLUMNS:
        line = past[column]
        n += _departures(line, _HEAD_EDGES, _USUAL_RADIANS, 0.55, row[n:])
        row[n] = 0.3 * compressed(path_length(line, 0, 15), 0.015)
        # People hold their heads at any pitch and turn, but upright.
        is_roll = column == GAZE + 2 or column == HEAD + 2
        row[n + 1] = (1.0 if is_roll else 0.3) * compressed(mean(line, 0, 6), 2 * _USUAL_RADIANS)
        n += 2
    _unrest(past, row[n:])


@kernel
def describe_fingers(past: np.ndarray, row: np.ndarray) -> None:
    n = 0
    for column in range(FINGERTIPS, SIDE_SIZE):
        line, is_rough = past[RIGHT + column], column < FINGERS
        n += _departures(line, _FINGER_EDGES, 0.06 if is_rough else 0.25, 0.3, row[n:])
        for near, far in ((0, 4), (4, 10)):
            value = mean(line, near, far)
            row[n] = 0 if math.isnan(value) else (1.5 if is_rough else 0.9) * value
            n += 1
    seen = 0.0
    for ago in range(10):
        seen += (not math.isnan(past[RIGHT + FINGERS, ago])) / 10
    row[n] = 1.5 * seen
    for axis in range(2):
        row[n + 1 + axis] = 0.6 * mean(past[RIGHT + HAND + axis], 0, 8)
    row[n + 3] = 0.5 * compressed(path_length(past[RIGHT + HAND], 0, 8), 0.02)
    row[n + 4] = 0.5 * compressed(oscillation(past[RIGHT + HAND], 0, 14), 0.008)
    row[n + 5] = 0.5 * compressed(path_length(past[RIGHT + POINTING + 4], 0, 12), 0.04)
    _unrest(past, row[n + 6 :])


@kernel
def _departures(
    line: np.ndarray, edges: tuple[int, ...], knee: float, weight: float, row: np.ndarray
) -> int:
    baseline = mean(line, _BASELINE[0], _BASELINE[1])
    for span in range(len(edges) - 1):
        row[span] = weight * compressed(mean(line, edges[span], edges[span + 1]) - baseline, knee)
    return len(edges) - 1


@kernel
def _unrest(past: np.ndarray, row: np.ndarray) -> None:
    """How much the hands and the trunk move, which carries head and fingers along."""
    for n, first in enumerate((LEFT + HAND, RIGHT + HAND, TRAVEL)):
        for m, (near, far) in enumerate(((0, 8), (8, 22))):
            speed = path_length(past[first], near, far) + path_length(past[first + 1], near, far)
            row[2 * n + m] = 0.45 * compressed(speed, 0.03 if first == TRAVEL else 0.06)
