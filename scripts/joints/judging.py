"""Fits the judge of arms. Its loss ranks arms against each other, which scikit-learn's cannot."""

from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from kinetrace.core.tracking.depth.joints.arms import (
    FEATURE_COUNT,
    MAX_ARMS,
    describe_arms,
    fill_gaps,
)
from kinetrace.core.tracking.depth.joints.forest import Forest
from kinetrace.core.tracking.depth.joints.front import CELL_COUNT, draw_front
from kinetrace.core.tracking.depth.joints.judge import (
    CORRECTION_UNIT_MM,
    CORRECTIONS,
    HAND_ODDS,
    OUTPUT_COUNT,
    SCORE,
    Layers,
)
from kinetrace.core.tracking.depth.joints.proposals import find_neck, propose
from scripts.joints.views import View
from staging.skeletons import ELBOWS, HANDS, SHOULDERS, WRISTS

_WIDTHS = (FEATURE_COUNT, 96, 64, OUTPUT_COUNT)
_BATCH = 128
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.03
_TOLERANCE_MM = 35.0  # An arm that is this much worse than another deserves 1/e of its chance
_RIGHT_MM = 100.0


class Trials(NamedTuple):
    """For each side of each view: its arms' features, their joints' errors, and which exist."""

    features: np.ndarray
    errors_mm: np.ndarray
    exists: np.ndarray

    @classmethod
    def of(cls, views: Iterable[View], count: int, neck: Forest, limbs: Forest) -> Trials:
        """The views must be new to the forests."""
        features = np.zeros((count, 2, MAX_ARMS, FEATURE_COUNT), np.float32)
        errors = np.zeros((count, 2, MAX_ARMS, 4, 3), np.float32)
        exists = np.zeros((count, 2, MAX_ARMS), bool)
        front, chains = np.empty(CELL_COUNT, np.uint8), np.c_[SHOULDERS, ELBOWS, WRISTS, HANDS]
        for number, view in enumerate(islice(views, count)):
            corner = draw_front(view.points_mm, view.spacing_mm, front)
            neck_mm = find_neck(neck, front, corner)
            proposals = propose(limbs, front, corner, neck_mm)
            fill_gaps(proposals, neck_mm)
            for side in (0, 1):
                arms, rows = describe_arms(proposals, neck_mm, side, front, corner)
                at = number, side, slice(len(arms))
                features[at], exists[at] = rows, neck_mm[3] > 0
                errors[at] = (view.joints_mm[chains[side]] - arms) * (1 - 2 * side, 1, 1)
        kept = exists[:, :, 0]
        return cls(features[kept], errors[kept], exists[kept])


def fit_judge(trials: Trials, epochs: int, random: np.random.Generator) -> Layers:
    """By Adam with decoupled weight decay, at a rate that falls to nothing."""
    layers = tuple(
        random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in pairwise(_WIDTHS)
    )
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = epochs * len(trials.exists) // _BATCH
    for step in range(1, steps + 1):
        batch = random.integers(len(trials.exists), size=_BATCH)
        gradients = _gradients(layers, Trials(*(each[batch] for each in trials)))
        rate = _LEARNING_RATE * min(step / 100, 1 - step / steps)
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-6) + _WEIGHT_DECAY * layer)
    return layers


def _gradients(layers: Layers, trials: Trials) -> list[np.ndarray]:
    values = [trials.features[trials.exists]]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    slope = _output_slopes(values[-1] @ layers[-1][:-1] + layers[-1][-1], trials)
    gradients = []
    for layer, inputs in zip(layers[::-1], values[::-1], strict=True):
        gradients.append(np.vstack([inputs.T @ slope, slope.sum(axis=0)]))
        if layer is not layers[0]:
            slope = (slope @ layer[:-1].T) * (inputs > 0)
    return gradients[::-1]


def _output_slopes(outputs: np.ndarray, trials: Trials) -> np.ndarray:
    """Of cross entropy for the score and the odds, and of distance for the corrections."""

    def chances(scores: np.ndarray) -> np.ndarray:
        padded = np.full(trials.exists.shape, -np.inf, np.float32)
        padded[trials.exists] = scores
        return softmax(padded, axis=1)[trials.exists]

    corrections = outputs[:, CORRECTIONS:].reshape(-1, 4, 3) * CORRECTION_UNIT_MM
    misses = corrections - trials.errors_mm[trials.exists]
    lengths = np.sqrt(np.einsum("ijk,ijk->ij", misses, misses) + 100)
    deserved = chances(-(lengths[:, 3] + 0.5 * lengths[:, 1]) / _TOLERANCE_MM)
    given = chances(outputs[:, SCORE])
    slopes = np.empty_like(outputs)
    slopes[:, SCORE] = given - deserved
    slopes[:, HAND_ODDS] = (
        0.5 * given * (expit(outputs[:, HAND_ODDS]) - (lengths[:, 3] < _RIGHT_MM))
    )
    # Only plausible arms are corrected, lest the wrong ones all be dragged to an average.
    pulls = (deserved + given)[:, None, None] / 2 * misses / lengths[..., None]
    slopes[:, CORRECTIONS:] = pulls.reshape(len(outputs), -1)
    return slopes
