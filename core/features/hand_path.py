"""The path of whatever leads the movement, which is usually a hand.

HOG3D sees which parts of space move. Circles, crosses and ticks all move the same parts, and
differ in where on the figure the hand goes which way.
"""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.representation.samples import Sample

_PARTS = 2
_ANGLES = np.arange(8) * np.pi / 4
# Eight ways across the picture, then towards and away from the camera.
_DIRECTIONS = np.vstack(
    [np.c_[np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(8)], [[0, 0, 1], [0, 0, -1]]]
)
_CELLS_PER_BRIGHTNESS = 10.0
_LEAST_GAIN = 0.02
_LONGEST_STEP_CELLS = 6.0  # A longer one is a jump from one hand to the other


def describe(samples: Sequence[Sample]) -> np.ndarray:
    """For each half of the path: how far it runs in each direction on each side of its centre."""
    tips = np.array([_tip(sample.views[0], samples[0].views_before[0]) for sample in samples])
    path, prominence = tips[:, :3], np.minimum(tips[:, 3], np.roll(tips[:, 3], 1))
    steps = np.diff(path, axis=0, prepend=path[:1])
    lengths = np.linalg.norm(steps, axis=1) + 1e-6
    # Raising and lowering the arm are alike in every gesture, and count for little.
    weights = (
        np.minimum(lengths, _LONGEST_STEP_CELLS) * (prominence / (prominence.max() + 1e-6)) ** 2
    )
    weights += 1e-6
    headings = np.maximum(0, (steps / lengths[:, None]) @ _DIRECTIONS.T - 0.55)
    offsets = (path - np.average(path, axis=0, weights=weights))[:, :2]
    offsets /= np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-9
    sides = np.maximum(0, np.hstack([offsets, -offsets]))
    place = (np.cumsum(weights) - weights / 2) / weights.sum() * _PARTS - 0.5
    parts = np.maximum(0, 1 - np.abs(place - np.arange(_PARTS)[:, None])) * weights
    histogram = np.sqrt(np.einsum("pt,th,ts->phs", parts, headings, sides).ravel())
    return (histogram / (np.linalg.norm(histogram) + 1e-9)).astype(np.float32)


@kernel
def _tip(front: np.ndarray, first_front: np.ndarray) -> tuple[float, float, float, float]:
    """Where the front view has gained most since the start (x, y, nearness), and how much."""
    total, x, y, nearness, most = 1e-12, 0.0, 0.0, 0.0, 0.0
    for row in range(front.shape[0]):
        gains = 0
        for column in range(front.shape[1]):
            gains += front[row, column] - first_front[row, column] > np.float32(_LEAST_GAIN)
        for column in range(front.shape[1] if gains else 0):
            gain = front[row, column] - first_front[row, column]
            if gain > _LEAST_GAIN:
                weight = gain**6
                total, most = total + weight, max(most, gain)
                x, y = x + weight * column, y + weight * row
                nearness += weight * front[row, column]
    return x / total, y / total, nearness / total * _CELLS_PER_BRIGHTNESS, most
