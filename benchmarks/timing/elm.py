"""The ELM beside hpelm: the same float32 inputs, nodes and penalty, and one solve each."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.reduction import Reduced
from kinetrace.core.models.recipe import Recipe

from . import peers
from .report import Comparison, duration, faster

WIDTH, LABELS, MANNERS = 256, 20, 3
TESTED = 1300
SPREAD = 0.8  # The length to which the product scales an ELM's inputs


def problem(samples: int) -> tuple[np.ndarray, np.ndarray]:
    """Noisy clusters, several to a label, with a falling spectrum like that of principal axes."""
    random = np.random.default_rng(0)
    centres = random.standard_normal((LABELS * MANNERS, WIDTH))
    clusters = random.integers(len(centres), size=samples)
    rows = centres[clusters] + 1.5 * random.standard_normal((samples, WIDTH))
    rows /= np.sqrt(np.arange(4, WIDTH + 4))
    rows *= SPREAD / np.sqrt(np.square(rows).sum(axis=1).mean())
    return rows.astype(np.float32), clusters % LABELS


def timed(fit: Callable, predict: Callable, tested: np.ndarray) -> tuple[float, Any, np.ndarray]:
    """The wall time, the model and its answers."""
    began = time.perf_counter()
    model = fit()
    answers = predict(model, tested)
    return time.perf_counter() - began, model, answers


def compare(samples: int) -> Iterator[Comparison]:
    rows, classes = problem(TESTED + samples)
    (tested, inputs), (truth, classes) = np.split(rows, [TESTED]), np.split(classes, [TESTED])
    targets = np.eye(LABELS, dtype=np.float32)[classes]
    unreduced = Reduced(np.zeros(WIDTH, np.float32), np.eye(WIDTH, dtype=np.float32))
    repeats = 4 if samples < 5000 else 1
    for nodes in (1000, 3500):
        recipe = Recipe(hidden_nodes=nodes, activation="sigmoid")
        # With a single group, no rows are held out to try other penalties.
        fit = partial(Elm.regress, unreduced, inputs, targets, np.zeros(samples), recipe)
        runs = [timed(fit, Elm.scores, tested) for _ in range(2 * repeats)]
        ours_s, elm, scores = min(runs, key=lambda run: run[0])
        accuracy = np.mean(scores.argmax(axis=1) == truth)
        peer = peers.ask(
            "hpelm",
            inputs=inputs,
            targets=targets,
            tested=tested,
            truth=truth,
            weights=elm.hidden_weights.astype(np.float32),
            biases=elm.biases,
            penalty=np.array(elm.penalty),
            repeats=np.array(repeats),
        )
        path = f"ELM fit and predict, {samples:,} samples, {nodes:,} nodes ({accuracy:.1%} right)"
        yield faster(path, ours_s, f"hpelm ({peer['accuracy']:.1%})", peer["wall_s"])
    for rival in (SVC(), MLPClassifier(early_stopping=True, random_state=0)):
        fit = partial(rival.fit, inputs, classes)
        rival_s, _, answers = timed(fit, type(rival).predict, tested)
        against = f"{type(rival).__name__} ({np.mean(answers == truth):.1%}): {duration(rival_s)}"
        yield Comparison("The same", duration(ours_s), against, f"{rival_s / ours_s:.1f}x faster")


def beside_peers(_: Path) -> Iterator[Comparison]:
    for samples in (1300, 13_000):
        yield from compare(samples)
