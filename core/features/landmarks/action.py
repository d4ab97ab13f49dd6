"""A whole action by its landmarks, for the classifier."""

import numpy as np

from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.representation.landmarks.layout import (
    AT_REST,
    ELBOW,
    GAZE,
    HAND,
    LEFT,
    RIGHT,
    TRAVEL,
    mirrored,
)
from kinetrace.core.representation.landmarks.poses import resampled

_STATIONS = 10  # Along the action
_PATH_COLUMNS = [
    side + first + axis for side in (LEFT, RIGHT) for first in (HAND, ELBOW) for axis in range(3)
]
_PATH_WEIGHTS = np.tile([1, 1, 0.7, 0.7, 0.7, 0.4], 2)
_CLOCK_SHARE = 0.03  # In body units a sample: a pause counts for a little of the way
WEIGHTS = [0.075, 0.12, 0.1, 0.16, 0.16, 0.2, 0.3]


def leads_left(poses: np.ndarray) -> bool:
    """Whether the left hand is the one that is lifted most."""
    left, right = (
        np.maximum(poses[:, side + HAND + 1] - AT_REST[1], 0).sum() for side in (LEFT, RIGHT)
    )
    return bool(left > 1.3 * right)


def describe(poses: np.ndarray) -> np.ndarray:
    """Of evenly sampled poses. The path tells the hands apart; the rest is of whichever leads."""
    if not len(poses):
        return np.zeros(SIZE, np.float32)
    return np.concatenate(
        [w * b.ravel() for w, b in zip(WEIGHTS, blocks(poses), strict=True)], dtype=np.float32
    )


def blocks(poses: np.ndarray) -> list[np.ndarray]:
    path = poses[:, _PATH_COLUMNS] * _PATH_WEIGHTS
    way = np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1) + _CLOCK_SHARE)
    places = np.interp(np.linspace(way[0], way[-1], _STATIONS + 1), way, np.arange(len(poses)))
    stations = resampled(np.arange(len(poses), dtype=float), poses, places)
    stations[:, TRAVEL:GAZE] -= poses[0, TRAVEL:GAZE]
    path = stations[1:, _PATH_COLUMNS] * _PATH_WEIGHTS
    steps = np.diff(stations[:, _PATH_COLUMNS] * _PATH_WEIGHTS, axis=0)
    steps /= np.sqrt(np.linalg.norm(steps, axis=1, keepdims=True) + 0.1)

    leading = mirrored(poses) if leads_left(poses) else poses
    is_up = leading[:, RIGHT + HAND + 1] >= np.percentile(leading[:, RIGHT + HAND + 1], 80) - 0.8
    late = np.flatnonzero(is_up)
    late = late[len(late) // 3 :]
    moments = late[:: 1 + len(late) // 12]
    arms = describe_moments(BodyPart.ARMS, leading, moments)
    fingers = describe_moments(BodyPart.FINGERS, leading, moments)
    gaze = np.nan_to_num(stations[1:, GAZE:] - stations[0, GAZE:])
    return [
        path,
        steps,
        np.tanh(stations[1:, TRAVEL:GAZE]) * (0.5, 2, 0.5),
        np.r_[arms.mean(axis=0), arms.std(axis=0)],
        np.r_[fingers.mean(axis=0), fingers.std(axis=0)],
        np.tanh(2 * gaze) * 0.5,
        np.zeros(1),
    ]


SIZE = 240 + 30 + 286 + 264 + 60 + 1
