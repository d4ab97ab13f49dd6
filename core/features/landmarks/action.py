"""A whole action by its landmarks, for the classifier."""

import numpy as np

from kinetrace.core.features.landmarks import SIZES, BodyPart, describe_moments
from kinetrace.core.representation.landmarks import layout
from kinetrace.core.representation.landmarks.layout import ELBOW, GAZE, HAND, LEFT, RIGHT, TRAVEL
from kinetrace.core.representation.landmarks.poses import resampled

_STATIONS = 10  # Along the action
_PATH_COLUMNS = np.add.outer(
    [LEFT + HAND, LEFT + ELBOW, RIGHT + HAND, RIGHT + ELBOW], range(3)
).ravel()
_PATH_WEIGHTS = np.tile([1, 1, 0.7, 0.7, 0.7, 0.4], 2)
_CLOCK_SHARE = 0.03  # In body units a sample: a pause counts for a little of the way
_MOST_MOMENTS = 12
SIZE = _STATIONS * (2 * len(_PATH_COLUMNS) + layout.SIZE - TRAVEL) + 2 * (
    SIZES[BodyPart.ARMS] + SIZES[BodyPart.FINGERS]
)


def describe(poses: np.ndarray) -> np.ndarray:
    """Of evenly sampled poses. The path tells the hands apart; the rest is of whichever leads."""
    if not len(poses):
        return np.zeros(SIZE, np.float32)
    stations = _stations(poses)
    path = stations[:, _PATH_COLUMNS] * _PATH_WEIGHTS
    steps = np.diff(path, axis=0)
    steps /= np.sqrt(np.linalg.norm(steps, axis=1, keepdims=True) + 0.1)
    since_start = np.nan_to_num(stations[1:] - stations[0])

    lifts = np.maximum(poses[:, [LEFT + HAND + 1, RIGHT + HAND + 1]] - layout.AT_REST[1], 0)
    left, right = lifts.sum(axis=0)
    leading = layout.mirrored(poses) if left > 1.3 * right else poses
    # Raising the arm is alike in every gesture.
    heights = leading[:, RIGHT + HAND + 1]
    lifted = np.flatnonzero(heights >= np.percentile(heights, 80) - 0.8)
    late = lifted[len(lifted) // 3 :]
    moments = late[:: 1 + len(late) // _MOST_MOMENTS]
    arms, fingers = (
        describe_moments(part, leading, moments) for part in (BodyPart.ARMS, BodyPart.FINGERS)
    )
    blocks = (
        0.03 * path[1:],
        0.06 * steps,
        0.1 * np.tanh(since_start[:, TRAVEL:GAZE]) * (0.5, 2, 0.5),
        0.06 * np.tanh(2 * since_start[:, GAZE:]),
        0.32 * np.r_[arms.mean(axis=0), arms.std(axis=0)],
        0.3 * np.r_[fingers.mean(axis=0), fingers.std(axis=0)],
    )
    return np.concatenate([block.ravel() for block in blocks], dtype=np.float32)


def _stations(poses: np.ndarray) -> np.ndarray:
    """The poses at even steps along the arms' way, so that pace drops out."""
    path = poses[:, _PATH_COLUMNS] * _PATH_WEIGHTS
    way = np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1) + _CLOCK_SHARE)
    indices = np.arange(len(poses), dtype=float)
    return resampled(
        indices, poses, np.interp(np.linspace(way[0], way[-1], _STATIONS + 1), way, indices)
    )
