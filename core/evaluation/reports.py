"""How well whole actions are named, on takes that the classifier has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.protocols import PROTOCOLS
from kinetrace.core.events import NOTHING, Guess
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.people import nobody_found
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.training.classification import (
    Described,
    describe_takes,
    fit_classifier,
    independent_groups,
)
from kinetrace.core.training.reading.takes import Take


@dataclass(frozen=True, slots=True)
class Report:
    """Each tested take with the label that it was given, split by split."""

    method: str
    splits: tuple[tuple[tuple[Take, str], ...], ...]

    @property
    def predictions(self) -> list[tuple[Take, str]]:
        return [prediction for split in self.splits for prediction in split]

    @property
    def accuracy(self) -> float:
        return self.summary()["accuracy"]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.summary()["labels"])

    @property
    def confusion(self) -> np.ndarray:
        """Counts, with a row for each true label and a column for each given one."""
        return np.array(self.summary()["confusion"])

    def summary(self) -> dict[str, Any]:
        answers = [(take.label, given) for take, given in self.predictions]
        shares = [sum(t.label == given for t, given in split) / len(split) for split in self.splits]
        unseen = [str(take.path) for take, _ in self.predictions if not take.observations]
        return summarise(answers, self.method) | {
            "split_accuracies": shares,
            "nobody_found": list(dict.fromkeys(unseen)),
        }


def summarise(answers: Sequence[tuple[str, str]], method: str) -> dict[str, Any]:
    """The figures of (true, given) label pairs, as plain values."""
    labels = sorted({label for answer in answers for label in answer})
    index = {label: n for n, label in enumerate(labels)}
    confusion = np.zeros((len(labels), len(labels)), int)
    for truth, given in answers:
        confusion[index[truth], index[given]] += 1
    return {
        "method": method,
        "accuracy": float(confusion.trace() / len(answers)) if answers else None,
        "clips": len(answers),
        "labels": labels,
        "confusion": confusion.tolist(),
    }


def classify_take(model: Model, take: Take) -> Guess:
    """The best label for a trimmed take, however poor the match."""
    try:
        model.check_suits(take.modality, take.has_motion or not take.observations)
        if not take.observations:
            raise nobody_found(take.modality)
    except KinetraceError as error:
        raise error.about(take.path) from error
    return model.classify(take.action_samples())


def protocol_report(
    takes: Sequence[Take], recipe: Recipe, protocol: str, progress: Progress = quietly
) -> Report:
    takes = _gestures(takes)
    splits = PROTOCOLS[protocol](takes, recipe.seed)
    seen = np.array([bool(take.observations) for take in takes])
    if not all(training[seen].any() and not training.all() for training in splits):
        raise KinetraceError(
            f"The {protocol} protocol leaves nothing to train or to test on here. "
            "Add takes, or choose another protocol."
        )
    of_seen = [training[seen] for training in splits]
    varied = np.logical_or.reduce(of_seen)
    described = describe_takes(list(compress(takes, seen)), recipe, progress, varied)
    named = split_report(described, of_seen, recipe, protocol, progress).splits
    # Whoever is not found is not named rightly.
    missed = (tuple((take, NOTHING) for take in compress(takes, ~one & ~seen)) for one in splits)
    return Report(protocol, tuple(a + b for a, b in zip(named, missed, strict=True)))


def split_report(
    described: Described,
    splits: Sequence[np.ndarray],
    recipe: Recipe,
    method: str,
    progress: Progress = quietly,
) -> Report:
    """For each mask, train on its takes and their copies, and test on the others as recorded."""
    takes, results = described.takes, []
    for done, training in enumerate(splits):
        progress("Testing", done, len(splits))
        labels, classes = np.unique(described.labels[training].ravel(), return_inverse=True)
        groups = independent_groups(list(compress(takes, training)))
        classifier = fit_classifier(
            described.features[training].reshape(len(classes), -1),
            classes,
            len(labels),
            np.repeat(groups, described.labels.shape[1]),
            recipe,
        )
        tested = described.features[~training, 0]
        given = labels[classifier.scores(tested).argmax(axis=1)].tolist() if len(tested) else []
        results.append(tuple(zip(compress(takes, ~training), given, strict=True)))
    progress("Testing", len(splits), len(splits))
    return Report(method, tuple(results))


def _gestures(takes: Sequence[Take]) -> list[Take]:
    gestures = [take for take in takes if take.label != NOTHING]
    if not gestures:
        raise KinetraceError("There is no labelled gesture to test on. Label some first.")
    return gestures
