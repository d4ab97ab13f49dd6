"""From where a hand aims to a pointer that holds still, and clicks by dwelling."""

import math

import numpy as np

from kinetrace.core.smoothing import OneEuroFilter

# All distances are shares of the screen.
_MIN_CUTOFF_HZ, _BETA = 0.25, 6.0
_SLACK = 0.012  # The pointer trails the hand by up to this much, which swallows tremor
_DWELL_RADIUS = 0.025
_LOWERED = -0.15  # A hand this far below its reach is resting, not pointing


class Pointer:
    """gain: above 1, a smaller movement crosses the screen. dwell_s: 0 never clicks.

    One dwell is one click: the pointer must move away before it clicks again, and after it
    appears.
    """

    def __init__(self, gain: float = 1.0, dwell_s: float = 0.0) -> None:
        self._gain, self._dwell_s = gain, dwell_s
        self._filter = OneEuroFilter(_MIN_CUTOFF_HZ, _BETA)
        self._place: np.ndarray | None = None
        self._resting_at = np.zeros(2)
        self._resting_since = math.inf

    def step(self, time: float, aim: np.ndarray | None) -> tuple[tuple[float, float] | None, bool]:
        """The place from the screen's top left, or None if nothing points; and whether to click."""
        if aim is None or aim[1] < _LOWERED:
            self._place = None
            self._filter.step(time, np.full(2, np.nan))
            return None, False
        wanted = self._filter.step(time, 0.5 + self._gain * (aim - 0.5) * (1, -1))
        wanted = wanted.clip(-_SLACK, 1 + _SLACK)
        if self._place is None:
            self._place, self._resting_at, self._resting_since = wanted, wanted.clip(0, 1), math.inf
        elif (distance := math.dist(wanted, self._place)) > _SLACK:
            self._place = wanted + (self._place - wanted) * _SLACK / distance
        place = self._place.clip(0, 1)
        # Pushed against the lower edge, the hand is on its way down.
        if math.dist(place, self._resting_at) > _DWELL_RADIUS or aim[1] < _LOWERED / 2:
            self._resting_at, self._resting_since = place, time
        clicks = bool(self._dwell_s) and time - self._resting_since >= self._dwell_s
        if clicks:
            self._resting_at, self._resting_since = place, math.inf
        return (float(place[0]), float(place[1])), clicks
