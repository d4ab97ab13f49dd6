"""The back-propagation network, trained by scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from kinetrace.core.classifiers.baselines.tuning import AXES, best_setting
from kinetrace.core.classifiers.reduction import Reduced, fit_reduction
from kinetrace.core.classifiers.settings import FitSettings

_SETTINGS = ((128, 0.01), (128, 0.0001), (128, 0.1), (50, 0.01))  # Hidden nodes, weight decay
_ABSENT_BIAS = -100.0


@dataclass(frozen=True, slots=True)
class Mlp(Reduced):
    """One hidden layer of rectified nodes, and softmax outputs, which are the scores."""

    needs: ClassVar = ("sklearn",)

    hidden_weights: np.ndarray
    hidden_biases: np.ndarray
    output_weights: np.ndarray
    output_biases: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        front = fit_reduction(features, AXES, settings.seed)
        rows, classes = front.reduce(features), targets.argmax(axis=1)

        def learn(setting: tuple[int, float], kept: np.ndarray) -> Any:
            network = train_network(rows[kept], classes[kept], *setting, settings.seed)
            return cls.from_network(front, network, targets.shape[1])

        def trial(setting: tuple[int, float], kept: np.ndarray, tried: np.ndarray) -> np.ndarray:
            return learn(setting, kept).scores(features[tried])

        return learn(best_setting(_SETTINGS, trial, targets, groups), np.arange(len(rows)))

    @classmethod
    def from_network(cls, front: Reduced, network: Any, class_count: int) -> Self:
        (hidden_weights, last_weights), (hidden_biases, last_biases) = (
            network.coefs_,
            network.intercepts_,
        )
        weights = np.zeros((len(hidden_biases), class_count))
        biases = np.full(class_count, _ABSENT_BIAS)
        biases[network.classes_] = 0
        # For two classes scikit-learn has one logistic output, which is the second's log odds.
        outputs = network.classes_[-len(last_biases) :]
        weights[:, outputs], biases[outputs] = last_weights, last_biases
        return cls(front.mean, front.axes, hidden_weights, hidden_biases, weights, biases)

    def scores(self, features: np.ndarray) -> np.ndarray:
        hidden = np.maximum(self.reduce(features) @ self.hidden_weights + self.hidden_biases, 0)
        sums = hidden @ self.output_weights + self.output_biases
        odds = np.exp(sums - sums.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def is_sound(self) -> bool:
        nodes, classes = self.hidden_biases.shape, self.output_biases.shape
        return (
            self.hidden_weights.shape == (len(self.axes), *nodes)
            and self.output_weights.shape == nodes + classes
        )


def train_network(
    rows: np.ndarray, classes: np.ndarray, nodes: int, decay: float, seed: int
) -> Any:
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(
        (nodes,),
        alpha=decay,
        learning_rate_init=0.01,
        tol=1e-3,
        max_iter=300,
        random_state=seed % 2**32,
    )
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        network.fit(rows.astype(np.float32), classes)
    # scikit-learn turns Ctrl+C into a warning, and returns a half-trained network.
    if any("interrupted" in str(warning.message) for warning in heard):
        raise KeyboardInterrupt
    return network
