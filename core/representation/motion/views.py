"""Orthographic views of the body's surface from the front, the side and above."""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.placement import GRID

_SOLID_COVER = 0.6
_FRONT_BASE = 0.5
_FRONT_PER_CELL = 0.08
_FRONT_FLOOR = 0.1
_PLANE = GRID * GRID

# One moment of the body in a cube. All arrays are float32, with rows running downwards.
# - The views (3, 64, 64), blurred by a cell. XY is brighter where nearer; YZ (nearer on the left)
#   and XZ (nearer at the bottom) are how much surface there is, from 0 to 1.
# - The cover (64, 64): how much of each front cell the body fills.
# - The front surface's depth (64, 64), in cells from the cube's near face.
type Raster = tuple[np.ndarray, np.ndarray, np.ndarray]


@kernel
def rasterise(
    points_mm: np.ndarray, spacing_mm: float, cube: tuple[float, float, float, float]
) -> Raster:
    """Project (n, 3) points. Each counts by its area, so the camera's resolution drops out.

    cube: its centre's x, y and z, and the side of a cell, in millimetres.
    """
    planes, views = np.zeros((4, GRID, GRID), np.float32), np.zeros((3, GRID, GRID), np.float32)
    _splat(points_mm, (spacing_mm / cube[3]) ** 2, *cube, planes.reshape(-1))
    _shade(planes, views)
    return views, planes[3], planes[0]


@kernel
def _splat(
    points_mm: np.ndarray,
    area_cells: float,
    x_mm: float,
    y_mm: float,
    z_mm: float,
    cell_mm: float,
    planes: np.ndarray,
) -> None:
    """Share each point between its four nearest cells: summed depth, side, top and cover."""
    single, index = np.float32, np.uint32  # No conversions, and no checks for negative indices
    middle, one, area, scale = single((GRID - 1) / 2), single(1), single(area_cells), 1 / cell_mm
    for n in range(len(points_mm)):
        x = middle + (points_mm[n, 0] - single(x_mm)) * single(scale)
        y = middle - (points_mm[n, 1] - single(y_mm)) * single(scale)
        z = middle + (points_mm[n, 2] - single(z_mm)) * single(scale)
        if not (min(x, y, z) > single(0) and max(x, y, z) < single(GRID - 1)):
            continue
        column, row, layer = np.int32(x), np.int32(y), np.int32(z)
        right, down, back = x - single(column), y - single(row), z - single(layer)
        front, side = index(row * GRID + column), index(_PLANE + row * GRID + layer)
        top = index(2 * _PLANE + (GRID - 2 - layer) * GRID + column)
        _spread(planes, front, area * z, down, right)
        _spread(planes, side, area, down, back)
        _spread(planes, top, area, one - back, right)
        _spread(planes, index(front + 3 * _PLANE), area, down, right)


@kernel
def _spread(
    planes: np.ndarray, cell: np.uint32, amount: np.float32, down: np.float32, right: np.float32
) -> None:
    lower, at = amount * down, np.uint64(cell)
    upper = amount - lower
    planes[at] += upper - upper * right
    planes[at + np.uint64(1)] += upper * right
    planes[at + np.uint64(GRID)] += lower - lower * right
    planes[at + np.uint64(GRID + 1)] += lower * right


@kernel
def _shade(planes: np.ndarray, views: np.ndarray) -> None:
    """Turn the sums into views, and the summed depth into a mean."""
    one, two = np.float32(1), np.float32(2)
    sharp = np.empty((3, GRID, GRID), np.float32)
    for row in range(GRID):
        for column in range(GRID):
            cover = planes[3, row, column]
            depth = planes[0, row, column] / (cover + np.float32(1e-6))
            planes[0, row, column] = depth
            nearness = np.float32(_FRONT_BASE) + np.float32(_FRONT_PER_CELL) * (
                np.float32((GRID - 1) / 2) - depth
            )
            solidity = min(one, cover / np.float32(_SOLID_COVER))
            sharp[0, row, column] = solidity * max(np.float32(_FRONT_FLOOR), nearness)
    for view in range(1, 3):
        for row in range(GRID):
            for column in range(GRID):
                surface = planes[view, row, column]
                sharp[view, row, column] = surface / (surface + one)

    line = np.empty(GRID, np.float32)
    for view in range(3):
        for row in range(1, GRID - 1):
            above, here, below = sharp[view, row - 1], sharp[view, row], sharp[view, row + 1]
            for column in range(GRID):
                line[column] = above[column] + two * here[column] + below[column]
            blurred = views[view, row, 1:]
            for column in range(GRID - 2):
                total = line[column] + two * line[column + 1] + line[column + 2]
                blurred[column] = total * np.float32(1 / 16)
