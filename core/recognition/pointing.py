"""From where a hand aims to a pointer that holds still, and clicks by dwelling."""

import math
from collections import deque

import numpy as np

from kinetrace.core.smoothing import OneEuroFilter

# All distances are shares of the screen.
_MIN_CUTOFF_HZ, _BETA = 1.0, 8.0
_SLACK = 0.035  # About 2 cm, which is how far a hand that is held up wanders
_SLOW, _BRISK = 0.2, 0.5  # A second. From the one to the other, the slack is taken up
_SPEED_SPAN_S = 0.25
_DWELL_RADIUS = 0.025
_LOWERED = -0.15  # A hand this far below its reach is resting, not pointing


class Pointer:
    """gain: above 1, a smaller movement crosses the screen. dwell_s: 0 never clicks.

    A brisk hand carries the pointer exactly, and so leaves it in the middle of its slack. A slow
    one moves freely inside that, and beyond it drags the pointer along, which is how to aim finely.

    One dwell is one click: the pointer must move away before it clicks again, and after it
    appears.
    """

    def __init__(self, gain: float = 1.0, dwell_s: float = 0.0) -> None:
        self._gain, self._dwell_s = gain, dwell_s
        self._filter = OneEuroFilter(_MIN_CUTOFF_HZ, _BETA)
        self._trail: deque[tuple[float, np.ndarray]] = deque()
        self._place = self._resting_at = np.zeros(2)
        self._resting_since = math.inf

    def step(self, time: float, aim: np.ndarray | None) -> tuple[tuple[float, float] | None, bool]:
        """The place from the screen's top left, or None if nothing points; and whether to click."""
        if aim is None or aim[1] < _LOWERED:
            self._trail.clear()
            self._filter.step(time, np.full(2, np.nan))
            return None, False
        wanted = self._filter.step(time, 0.5 + self._gain * (aim - 0.5) * (1, -1))
        wanted = wanted.clip(-_SLACK, 1 + _SLACK)
        if not self._trail:
            self._place, self._resting_at, self._resting_since = wanted, wanted.clip(0, 1), math.inf
        slack = float(np.interp(self._speed(time, wanted), (_SLOW, _BRISK), (_SLACK, 0)))
        if (distance := math.dist(wanted, self._place)) > slack:
            self._place = wanted + (self._place - wanted) * slack / distance
        place = self._place.clip(0, 1)
        # Pushed against the lower edge, the hand is on its way down.
        if math.dist(place, self._resting_at) > _DWELL_RADIUS or aim[1] < _LOWERED / 2:
            self._resting_at, self._resting_since = place, time
        clicks = bool(self._dwell_s) and time - self._resting_since >= self._dwell_s
        if clicks:
            self._resting_at, self._resting_since = place, math.inf
        return (float(place[0]), float(place[1])), clicks

    def _speed(self, time: float, wanted: np.ndarray) -> float:
        """Over a span in which tremor cancels out."""
        self._trail.append((time, wanted))
        while len(self._trail) > 2 and not 0 <= time - self._trail[1][0] < _SPEED_SPAN_S:
            self._trail.popleft()
        then, was_at = self._trail[0]
        return math.dist(wanted, was_at) / max(time - then, _SPEED_SPAN_S)
