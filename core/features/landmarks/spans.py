"""Measures of a stretch of poses. A span runs from `near` samples ago to just short of `far`."""

import math

import numpy as np

from kinetrace.core.jit import kernel

HISTORY = 44  # Samples that the features reach back: 2.9 s


@kernel
def mean(past: np.ndarray, near: int, far: int) -> float:
    """Of the known values, or NaN. `past` is one column, with the newest sample first."""
    total, count = 0.0, 0
    for n in range(near, far):
        if not math.isnan(past[n]):
            total, count = total + past[n], count + 1
    return total / count if count else np.nan


@kernel
def path_length(past: np.ndarray, near: int, far: int) -> float:
    """A sample's mean change. Unknown is not motion."""
    total = 0.0
    for n in range(near, far):
        step = past[n] - past[n + 1]
        if not math.isnan(step):
            total += abs(step)
    return total / (far - near)


@kernel
def oscillation(past: np.ndarray, near: int, far: int) -> float:
    """The part of the path that goes back on itself, a sample."""
    return path_length(past, near, far) - abs(past[near] - past[far]) / (far - near)


@kernel
def rhythm(past: np.ndarray, near: int, far: int, lag: int) -> float:
    """The velocity's autocorrelation: jitter turns round at once, a wave only after a swing."""
    product, power = 0.0, 1e-3
    for n in range(near, far):
        one, other = past[n] - past[n + 1], past[n + lag] - past[n + lag + 1]
        product += one * other
        power += (one * one + other * other) / 2
    return product / power


@kernel
def compressed(value: float, knee: float) -> float:
    """About linear below `knee` and logarithmic above, so that small and sweeping both show."""
    return 0.0 if math.isnan(value) else math.copysign(math.log1p(abs(value) / knee), value)
