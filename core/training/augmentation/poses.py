"""The same poses by another body, at another pace, seen by a less steady tracker."""

import numpy as np

from kinetrace.core.representation.landmarks.layout import (
    AT_REST,
    ELBOW,
    FACING,
    FINGERS,
    FINGERTIPS,
    GAZE,
    HAND,
    HEAD,
    LEFT,
    NOSE,
    RIGHT,
    SIDE_SIZE,
    SIZE,
    TILT,
)
from kinetrace.core.representation.landmarks.poses import resampled

_PACE = 0.28  # The logarithm of the slowest and of the quickest, at full strength
_SLOW_CAMERA_SHARE = 0.25  # A camera of 20 fps is sampled at 10 Hz
_DRIFT_SAMPLES = 12

# How far each column of a pose strays: by jitter from sample to sample, and by slow drift.
_JITTER, _DRIFT = np.full(SIZE, 0.004, np.float32), np.full(SIZE, 0.02, np.float32)
for _side in (LEFT, RIGHT):
    _JITTER[_side : _side + FINGERTIPS] = 0.008, 0.008, 0.02, 0.006, 0.006, 0.02
    _DRIFT[_side : _side + FINGERTIPS] = 0.04, 0.04, 0.1, 0.04, 0.04, 0.1
    _JITTER[_side + FINGERS : _side + SIDE_SIZE] = 0.025
    _DRIFT[_side + FINGERS : _side + SIDE_SIZE] = 0.07
    _DRIFT[_side + FINGERTIPS : _side + FINGERS] = 0.008
_JITTER[GAZE:], _DRIFT[GAZE:] = 0.012, 0.02


def drift(count: int, columns: int, every: float, rng: np.random.Generator) -> np.ndarray:
    """(count, columns) of smooth noise of about unit size, which turns every so many samples."""
    knots = np.cumsum(rng.uniform(0.5, 1.5, 4 + int(2 * count / every)) * every) - 2 * every
    values = rng.standard_normal((len(knots), columns), np.float32)
    place = np.interp(np.arange(count), knots, np.arange(len(knots)))
    eased = np.floor(place) + (1 - np.cos(np.pi * (place % 1))) / 2
    return resampled(np.arange(len(knots), dtype=float), values, eased)


def vary_poses(
    poses: np.ndarray, rng: np.random.Generator, strength: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Evenly sampled poses, varied; and for each of them, its place among the original ones."""
    count = int(len(poses) * 2.5) + 2
    pace = rng.triangular(-1, 0, 1) * 1.3 + 0.35 * drift(count, 1, _DRIFT_SAMPLES, rng)[:, 0]
    places = np.cumsum(np.exp(np.clip(_PACE * strength * pace, -0.9, 0.9)), dtype=float)
    places -= places[0]
    places = places[places <= len(poses) - 1]
    varied = resampled(np.arange(len(poses), dtype=float), poses, places)

    _reshape_arms(varied, rng, strength)
    varied[:, GAZE:] *= np.exp(0.2 * strength * rng.standard_normal())
    # The head is held another way, glances about, and bobs in speech.
    turn = 0.1 * rng.standard_normal(3) * (1, 1, 0.3)
    turn = turn + rng.random() * drift(len(varied), 3, 30, rng) * (0.12, 0.05, 0.03)
    turn = strength * (turn + rng.random() * drift(len(varied), 3, 4, rng) * (0.02, 0.03, 0.015))
    varied[:, GAZE:HEAD] += turn
    varied[:, HEAD:] += turn
    varied[:, NOSE : NOSE + 2] += 0.07 * strength * rng.standard_normal(2)
    varied[:, FACING] *= rng.uniform(0.9, 1.05)
    varied[:, TILT] += 0.04 * strength * rng.standard_normal()
    varied += strength * _DRIFT * drift(len(varied), SIZE, _DRIFT_SAMPLES, rng) * rng.random()
    varied += _JITTER * 2 * rng.random() ** 2 * rng.standard_normal(varied.shape, np.float32)
    if rng.random() < _SLOW_CAMERA_SHARE and len(varied) > 3:
        even, sparse = np.arange(len(varied), dtype=float), np.arange(0, len(varied), 1.5)
        varied = resampled(sparse, resampled(even, varied, sparse), even)
    return varied, places


def _reshape_arms(poses: np.ndarray, rng: np.random.Generator, strength: float) -> None:
    """Longer or shorter arms, which make the gesture larger, tilted or in another place."""
    linear = np.eye(3) * np.exp(strength * (0.06 * rng.standard_normal() + rng.normal(0, 0.05, 3)))
    linear[:2] += strength * rng.normal(0, 0.05, (2, 3))
    shift = strength * rng.normal(0, 0.09, 3)
    for side, outwards in ((LEFT, 1), (RIGHT, -1)):
        lifted = np.clip(poses[:, side + HAND + 1, None] - AT_REST[HAND + 1], 0, 1)
        for first, share in ((side + HAND, 1.0), (side + ELBOW, 0.5)):
            moved = poses[:, first : first + 3] @ linear.T
            poses[:, first : first + 3] = moved + share * lifted * shift * (outwards, 1, 1)
