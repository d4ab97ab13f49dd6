"""Taught sliders: a few poses, each with a number, and an ELM that fills in between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.reduction import Reduced
from kinetrace.core.errors import KinetraceError
from kinetrace.core.landmarks import SHOULDERS, VISIBLE, Joint, Landmarks

REPRESENTATION = "pose/1"
POSE_FEATURES = 24

_ELBOWS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
_POINTS = [*_ELBOWS, Joint.LEFT_WRIST, Joint.RIGHT_WRIST, Joint.NOSE]
_SHOULDERS_AN_UPPER_ARM = 1.15
_FINGER_TIPS, _KNUCKLE = [8, 12, 16, 20], 9
_FINGER_WEIGHT = 0.5  # Makes opening a hand about as large as moving a forearm
# In body sizes. A joint that differs less between the poses is not what the slider is about.
_LEAST_DIFFERENCE, _LEAST_SHARE_OF_LARGEST = 0.12, 0.3
_ROWS_A_SPAN = 120
_JITTER = 0.03  # As a share of the distance between the farthest poses
_SPREAD_RADIANS = 3.0  # What a node is fed over that distance. More would ripple in between
_MIXTURES = 24


class _FitSettings:
    seed, hidden_nodes, activation = 0, 200, "sin"


def seen_points(landmarks: Landmarks) -> np.ndarray:
    body = landmarks.body
    return (body[:, 3] >= VISIBLE) & np.isfinite(body[:, :3]).all(axis=1)


def body_size_px(landmarks: Landmarks) -> float:
    """The shoulders' width, judged from an upper arm if they are turned away. NaN if unknown."""
    shoulders, elbows = landmarks.body[SHOULDERS, :2], landmarks.body[_ELBOWS, :2]
    arms = np.linalg.norm(elbows - shoulders, axis=1)[seen_points(landmarks)[_ELBOWS]]
    width = math.dist(*shoulders)
    return max(width, _SHOULDERS_AN_UPPER_ARM * float(arms.max(initial=0)), 1.0)


def pose_features(landmarks: Landmarks) -> np.ndarray:
    """A pose apart from where the person stands and how large they are. NaN where unseen.

    Elbows, wrists and nose from the shoulders' middle; the shoulders' tilt; how far each wrist is
    forward, where depth measures it; and each hand's finger lengths and pinch.
    """
    body, size_px = landmarks.body, body_size_px(landmarks)
    middle = body[SHOULDERS, :3].mean(axis=0)
    points = (body[_POINTS, :3] - middle) / size_px
    # MediaPipe's guess at a wrist below the picture is rough, but says rightly that it is down.
    tilt = (body[SHOULDERS[0], :2] - middle[:2]) / size_px
    forward = points[2:4, 2] if landmarks.body_mm is not None else np.full(2, np.nan)
    fingers = np.full((2, 5), np.nan)
    if (hands := landmarks.hands) is not None:
        palms = np.linalg.norm(hands[:, _KNUCKLE] - hands[:, 0], axis=1, keepdims=True)
        fingers[:, :4] = np.linalg.norm(hands[:, _FINGER_TIPS] - hands[:, :1], axis=2)
        fingers[:, 4] = np.linalg.norm(hands[:, 4] - hands[:, 8], axis=1)
        fingers *= _FINGER_WEIGHT / np.maximum(palms, 1e-3)
    return np.concatenate([points[:, :2].ravel(), tilt, forward, fingers.ravel()])


def typical_pose(samples: Sequence[np.ndarray]) -> np.ndarray:
    """The median of a pose that was held, without what was unseen for a fifth of that time."""
    stacked = np.array(samples, float).reshape(-1, POSE_FEATURES)
    is_seen = np.isfinite(stacked).sum(axis=0) >= max(0.8 * len(stacked), 1)
    if not is_seen.any():
        raise KinetraceError("No arms were seen. Face the camera, with your shoulders in view.")
    pose = np.full(POSE_FEATURES, np.nan)
    pose[is_seen] = np.nanmedian(stacked[:, is_seen], axis=0)
    return pose


@dataclass(frozen=True, slots=True)
class Slider:
    """Looks only at the features that tell its poses apart, so the other arm stays free.

    uses: which features those are. low, high: the least and greatest number that was taught.
    """

    elm: Elm
    uses: np.ndarray
    low: float
    high: float

    @classmethod
    def fit(cls, poses: np.ndarray, values: Sequence[float]) -> Slider:
        """From (n, POSE_FEATURES) typical poses. The same poses give the same slider."""
        numbers = np.array(values, float)
        if len(set(values)) < 2:
            raise KinetraceError("A slider needs at least two poses with different numbers.")
        low, high = float(numbers.min()), float(numbers.max())
        targets = (numbers - low) / (high - low) - 0.5
        ranges = np.nan_to_num(np.ptp(poses, axis=0))
        uses = ranges >= max(_LEAST_DIFFERENCE, _LEAST_SHARE_OF_LARGEST * ranges.max())
        poses = poses[:, uses]
        distances = np.linalg.norm(poses[:, None] - poses, axis=2)
        for first, second in np.argwhere(distances < _LEAST_DIFFERENCE):
            if abs(targets[first] - targets[second]) > 0.2:
                raise KinetraceError(
                    f"The poses for {values[first]:g} and {values[second]:g} look the same. "
                    "Make them more different, with the arms or hands in view."
                )
        # Only the directions in which the poses differ reach the ELM, in random mixtures, because
        # its weights of +1 and -1 would give every node the same wavelength along a single one.
        mean = poses.mean(axis=0)
        _, strengths, axes = np.linalg.svd(poses - mean, full_matrices=False)
        axes = axes[strengths > 0.05 * strengths[0]] * _SPREAD_RADIANS / distances.max()
        axes = np.random.default_rng(0).normal(0, _MIXTURES**-0.5, (_MIXTURES, len(axes))) @ axes
        reduction = Reduced(mean.astype(np.float32), axes.astype(np.float32))
        rows, wanted = _between(poses, targets, distances)
        settings, groups = _FitSettings(), np.arange(len(rows))
        elm = Elm.regress(reduction, reduction.reduce(rows), wanted[:, None], groups, settings)
        return cls(elm, uses, low, high)

    def read(self, pose: np.ndarray) -> float | None:
        """None while something that it looks at is unseen."""
        features = pose[self.uses]
        if not np.isfinite(features).all():
            return None
        share = float(self.elm.scores(features[None])[0, 0]) + 0.5
        return self.low + (self.high - self.low) * min(max(share, 0), 1)


def _between(
    poses: np.ndarray, targets: np.ndarray, distances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows on the way from each pose to the nearest of the next number, and past the ends."""
    rng, levels = np.random.default_rng(0), np.unique(targets)
    spans = set()
    for lower, upper in pairwise(levels):
        these, those = np.flatnonzero(targets == lower), np.flatnonzero(targets == upper)
        spans |= {(one, those[distances[one, those].argmin()]) for one in these}
        spans |= {(these[distances[one, these].argmin()], one) for one in those}
    rows, wanted = [], []
    for first, second in sorted(spans):
        before, beyond = targets[first] == levels[0], targets[second] == levels[-1]
        shares = np.linspace(-0.5 * before, 1 + 0.5 * beyond, _ROWS_A_SPAN)
        rows.append(poses[first] + shares[:, None] * (poses[second] - poses[first]))
        wanted.append(targets[first] + shares * (targets[second] - targets[first]))
    stacked = np.concatenate(rows)
    jitter = rng.normal(0, _JITTER * distances.max(), stacked.shape)
    return (stacked + jitter).astype(np.float32), np.concatenate(wanted)
