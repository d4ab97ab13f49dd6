"""A bank of log-Gabor filters on the depth motion trace images, after He et al. (2020)."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kinetrace.core.features.traces import cell_weights, root_normalised, trace_images
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.samples import Sample

# The paper's example bank: four filters, two octaves wide, whose centres are 2.6 apart.
WAVELENGTHS_CELLS = 3.0 * 2.6 ** np.arange(4)
SPREAD_RATIO = 0.55
ORIENTATIONS = 4
_CELLS = 6


def describe(samples: Sequence[Sample]) -> np.ndarray:
    """The magnitude of each filter's response, pooled in 6 x 6 soft cells of each image."""
    from scipy import fft

    weights = cell_weights(_CELLS, GRID)
    pooled = [
        weights @ np.abs(fft.ifft2(spectrum * filter_bank(), overwrite_x=True)) @ weights.T
        for spectrum in fft.fft2(trace_images(samples))
    ]
    return root_normalised(np.array(pooled))


@cache
def filter_bank() -> np.ndarray:
    """(wavelengths x orientations, 64, 64) transfer functions, laid out as the FFT's output.

    The paper's formula is lost from the copy at hand. We take Field's, which gives the bandwidths
    that it quotes: exp(-ln(f / f0)^2 / (2 ln(0.55)^2)), times a Gaussian in the angle. Each covers
    one side of the spectrum, so a response holds the even and the odd filter as one complex number.
    """
    across, down = np.meshgrid(np.fft.fftfreq(GRID), np.fft.fftfreq(GRID))
    with np.errstate(divide="ignore"):
        octaves = np.log(np.hypot(across, down) * WAVELENGTHS_CELLS[:, None, None])
    radial = np.exp(-(octaves**2) / (2 * np.log(SPREAD_RATIO) ** 2))
    step = np.pi / ORIENTATIONS
    turns = np.arctan2(down, across) - step * np.arange(ORIENTATIONS)[:, None, None]
    angular = np.exp(-(np.angle(np.exp(1j * turns)) ** 2) / (2 * (step / 1.5) ** 2))
    return (radial[:, None] * angular).reshape(-1, GRID, GRID).astype(np.float32)
