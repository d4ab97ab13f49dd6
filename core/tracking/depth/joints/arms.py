"""Whole arms, made of a proposed hand and a proposed elbow, and described for the judge.

Votes are local: they tell a hand from a chest well, but a hand from an elbow, or the left from
the right, much less so. What settles it is whether the whole arm makes sense.
"""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.front import NOTHING_MM, depth_at
from kinetrace.core.tracking.depth.joints.layout import ELBOW, HAND, HEAD, HIP, SHOULDER, WRIST
from kinetrace.core.tracking.depth.joints.proposals import PROPOSAL_COUNT

MAX_ARMS = (PROPOSAL_COUNT + 1) * PROPOSAL_COUNT
FEATURE_COUNT = 72
_UNIT_MM = 250.0  # Brings lengths to about 1
_MIN_WEIGHT_SHARE = 0.02  # Of the heaviest proposal
_SAME_PLACE_MM = 110.0
_WRIST_SHARE = 0.24  # Of the way from the hand to the elbow
# Where a joint that got no vote is put: out, up and back from between the shoulders.
_AT_REST_MM = np.array(
    [(0, 250, -20), (160, 0, 0), (200, -240, 0), (210, -440, -50), (210, -500, -70), (80, -390, 0)],
    np.float32,
)


@kernel
def fill_gaps(proposals: np.ndarray, neck_mm: np.ndarray) -> None:
    """Put the proposals that have no weight where the joint is at rest."""
    for joint in range(len(proposals)):
        for proposal in proposals[joint]:
            if proposal[3] == 0:
                _rest(joint, neck_mm, proposal)


@kernel
def _rest(joint: int, neck_mm: np.ndarray, place: np.ndarray) -> None:
    out, up, back = _AT_REST_MM[(joint + 1) // 2]
    place[0] = neck_mm[0] + (out if joint % 2 else -out)
    place[1], place[2] = neck_mm[1] + up, neck_mm[2] + back


@kernel
def describe_arms(
    proposals: np.ndarray, neck_mm: np.ndarray, side: int, front: np.ndarray, corner: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One side's arms (n, 4, 3), from shoulder to hand, and their features (n, FEATURE_COUNT).

    The right side (1) is described in a mirror. One hand is always offered at rest, since the
    true one may be behind the body or under a desk.
    """
    other, outwards = 1 - side, 1 - 2 * side
    hands = np.zeros((PROPOSAL_COUNT + 1, 4), np.float32)
    for h in range(PROPOSAL_COUNT):  # Assigning a slice takes seconds to compile
        for column in range(4):
            hands[h, column] = proposals[HAND + side, h, column]
    _rest(HAND + side, neck_mm, hands[-1])
    elbows, shoulder = proposals[ELBOW + side], proposals[SHOULDER + side, 0]
    arms = np.empty((MAX_ARMS, 4, 3), np.float32)
    features = np.zeros((MAX_ARMS, FEATURE_COUNT), np.float32)
    shared = 0
    for joint in (HEAD, SHOULDER + side, SHOULDER + other, HIP + side, ELBOW + other, HAND + other):
        shared = _put_place(features[0], shared, proposals[joint, 0], neck_mm, outwards)
    count = 0
    for h in range(len(hands)):
        if h < PROPOSAL_COUNT and hands[h, 3] <= _MIN_WEIGHT_SHARE * hands[0, 3]:
            continue
        for e in range(len(elbows)):
            if e and elbows[e, 3] <= _MIN_WEIGHT_SHARE * elbows[0, 3]:
                continue
            hand, elbow, arm, row = hands[h], elbows[e], arms[count], features[count]
            for axis in range(3):
                arm[0, axis], arm[1, axis], arm[3, axis] = shoulder[axis], elbow[axis], hand[axis]
                arm[2, axis] = hand[axis] + _WRIST_SHARE * (elbow[axis] - hand[axis])
            for i in range(shared):
                row[i] = features[0, i]
            at = _put_place(row, shared, hand, neck_mm, outwards)
            at = _put_place(row, at, elbow, neck_mm, outwards)
            at = _put_wrist(row, at, proposals[WRIST + side], arm[2], outwards)
            for place in (hand, elbow):
                for rival in (HAND + side, HAND + other, ELBOW + side, ELBOW + other):
                    row[at] = _loudness(support(proposals[rival], place))
                    at += 1
                for end in (shoulder, proposals[HAND + other, 0], proposals[ELBOW + other, 0]):
                    row[at] = distance_mm(place, end) / _UNIT_MM - 1
                    at += 1
            row[at], row[at + 1] = distance_mm(hand, elbow) / _UNIT_MM - 1, h == PROPOSAL_COUNT
            row[at + 2], row[at + 3] = _loudness(hands[0, 3]), _loudness(elbows[0, 3])
            at += 4
            # An arm lies on the surface or behind it, and ends at its hand.
            for share in (0.5, 0.8):
                at = _put_surface(row, at, shoulder, elbow, share, front, corner)
            for share in (0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5):
                at = _put_surface(row, at, elbow, hand, share, front, corner)
            count += 1
    return arms[:count], features[:count]


@kernel
def _put_place(
    row: np.ndarray, at: int, proposal: np.ndarray, origin_mm: np.ndarray, outwards: int
) -> int:
    for axis in range(3):
        row[at + axis] = (proposal[axis] - origin_mm[axis]) / _UNIT_MM
    row[at] *= outwards
    row[at + 3] = _loudness(proposal[3])
    return at + 4


@kernel
def _put_wrist(
    row: np.ndarray, at: int, wrists: np.ndarray, expected_mm: np.ndarray, outwards: int
) -> int:
    """The proposed wrist that is nearest to the expected one, if any is near."""
    nearest, least_mm = -1, 1.5 * _SAME_PLACE_MM
    for i in range(len(wrists)):
        apart_mm = distance_mm(wrists[i], expected_mm)
        if wrists[i, 3] > 0 and apart_mm < least_mm:
            nearest, least_mm = i, apart_mm
    if nearest >= 0:
        _put_place(row, at, wrists[nearest], expected_mm, outwards)
    return at + 4


@kernel
def _put_surface(
    row: np.ndarray,
    at: int,
    start_mm: np.ndarray,
    end_mm: np.ndarray,
    share: float,
    front: np.ndarray,
    corner: np.ndarray,
) -> int:
    """Whether a point along a bone shows against nothing, or how far the surface is behind it."""
    x = start_mm[0] + share * (end_mm[0] - start_mm[0])
    y = start_mm[1] + share * (end_mm[1] - start_mm[1])
    z = start_mm[2] + share * (end_mm[2] - start_mm[2])
    surface_mm = depth_at(front, corner, x, y)
    if surface_mm == NOTHING_MM:
        row[at] = 1
    else:
        row[at + 1] = min(max((surface_mm - z) / _SAME_PLACE_MM, -2), 2)
    return at + 2


@kernel
def support(proposals: np.ndarray, place_mm: np.ndarray) -> float:
    """The weight of those of a joint's proposals that are at a place."""
    weight = 0.0
    for i in range(len(proposals)):
        nearness = 1.5 - distance_mm(proposals[i], place_mm) / _SAME_PLACE_MM
        weight += proposals[i, 3] * min(max(nearness, 0), 1)
    return weight


@kernel
def _loudness(weight: float) -> float:
    """Weights span orders of magnitude; this is 0 for none and about 2 for the heaviest."""
    return np.sqrt(np.sqrt(weight))


@kernel
def distance_mm(a: np.ndarray, b: np.ndarray) -> float:
    return np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)
