"""The support vector machine, trained by scikit-learn."""

from dataclasses import dataclass
from itertools import product
from typing import ClassVar, Self

import numpy as np

from kinetrace.core.classifiers.baselines.tuning import AXES, best_setting
from kinetrace.core.classifiers.reduction import Reduced, fit_reduction, squared_distances
from kinetrace.core.classifiers.settings import FitSettings

# (gamma, C), for rows whose mean squared length is 1. The smallest gamma is nearly linear.
_SETTINGS = tuple(product((0.5, 0.1, 2.0), (10.0, 100.0, 1.0)))


@dataclass(frozen=True, slots=True)
class Svm(Reduced):
    """One machine with a Gaussian kernel for each class against the rest.

    A score is 1 on the class's own margin and 0 on the other.
    """

    needs: ClassVar = ("sklearn",)

    support: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    gamma: np.ndarray
    cost: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        front = fit_reduction(features, AXES, settings.seed)
        rows = front.reduce(features)

        def trial(setting: tuple[float, float], kept: np.ndarray, tried: np.ndarray) -> np.ndarray:
            weights, biases = _solve(rows[kept], targets[kept], *setting)
            return _kernel(rows[tried], rows[kept], setting[0]) @ weights + biases

        gamma, cost = best_setting(_SETTINGS, trial, targets, groups)
        weights, biases = _solve(rows, targets, gamma, cost)
        used = np.asarray(weights.any(axis=1))
        used[0] = True  # One class alone needs no support, but an array may not be empty
        support = rows[used].astype(np.float32)
        return cls(
            front.mean, front.axes, support, weights[used], biases, np.array(gamma), np.array(cost)
        )

    def scores(self, features: np.ndarray) -> np.ndarray:
        likeness = _kernel(self.reduce(features), self.support, float(self.gamma))
        return (likeness @ self.weights + self.biases + 1) / 2

    def is_sound(self) -> bool:
        return (
            self.support.shape[1:] == self.axes.shape[:1]
            and self.weights.shape == (len(self.support), *self.biases.shape)
            and self.gamma.shape == ()
            and float(self.gamma) > 0
        )


def _kernel(rows: np.ndarray, others: np.ndarray, gamma: float) -> np.ndarray:
    exponents = squared_distances(rows, others)
    exponents *= -gamma
    return np.exp(exponents, out=exponents)


def _solve(
    rows: np.ndarray, targets: np.ndarray, gamma: float, cost: float
) -> tuple[np.ndarray, np.ndarray]:
    """(rows, classes) weights and each class's bias. All the machines share one kernel matrix."""
    from sklearn.svm import SVC

    kernel = _kernel(rows, rows, gamma)
    weights, biases = np.zeros(targets.shape), np.zeros(targets.shape[1])
    for index, members in enumerate(targets.T > 0):
        if members.all() or not members.any():
            biases[index] = 1 if members.all() else -1
        else:
            machine = SVC(kernel="precomputed", C=cost).fit(kernel, members)
            weights[machine.support_, index] = machine.dual_coef_[0]
            biases[index] = machine.intercept_[0]
    return weights, biases
