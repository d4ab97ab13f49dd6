"""Orthographic views of the body's surface from the front, the side and above."""

from typing import NamedTuple

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.placement import GRID, Cube

VIEW_NAMES = ("XY", "YZ", "XZ")
_SOLID_COVER = 0.6
_FRONT_BASE = 0.5
_FRONT_PER_CELL = 0.08
_FRONT_FLOOR = 0.1


class Raster(NamedTuple):
    """One moment of the body in a cube. All arrays are float32, with rows running downwards.

    views: (3, 64, 64), blurred by a cell. XY is brighter where nearer; YZ (nearer on the left) and
        XZ (nearer at the bottom) are how much surface there is, from 0 to 1.
    cover: (64, 64), how much of each front cell the body fills.
    depth_cells: (64, 64), the front surface's distance from the cube's near face.
    """

    views: np.ndarray
    cover: np.ndarray
    depth_cells: np.ndarray


def rasterise(points_mm: np.ndarray, spacing_mm: float, cube: Cube) -> Raster:
    """Project (n, 3) points. Each counts by its area, so the camera's resolution drops out."""
    planes = np.zeros((4, GRID, GRID), np.float32)
    _splat(points_mm, (spacing_mm / cube.cell_mm) ** 2, *cube, planes)
    raster = Raster(np.zeros((3, GRID, GRID), np.float32), planes[3], planes[0])
    _shade(planes, raster.views)
    return raster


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
    middle = (GRID - 1) / 2
    for n in range(len(points_mm)):
        x = middle + (points_mm[n, 0] - x_mm) / cell_mm
        y = middle - (points_mm[n, 1] - y_mm) / cell_mm
        z = middle + (points_mm[n, 2] - z_mm) / cell_mm
        if not (0 < x < GRID - 1 and 0 < y < GRID - 1 and 0 < z < GRID - 1):
            continue
        column, row, layer = int(x), int(y), int(z)
        for i in range(2):
            row_share = area_cells * (y - row if i else 1 + row - y)
            layer_share = area_cells * (z - layer if i else 1 + layer - z)
            for j in range(2):
                column_share = x - column if j else 1 + column - x
                planes[0, row + i, column + j] += row_share * column_share * z
                planes[1, row + i, layer + j] += row_share * (z - layer if j else 1 + layer - z)
                planes[2, GRID - 1 - layer - i, column + j] += layer_share * column_share
                planes[3, row + i, column + j] += row_share * column_share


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
