"""The colours of the trunk below a face, by which people who cross or return are told apart."""

import cv2
import numpy as np

from kinetrace.core.landmarks import HIPS, SHOULDERS
from kinetrace.core.tracking.color.anatomy import middle, px_per_mm
from kinetrace.core.tracking.color.networks.crop import Crop

_SIDE_MM, _BELOW_SHOULDERS = 240.0, 0.3  # In lengths of the trunk
_SIZE, _BINS = 16, 8
# Each colour counts a little in the neighbouring bins too, so that a change of light is no jump.
_SPREAD = np.exp(-(np.subtract.outer(np.arange(_BINS), np.arange(_BINS)) ** 2) / 0.7)


def clothing_histogram(color: np.ndarray, body: np.ndarray) -> np.ndarray:
    """Of RGB; it sums to 1."""
    neck, hips = middle(body, SHOULDERS), middle(body, HIPS)
    x_px, y_px = (neck + _BELOW_SHOULDERS * (hips - neck)).tolist()
    crop = Crop(x_px, y_px, _SIDE_MM * px_per_mm(body))
    counts = cv2.calcHist([crop.cut(color, _SIZE)], [0, 1, 2], None, [_BINS] * 3, [0, 256] * 3)
    for _ in range(3):
        counts = (counts @ _SPREAD).transpose(2, 0, 1)
    return counts.ravel() / counts.sum()


def likeness(one: np.ndarray, other: np.ndarray) -> float:
    """Bhattacharyya's coefficient: from 0 for no colour in common, to 1."""
    return float(np.sqrt(one * other).sum())
