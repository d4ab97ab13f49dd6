"""A person's points as a small depth map, seen from the front without perspective.

The map has the same scale at any distance and resolution. It is stored flat and read with
wrapping indices: the body keeps to three quarters of each side, so a probe that leaves one edge
falls in the blank margin.
"""

import numpy as np

from kinetrace.core.jit import kernel

SIDE = 128
CELL_COUNT = SIDE * SIDE
USED = 96  # Rows and columns that may hold the body
CELL_MM = 20.0
LEVEL_MM = 8.0
BLANK = 255
NOTHING_MM = 1e6
_MIDDLE_LEVEL = 135  # Hands reach farther forwards than backwards
_LAST_LEVEL = 250
# A point covers a little more than its share, lest a slanted or farther surface show gaps.
_SPLAT_PER_SPACING = 0.62


@kernel
def draw_front(points_mm: np.ndarray, spacing_mm: float, front: np.ndarray) -> np.ndarray:
    """Fill uint8 `front` (CELL_COUNT,) with levels of depth. Returns where its corner lies.

    The corner is the place of row 0, column 0 and level 0. It moves in whole cells and levels,
    so a still part of the body keeps its values.
    """
    x_sum, z_sum, top = 0.0, 0.0, -1e9
    for i in range(len(points_mm)):
        x_sum += points_mm[i, 0]
        z_sum += points_mm[i, 2]
        top = max(top, points_mm[i, 1])
    corner = np.empty(3, np.float32)
    corner[0] = (np.rint(x_sum / len(points_mm) / CELL_MM) - USED // 2) * CELL_MM
    corner[1] = np.ceil(top / CELL_MM) * CELL_MM
    corner[2] = (np.rint(z_sum / len(points_mm) / LEVEL_MM) - _MIDDLE_LEVEL) * LEVEL_MM
    front[:] = BLANK
    reach = min(max(_SPLAT_PER_SPACING * spacing_mm / CELL_MM, 0.5), 3.0)
    for i in range(len(points_mm)):
        across = (points_mm[i, 0] - corner[0]) / CELL_MM
        down = (corner[1] - points_mm[i, 1]) / CELL_MM
        level = min(max(int((points_mm[i, 2] - corner[2]) / LEVEL_MM + 0.5), 0), _LAST_LEVEL)
        left, right = max(int(across - reach + 1), 0), min(int(across + reach + 1), USED)
        for row in range(max(int(down - reach + 1), 0), min(int(down + reach + 1), USED)):
            for column in range(left, right):
                cell = np.uint32(row * SIDE + column)
                front[cell] = min(front[cell], level)
    return corner


@kernel
def depth_at(front: np.ndarray, corner: np.ndarray, x_mm: float, y_mm: float) -> float:
    """The surface's z there, or NOTHING_MM."""
    column, row = round((x_mm - corner[0]) / CELL_MM), round((corner[1] - y_mm) / CELL_MM)
    level = front[row * SIDE + column] if 0 <= row < USED and 0 <= column < USED else BLANK
    return NOTHING_MM if level == BLANK else corner[2] + level * LEVEL_MM


@kernel
def place_of(cell: int, level: int, corner: np.ndarray) -> tuple[float, float, float]:
    """The point, in millimetres, that a cell shows."""
    row, column = cell // SIDE, cell % SIDE
    return corner[0] + column * CELL_MM, corner[1] - row * CELL_MM, corner[2] + level * LEVEL_MM
