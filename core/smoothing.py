"""The one-euro filter (Casiez, Roussel and Vogel 2012): steady when slow, prompt when fast."""

import math

import numpy as np

from kinetrace.core.timing import MAX_GAP_S

_SPEED_CUTOFF_HZ = 1.0


class OneEuroFilter:
    """Smooths points, whose coordinates lie along the last axis. Each has a speed of its own.

    A point with a NaN is unknown: it comes out as NaN, and starts afresh when it is back.

    min_cutoff_hz: for a point at rest. Lower is steadier.
    beta: how many hertz the cutoff rises for each `unit` a second of speed. Higher lags less.
    """

    def __init__(self, min_cutoff_hz: float, beta: float) -> None:
        self._min_cutoff_hz, self._beta = min_cutoff_hz, beta
        self._time = -math.inf
        self._points = self._velocities = np.empty(0)

    def step(self, time: float, points: np.ndarray, unit: float = 1.0) -> np.ndarray:
        elapsed_s, self._time = time - self._time, time
        if not 0 < elapsed_s <= MAX_GAP_S:
            self._points, self._velocities = points.astype(float), np.zeros(points.shape)
            return self._points
        change = points - self._points
        is_fresh = np.isnan(change).any(axis=-1, keepdims=True)
        velocities = self._velocities
        velocities += _weight(_SPEED_CUTOFF_HZ, elapsed_s) * (change / elapsed_s - velocities)
        self._velocities = np.where(is_fresh, 0, velocities)
        speeds = np.linalg.norm(self._velocities, axis=-1, keepdims=True) / unit
        weights = _weight(self._min_cutoff_hz + self._beta * speeds, elapsed_s)
        self._points = np.where(is_fresh, points, self._points + weights * change)
        return self._points


def _weight[T: (float, np.ndarray)](cutoff_hz: T, elapsed_s: float) -> T:
    return 1 / (1 + 1 / (2 * math.pi * cutoff_hz * elapsed_s))
