"""Mean-shift on histograms of RGB colour and of Roberts edges."""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.color.box import Box

_COLOR_BINS = 8**3
_EDGE_BINS = 16
_MOST_SHIFTS = 6
_EVEN_ODDS = 3  # The surroundings are about this many times larger than the body


class Appearance:
    """How much more often each colour, and each strength of edge, is on the body than beside it.

    Solid-coloured clothes stand out twice: by their one colour, and by their lack of edges.
    """

    def __init__(self, picture: np.ndarray, mask: np.ndarray, box: Box) -> None:
        near = Box.around(*box.centre, box.width + box.height, 1.4 * box.height).slices
        on_body = mask[near]
        self._odds = []
        for bins, count in zip(_bins(picture)[:, *near], (_COLOR_BINS, _EDGE_BINS), strict=True):
            body, beside = (
                (np.bincount(bins[part], minlength=count) + 0.1) / (part.sum() + 1)
                for part in (on_body, ~on_body)
            )
            self._odds.append((body / beside).astype(np.float32))

    def likeness(self, picture: np.ndarray) -> np.ndarray:
        """For each pixel, from 0 (like the surroundings) to 1 (like the body)."""
        return _likeness(_bins(picture), *self._odds)


@kernel
def mean_shift(
    likeness: np.ndarray, start_px: np.ndarray, window_px: tuple[float, float]
) -> np.ndarray:
    """The nearest (x, y) at which a window of this (width, height) is centred on what it holds."""
    x, y = start_px
    width, height = window_px
    for _ in range(_MOST_SHIFTS):
        left, top = max(round(x - width / 2), 0), max(round(y - height / 2), 0)
        part = likeness[top : max(round(y + height / 2), 0), left : max(round(x + width / 2), 0)]
        total = sum_x = sum_y = 0.0
        for row in range(part.shape[0]):
            for column in range(part.shape[1]):
                weight = part[row, column]
                total, sum_x, sum_y = total + weight, sum_x + weight * column, sum_y + weight * row
        if total < 1:
            break
        last_x, last_y = x, y
        x, y = left + sum_x / total, top + sum_y / total
        if abs(x - last_x) + abs(y - last_y) < 0.5:
            break
    return np.array([x, y])


@kernel
def _bins(picture: np.ndarray) -> np.ndarray:
    """(2, height, width): each pixel's colour bin and edge bin."""
    height, width, _ = picture.shape
    bins = np.zeros((2, height, width), np.int16)
    for row in range(height):
        here, below = picture[row], picture[min(row + 1, height - 1)]
        for column in range(width):
            right = min(column + 1, width - 1)
            red, green, blue = here[column, 0] >> 5, here[column, 1] >> 5, here[column, 2] >> 5
            bins[0, row, column] = 64 * red + 8 * green + blue
            roberts = abs(np.int32(here[column, 1]) - np.int32(below[right, 1]))
            roberts += abs(np.int32(here[right, 1]) - np.int32(below[column, 1]))
            bins[1, row, column] = min(int(roberts >> 3), _EDGE_BINS - 1)
    return bins


@kernel
def _likeness(bins: np.ndarray, color_odds: np.ndarray, edge_odds: np.ndarray) -> np.ndarray:
    likeness = np.empty(bins.shape[1:], np.float32)
    for row in range(bins.shape[1]):
        for column in range(bins.shape[2]):
            odds = color_odds[bins[0, row, column]] * edge_odds[bins[1, row, column]]
            likeness[row, column] = odds * odds / (odds * odds + _EVEN_ODDS**2)
    return likeness
