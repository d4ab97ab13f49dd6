"""The L2-regularised collaborative representation classifier (L2-CRC) of He et al. (2020)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.classifiers.linear import unit_rows
from kinetrace.core.classifiers.reduction import (
    Reduced,
    are_classes,
    as_stored,
    fit_reduction,
    squared_distances,
)
from kinetrace.core.classifiers.settings import FitSettings

PENALTY = 0.001
_AXES = 128
_NEAREST = 1e-8  # A squared distance. At none, the formula has no inverse


@dataclass(frozen=True, slots=True)
class Crc(Reduced):
    """Rebuilds a vector from all training samples at once, and asks which class did most of it.

    The paper names the method and gives no formula. We take the distance-weighted one of
    `represent`, at unit length in the principal subspace. A score is 1 less the class's residual.
    """

    samples: np.ndarray
    classes: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        centred = fit_reduction(features, _AXES, settings.seed)
        # Lengths and the origin are kept: with the mean taken out, samples of one class stand in
        # for another by their negative, and accuracy on new people falls by several points.
        span = np.linalg.qr(np.vstack([centred.mean, centred.axes]).T)[0].T
        front = Reduced(np.zeros_like(centred.mean), as_stored(span))
        samples = unit_rows(front.reduce(features)).astype(np.float32)
        return cls(front.mean, front.axes, samples, targets.argmax(axis=1))

    def scores(self, features: np.ndarray) -> np.ndarray:
        samples = self.samples.astype(np.float64)
        members = self.classes == np.arange(self.classes.max() + 1)[:, None]
        residuals = [
            np.linalg.norm(vector - (members * represent(samples, vector)) @ samples, axis=1)
            for vector in unit_rows(self.reduce(features))
        ]
        return 1 - np.array(residuals)

    def is_sound(self) -> bool:
        return self.samples.shape[1:] == self.axes.shape[:1] and are_classes(
            self.classes, self.samples
        )


def represent(samples: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """w = (A'A + D)^-1 A'y with D = lambda diag |y - a_i|^2, where A's columns are `samples`.

    Solved as D^-1 A' (A D^-1 A' + I)^-1 y, which is the same, but whose system is as large as a
    vector however many samples there are.
    """
    distances = np.maximum(squared_distances(vector[None], samples)[0], _NEAREST)
    scales = (PENALTY * distances) ** -0.5
    scaled = samples * scales[:, None]
    return scales * (scaled @ np.linalg.solve(scaled.T @ scaled + np.eye(len(vector)), vector))
