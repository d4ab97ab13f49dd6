"""Spares a network from looking again at what has not changed."""

import cv2
import numpy as np

from kinetrace.core.tracking.color.change import change, compare_lighting
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.video import RecentPictures

_SAMPLE_STRIDE = 11


class Gate:
    """A thumbnail of a crop, as it was when a network last ran.

    The crop fits a body, a hand or a face, so a movement counts by its size on the person, and not
    by how near they are.

    size: the thumbnail's side.
    watched: bool (size, size), the part that counts.
    """

    def __init__(
        self, video: RecentPictures, crop: Crop, size: int, watched: np.ndarray | None = None
    ) -> None:
        self._crop, self._size, self._watched = crop, size, watched
        self._seen = self._thumbnail(video)

    def changed_pixels(self, video: RecentPictures, least_change: float = 1.0) -> int:
        """least_change: in thresholds. An edge that shifts by half a pixel stays under 2."""
        now = self._thumbnail(video)
        lighting = compare_lighting(now, self._seen, _SAMPLE_STRIDE)
        changed = change(now, self._seen, lighting) > least_change
        return int(np.count_nonzero(changed if self._watched is None else changed & self._watched))

    def _thumbnail(self, video: RecentPictures) -> np.ndarray:
        """Averaged from as many pixels as is cheap, which takes out a dim picture's noise."""
        small = self._crop.shrunk(video.zoom)
        if small.side >= self._size:
            return small.cut(video.pictures[0], self._size)
        twice = self._crop.cut(video.color, 2 * self._size)
        return cv2.resize(twice, (self._size, self._size), interpolation=cv2.INTER_AREA)
