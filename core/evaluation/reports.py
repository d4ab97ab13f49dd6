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

_MOST_FOLDS = 5
_ALIKE_SHARE = 0.25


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
        return summarise(answers, self.method) | {"split_accuracies": shares}

    @property
    def alike(self) -> list[tuple[str, str]]:
        """Pairs of gestures of whose takes a quarter or more were taken for the other."""
        counts, labels = self.confusion, self.labels
        totals = counts.sum(axis=1)
        mixed = counts + counts.T >= _ALIKE_SHARE * np.maximum(totals[:, None] + totals, 1)
        return [(labels[a], labels[b]) for a, b in np.argwhere(np.triu(mixed, 1))]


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
        model.check_suits(take.modality)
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
    if not all(0 < training.sum() < len(takes) for training in splits):
        raise KinetraceError(
            f"The {protocol} protocol leaves nothing to train or to test on here. "
            "Add takes, or choose another protocol."
        )
    described = describe_takes(takes, recipe, progress, np.logical_or.reduce(splits))
    return split_report(described, splits, recipe, protocol, progress)


def held_out_report(
    takes: Sequence[Take], recipe: Recipe, progress: Progress = quietly
) -> Report | None:
    """By person if there are several, else by take. None if no take can be spared."""
    takes = [take for take in takes if take.label != NOTHING and take.action_s]
    if len({take.label for take in takes}) < 2:
        return None
    groups = independent_groups(takes) % _MOST_FOLDS
    if len(set(groups.tolist())) < 2:
        return None
    by_person = len({take.subject for take in takes}) > 1
    method = "on people left out of training" if by_person else "on takes left out of training"
    splits = [groups != group for group in np.unique(groups)]
    report = split_report(describe_takes(takes, recipe, progress), splits, recipe, method, progress)
    # A gesture with no example outside the held-out group was not put to a fair test.
    fair = []
    for training, split in zip(splits, report.splits, strict=True):
        taught = {take.label for take in compress(takes, training)}
        fair.append(tuple(pair for pair in split if pair[0].label in taught))
    return Report(method, tuple(filter(None, fair))) if any(fair) else None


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
        given = labels[classifier.scores(described.features[~training, 0]).argmax(axis=1)].tolist()
        results.append(tuple(zip(compress(takes, ~training), given, strict=True)))
    progress("Testing", len(splits), len(splits))
    return Report(method, tuple(results))


def _gestures(takes: Sequence[Take]) -> list[Take]:
    gestures = [take for take in takes if take.label != NOTHING]
    if not gestures:
        raise KinetraceError("There is no labelled gesture to test on. Label some first.")
    for take in gestures:
        if not take.observations:
            raise KinetraceError(
                f'{take.path}: nobody is in view during "{take.label}". Leave that take out.'
            )
    return gestures
