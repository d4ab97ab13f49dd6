"""What differs between two pictures, once exposure and noise are allowed for."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from kinetrace.core.jit import kernel

_LEAST_PIXELS = 16_000
_NOISE_MARGIN = 4.5  # In medians of the difference
_LEAST_CONTRAST = 0.07  # Of the picture's mean level
_EDGE_SHARE = 0.25  # An edge must move by about this much of a pixel
_SAMPLE_STRIDE = 53  # A prime, so that the samples line up in no column
_LEAST_THRESHOLD = 2.5
_CLIPPED = 245


def shrink(color: np.ndarray) -> np.ndarray:
    """Halve a frame to about 160x120. Averaging also takes out most of a dim picture's noise."""
    while color.shape[0] * color.shape[1] >= 4 * _LEAST_PIXELS and min(color.shape[:2]) > 1:
        height, width = color.shape[0] // 2, color.shape[1] // 2
        even = color[: 2 * height, : 2 * width]
        color = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return np.array(color, order="C")


def grown(mask: np.ndarray, by_px: int) -> np.ndarray:
    square = np.ones((2 * by_px + 1,) * 2, np.uint8)
    return cv2.dilate(mask.view(np.uint8), square).view(bool)


class Lighting(NamedTuple):
    """How a picture relates to an earlier one where nothing has moved.

    gains: for each channel, the later level over the earlier.
    threshold: the least difference of level that is neither noise nor a faint shadow.
    """

    gains: np.ndarray
    threshold: float


def compare_lighting(now: np.ndarray, before: np.ndarray, stride: int = _SAMPLE_STRIDE) -> Lighting:
    """Medians over the whole picture, which a moving person does not sway."""
    return Lighting(*_compare_lighting(now, before, stride))


@kernel
def _compare_lighting(now: np.ndarray, before: np.ndarray, stride: int) -> tuple[np.ndarray, float]:
    a, b = now.reshape(-1, 3)[::stride], before.reshape(-1, 3)[::stride]
    usable = np.flatnonzero(np.maximum(a[:, 1], b[:, 1]) < _CLIPPED)
    if len(usable) <= len(a) / 10:
        usable = np.arange(len(a))
    gains, values = np.empty(3, np.float32), np.empty(len(usable), np.float32)
    noise = level = 0.0
    for k in range(3):
        for n, pixel in enumerate(usable):
            values[n] = (a[pixel, k] + 1) / (b[pixel, k] + 1)
            level += a[pixel, k] / (3 * len(usable))
        gains[k] = np.median(values)
        for n, pixel in enumerate(usable):
            values[n] = abs(a[pixel, k] - gains[k] * b[pixel, k])
        noise += float(np.median(values)) / 3
    return gains, max(_LEAST_THRESHOLD, math.hypot(_NOISE_MARGIN * noise, _LEAST_CONTRAST * level))


def change(now: np.ndarray, before: np.ndarray, lighting: Lighting) -> np.ndarray:
    """float32 (height, width): above 1 where two uint8 pictures really differ."""
    return _change(now, before, lighting.gains, np.float32(lighting.threshold))


@kernel
def _change(
    now: np.ndarray, before: np.ndarray, gains: np.ndarray, threshold: np.float32
) -> np.ndarray:
    height, width, _ = now.shape
    # Whole rows of interleaved channels, which the compiler can vectorise.
    a, b = now.reshape(height, -1), before.reshape(height, -1)
    row_gains = np.empty(3 * width, np.float32)
    for n in range(3 * width):
        row_gains[n] = gains[n % 3]
    squares, edges = np.empty(3 * width, np.float32), np.zeros(3 * width, np.float32)
    result = np.empty((height, width), np.float32)
    for row in range(height):
        new, old, out = a[row], b[row], result[row]
        for n in range(3 * width):
            expected = min(row_gains[n] * np.float32(old[n]), np.float32(255))
            difference = np.float32(new[n]) - expected
            # What was too bright to measure may have been any brighter.
            squares[n] = difference * difference * ((old[n] < _CLIPPED) | (difference < 0))
        above, below = a[max(row - 1, 0), 3:], a[min(row + 1, height - 1), 3:]
        right, inner = new[6:], edges[3:]
        for n in range(3 * width - 6):
            across = abs(np.float32(right[n]) - np.float32(new[n]))
            inner[n] = across + abs(np.float32(above[n]) - np.float32(below[n]))
        for n in range(width):
            mean = (squares[3 * n] + squares[3 * n + 1] + squares[3 * n + 2]) / np.float32(3)
            out[n] = np.sqrt(mean) / (threshold + np.float32(_EDGE_SHARE / 2) * edges[3 * n + 1])
    return result
