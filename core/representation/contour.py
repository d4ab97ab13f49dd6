"""The measurements of a body's outline, from a cloud of points or from a flat mask."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from kinetrace.core.jit import kernel

_LEVELS = 128
_ABOVE_TOP_SHARE = 0.025  # Of the area: more than a raised hand, less than a head
_BELOW_BOTTOM_SHARE = 0.01


class Contour(NamedTuple):
    """An outline in any one unit of length, with y up.

    x, y, z: the centroid.
    top, bottom: the levels between which nearly all of the area lies.
    width: of a bar that is spread as widely over the floor, in whichever direction. The paper takes
        the bounding rectangle's, which one outstretched arm doubles.
    """

    x: float
    y: float
    z: float
    top: float
    bottom: float
    width: float
    area: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def aspect(self) -> float:
        """About 0.3 for someone standing, and above 2 for someone lying across the view."""
        return self.width / self.height


def contour_of_points(points: np.ndarray, spacing: float) -> Contour:
    """Of at least one float32 (x, y, z) point, each standing for a square of side `spacing`."""
    return Contour(*_measure(points, float(spacing)))


def contour_of_mask(mask: np.ndarray) -> Contour | None:
    """Of a bool picture, in its pixels. None if it is empty."""
    mask = np.ascontiguousarray(mask)
    points = _points_of(mask, *cv2.boundingRect(mask.view(np.uint8)))
    return contour_of_points(points, 1.0) if len(points) else None


@kernel
def _points_of(mask: np.ndarray, left: int, top: int, width: int, height: int) -> np.ndarray:
    points = np.empty((width * height, 3), np.float32)
    count = 0
    for row in range(top, top + height):
        for column in range(left, left + width):
            if mask[row, column]:
                points[count, 0], points[count, 1], points[count, 2] = column, -row, 0
                count += 1
    return points[:count]


@kernel
def _measure(
    points: np.ndarray, spacing: float
) -> tuple[float, float, float, float, float, float, float]:
    count = len(points)
    x = y = z = squares = 0.0
    low, high = np.inf, -np.inf
    for n in range(count):
        across, up, away = np.float64(points[n, 0]), points[n, 1], np.float64(points[n, 2])
        x, y, z = x + across, y + up, z + away
        squares += across * across + away * away
        low, high = min(low, up), max(high, up)
    x, y, z = x / count, y / count, z / count
    width = math.sqrt(12 * max(squares / count - x * x - z * z, 0.0) + spacing**2)

    level_size = (high - low + spacing) / _LEVELS
    counts = np.zeros(_LEVELS, np.int64)
    for n in range(count):
        counts[min(int((points[n, 1] - low) / level_size), _LEVELS - 1)] += 1
    top = low + level_size * _level_below(counts, (1 - _ABOVE_TOP_SHARE) * count)
    bottom = low + level_size * _level_below(counts, _BELOW_BOTTOM_SHARE * count)
    return x, y, z, top + spacing / 2, bottom - spacing / 2, width, count * spacing**2


@kernel
def _level_below(counts: np.ndarray, wanted: float) -> float:
    level = 0
    while counts[level] < wanted:
        wanted -= counts[level]
        level += 1
    return level + wanted / counts[level]
