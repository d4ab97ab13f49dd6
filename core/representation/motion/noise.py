"""How much a still person seems to move, which depends on the camera and on the distance."""

import math

import numpy as np

from kinetrace.core.jit import kernel

_FIRST_GUESS = 0.015
_SMOOTHING_S = 0.25
_RISE_A_SECOND = 0.025
_MOST = 0.3  # Above this it is movement, however steady
_HEADROOM = 1.35

NOISE_STATE = {"smoothed_energy": _FIRST_GUESS, "noise_floor": _FIRST_GUESS}


@kernel
def above_noise(state: np.record, energy: float, interval_s: float) -> float:
    """The floor follows the troughs: down at once, and up so slowly that no gesture lifts it."""
    share = 1 - math.exp(-interval_s / _SMOOTHING_S)
    state.smoothed_energy += (energy - state.smoothed_energy) * share
    if state.smoothed_energy < _MOST:
        risen = state.noise_floor + _RISE_A_SECOND * interval_s
        state.noise_floor = min(state.smoothed_energy, risen)
    return max(0.0, energy - _HEADROOM * state.noise_floor)
