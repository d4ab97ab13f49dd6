"""The extreme learning machine (Huang et al. 2006): random hidden nodes, solved output weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from kinetrace.core.classifiers.linear import product, ridge
from kinetrace.core.classifiers.reduction import Reduced, as_stored, fit_reduction
from kinetrace.core.classifiers.settings import FitSettings


def _sigmoid(x: np.ndarray) -> np.ndarray:
    x *= 0.5
    np.tanh(x, out=x)  # Unlike exp, it cannot overflow
    x *= 0.5
    x += 0.5
    return x


# They may overwrite their argument: a fresh hidden layer's memory costs more than its arithmetic.
ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sigmoid": _sigmoid,
    "sin": lambda x: np.sin(x, out=x),
    "hardlim": lambda x: np.greater_equal(x, 0, out=x),
    "tribas": lambda x: np.maximum(1 - np.abs(x, out=x), 0, out=x),
    "radbas": lambda x: np.exp(-np.square(x, out=x), out=x),
}
_USUAL_NODES = 6144
_NODES_AN_AXIS = 16
_FEWEST_AXES, _MOST_AXES = 160, 384
_GAIN = 0.8  # The spread of what a node is fed
_HELD_OUT_EVERY = 4


def elm_reduction(features: np.ndarray, settings: FitSettings) -> Reduced:
    """The principal axes that suit the hidden layer."""
    nodes = settings.hidden_nodes or _USUAL_NODES
    count = min(max(nodes // _NODES_AN_AXIS, _FEWEST_AXES), _MOST_AXES)
    found = fit_reduction(features, count, settings.seed)
    return Reduced(found.mean, as_stored(_GAIN * found.axes))


@dataclass(frozen=True, slots=True)
class Elm:
    """scores = output_weights . g(hidden_weights . axes . (x - mean) + biases)

    The papers feed the features straight to the hidden layer. Principal axes come first here,
    because thousands of features times thousands of nodes would take milliseconds a frame.
    Hidden weights are +1 or -1, which work as well as normal ones and are a quarter of the size.
    """

    mean: np.ndarray
    axes: np.ndarray
    hidden_weights: np.ndarray
    biases: np.ndarray
    output_weights: np.ndarray
    activation: str
    penalty: float
    _origin: np.ndarray = field(init=False, repr=False)

    def __post_init__(self) -> None:
        for name in ("axes", "hidden_weights", "output_weights"):
            object.__setattr__(self, name, np.asfortranarray(getattr(self, name)))
        object.__setattr__(self, "_origin", Reduced(self.mean, self.axes).origin)

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        """Labels with few takes get larger targets, or commoner look-alikes would swallow them."""
        counts = np.maximum(targets.sum(axis=0), 1)
        reduction = elm_reduction(features, settings)
        balanced = targets * (counts.mean() / counts) ** 0.4
        return cls.regress(reduction, reduction.reduce(features), balanced, groups, settings)

    @classmethod
    def regress(
        cls,
        reduction: Reduced,
        reduced: np.ndarray,
        targets: np.ndarray,
        groups: np.ndarray,
        settings: FitSettings,
    ) -> Self:
        """Targets may be any values. Every fourth group is held out to choose the penalty."""
        rng = np.random.default_rng([settings.seed, 1])
        nodes = settings.hidden_nodes or _USUAL_NODES
        weights = rng.choice(np.array([-1, 1], np.int8), (nodes, reduced.shape[1]))
        biases = rng.uniform(-np.pi, np.pi, nodes).astype(np.float32)

        def hidden(rows: np.ndarray) -> np.ndarray:
            return _hidden_layer(reduced[rows], weights, biases, settings.activation)

        held_out = np.unique(groups, return_inverse=True)[1] % _HELD_OUT_EVERY == 1
        output, penalty = ridge(hidden, nodes, targets.astype(np.float32), held_out)
        mean, axes = reduction.mean, reduction.axes
        return cls(mean, axes, weights, biases, as_stored(output), settings.activation, penalty)

    def hidden(self, features: np.ndarray) -> np.ndarray:
        reduced = product(features, self.axes, self._origin)
        return _hidden_layer(reduced, self.hidden_weights, self.biases, self.activation)

    def scores(self, features: np.ndarray) -> np.ndarray:
        return product(self.hidden(features), self.output_weights)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "mean": self.mean,
            "axes": self.axes.astype(np.float16),
            "hidden_weights": self.hidden_weights,
            "biases": self.biases,
            "output_weights": self.output_weights.astype(np.float16),
            "activation": np.array(self.activation),
            "penalty": np.array(self.penalty),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        mean, axes, biases, output_weights = (
            np.asfortranarray(arrays[name], np.float32)
            for name in ("mean", "axes", "biases", "output_weights")
        )
        hidden_weights = np.asfortranarray(arrays["hidden_weights"], np.int8)
        activation, penalty = str(arrays["activation"]), float(arrays["penalty"])
        return cls(mean, axes, hidden_weights, biases, output_weights, activation, penalty)


def _hidden_layer(
    reduced: np.ndarray, weights: np.ndarray, biases: np.ndarray, activation: str
) -> np.ndarray:
    return ACTIVATIONS[activation](product(reduced, weights, biases))
