"""Grows voting trees.

scikit-learn's trees want every feature worked out beforehand; these draw new questions, from
millions, at each node.
"""

from typing import NamedTuple

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.forest import NODE, VOTE_SIZE, VOTE_STEP_MM, Forest
from kinetrace.core.tracking.depth.joints.probes import (
    DISTANCE,
    MIDWAY_CELL,
    NO_TERM,
    ORIGIN_CELL,
    OUTWARDS,
    OWN_CELL,
    answer,
)

MAX_PARTS = 64
_QUESTIONS = 160  # Tried at each node
_THRESHOLDS = 4  # Tried for each question
_JURY = 600  # A node's split is chosen on this many of its examples
_LONGEST_OFFSET = 30  # Cells; within the front map's margin
_MIN_GAIN_NATS = 0.04  # For each example
_AGREEMENT_MM = 70.0
_MIN_AGREEMENT = 0.14
_VOTES_A_LEAF = 4
_VOTERS = 96


class Examples(NamedTuple):
    """Probes, with the number of each one's front map, its body part, and int8 (n, joints, 3)
    ways to the joints in a vote's steps."""

    probes: np.ndarray
    frames: np.ndarray
    parts: np.ndarray
    ways: np.ndarray


def grow_tree(
    fronts: np.ndarray, examples: Examples, reach_mm: np.ndarray, leaf_count: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Nodes and votes of a tree of about `leaf_count` leaves. No vote for a joint outreaches it."""
    smallest_split = max(round(1.3 * len(examples.parts) / leaf_count), 12)
    nodes = np.zeros(8 * leaf_count + 1000, NODE)
    questions = np.zeros(_QUESTIONS, NODE)
    random = np.random.default_rng(seed)
    return _grow(fronts, *examples, reach_mm, smallest_split, nodes, questions, random)


def forest_of(trees: list[tuple[np.ndarray, np.ndarray]]) -> Forest:
    nodes, votes = zip(*trees, strict=True)
    roots = np.cumsum([0, *map(len, nodes[:-1])])
    return Forest.linked(roots, np.concatenate(nodes), np.concatenate(votes))


@kernel
def _grow(
    fronts: np.ndarray,
    probes: np.ndarray,
    frames: np.ndarray,
    parts: np.ndarray,
    ways: np.ndarray,
    reach_mm: np.ndarray,
    smallest_split: int,
    nodes: np.ndarray,
    questions: np.ndarray,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    order = np.arange(len(parts)).astype(np.uint32)
    spans = np.zeros((len(nodes), 2), np.int64)
    spans[0, 1] = len(parts)
    votes = np.zeros((len(nodes) * _VOTES_A_LEAF, VOTE_SIZE), np.int8)
    n_log_n = np.arange(_JURY + 1) * np.log(np.maximum(np.arange(_JURY + 1), 1))
    at, node_count, vote_count = 0, 1, 0
    while at < node_count:
        first, end = spans[at]
        members, best = order[first:end], -1
        if len(members) >= smallest_split and node_count + 2 <= len(nodes):
            _draw_questions(questions, random)
            jury = _spread(members, _JURY)
            best = _best_question(fronts, probes, frames, parts, jury, questions, n_log_n, random)
        if best < 0:
            count = _elect(ways, _spread(members, _VOTERS), reach_mm, votes[vote_count:])
            nodes[at]["threshold"] = count
            vote_count += count
        else:
            nodes[at] = questions[best]
            is_below = np.empty(len(members), np.bool_)
            for i, member in enumerate(members):
                value = answer(fronts[frames[member]], probes, member, nodes[at])
                is_below[i] = value < nodes[at]["threshold"]
            members[:] = np.concatenate((members[is_below], members[~is_below]))
            middle = first + is_below.sum()
            spans[node_count], spans[node_count + 1] = (first, middle), (middle, end)
            node_count += 2
        at += 1
    return nodes[:node_count], votes[:vote_count]


@kernel
def _spread(members: np.ndarray, most: int) -> np.ndarray:
    count = min(len(members), most)
    return members[np.arange(count) * len(members) // count]


@kernel
def _draw_questions(questions: np.ndarray, random: np.random.Generator) -> None:
    for number in range(len(questions)):
        question = questions[number]
        kind, spread = random.random(), 3 + (_LONGEST_OFFSET - 3) * random.random() ** 2
        question["anchor"] = OWN_CELL if kind < 0.8 else MIDWAY_CELL if kind < 0.87 else ORIGIN_CELL
        spread = _LONGEST_OFFSET * 0.8 if question["anchor"] == ORIGIN_CELL else spread
        second_spread = spread * (random.random() < 0.4)
        question["term"] = NO_TERM
        if number < 2 * (DISTANCE - NO_TERM):
            question["anchor"], question["term"] = OWN_CELL, OUTWARDS + number // 2
            spread = second_spread = 0.0
        question["first_out"] = round(spread * (2 * random.random() - 1))
        question["first_down"] = round(spread * (2 * random.random() - 1))
        question["second_out"] = round(second_spread * (2 * random.random() - 1))
        question["second_down"] = round(second_spread * (2 * random.random() - 1))


@kernel
def _best_question(
    fronts: np.ndarray,
    probes: np.ndarray,
    frames: np.ndarray,
    parts: np.ndarray,
    jury: np.ndarray,
    questions: np.ndarray,
    n_log_n: np.ndarray,
    random: np.random.Generator,
) -> int:
    """The one that tells most about the parts, with its threshold set; -1 if none tells enough."""
    totals = np.bincount(parts[jury], minlength=MAX_PARTS)
    present = np.flatnonzero(totals)
    entropy = n_log_n[len(jury)] - n_log_n[totals].sum()
    best, least = -1, entropy - _MIN_GAIN_NATS * len(jury)
    if least <= 0:
        return best
    answers = np.empty((len(jury), _QUESTIONS), np.int16)
    for i, member in enumerate(jury):
        front = fronts[frames[member]]
        for number in range(_QUESTIONS):
            answers[i, number] = answer(front, probes, member, questions[number])
    for _ in range(_THRESHOLDS):
        # Between two examples' answers, so that it seldom lies in a crowd's noise.
        one, other = int(random.random() * len(jury)), int(random.random() * len(jury))
        thresholds = ((answers[one] + answers[other] + 1) // 2).astype(np.int16)
        below = np.zeros((MAX_PARTS, _QUESTIONS), np.uint16)
        for i, member in enumerate(jury):
            counts, row = below[parts[member]], answers[i]
            for number in range(_QUESTIONS):
                counts[number] += row[number] < thresholds[number]
        for number in range(_QUESTIONS):
            count, left = 0, 0.0
            for part in present:
                count += below[part, number]
                left -= n_log_n[below[part, number]] + n_log_n[totals[part] - below[part, number]]
            left += n_log_n[count] + n_log_n[len(jury) - count]
            if left < least and 3 <= count <= len(jury) - 3:
                best, least = number, left
                questions[number]["threshold"] = thresholds[number]
    return best


@kernel
def _elect(ways: np.ndarray, voters: np.ndarray, reach_mm: np.ndarray, votes: np.ndarray) -> int:
    """Write a leaf's votes, for the joints on whose place its examples agree most."""
    found = np.zeros((len(reach_mm), 4))
    for joint in range(len(reach_mm)):
        near = np.empty((len(voters), 3))
        count = 0
        for voter in voters:
            for axis in range(3):
                near[count, axis] = ways[voter, joint, axis]
            length = np.sqrt(near[count, 0] ** 2 + near[count, 1] ** 2 + near[count, 2] ** 2)
            count += length * VOTE_STEP_MM < reach_mm[joint]
        if count < _MIN_AGREEMENT * len(voters):
            continue
        for seed in range(0, count, count // 5 + 1):
            x, y, z = near[seed]
            total = 0.0
            for _ in range(4):
                total = x_sum = y_sum = z_sum = 0.0
                for i in range(count):
                    dx, dy, dz = near[i, 0] - x, near[i, 1] - y, near[i, 2] - z
                    apart = (dx**2 + dy**2 + dz**2) * (VOTE_STEP_MM / _AGREEMENT_MM) ** 2
                    weight = max(1 - apart / 4, 0.0) ** 4  # Nearly exp(-apart), and quicker
                    total += weight
                    x_sum, y_sum = x_sum + weight * dx, y_sum + weight * dy
                    z_sum += weight * dz
                x, y, z = x + x_sum / total, y + y_sum / total, z + z_sum / total
            # The seed agrees with itself, which proves nothing.
            agreement = (total - 0.7) / len(voters)
            if agreement > found[joint, 3]:
                found[joint] = x, y, z, agreement
    count = 0
    for joint in np.argsort(-found[:, 3])[:_VOTES_A_LEAF]:
        if found[joint, 3] >= _MIN_AGREEMENT:
            votes[count, 0], votes[count, 1:4] = joint, np.rint(found[joint, :3])
            votes[count, 4] = 4 * round(25 * found[joint, 3])  # Coarse, to compress well
            count += 1
    return count
