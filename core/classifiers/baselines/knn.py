"""The k nearest neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.classifiers.baselines.tuning import AXES, best_setting
from kinetrace.core.classifiers.reduction import (
    Reduced,
    are_classes,
    fit_reduction,
    squared_distances,
)
from kinetrace.core.classifiers.settings import FitSettings

_NEIGHBOURS = (5, 1, 3, 9, 17, 33)


@dataclass(frozen=True, slots=True)
class Knn(Reduced):
    """Neighbours vote by the inverse of their Euclidean distance. Scores are shares of votes."""

    samples: np.ndarray
    classes: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        front = fit_reduction(features, AXES, settings.seed)
        rows = front.reduce(features)

        def trial(neighbours: int, kept: np.ndarray, tried: np.ndarray) -> np.ndarray:
            return _votes(rows[tried], rows[kept], targets[kept], neighbours)

        neighbours = np.array(min(best_setting(_NEIGHBOURS, trial, targets, groups), len(rows)))
        return cls(
            front.mean, front.axes, rows.astype(np.float32), targets.argmax(axis=1), neighbours
        )

    def scores(self, features: np.ndarray) -> np.ndarray:
        targets = self.classes[:, None] == np.arange(self.classes.max() + 1)
        return _votes(self.reduce(features), self.samples, targets, int(self.neighbours))

    def is_sound(self) -> bool:
        return (
            self.samples.shape[1:] == self.axes.shape[:1]
            and are_classes(self.classes, self.samples)
            and self.neighbours.shape == ()
            and 1 <= int(self.neighbours) <= len(self.samples)
        )


def _votes(
    rows: np.ndarray, samples: np.ndarray, targets: np.ndarray, neighbours: int
) -> np.ndarray:
    squares = squared_distances(rows, samples)
    count = min(neighbours, len(samples))
    nearest = np.argpartition(squares, count - 1, axis=1)[:, :count]
    weights = (np.take_along_axis(squares, nearest, axis=1) + 1e-18) ** -0.5
    return np.einsum("rn,rnc->rc", weights / weights.sum(axis=1, keepdims=True), targets[nearest])
