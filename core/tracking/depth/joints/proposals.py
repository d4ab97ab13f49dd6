"""From one frame's points to a few proposals for each joint."""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.forest import Forest, cast_votes
from kinetrace.core.tracking.depth.joints.layout import ELBOW, HIP, JOINT_COUNT
from kinetrace.core.tracking.depth.joints.modes import find_modes
from kinetrace.core.tracking.depth.joints.probes import limb_probes, trunk_probes

PROPOSAL_COUNT = 3


def find_neck(forest: Forest, front: np.ndarray, corner: np.ndarray) -> np.ndarray:
    """The point between the shoulders, as x, y, z and a weight that is 0 if none was found."""
    ballots, counts = cast_votes(*forest, front, corner, trunk_probes(front, corner), 1)
    return _count(ballots, counts)[0, 0]


def propose(
    forest: Forest, front: np.ndarray, corner: np.ndarray, neck_mm: np.ndarray
) -> np.ndarray:
    """Proposals (JOINT_COUNT, PROPOSAL_COUNT, 4): x, y, z and weight, the heaviest first."""
    probes = limb_probes(front, corner, neck_mm)
    return _count(*cast_votes(*forest, front, corner, probes, JOINT_COUNT))


@kernel
def _count(ballots: np.ndarray, counts: np.ndarray) -> np.ndarray:
    proposals = np.zeros((len(counts), PROPOSAL_COUNT, 4), np.float32)
    for joint in range(len(counts)):
        wanted = PROPOSAL_COUNT if ELBOW <= joint < HIP else 1
        find_modes(ballots[joint], counts[joint], proposals[joint, :wanted])
    return proposals
