"""Learning an encoder by gradient descent, before the ELM is solved on what it gives."""

from itertools import pairwise

import numpy as np

_BATCH = 512
_RATE = 3e-3
_DECAY = 0.03  # Of the weights, times the rate
_DROPPED = 0.04  # Of the inputs, so that no single one is relied on


def pretrain(
    features: np.ndarray,
    targets: np.ndarray,
    widths: tuple[int, ...],
    epochs: float,
    rng: np.random.Generator,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The (weights, biases) of rectified layers and of a logistic last one, by Adam.

    A target that is NaN is not learned from.
    """
    sample = features[rng.integers(len(features), size=20_000)].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.05
    parameters = []
    for fan_in, fan_out in pairwise((features.shape[1], *widths, targets.shape[1])):
        weights = rng.standard_normal((fan_out, fan_in), np.float32) * np.float32(fan_in**-0.5)
        parameters += [weights, np.zeros(fan_out, np.float32)]
    parameters[-1] -= 3
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    steps = int(epochs * len(features) / _BATCH)
    for step in range(1, steps + 1):
        batch = rng.integers(len(features), size=_BATCH)
        rows = (features[batch].astype(np.float32) - mean) / spread
        rows *= rng.random(rows.shape, np.float32) > _DROPPED
        rate = _RATE * min(step / 100, 1) * (1 + np.cos(np.pi * step / steps)) / 2
        rate = float(rate * np.sqrt(1 - 0.99**step) / (1 - 0.9**step))
        gradients = _gradients(parameters, rows, targets[batch].astype(np.float32))
        for value, gradient, (first, second) in zip(parameters, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient * gradient - second)
            value -= rate * (first / (np.sqrt(second) + 1e-7) + _DECAY * (value.ndim - 1) * value)
    parameters[0] /= spread
    parameters[1] -= parameters[0] @ mean
    return list(zip(parameters[::2], parameters[1::2], strict=True))


def _gradients(
    parameters: list[np.ndarray], rows: np.ndarray, targets: np.ndarray
) -> list[np.ndarray]:
    inputs = [rows]
    for weights, biases in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        inputs.append(np.maximum(inputs[-1] @ weights.T + biases, 0))
    logits = inputs[-1] @ parameters[-2].T + parameters[-1]
    error = np.nan_to_num((1 + np.tanh(logits / 2)) / 2 - targets) / len(rows)
    gradients: list[np.ndarray] = []
    for layer in reversed(range(len(inputs))):
        gradients[:0] = [error.T @ inputs[layer], error.sum(axis=0)]
        if layer:
            error = (error @ parameters[2 * layer]) * (inputs[layer] > 0)
    return gradients
