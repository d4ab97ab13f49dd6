"""Keeps joints from flipping between rival arms and from trembling, without making them lag."""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.arms import distance_mm
from kinetrace.core.tracking.depth.joints.front import CELL_MM, depth_at
from kinetrace.core.tracking.depth.joints.layout import PARENTS

_MEMORY_S = 0.2  # Earlier frames' evidence fades to 1/e in this time
_JUMP_MM = 100.0  # Moving this far between frames costs an arm 1 of its score
_DEAREST_JUMP = 3.0  # So that a wrong arm can always be left
_LEAP_MM = 40.0  # Beyond a tremble
_PATIENCE_S = 0.5
_CHANGE_MM = 40.0
_CHANGED_CELLS = 9  # Of the 25 around a joint; a frayed edge alone changes fewer
_TREMBLE_MM = 25.0  # A sure joint that seems to move this far is believed halfway
_DOUBTFUL_TREMBLE_MM = 60.0  # And this much farther, if it is not seen at all
_SETTLING_S = 0.8
_USUAL_INTERVAL_S = 1 / 15


@kernel
def carry_beliefs(
    scores: np.ndarray,
    arms_mm: np.ndarray,
    earlier_beliefs: np.ndarray,
    earlier_arms_mm: np.ndarray,
    elapsed_s: float,
) -> np.ndarray:
    """Each arm's score with that of its best history, as in Viterbi's algorithm; 0 at best."""
    beliefs = np.empty(len(scores), np.float32)
    kept, best = np.exp(-elapsed_s / _MEMORY_S), -np.inf
    for i in range(len(scores)):
        history = -_DEAREST_JUMP * kept
        for j in range(len(earlier_beliefs)):
            jump_mm = distance_mm(arms_mm[i, 3], earlier_arms_mm[j, 3])
            jump_mm += 0.5 * distance_mm(arms_mm[i, 1], earlier_arms_mm[j, 1])
            history = max(history, kept * (earlier_beliefs[j] - jump_mm / _JUMP_MM))
        beliefs[i] = scores[i] + history
        best = max(best, beliefs[i])
    for i in range(len(scores)):
        beliefs[i] -= best
    return beliefs


@kernel
def hold_back_leaps(
    joints: np.ndarray,
    earlier: np.ndarray,
    view: tuple[np.ndarray, np.ndarray],
    earlier_view: tuple[np.ndarray, np.ndarray],
    elapsed_s: float,
    held_s: np.ndarray,
) -> None:
    """A joint that leaps where the surface has not changed stays put, unless it insists.

    Each view is a front map with its corner. `held_s` counts how long each joint has been held.
    """
    is_stirring = np.zeros(len(joints), np.bool_)
    for i in range(len(joints)):
        is_stirring[i] = _has_changed(joints[i], view, earlier_view)
        is_stirring[i] |= _has_changed(earlier[i], view, earlier_view)
        is_stirring[i] |= is_stirring[PARENTS[i]]  # A hidden hand goes with its elbow
        leap_mm = distance_mm(joints[i], earlier[i]) - _tremble_mm(joints[i, 3])
        is_baseless = leap_mm > _LEAP_MM and not is_stirring[i]
        held_s[i] = held_s[i] + elapsed_s if is_baseless else 0
        if 0 < held_s[i] < _PATIENCE_S:
            for axis in range(3):
                joints[i, axis] = earlier[i, axis]


@kernel
def _has_changed(
    place_mm: np.ndarray,
    view: tuple[np.ndarray, np.ndarray],
    earlier_view: tuple[np.ndarray, np.ndarray],
) -> bool:
    changed = 0
    for row in range(-2, 3):
        for column in range(-2, 3):
            x, y = place_mm[0] + column * CELL_MM, place_mm[1] + row * CELL_MM
            changed += abs(depth_at(*view, x, y) - depth_at(*earlier_view, x, y)) > _CHANGE_MM
    return changed >= _CHANGED_CELLS


@kernel
def smooth(joints: np.ndarray, earlier: np.ndarray, elapsed_s: float) -> None:
    """Draw joints (n, 4) towards where they were: much for a small step, hardly for a stride."""
    for i in range(len(joints)):
        stride = (distance_mm(joints[i], earlier[i]) / _tremble_mm(joints[i, 3])) ** 2
        kept = np.exp(-elapsed_s / _SETTLING_S) / (1 + stride) ** (elapsed_s / _USUAL_INTERVAL_S)
        for axis in range(3):
            joints[i, axis] += kept * (earlier[i, axis] - joints[i, axis])
        joints[i, 3] += np.exp(-2 * elapsed_s / _MEMORY_S) * (earlier[i, 3] - joints[i, 3])


@kernel
def _tremble_mm(visibility: float) -> float:
    return _TREMBLE_MM + _DOUBTFUL_TREMBLE_MM * (1 - visibility)
