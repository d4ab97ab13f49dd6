"""Poses to learn from: real ones, the rare ones more often, and invented arms and seats."""

from collections.abc import Sequence

import numpy as np

from kinetrace.devices.simulation.scene.mesh import rotation
from staging.capsules import body_size, with_hands
from staging.skeletons import (
    ANKLES,
    ELBOWS,
    HANDS,
    HEAD,
    HIPS,
    KNEES,
    SHOULDERS,
    WRISTS,
    SkeletonRecording,
)

_BIN_MM = 200.0
_RARITY_POWER = 0.6  # 0 would draw frames evenly, and 1 places of the hands
_INVENTED_SHARE = 0.35
_SEATED_SHARE = 0.15
# Where people put a hand: the middle and the spread (out, up, back), from between the shoulders.
_PLACES_MM = np.array(
    [
        [(250, 50, -250), (250, 280, 200)],  # Anywhere in front
        [(250, 50, -250), (250, 280, 200)],
        [(380, 200, -120), (130, 130, 110)],  # Waving
        [(200, 520, -60), (180, 80, 120)],  # Overhead
        [(700, 0, -50), (100, 250, 150)],  # Out to the side
        [(150, 0, -550), (150, 130, 80)],  # Pushing
        [(40, 170, -190), (80, 80, 60)],  # Before the face
        [(20, -120, -220), (120, 110, 80)],  # Before the chest
        [(130, -420, -230), (90, 70, 110)],  # On a lap or a desk
        [(210, -400, -30), (30, 50, 40)],  # On the hip
        [(260, -520, -40), (80, 40, 100)],  # Hanging
    ]
)


class Poses:
    """Draws joints (17, 3) of an average adult's size, from between the shoulders."""

    def __init__(self, recordings: Sequence[SkeletonRecording]) -> None:
        joints = [with_hands(each.joints_mm) for each in recordings]
        self._joints = np.concatenate([each / body_size(each) for each in joints])
        self._joints -= self._joints[:, SHOULDERS].mean(axis=1, keepdims=True)
        _mend_arms(self._joints)
        hands = np.rint(self._joints[:, HANDS] / _BIN_MM).reshape(-1, 6)
        _, bins, counts = np.unique(hands, axis=0, return_inverse=True, return_counts=True)
        # A place seen only a few times is more likely a glitch than a rare pose.
        weights = np.maximum(counts[bins], 30) ** -_RARITY_POWER * _is_whole(self._joints)
        self._ladder = np.cumsum(weights) / weights.sum()

    def draw(self, random: np.random.Generator) -> np.ndarray:
        joints = self._joints[np.searchsorted(self._ladder[:-1], random.random())].copy()
        if random.random() < _INVENTED_SHARE and _is_square(joints):
            _invent_arms(joints, random)
        if random.random() < _SEATED_SHARE:
            thigh = random.normal((0, -60, -400), (0, 70, 30))
            joints[KNEES] = joints[HIPS] + thigh + np.outer((1, -1), (random.normal(40, 50), 0, 0))
            joints[ANKLES] = joints[KNEES] + random.normal((0, -390, 0), (30, 20, 100))
        # Trackers and people differ in where the head is, and in the length of the arms.
        joints[HEAD] *= random.uniform(185, 300) / np.linalg.norm(joints[HEAD])
        joints[HEAD] += random.normal(0, (15, 1, 20))
        return joints


def _mend_arms(joints: np.ndarray) -> None:
    """Bring the bones that a tracker stretched or shrank back to a human length."""
    chain = (SHOULDERS, ELBOWS, WRISTS, HANDS)
    bones = np.diff(joints[:, chain], axis=1)
    lengths = np.linalg.norm(bones, axis=3, keepdims=True) + 1e-3
    for number, (least, most) in enumerate(((215, 310), (200, 285), (55, 95))):
        stretch = lengths[:, number].clip(least, most) / lengths[:, number]
        joints[:, chain[number + 1]] = joints[:, chain[number]] + bones[:, number] * stretch


def _is_whole(joints: np.ndarray) -> np.ndarray:
    width = joints[:, SHOULDERS[0]] - joints[:, SHOULDERS[1]]
    trunk = np.linalg.norm(joints[:, HIPS].mean(axis=1), axis=1)
    is_wide = np.linalg.norm(width, axis=1) > 220
    return is_wide & (width[:, 0] > 60) & (trunk > 250) & (joints[:, HEAD, 1] > 60)


def _is_square(joints: np.ndarray) -> bool:
    """Whether the trunk is upright and faces the camera, as invented arms assume."""
    return abs(joints[SHOULDERS[0], 2]) < 70 and np.abs(joints[HIPS].mean(axis=0)[::2]).max() < 120


def _invent_arms(joints: np.ndarray, random: np.random.Generator) -> None:
    kind = random.choice(("one", "apart", "alike", "together"), p=(0.35, 0.25, 0.25, 0.15))
    first, second = (random.normal(*place) for place in random.choice(_PLACES_MM, 2))
    if kind == "together":
        first[0] = abs(random.normal(30, 30))
    if kind in ("alike", "together"):
        second = first + random.normal(0, 25, 3)
    sides = random.permutation(2)[: 1 if kind == "one" else 2]
    for side, target in zip(sides, (first, second), strict=False):
        if abs(target[0]) < 170 and target[1] < 330:  # Out of the trunk and the head
            target[2] = min(target[2], -random.uniform(120, 170))
        _reach(joints, side, target * (1 - 2 * side, 1, 1), random)


def _reach(joints: np.ndarray, side: int, target: np.ndarray, random: np.random.Generator) -> None:
    """Put a hand at the target, or as near as it reaches, with the elbow down and out."""
    shoulder = joints[SHOULDERS[side]]
    upper, lower = random.uniform(230, 300), random.uniform(290, 350)
    distance = np.linalg.norm(target - shoulder)
    along = (target - shoulder) / distance
    distance = np.clip(distance, 150, 0.995 * (upper + lower))
    bend = random.normal((0.6 * (1 - 2 * side), -1, 0.1), 0.35)
    bend -= along * (bend @ along)
    forward = (upper**2 - lower**2 + distance**2) / (2 * distance)
    aside = np.sqrt(max(upper**2 - forward**2, 0))
    elbow = shoulder + forward * along + aside * bend / np.linalg.norm(bend)
    hand = shoulder + distance * along
    wrist = hand + 0.24 * (elbow - hand)
    flexion = rotation(0, random.normal(0, 22)) @ rotation(2, random.normal(0, 15))
    joints[ELBOWS[side]], joints[WRISTS[side]] = elbow, wrist
    joints[HANDS[side]] = wrist + flexion @ (hand - wrist)
