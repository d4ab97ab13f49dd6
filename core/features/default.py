"""The default features: HOG3D on three views, the motion history, and the hand's path."""

import math
from collections.abc import Sequence

import numpy as np

from kinetrace.core.features import hand_path
from kinetrace.core.features.mhi_hu import DEGREES
from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.gradients import CELLS, FACES
from kinetrace.core.representation.motion.history import fade
from kinetrace.core.representation.motion.moments import log_hu_moments
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.samples import Sample, SampleRun
from kinetrace.core.timing import SAMPLE_S

_PARTS = 3
_HOG3D_SIZE = _PARTS * 3 * CELLS * CELLS * FACES
_HISTORY_CELLS = 4
_DIRECTIONS = 8
_HISTORY_SIZE = 3 * _HISTORY_CELLS**2 * _DIRECTIONS
_HU_SIZE = 21
SIZE = _HOG3D_SIZE + _HISTORY_SIZE + _HU_SIZE

# Lengths beside the HOG3D's, which is 1.
_HISTORY_WEIGHT = 0.25
_PATH_WEIGHT = 0.35
_HU_WEIGHT = 0.03
_NOISE_SHARE = 0.09  # Of the window's highest energy


def describe(samples: Sequence[Sample]) -> np.ndarray:
    whole = describe_windows(SampleRun.of(samples), np.zeros(1, np.int64))[0]
    return np.concatenate([whole, _PATH_WEIGHT * hand_path.describe(samples)])


def describe_windows(run: SampleRun, starts: np.ndarray) -> np.ndarray:
    """One row for each window that runs from an index in `starts` to the last sample.

    The hand's path is left out: it helps to name an action, but not enough to find one.
    """
    features = np.zeros((len(starts), SIZE), np.float32)
    _describe_windows(
        run.histograms, run.energy, run.times, run.samples[-1].ages_s, starts, features
    )
    return features


@kernel
def _describe_windows(
    histograms: np.ndarray,
    energy: np.ndarray,
    times: np.ndarray,
    ages_s: np.ndarray,
    starts: np.ndarray,
    features: np.ndarray,
) -> None:
    half = np.empty((3, GRID // 2, GRID // 2), np.float32)
    for view in range(3):
        for row in range(GRID // 2):
            upper, lower = ages_s[view, 2 * row], ages_s[view, 2 * row + 1]
            for n in range(GRID // 2):
                half[view, row, n] = min(
                    upper[2 * n], upper[2 * n + 1], lower[2 * n], lower[2 * n + 1]
                )

    for window in range(len(starts)):
        start, feature = starts[window], features[window]
        _pool(histograms[start:], energy[start:], feature[:_HOG3D_SIZE])
        images = fade(half, times[-1] - times[start] + SAMPLE_S)
        _orientations(images, feature[_HOG3D_SIZE:-_HU_SIZE])
        moments = log_hu_moments(images)
        for n in range(_HU_SIZE):
            feature[SIZE - _HU_SIZE + n] = _HU_WEIGHT * moments[n // 7, n % 7] / DEGREES[n % 7]


@kernel
def _pool(histograms: np.ndarray, energy: np.ndarray, pooled: np.ndarray) -> None:
    """Sum the squares into soft thirds of the window's *motion*, so that pace drops out."""
    peak = 0.0
    for sample in range(len(energy)):
        peak = max(peak, energy[sample])
    total = 0.0
    for sample in range(len(energy)):
        total += max(0.0, energy[sample] - _NOISE_SHARE * peak)

    size = histograms.shape[1]
    passed = 0.0
    for sample in range(len(energy)):
        motion = energy[sample] - _NOISE_SHARE * peak
        if motion <= 0:
            continue
        place = (passed + motion / 2) / total * _PARTS - 0.5
        passed += motion
        # A violent moment counts for more than a gentle one, but not in proportion.
        emphasis = motion / energy[sample] ** 2.6
        for part in range(_PARTS):
            weight = np.float32(emphasis * (1 - abs(place - part)))
            if weight > 0:
                target, source = pooled[part * size :], histograms[sample]
                for n in range(size):
                    target[n] += weight * source[n] * source[n]
    _compress(pooled, 3 * _PARTS, 1.0)


@kernel
def _orientations(images: np.ndarray, histogram: np.ndarray) -> None:
    """A histogram of oriented gradients: which way the motion went, and where."""
    side = images.shape[1]
    for view in range(3):
        image = images[view]
        for row in range(1, side - 1):
            for column in range(1, side - 1):
                dx = np.int32(image[row, column + 1]) - np.int32(image[row, column - 1])
                dy = np.int32(image[row + 1, column]) - np.int32(image[row - 1, column])
                if dx == 0 and dy == 0:
                    continue
                octant = 4 * (dy < 0) + 2 * (dx < 0) + (abs(dx) < abs(dy))
                cell = (
                    row * _HISTORY_CELLS // side * _HISTORY_CELLS + column * _HISTORY_CELLS // side
                )
                slot = (view * _HISTORY_CELLS**2 + cell) * _DIRECTIONS + octant
                histogram[slot] += dx * dx + dy * dy
    _compress(histogram, 3, _HISTORY_WEIGHT)


@kernel
def _compress(values: np.ndarray, blocks: int, length: float) -> None:
    """Take fourth roots, and give each block the same share of the whole `length`."""
    size = len(values) // blocks
    for block in range(blocks):
        part = values[block * size :]
        squares = np.float32(1e-12)
        for n in range(size):
            part[n] = np.sqrt(np.sqrt(part[n]))
            squares += part[n] * part[n]
        scale = np.float32(length / math.sqrt(squares * blocks))
        for n in range(size):
            part[n] *= scale
