"""What goes into a representation, and what comes out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.landmarks import Landmarks
from kinetrace.core.people import Person

REST_ENERGY = 0.05


@dataclass(frozen=True, slots=True)
class Observation:
    """All that the representations need of a `Person`, which has the fields' meanings."""

    time: float
    points_mm: np.ndarray
    spacing_mm: float
    legs_visible: bool
    landmarks: Landmarks | None = None
    centre_px: tuple[float, float] = (0.0, 0.0)
    track: int = 0

    @classmethod
    def of(cls, person: Person, time: float) -> Self:
        return cls(
            time,
            person.points_mm,
            person.spacing_mm,
            person.legs_visible,
            person.landmarks,
            person.centre_px,
            person.track,
        )


@dataclass(frozen=True, slots=True)
class Sample:
    """One moment, centred on the body.

    energy: 0 when still, about 1 in a brisk arm gesture.
    views, views_before: float32 (3, 64, 64), this moment and the one before in the same cube.
    histogram: the flat HOG3D of the change between them.
    ages_s: float32 (3, 64, 64), the motion history's projections as seconds since each cell moved.
    """

    time: float
    energy: float
    views: np.ndarray
    views_before: np.ndarray
    histogram: np.ndarray
    ages_s: np.ndarray
