"""From views to the examples on which the two forests grow."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.forest import VOTE_STEP_MM
from kinetrace.core.tracking.depth.joints.front import CELL_COUNT, draw_front, place_of
from kinetrace.core.tracking.depth.joints.layout import OTHER_SIDE
from kinetrace.core.tracking.depth.joints.probes import (
    HANDEDNESS,
    OWN_CELL,
    limb_probes,
    trunk_probes,
)
from scripts.joints.growing import Examples
from scripts.joints.views import View
from staging.skeletons import ELBOWS, HANDS, HEAD, HIPS, KNEES, SHOULDERS, UPPER_BODY, WRISTS

NECK_REACH_MM = np.array([600.0])
LIMB_REACH_MM = np.array([220.0, 260, 260, 330, 330, 300, 300, 360, 360, 220, 220])
_NECK_DOUBT_MM = 22.0  # About what the first forest misses by
_NECK_GRID_MM = 100.0


def _part_table() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each body part: its middle as weights of joints, its radius, and how often it is used.

    Parts come in pairs, left then right. Small ones are used more, so that more leaves go to them.
    """
    joint, rows = np.eye(17), []
    for side in (0, 1):
        shoulder, elbow, wrist, hand, hip, knee = (
            joint[pair[side]] for pair in (SHOULDERS, ELBOWS, WRISTS, HANDS, HIPS, KNEES)
        )
        inner = 0.75 * shoulder + 0.25 * joint[SHOULDERS[1 - side]]
        rows.append(
            [
                (1.4 * hand - 0.4 * wrist, 0, 1.0),
                (0.3 * hand + 0.7 * wrist, 0, 1.0),
                (0.6 * wrist + 0.4 * elbow, 0, 0.8),
                (elbow, 5, 0.6),
                ((elbow + shoulder) / 2, 5, 0.4),
                (shoulder, 20, 0.3),
                (joint[HEAD] + 0.05 * (shoulder - inner), 50, 0.2),
                (0.8 * inner + 0.2 * hip, 45, 0.2),
                (0.4 * inner + 0.6 * hip, 55, 0.2),
                (hip, 55, 0.2),
                ((hip + knee) / 2, 45, 0.2),
                (knee, 40, 0.2),
            ]
        )
    middles, radii, shares = zip(
        *(row for pair in zip(*rows, strict=True) for row in pair), strict=True
    )
    return np.array(middles, np.float32), np.array(radii, np.float32), np.array(shares)


_PART_MIDDLES, _PART_RADII_MM, _PART_SHARES = _part_table()


@dataclass(frozen=True, slots=True)
class Fronts:
    """Many views, as front maps with their corners and their 17 joints."""

    maps: np.ndarray
    corners: np.ndarray
    joints_mm: np.ndarray

    @classmethod
    def of(cls, views: Iterable[View], count: int) -> Fronts:
        maps = np.empty((count, CELL_COUNT), np.uint8)
        corners, joints = np.empty((count, 3), np.float32), np.empty((count, 17, 3), np.float32)
        for number, view in enumerate(islice(views, count)):
            corners[number] = draw_front(view.points_mm, view.spacing_mm, maps[number])
            joints[number] = view.joints_mm
        return cls(maps, corners, joints)


def neck_examples(fronts: Fronts, share: float, random: np.random.Generator) -> Examples:
    """A share of the trunk's probes. Their parts are the squares of a grid around the neck."""
    chosen = []
    for frame, (front, corner) in enumerate(zip(fronts.maps, fronts.corners, strict=True)):
        probes = trunk_probes(front, corner)
        probes = probes[random.random(len(probes)) < share]
        neck = fronts.joints_mm[frame, SHOULDERS].mean(axis=0, keepdims=True)
        chosen.append((probes, np.full(len(probes), frame), _ways(front, corner, probes, neck)))
    probes, frames, ways = map(np.concatenate, zip(*chosen, strict=True))
    out, up, back = np.rint(ways[:, 0].T * (VOTE_STEP_MM / _NECK_GRID_MM))
    is_near = (np.abs(out) <= 2) & (up >= -3) & (up <= 5) & (back <= 2)
    parts = np.where(is_near, 1 + (up + 3) * 5 + out + 2, 0)
    return Examples(probes, frames, parts.astype(np.uint8), ways)


def limb_examples(fronts: Fronts, share: float, random: np.random.Generator) -> Examples:
    """A share of the probes on the hands, and fewer of the rest."""
    chosen = []
    for frame, (front, corner) in enumerate(zip(fronts.maps, fronts.corners, strict=True)):
        joints = fronts.joints_mm[frame]
        doubt_mm = _NECK_DOUBT_MM * (3 if random.random() < 0.1 else 1)
        neck = random.normal(joints[SHOULDERS].mean(axis=0), doubt_mm).astype(np.float32)
        probes = limb_probes(front, corner, neck)
        draws = random.random(len(probes)) / share
        probes, draws = probes[draws < 1], draws[draws < 1]
        parts = _nearest_parts(front, corner, probes, _PART_MIDDLES @ joints)
        kept = draws < _PART_SHARES[parts]
        ways = _ways(front, corner, probes[kept], joints[UPPER_BODY])
        chosen.append((probes[kept], np.full(len(ways), frame), parts[kept], ways))
    return Examples(*map(np.concatenate, zip(*chosen, strict=True)))


@kernel
def _ways(
    front: np.ndarray, corner: np.ndarray, probes: np.ndarray, joints_mm: np.ndarray
) -> np.ndarray:
    ways = np.empty((len(probes), len(joints_mm), 3), np.int8)
    for i, probe in enumerate(probes):
        place = place_of(probe[OWN_CELL], front[probe[OWN_CELL]], corner)
        for joint in range(len(joints_mm)):
            seen_as = joint if probe[HANDEDNESS] > 0 else OTHER_SIDE[joint]
            for axis in range(3):
                steps = round((joints_mm[joint, axis] - place[axis]) / VOTE_STEP_MM)
                ways[i, seen_as, axis] = min(max(steps, -127), 127)
            ways[i, seen_as, 0] *= probe[HANDEDNESS]
    return ways


@kernel
def _nearest_parts(
    front: np.ndarray, corner: np.ndarray, probes: np.ndarray, middles_mm: np.ndarray
) -> np.ndarray:
    parts = np.empty(len(probes), np.uint8)
    for i, probe in enumerate(probes):
        x, y, z = place_of(probe[OWN_CELL], front[probe[OWN_CELL]], corner)
        least = np.inf
        for part in range(len(middles_mm)):
            dx, dy, dz = middles_mm[part, 0] - x, middles_mm[part, 1] - y, middles_mm[part, 2] - z
            gap = np.sqrt(dx**2 + dy**2 + dz**2) - _PART_RADII_MM[part]
            if gap < least:
                least, parts[i] = gap, part ^ (probe[HANDEDNESS] < 0)
    return parts
