"""How much a still person seems to move, which depends on the camera and on the distance."""

import math

_FIRST_GUESS = 0.015
_SMOOTHING_S = 0.25
_RISE_A_SECOND = 0.025
_MOST = 0.3  # Above this it is movement, however steady
_HEADROOM = 1.35


class NoiseFloor:
    """Follows the energy's troughs: down at once, and up so slowly that no gesture lifts it."""

    def __init__(self) -> None:
        self._smoothed = self._floor = _FIRST_GUESS

    def above(self, energy: float, interval_s: float) -> float:
        """The part of `energy` that is not noise."""
        self._smoothed += (energy - self._smoothed) * (1 - math.exp(-interval_s / _SMOOTHING_S))
        if self._smoothed < _MOST:
            self._floor = min(self._smoothed, self._floor + _RISE_A_SECOND * interval_s)
        return max(0.0, energy - _HEADROOM * self._floor)
