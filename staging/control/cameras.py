"""Skeletons as the landmarks that a camera's tracker would give."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import BODY_POINTS, HAND_POINTS, Joint, Landmarks, Poses
from kinetrace.core.representation.landmarks.poses import PoseNormaliser, resampled
from kinetrace.core.tracking.depth.joints import LANDMARK_ROWS, JointTracker
from kinetrace.core.training.augmentation.poses import drift
from kinetrace.core.training.augmentation.variation import rotation
from staging import Conditions
from staging import skeletons as sk
from staging.capsules import CapsuleVideo
from staging.control.hands import hand_points, restless_shapes

PICTURE = (640, 480)
_LARGEST_PICTURE = (1280, 1280)
_FOCAL_PX = 560.0
_PALM_MM = 90.0
_SPACING_MM = 16.0
_ROWS = {
    Joint.NOSE: [sk.HEAD],
    Joint.LEFT_SHOULDER: sk.SHOULDERS,
    Joint.LEFT_ELBOW: sk.ELBOWS,
    Joint.LEFT_WRIST: sk.WRISTS,
    Joint.LEFT_INDEX: sk.HANDS,
    Joint.LEFT_HIP: sk.HIPS,
    Joint.LEFT_KNEE: sk.KNEES,
    Joint.LEFT_ANKLE: sk.ANKLES,
}
_ARMS = np.arange(Joint.LEFT_ELBOW, Joint.LEFT_HIP)


class Track(NamedTuple):
    """One person's landmarks at RATE_HZ, as arrays with time first. Metric ones are in mm."""

    bodies: np.ndarray
    hands: np.ndarray
    heads: np.ndarray
    is_metric: bool

    @classmethod
    def of_bodies(cls, bodies: np.ndarray, is_metric: bool) -> Track:
        hands = np.broadcast_to(np.float32("nan"), (len(bodies), 2, HAND_POINTS, 3))
        return cls(bodies, hands, hands[:, 0, 0], is_metric)

    def poses(self) -> np.ndarray:
        """Where nobody is seen, the nearest poses stand in."""
        poses = PoseNormaliser().run(self.bodies, self.hands, self.heads, self.is_metric)
        seen = np.flatnonzero(np.isfinite(poses[:, 0]))
        if len(seen) in (0, len(poses)):
            return poses
        return resampled(seen.astype(float), poses[seen], np.arange(len(poses), dtype=float))

    def frames(self) -> Iterator[Frame]:
        """As a landmark file would give them."""
        for n, parts in enumerate(zip(self.bodies, self.hands, self.heads, strict=True)):
            yield Frame(n / sk.RATE_HZ, poses=Poses(_LARGEST_PICTURE, {1: Landmarks(*parts)}))


def in_space(joints_mm: np.ndarray) -> Track:
    """The skeleton itself, as a perfect depth tracker would find it."""
    bodies = np.full((len(joints_mm), BODY_POINTS, 4), np.nan, np.float32)
    bodies[..., 3] = 0
    for first, rows in _ROWS.items():
        bodies[:, first : first + len(rows), :3] = joints_mm[:, rows]
        bodies[:, first : first + len(rows), 3] = 1
    return Track.of_bodies(bodies, is_metric=True)


def turned(joints_mm: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Seen from elsewhere, with the shoulders' usual place at the origin."""
    centre_mm = np.median(joints_mm[:, sk.SHOULDERS].mean(axis=1), axis=0)
    matrix = rotation(*rng.triangular(-1, 0, 1, 3) * (40, 20, 6))
    return ((joints_mm - centre_mm) @ matrix.T).astype(np.float32)


def through_depth_camera(joints_mm: np.ndarray, rng: np.random.Generator) -> Track:
    """Drawn as a capsule body, whose joints Kinetrace's own tracker then finds."""
    turn_deg, distance_mm = rng.triangular(-35, 0, 35), rng.uniform(1800, 3800)
    conditions = Conditions(fps=sk.RATE_HZ, turn_deg=turn_deg, distance_mm=distance_mm)
    video, tracker = CapsuleVideo(joints_mm, conditions, int(rng.integers(1 << 30))), JointTracker()
    bodies = np.full((len(joints_mm), BODY_POINTS, 4), np.nan, np.float32)
    for body, points_mm in zip(bodies, video.points(_SPACING_MM), strict=True):
        if (joints := tracker.step(points_mm, _SPACING_MM, 1 / sk.RATE_HZ)) is not None:
            body[list(LANDMARK_ROWS)] = joints
    return Track.of_bodies(bodies, is_metric=True)


def projected(joints_mm: np.ndarray, rng: np.random.Generator) -> Track:
    """Straight into a picture, from 2 to 3.5 m, with half a pixel of noise and no other fault."""
    bodies = in_space(joints_mm - np.median(joints_mm[:, sk.SHOULDERS], axis=(0, 1))).bodies
    _project(bodies, rng.uniform(2000, 3500), 300)
    bodies[..., :3] += rng.normal(0, 0.5, bodies[..., :3].shape)
    return Track.of_bodies(bodies, is_metric=False)


def _project(points: np.ndarray, distance_mm: float, lift_mm: float) -> None:
    points[..., 1] += lift_mm
    away_mm = np.maximum(distance_mm + points[..., 2:3], 300)
    points[..., :2] = points[..., :2] * (_FOCAL_PX / away_mm) * (1, -1) + np.divide(PICTURE, 2)
    points[..., 2] *= _FOCAL_PX / distance_mm


def through_webcam(
    joints_mm: np.ndarray, rng: np.random.Generator, shapes: np.ndarray | None = None
) -> Track:
    """In a picture, with the faults of the body network: a wild z, a lost arm, swapped sides."""
    count, distance_mm = len(joints_mm), float(np.exp(rng.uniform(np.log(1100), np.log(5000))))
    bodies = in_space(turned(joints_mm, rng)).bodies
    wrists, fingers = bodies[:, 15:17, :3], bodies[:, 19:21, :3]
    fingers += (fingers - wrists) * rng.uniform(0, 0.7)  # A knuckle or a fingertip, not the palm
    if rng.random() < 0.6:
        for first in (17, 21):  # The little finger and the thumb
            bodies[:, first : first + 2] = bodies[:, 19:21]
            bodies[:, first : first + 2, :3] += rng.normal(0, 18, (2, 3)) - 0.15 * (
                fingers - wrists
            )
    bodies[:, 0, 1] -= rng.uniform(0, 70)
    if shapes is None:
        shapes = np.stack([restless_shapes(count, rng) for _ in range(2)], axis=1)
    hands = np.stack([hand_points(shapes[:, side], not side) for side in range(2)], axis=1)
    hands = hands * _PALM_MM * rng.normal(1, 0.08, 3) + wrists[:, :, None]
    hands += rng.normal(0, 3, (HAND_POINTS, 3))
    is_seen = (wrists[..., 1] > rng.uniform(-480, -250)) & (
        drift(count, 2, 6, rng) < rng.uniform(0, 4)
    )
    hands[~is_seen | (rng.random() < 0.2)] = np.nan

    lift_mm = rng.uniform(-150, 450)
    _project(bodies, distance_mm, lift_mm)
    _project(hands, distance_mm, lift_mm)
    px_a_mm, chance = _FOCAL_PX / distance_mm, rng.random()
    if chance < 0.55:
        bodies[..., 2] *= rng.uniform(1.2, 2.8)
        wander = drift(count, 2, rng.uniform(2, 10), rng) * rng.uniform(0.2, 1) + rng.normal(
            -0.5, 0.9, 2
        )
        bodies[:, _ARMS, 2] += np.tile(wander, 5) * 170 * px_a_mm
    elif chance < 0.62:  # Another program's landmark file may have no z
        bodies[..., 2] = 0
    if rng.random() < 0.35:  # Waist up, or at a desk
        edge_px = np.median(bodies[:, 11, 1]) + rng.uniform(220, 480) * px_a_mm
        bodies[..., 3] *= np.nan_to_num((edge_px - bodies[..., 1]) / (80 * px_a_mm)).clip(0.01, 1)
    for start in np.flatnonzero(rng.random(count) < 0.005 * (rng.random() < 0.3)):
        swapped = bodies[start : start + rng.integers(1, 3)]
        swapped[:, _ARMS] = swapped[:, _ARMS.reshape(-1, 2)[:, ::-1].ravel()]
    return Track(bodies, hands.astype(np.float32), np.full((count, 3), np.nan, "f"), False)
