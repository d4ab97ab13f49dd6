"""Splitting cells into pieces of unbroken surface."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.lattice import Lattice, link_mm

MAX_PIECES = 255
MIN_CELLS = 3
SPECK = -1
_BRIDGED_HOLES = 2


class Piece(NamedTuple):
    """x, y and z are the centre in the camera's frame (mm, y up). The box's cells include its ends.

    kept, stirred, unproven: the shares of its cells that have the marks' three lowest bits set.
    """

    area_m2: float
    x: float
    y: float
    z: float
    label: int
    kind: int
    cells: int
    top: int
    bottom: int
    left: int
    right: int
    kept: float
    stirred: float
    unproven: float


PIECE = np.dtype(list(Piece.__annotations__.items()))


def split(
    cells: np.ndarray, kinds: np.ndarray, lattice: Lattice, marks: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Join neighbouring cells of like depth and of the same non-zero kind (uint8).

    Returns each cell's label (0 or less outside every piece) and a PIECE for each label from 1.
    """
    labels = np.zeros(cells.shape, np.int16)
    pieces = np.zeros(MAX_PIECES, PIECE)
    queue = np.empty((cells.size, 2), np.int32)
    marks = kinds if marks is None else marks
    count = _flood(cells, kinds, marks, lattice.rays, lattice.pitch, labels, pieces, queue)
    return labels, pieces[:count]


def centres_of(pieces: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """The pieces' centres (3, n), levelled."""
    return rotation @ np.array([pieces["x"], pieces["y"], pieces["z"]])


def mask_of(labels: np.ndarray, chosen: Iterable[int]) -> np.ndarray:
    """True on the cells that have these labels."""
    mask = np.zeros(labels.shape, bool)
    for label in map(int, chosen):
        mask |= labels == label
    return mask


@kernel
def _flood(
    cells: np.ndarray,
    kinds: np.ndarray,
    marks: np.ndarray,
    rays: np.ndarray,
    pitch: float,
    labels: np.ndarray,
    pieces: np.ndarray,
    queue: np.ndarray,
) -> int:
    rows, columns = cells.shape
    count = 0
    for seed_row in range(rows):
        for seed_column in range(columns):
            kind = kinds[seed_row, seed_column]
            if kind == 0 or labels[seed_row, seed_column] != 0:
                continue
            labels[seed_row, seed_column] = count + 1
            queue[0, 0], queue[0, 1] = seed_row, seed_column
            done, size = 0, 1
            kept = stirred = unproven = 0
            area = sum_x = sum_y = sum_z = 0.0
            bottom, left, right = seed_row, seed_column, seed_column
            while done < size:
                row, column = queue[done, 0], queue[done, 1]
                here = np.uint32(row), np.uint32(column)  # Spares the checks for negative ones
                done += 1
                z, mark = cells[here], marks[here]
                kept, stirred = kept + (mark & 1), stirred + (mark >> 1 & 1)
                unproven += mark >> 2 & 1
                area += z * z
                sum_x += z * rays[here[0], here[1], 0]
                sum_y -= z * rays[here[0], here[1], 1]
                sum_z += z
                bottom, left, right = max(bottom, row), min(left, column), max(right, column)
                link = link_mm(z, pitch)
                for down, across in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                    r, c = row, column
                    for _ in range(_BRIDGED_HOLES + 1):
                        r, c = r + down, c + across
                        if r < 0 or r >= rows or c < 0 or c >= columns:
                            break
                        at = np.uint32(r), np.uint32(c)
                        if cells[at] == 0:
                            continue
                        if labels[at] == 0 and kinds[at] == kind and abs(cells[at] - z) < link:
                            labels[at] = count + 1
                            queue[size, 0], queue[size, 1] = r, c
                            size += 1
                        break
            # As the table fills up, ever larger pieces count as specks, so a body always fits.
            if size < MIN_CELLS + max(0, count - len(pieces) // 2) or count == len(pieces):
                for index in range(size):
                    labels[queue[index, 0], queue[index, 1]] = SPECK
                continue
            piece = pieces[count]
            count += 1
            piece.label, piece.cells, piece.area_m2 = count, size, area * pitch * pitch * 1e-6
            piece.x, piece.y, piece.z = sum_x / size, sum_y / size, sum_z / size
            piece.kept, piece.stirred, piece.unproven = kept / size, stirred / size, unproven / size
            piece.top, piece.bottom, piece.left, piece.right = seed_row, bottom, left, right
            piece.kind = kind
    return count
