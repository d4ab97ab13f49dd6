"""One person's joints, frame after frame."""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.arms import describe_arms, fill_gaps, support
from kinetrace.core.tracking.depth.joints.front import (
    CELL_COUNT,
    CELL_MM,
    NOTHING_MM,
    depth_at,
    draw_front,
)
from kinetrace.core.tracking.depth.joints.judge import HAND_ODDS, SCORE, judge
from kinetrace.core.tracking.depth.joints.layout import ELBOW, JOINT_COUNT, SHOULDER, WRIST
from kinetrace.core.tracking.depth.joints.proposals import find_neck, propose
from kinetrace.core.tracking.depth.joints.steadying import carry_beliefs, hold_back_leaps, smooth
from kinetrace.core.tracking.depth.joints.weights import Weights, bundled_weights

_HALF_SEEN_WEIGHT = 0.3  # Of votes; a joint in plain view gets ten times as much or more
_UNSEEN_VISIBILITY = 0.25
_LONG_AGO_S = 100.0
_NO_ARMS = np.zeros(0, np.float32), np.zeros((0, 4, 3), np.float32)


class JointTracker:
    """Finds the upper body's joints in one person's points. Make a new one for each track."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or bundled_weights()
        self._view = np.zeros(CELL_COUNT, np.uint8), np.zeros(3, np.float32)
        self._held_s = np.zeros(JOINT_COUNT)
        self._arms = [_NO_ARMS, _NO_ARMS]  # Each side's beliefs, and the arms that they are in
        self._joints = np.zeros((JOINT_COUNT, 4), np.float32)
        self._age_s = _LONG_AGO_S  # Of those arms and joints

    def step(self, points_mm: np.ndarray, spacing_mm: float, elapsed_s: float) -> np.ndarray | None:
        """float32 (JOINT_COUNT, 4): x, y and z like the points', and visibility from 0 to 1.

        A hidden joint has a likely place and little visibility. None if the points show no
        shoulders. The person is taken to face the camera rather than away from it.
        """
        self._age_s += float(elapsed_s)
        if not len(points_mm):
            return None
        weights, front = self._weights, np.empty(CELL_COUNT, np.uint8)
        corner = draw_front(np.ascontiguousarray(points_mm, np.float32), float(spacing_mm), front)
        neck_mm = find_neck(weights.neck, front, corner)
        if neck_mm[3] == 0:
            return None
        proposals = propose(weights.limbs, front, corner, neck_mm)
        fill_gaps(proposals, neck_mm)
        joints = proposals[:, 0].copy()
        joints[:, 3] /= joints[:, 3] + _HALF_SEEN_WEIGHT
        for side in (0, 1):
            arms_mm, features = describe_arms(proposals, neck_mm, side, front, corner)
            verdicts = judge(weights.judge, features, side, arms_mm)
            beliefs = carry_beliefs(verdicts[:, SCORE], arms_mm, *self._arms[side], self._age_s)
            self._arms[side] = beliefs, arms_mm
            best = beliefs.argmax()
            _attach(joints, side, arms_mm[best], verdicts[best, HAND_ODDS], proposals)
        view = front, corner
        hold_back_leaps(joints, self._joints, view, self._view, self._age_s, self._held_s)
        _doubt_unseen(joints, front, corner)
        smooth(joints, self._joints, self._age_s)
        self._joints, self._view, self._age_s = joints, view, 0.0
        return joints.copy()


@kernel
def _attach(
    joints: np.ndarray, side: int, arm_mm: np.ndarray, hand_odds: float, proposals: np.ndarray
) -> None:
    for link in range(4):
        joint = SHOULDER + side + 2 * link
        for axis in range(3):
            joints[joint, axis] = arm_mm[link, axis]
        if joint >= WRIST:
            joints[joint, 3] = 1 / (1 + np.exp(-hand_odds))
    weight = support(proposals[ELBOW + side], arm_mm[1])
    joints[ELBOW + side, 3] = weight / (weight + _HALF_SEEN_WEIGHT)


@kernel
def _doubt_unseen(joints: np.ndarray, front: np.ndarray, corner: np.ndarray) -> None:
    """A joint off the silhouette, as under a desk, is a guess, however good."""
    for i in range(len(joints)):
        nearest_mm = NOTHING_MM
        for row in range(-2, 3):
            for column in range(-2, 3):
                x, y = joints[i, 0] + column * CELL_MM, joints[i, 1] + row * CELL_MM
                nearest_mm = min(nearest_mm, depth_at(front, corner, x, y))
        if nearest_mm == NOTHING_MM:
            joints[i, 3] = min(joints[i, 3], _UNSEEN_VISIBILITY)
