"""Spares a network from looking again at what has not changed."""

import cv2
import numpy as np

from kinetrace.core.tracking.color.change import change, compare_lighting
from kinetrace.core.tracking.color.networks.crop import Crop

_SAMPLE_STRIDE = 11


class Gate:
    """A thumbnail of a crop, as it was when a network last ran.

    The crop fits a body, a hand or a face, so a movement counts by its size on the person, and not
    by how near they are.

    size: the thumbnail's side.
    watched: bool (size, size), the part that counts.
    """

    def __init__(
        self, color: np.ndarray, crop: Crop, size: int, watched: np.ndarray | None = None
    ) -> None:
        self._crop, self._size, self._watched = crop, size, watched
        self._seen = self._thumbnail(color)

    def changed_pixels(self, color: np.ndarray) -> int:
        now = self._thumbnail(color)
        changed = change(now, self._seen, compare_lighting(now, self._seen, _SAMPLE_STRIDE)) > 1
        return np.count_nonzero(changed if self._watched is None else changed & self._watched)

    def _thumbnail(self, color: np.ndarray) -> np.ndarray:
        # Averaging four samples halves a dim picture's noise.
        twice = self._crop.cut(color, 2 * self._size)
        return cv2.resize(twice, (self._size, self._size), interpolation=cv2.INTER_AREA)
