"""The debounced jitter filter of Chang et al. (2015): a body position that holds still."""

import math

REFERENCE_DIAGONAL_PX = math.hypot(1200, 900)
DEFAULT_JITTER_PX = 100.0
DEBOUNCE_S = 0.25


def jitter_radius_px(jitter_px: float, size: tuple[int, int]) -> float:
    """Scale a radius stated for a 1200x900 frame to one of this (width, height)."""
    return jitter_px * math.hypot(*size) / REFERENCE_DIAGONAL_PX


class JitterFilter:
    """Keeps the previous body centre while the new one stays within a radius of it.

    The paper moves the anchor at once. Here the centre must stay outside for `DEBOUNCE_S`,
    so that a swinging arm or one bad frame leaves the anchor where it is.
    """

    def __init__(self) -> None:
        self._anchor_px: tuple[float, float] | None = None
        self._outside_since: float | None = None

    def step(
        self, time: float, centre_px: tuple[float, float], radius_px: float
    ) -> tuple[float, float]:
        if self._anchor_px is None:
            self._anchor_px = centre_px
        if math.dist(centre_px, self._anchor_px) <= radius_px:
            self._outside_since = None
        elif self._outside_since is None:
            self._outside_since = time
        elif time - self._outside_since >= DEBOUNCE_S:
            self._anchor_px, self._outside_since = centre_px, None
        return self._anchor_px
