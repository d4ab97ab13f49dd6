"""Training and testing once, with the clock running."""

import time
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from kinetrace.core.classifiers import Classifier
from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.experiments.study import Study
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.classification import fit_classifier, independent_groups


class TimedFit(NamedTuple):
    """Times are CPU time on one thread. Training includes reduction and tuning."""

    accuracy: float
    training_s: float
    test_ms_a_take: float
    classifier: Classifier


def run_trial(
    study: Study, features: np.ndarray, training: np.ndarray, testing: np.ndarray, recipe: Recipe
) -> TimedFit:
    """Learn the rows of `features` that are true in `training`, and name those in `testing`."""
    if not testing.any():
        raise KinetraceError("No take is left to test on. Give each label at least two takes.")
    labels, classes = np.unique(study.labels[training], return_inverse=True)
    groups = independent_groups(list(compress(study.takes, training)))
    learned, tested = features[training], features[testing]
    with threadpool_limits(1):
        began = time.thread_time()
        classifier = fit_classifier(learned, classes, len(labels), groups, recipe)
        trained = time.thread_time()
        scores = classifier.scores(tested)
        test_s = time.thread_time() - trained
    accuracy = float(np.mean(labels[scores.argmax(axis=1)] == study.labels[testing]))
    return TimedFit(accuracy, trained - began, 1000 * test_s / len(tested), classifier)


def warm_up(classifiers: Sequence[str]) -> None:
    """Import and compile, so that no trial's time includes that."""
    rows, classes = np.eye(12, dtype=np.float32), np.arange(12) % 2
    for name in classifiers:
        recipe = Recipe(classifier=name, hidden_nodes=8)
        fit_classifier(rows, classes, 2, np.zeros(12, int), recipe).scores(rows[:1])


def unregularised_accuracy(
    study: Study, features: np.ndarray, training: np.ndarray, elm: Elm
) -> float:
    """On the other takes, with `elm`'s hidden layer and plain Moore-Penrose output weights."""
    labels, classes = np.unique(study.labels[training], return_inverse=True)
    hidden = elm.hidden(features).astype(np.float64)
    weights = np.linalg.lstsq(hidden[training], np.eye(len(labels))[classes])[0]
    given = labels[(hidden[~training] @ weights).argmax(axis=1)]
    return float(np.mean(given == study.labels[~training]))
