"""The method of He et al. (2020): multi-scale HOG of depth motion trace images."""

import math
from collections.abc import Sequence

import numpy as np

from kinetrace.core.features.traces import cell_weights, root_normalised, trace_images
from kinetrace.core.jit import kernel
from kinetrace.core.representation.samples import Sample

BINS = 18
SCALES = 3


def describe(samples: Sequence[Sample]) -> np.ndarray:
    return multi_scale_hog(trace_images(samples))


def multi_scale_hog(images: np.ndarray, bins: int = BINS, scales: int = SCALES) -> np.ndarray:
    """The histograms of float32 (n, side, side) images, as one vector of unit length.

    The paper does not say what a scale is. We take scale l to have 2l x 2l cells, and its bins to
    cover the full circle. Gradients are its 2 x 2 differences, equations (6) and (7).
    """
    votes = _orientation_votes(images, bins)
    count, side = votes.shape[:2]
    levels = []
    for scale in range(1, scales + 1):
        weights = cell_weights(2 * scale, side)
        rows = (weights @ votes.reshape(count, side, -1)).reshape(count, -1, side, bins)
        levels.append(root_normalised(weights @ rows))
    return np.concatenate(levels) / np.float32(math.sqrt(scales))


@kernel
def _orientation_votes(images: np.ndarray, bins: int) -> np.ndarray:
    """(n, side - 1, side - 1, bins): each gradient's length, shared between its nearest bins."""
    side = images.shape[1] - 1
    votes = np.zeros((len(images), side, side, bins), np.float32)
    for n in range(len(images)):
        for row in range(side):
            upper, lower = images[n, row], images[n, row + 1]
            for column in range(side):
                rising, falling = (
                    upper[column + 1] - lower[column],
                    upper[column] - lower[column + 1],
                )
                dx, dy = (rising - falling) / 2, (rising + falling) / 2
                if dx == 0 and dy == 0:
                    continue
                place = (math.atan2(dy, dx) / (2 * math.pi) + 1) * bins
                first, length = int(place), math.sqrt(dx * dx + dy * dy)
                votes[n, row, column, first % bins] += length * (first + 1 - place)
                votes[n, row, column, (first + 1) % bins] += length * (place - first)
    return votes
