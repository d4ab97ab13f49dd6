"""A nod, a tilt of the head and a lifted finger, made up on real landmarks. No clip shows these."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from kinetrace.core.events import Label
from kinetrace.core.landmarks import Joint
from kinetrace.core.training.augmentation.poses import drift
from staging.control.cameras import Track
from staging.control.hands import SHAPE_SIZE, hand_points
from staging.skeletons import RATE_HZ

SMALL_GESTURES = ("nod", "tilt", "finger")
# How far the head with the shoulders, and the arms, may stray. In shoulder widths.
_FIDGETS = ((slice(Joint.LEFT_ELBOW), 0.12), (slice(Joint.LEFT_ELBOW, Joint.LEFT_HIP), 0.2))
_FACE = slice(0, 11)
_RESTING_HAND = np.array([0.4, 0.55, 0.6, 0.6, 0.6, 0.3, 2.6, 0.6, -0.6])


def with_small_gestures(
    idle: np.ndarray, names: Sequence[str], rng: np.random.Generator, has_details: bool
) -> tuple[Track, tuple[Label, ...]]:
    """`idle` bodies (n, 33, 4), talking and fidgeting, with these gestures some seconds apart.

    has_details: with the hand's and the face's own landmarks, as from Kinetrace's tracker.
    """
    starts = np.cumsum(rng.uniform(4.5, 8, len(names) + 1))
    count = int(starts[-1] * RATE_HZ)
    bodies = _calmed(idle)[np.resize(np.r_[: len(idle), len(idle) - 1 : 0 : -1], count)].copy()
    # Degrees of pitch, yaw and roll: the small bobs of speech, and slow glances.
    angles = drift(count, 3, 4, rng) * (1.5, 1.2, 0.7) + drift(count, 3, 30, rng) * (2.5, 6, 1.5)
    shapes = _RESTING_HAND + 0.04 * drift(count, SHAPE_SIZE, 10, rng)
    labels = []
    for name, start in zip(names, starts.tolist(), strict=False):
        seconds, size = rng.uniform(0.8, 1.25), rng.uniform(0.8, 1.25)
        done = np.clip((np.arange(count) / RATE_HZ - start) / seconds, 0, 1)
        hump = size * np.sin(np.pi * done) ** 2
        if name == "nod":
            angles[:, 0] += 15 * size * np.sin(2 * np.pi * done) ** 2
        elif name == "tilt":
            angles[:, 2] += 18 * hump
        else:
            shapes[:, 2] -= 0.55 * np.minimum(hump, 1)
        labels.append(
            Label(start - rng.uniform(0, 0.3), start + seconds + rng.uniform(0, 0.3), name)
        )

    shoulders = bodies[:, [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER], :3]
    width_px = float(np.median(np.ptp(shoulders[..., 0], axis=1)))
    ears = bodies[:, [Joint.LEFT_EAR, Joint.RIGHT_EAR], :3].mean(axis=1, keepdims=True)
    # The body network's z is too deep, and the head turns about the neck.
    face = (bodies[:, _FACE, :3] - ears) * (1, 1, 0.45) - (0, 0.2 * width_px, 0)
    turns = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
    bodies[:, _FACE, :2] += (face @ turns.transpose(0, 2, 1) - face)[..., :2]

    hand = hand_points(shapes, is_left=False) * 0.28 * width_px * (1, -1, 1)
    hand += rng.normal(0, 0.004 * width_px, hand.shape)
    bodies[:, Joint.RIGHT_INDEX, :2] += (hand[:, 8] - hand[0, 8])[:, :2] * 0.6
    bodies[:, Joint.RIGHT_WRIST : Joint.LEFT_HIP : 2, 3] = 1
    track = Track.of_bodies(bodies, is_metric=False)
    if has_details:
        hands = track.hands.copy()
        hands[:, 1] = hand + bodies[:, Joint.RIGHT_WRIST, None, :3]
        heads = angles[:, [1, 0, 2]] + rng.normal(0, 0.7, angles.shape)
        track = track._replace(hands=hands, heads=heads.astype(np.float32))
    return track, tuple(labels)


def _calmed(bodies: np.ndarray) -> np.ndarray:
    """With each part's movement shrunk to a fidget, since nobody in the streams sits still."""
    left, right = bodies[:, Joint.LEFT_SHOULDER, :2], bodies[:, Joint.RIGHT_SHOULDER, :2]
    width_px, calmed = np.median(np.abs(left - right)[:, 0]), bodies.copy()
    for rows, widths in _FIDGETS:
        usual = np.median(bodies[:, rows], axis=0)
        reach_px = np.ptp(bodies[:, rows, :2], axis=0).max()
        calmed[:, rows] = usual + (bodies[:, rows] - usual) * min(1, widths * width_px / reach_px)
    return calmed


def stillest(bodies: np.ndarray, count: int) -> tuple[float, np.ndarray]:
    """The stretch of `count` samples in which the wrists move least, and how far they do."""
    wrists = bodies[:, [Joint.LEFT_WRIST, Joint.RIGHT_WRIST], :2]
    speeds = np.nan_to_num(np.abs(np.diff(wrists, axis=0)).sum(axis=(1, 2)), nan=1e6)
    ways = np.convolve(speeds, np.ones(count), "valid")
    first = int(ways.argmin())
    return float(ways[first]), bodies[first : first + count]
