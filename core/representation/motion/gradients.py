"""HOG3D (Klaeser et al. 2008) for one moment: space-time gradients voted onto an icosahedron."""

import itertools

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.placement import GRID

CELLS = 5
FACES = 20
_GOLDEN = (1 + 5**0.5) / 2
_NOISE = 0.04  # Of a view's brightness, between two samples
_TIME_WEIGHT = 0.4

# (3, 20): the unit normal of each face, which is a corner of a dodecahedron.
_NORMALS = np.ascontiguousarray(
    np.array(
        [*itertools.product((1, -1), repeat=3)]
        + [
            np.roll((0, a / _GOLDEN, b * _GOLDEN), turn)
            for a, b, turn in itertools.product((1, -1), (1, -1), range(3))
        ]
    ).T
    / 3**0.5,
    dtype=np.float32,
)
# The cosine between neighbouring faces: a gradient along a normal votes for that face alone.
_NEIGHBOUR_COSINE = 5**0.5 / 3


@kernel
def vote(dx: float, dy: float, dt: float, votes: np.ndarray) -> float:
    """Fill the 20 float32 `votes` for a gradient that is not zero, and return their sum."""
    scale = np.float32(1) / np.sqrt(np.float32(dx * dx + dy * dy + dt * dt))
    x, y, t = np.float32(dx) * scale, np.float32(dy) * scale, np.float32(dt) * scale
    total = np.float32(0)
    for face in range(FACES):
        cosine = _NORMALS[0, face] * x + _NORMALS[1, face] * y + _NORMALS[2, face] * t
        votes[face] = max(np.float32(0), cosine - np.float32(_NEIGHBOUR_COSINE))
        total += votes[face]
    return float(total)


@kernel
def motion_histogram(now: np.ndarray, before: np.ndarray, rate: float) -> tuple[np.ndarray, float]:
    """The flat (3, 5, 5, 20) histogram of two sets of views, and the change that it holds.

    `rate` scales the change to one sample's. Votes are weighted by the change above noise, not by
    the gradient's length as in the paper, so that only motion counts. Cells have soft edges.
    """
    padded = np.zeros((3, CELLS + 2, (CELLS + 2) * FACES), np.float32)
    line = np.zeros((CELLS + 2) * FACES, np.float32)
    votes = np.empty(FACES, np.float32)
    change = 0.0
    for view in range(3):
        a, b = now[view], before[view]
        for row in range(1, GRID - 1):
            row_change = 0.0
            for column in range(1, GRID - 1):
                dt = a[row, column] - b[row, column]
                if abs(dt) <= np.float32(_NOISE):
                    continue
                dx = (
                    a[row, column + 1]
                    - a[row, column - 1]
                    + b[row, column + 1]
                    - b[row, column - 1]
                )
                dy = (
                    a[row + 1, column]
                    - a[row - 1, column]
                    + b[row + 1, column]
                    - b[row - 1, column]
                )
                weight = (abs(dt) - _NOISE) * rate
                row_change += weight
                weight /= vote(dx / 4, dy / 4, dt * rate * _TIME_WEIGHT, votes)
                _share(votes, weight, column, line)
            if row_change > 0:
                _share(line, 1.0, row, padded[view].reshape(-1))
                line[:] = 0
                change += row_change

    histogram = np.empty((3, CELLS, CELLS * FACES), np.float32)
    for view in range(3):
        for row in range(CELLS):
            for n in range(CELLS * FACES):
                histogram[view, row, n] = padded[view, row + 1, FACES + n]
    return histogram.reshape(-1), change


@kernel
def _share(values: np.ndarray, weight: float, position: int, cells: np.ndarray) -> None:
    """Add `values` to the two cells nearest a grid position. The first cell is padding."""
    place = (position + 0.5) * CELLS / GRID + 0.5
    cell, size = int(place), len(values)
    second_share = np.float32(weight * (place - cell))
    first_share = np.float32(weight) - second_share
    first, second = cells[cell * size :], cells[(cell + 1) * size :]
    for n in range(size):
        first[n] += first_share * values[n]
    for n in range(size):
        second[n] += second_share * values[n]
