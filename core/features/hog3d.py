"""HOG3D as the HOG3D and ELM paper has it: mean gradients of sub-blocks of the motion region."""

import math
from collections.abc import Sequence

import numpy as np

from kinetrace.core.features.traces import NOISE, root_normalised
from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.gradients import FACES, vote
from kinetrace.core.representation.samples import Sample
from kinetrace.core.tracking.color.region import moving_regions

_SCALES = ((2, 2), (3, 4), (4, 3))  # Cells along each side of the picture, and along time
_SUB_BLOCKS = 3  # The paper's S


def describe(samples: Sequence[Sample]) -> np.ndarray:
    """The paper has one video, and does not say where its descriptors lie.

    We treat each of the three views as a video, and tile the cuboid around its motion region with
    cells at three scales. Pixels that do not change are left out, as the paper's binarising does
    with the background: the still trunk would otherwise describe the person, not the action.
    """
    now = np.array([sample.views for sample in samples])
    before = np.array([sample.views_before for sample in samples])
    integrals = [integral_video(_gradients(now[:, view], before[:, view])) for view in range(3)]
    levels = [
        root_normalised(np.array([cell_histograms(each, *scale) for each in integrals]))
        for scale in _SCALES
    ]
    return np.concatenate(levels) / np.float32(math.sqrt(len(_SCALES)))


def _gradients(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """(frames, height, width, 3) of (dx, dy, dt), zero outside each frame's motion region."""
    regions = moving_regions(np.concatenate([before[:1], now, now[-1:]]))[1:-1]
    inside = np.zeros(now.shape, bool)
    for picture, region in zip(inside, regions, strict=True):
        if region:
            picture[region.slices] = True
    rows, columns = (np.flatnonzero(inside.any(axis=(0, other))) for other in (2, 1))
    if min(len(rows), len(columns)) < 2:
        return np.zeros((1, 1, 1, 3), np.float32)
    cuboid = np.s_[:, rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    dy, dx = np.gradient((now[cuboid] + before[cuboid]) / 2, axis=(1, 2))
    dt = now[cuboid] - before[cuboid]
    return np.stack([dx, dy, dt], axis=-1) * (inside[cuboid] & (np.abs(dt) > NOISE))[..., None]


@kernel
def integral_video(gradients: np.ndarray) -> np.ndarray:
    """Equation (4): entry (t, y, x) is the sum of all gradients before it on all three axes."""
    frames, height, width, _ = gradients.shape
    sums = np.zeros((frames + 1, height + 1, width + 1, 3))
    for t in range(frames):
        for y in range(height):
            for axis in range(3):
                along = 0.0
                for x in range(width):
                    along += gradients[t, y, x, axis]
                    earlier = sums[t, y + 1, x + 1, axis] - sums[t, y, x + 1, axis]
                    sums[t + 1, y + 1, x + 1, axis] = along + sums[t + 1, y, x + 1, axis] + earlier
    return sums


@kernel
def cell_histograms(sums: np.ndarray, cells: int, stages: int) -> np.ndarray:
    """(stages, cells, cells, 20): equations (5) and (6). Each mean gradient votes by its length."""
    histograms = np.zeros((stages, cells, cells, FACES), np.float32)
    mean, votes = np.empty(3), np.empty(FACES, np.float32)
    for k in range(stages * _SUB_BLOCKS):
        t0, t1 = _span(k, stages * _SUB_BLOCKS, sums.shape[0] - 1)
        for j in range(cells * _SUB_BLOCKS):
            y0, y1 = _span(j, cells * _SUB_BLOCKS, sums.shape[1] - 1)
            for i in range(cells * _SUB_BLOCKS):
                x0, x1 = _span(i, cells * _SUB_BLOCKS, sums.shape[2] - 1)
                for n in range(3):
                    left = sums[t1, y1, x0, n] - sums[t1, y0, x0, n]
                    left -= sums[t0, y1, x0, n] - sums[t0, y0, x0, n]
                    right = sums[t1, y1, x1, n] - sums[t1, y0, x1, n]
                    right -= sums[t0, y1, x1, n] - sums[t0, y0, x1, n]
                    mean[n] = (right - left) / ((t1 - t0) * (y1 - y0) * (x1 - x0))
                length = math.sqrt(mean[0] ** 2 + mean[1] ** 2 + mean[2] ** 2)
                if length > 1e-6:
                    weight = length / vote(mean[0], mean[1], mean[2], votes)
                    cell = histograms[k // _SUB_BLOCKS, j // _SUB_BLOCKS, i // _SUB_BLOCKS]
                    for face in range(FACES):
                        cell[face] += weight * votes[face]
    return histograms


@kernel
def _span(index: int, count: int, size: int) -> tuple[int, int]:
    """One of `count` equal parts of `size` samples. None is empty, however few there are."""
    first = index * size // count
    return first, max(first + 1, (index + 1) * size // count)
