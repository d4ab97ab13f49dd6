"""Trees whose leaves vote for where the joints are.

After Girshick and others, "Efficient regression of general-activity human poses from depth
images" (2011).
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.front import place_of
from kinetrace.core.tracking.depth.joints.layout import OTHER_SIDE
from kinetrace.core.tracking.depth.joints.probes import HANDEDNESS, OWN_CELL, TURN, answer

# A branch's children are nodes `next` (for answers below the threshold) and `next` + 1.
# A leaf has no term, and holds `threshold` votes from `~next` on.
NODE = np.dtype(
    [
        *((name, np.int8) for name in ("first_out", "first_down", "second_out", "second_down")),
        ("anchor", np.uint8),
        ("term", np.uint8),
        ("threshold", np.int16),
        ("next", np.int32),
    ]
)
# A vote is a row of int8: the joint, the way to it (out, up, back) and the percentage who agreed.
VOTE_SIZE = 5
VOTE_STEP_MM = 6.0
_ELECTORATE = 550  # All of a body's probes together weigh as much as this many sure votes
_STORED_FIELDS = ("first_out", "first_down", "second_out", "second_down", "anchor", "term")


class Forest(NamedTuple):
    """Trees in one array, each breadth first from its root."""

    roots: np.ndarray
    nodes: np.ndarray
    votes: np.ndarray

    @classmethod
    def linked(cls, roots: np.ndarray, nodes: np.ndarray, votes: np.ndarray) -> Forest:
        """With each node's `next` filled in, which follows from the order."""
        is_leaf = nodes["term"] == 0
        counts = np.where(is_leaf, nodes["threshold"], 0)
        trees_begun = np.searchsorted(roots, np.arange(len(nodes)), side="right")
        children = trees_begun + 2 * (np.cumsum(~is_leaf) - 1)
        nodes["next"] = np.where(is_leaf, ~(np.cumsum(counts) - counts), children)
        return cls(roots.astype(np.int32), nodes, np.ascontiguousarray(votes))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Forest:
        thresholds = arrays[f"{name}_thresholds"]
        nodes = np.zeros(len(thresholds), NODE)
        nodes["threshold"] = thresholds
        for field, values in zip(_STORED_FIELDS, arrays[f"{name}_questions"], strict=True):
            nodes[field] = values
        return cls.linked(arrays[f"{name}_roots"], nodes, arrays[f"{name}_votes"].T)

    def as_arrays(self, name: str) -> dict[str, np.ndarray]:
        """Field by field, which compresses best."""
        return {
            f"{name}_roots": self.roots,
            f"{name}_questions": np.array([self.nodes[each] for each in _STORED_FIELDS], np.int8),
            f"{name}_thresholds": self.nodes["threshold"],
            f"{name}_votes": np.ascontiguousarray(self.votes.T),
        }


@kernel
def find_leaves(
    roots: np.ndarray, nodes: np.ndarray, front: np.ndarray, probes: np.ndarray
) -> np.ndarray:
    """The leaf that each probe reaches.

    Neighbouring probes take turns among the trees. That is nearly as good as asking every tree
    about each of them, for a fraction of the work.
    """
    leaves, walking = np.empty(len(probes), np.uint32), np.empty(len(probes), np.uint32)
    for i in range(len(probes)):
        leaves[i], walking[i] = roots[np.uint32(probes[i, TURN]) % np.uint32(len(roots))], i
    # All go down a level together and without a branch, so they wait for memory together.
    count = len(probes)
    while count:
        still_walking = np.uint32(0)
        for i in range(count):
            probe = walking[i]
            node = nodes[leaves[probe]]
            child = node["next"] + (answer(front, probes, probe, node) >= node["threshold"])
            is_branch = node["next"] >= 0
            leaves[probe] += (child - leaves[probe]) * is_branch
            walking[still_walking] = probe
            still_walking = np.uint32(still_walking + is_branch)
        count = int(still_walking)
    return leaves


@kernel
def cast_votes(
    roots: np.ndarray,
    nodes: np.ndarray,
    votes: np.ndarray,
    front: np.ndarray,
    corner: np.ndarray,
    probes: np.ndarray,
    joint_count: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Ballots (joints, 4, room), as rows of x, y, z and weight; and how many each joint has."""
    leaves = find_leaves(roots, nodes, front, probes)
    ballots = np.empty((joint_count, 4, leaves.size), np.float32)
    counts = np.zeros(joint_count, np.uint32)
    for probe in range(len(probes)):
        cell, handedness = probes[probe, OWN_CELL], probes[probe, HANDEDNESS]
        x, y, z = place_of(cell, front[cell], corner)
        leaf = nodes[leaves[probe]]
        first = np.uint32(~leaf["next"])
        for vote in range(first, np.uint32(first + leaf["threshold"])):
            joint = np.uint32(votes[vote, 0])
            joint = joint if handedness > 0 else np.uint32(OTHER_SIDE[joint])
            slot = counts[joint]
            ballots[joint, 0, slot] = x + votes[vote, 1] * handedness * VOTE_STEP_MM
            ballots[joint, 1, slot] = y + votes[vote, 2] * VOTE_STEP_MM
            ballots[joint, 2, slot] = z + votes[vote, 3] * VOTE_STEP_MM
            ballots[joint, 3, slot] = (votes[vote, 4] * 0.01) ** 2 * _ELECTORATE / len(probes)
            counts[joint] += 1
    return ballots, counts
