"""What an experiment is given, and what it gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kinetrace.core.evaluation.experiments.study import Study
from kinetrace.core.evaluation.experiments.trials import TimedFit
from kinetrace.core.evaluation.reports import Report

ACCURACY, SPREAD, PAPER = "accuracy_pct", "sd_pct", "paper_accuracy_pct"
TRAINING_TIME, TEST_TIME = "training_s", "test_ms_a_take"

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Plan:
    """subsets: the labels of each of the data set's published subsets."""

    study: Study
    features: Sequence[str]
    seeds: range
    subsets: Mapping[str, frozenset[str]]

    def each[Item](self, items: Sequence[Item]) -> Iterator[Item]:
        """The items, with the progress shown."""
        for done, item in enumerate(items):
            self.study.progress("Training and testing", done, len(items))
            yield item


class Panel(NamedTuple):
    """Column `y` against column `x`, with a line or a set of bars for each value of `series`.

    only: a column and a value, to draw just those rows.
    """

    x: str
    y: str
    series: str
    only: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Result:
    """paper: what the paper did and found. method: what was done here."""

    title: str
    paper: str
    method: str
    rows: list[Row]
    panels: Sequence[Panel]
    confusion: Report | None = None


def accuracy_columns(accuracies: Sequence[float]) -> Row:
    """The mean and the standard deviation over seeds."""
    percentages = 100 * np.array(accuracies)
    return {ACCURACY: round(percentages.mean(), 2), SPREAD: round(percentages.std(), 2)}


def trial_columns(trials: Sequence[TimedFit]) -> Row:
    return accuracy_columns([trial.accuracy for trial in trials]) | {
        TRAINING_TIME: round(np.mean([trial.training_s for trial in trials]), 4),
        TEST_TIME: round(np.mean([trial.test_ms_a_take for trial in trials]), 4),
    }
