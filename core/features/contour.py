"""The outline's measurements over time, summarised as the DMTI-MSHOG paper summarises signals."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.representation.contour import contour_of_mask
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.samples import Sample

# Of a view's brightness. The front view's second outline is of what is nearer than the trunk.
_OUTLINES = ((0, 0.15), (0, 0.7), (1, 0.2), (2, 0.2))
_MEASUREMENTS = 6
_NOISE = 0.004


def describe(samples: Sequence[Sample]) -> np.ndarray:
    """Three summaries of each measurement's departure from its mean, and of its offset."""
    signals = np.array([_measure(sample.views) for sample in samples])
    offsets = np.diff(signals, axis=0, prepend=_measure(samples[0].views_before)[None])
    summaries = summarise(np.hstack([signals - signals.mean(axis=0), offsets]), _NOISE)
    # The square root keeps violent actions from drowning the differences between gentle ones.
    summaries = np.sqrt(summaries)
    summaries /= np.linalg.norm(summaries, axis=1, keepdims=True) + _NOISE
    return summaries.astype(np.float32).ravel()


def summarise(signals: np.ndarray, noise: float) -> np.ndarray:
    """Each column's mean absolute value, rate of zero crossings and waveform length, as rows."""
    steps = np.abs(np.diff(signals, axis=0))
    crossings = (signals[:-1] * signals[1:] < 0) & (steps > noise)
    return np.array(
        [np.abs(signals).mean(axis=0), crossings.sum(axis=0) / len(signals), steps.sum(axis=0)]
    )


def _measure(views: np.ndarray) -> np.ndarray:
    """Each outline's aspect ratio, area, centroid, top and width, all of about the same size."""
    rows = np.zeros((len(_OUTLINES), _MEASUREMENTS))
    for row, (view, level) in zip(rows, _OUTLINES, strict=True):
        if contour := contour_of_mask(views[view] > level):
            lengths = contour.x - GRID / 2, contour.y + GRID / 2, contour.top + GRID / 2
            row[:] = *lengths, contour.width, contour.area**0.5, 8 * np.arctan(contour.aspect)
    return rows.ravel() / GRID
