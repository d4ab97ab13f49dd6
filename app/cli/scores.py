"""What `train` and `evaluate` share: the takes that they read, and the scores that they print."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kinetrace.app.cli.data import cache_folder
from kinetrace.app.cli.terminal import Batch, say
from kinetrace.app.reports import wording
from kinetrace.app.teaching.training import TrainingSet, for_one_model, read_dataset
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.scores import Evaluation, Score
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.progress import Progress
from kinetrace.core.training.quality import flag_empty_takes
from kinetrace.devices.datasets import Dataset


def read_training_set(
    dataset: Dataset, paths: Sequence[Path], batch: Batch, progress: Progress
) -> TrainingSet:
    """The takes that the window would learn from, with all that is left out said."""
    data = read_dataset(dataset, cache_folder(paths), progress)
    for problem in data.problems:
        batch.report(problem)
    if not data.takes:
        batch.exit_if_failed()
    kinds = {take.modality: take.path for take in data.takes}
    if len(kinds) > 1 and len(paths) > 1:
        held = ", but ".join(f"{path} holds {kind.in_words}" for kind, path in kinds.items())
        raise KinetraceError(f"{held}. One model learns from one kind: leave the other out.")
    data = for_one_model(data)
    for note in data.notes:
        logging.getLogger(__name__).warning(note)  # Which says a file's notices only once
    for take, reason in flag_empty_takes(data.takes) if data.gestures else ():
        say(f'{take.path}: "{take.label}" at {take.start:.1f} s is not learned from: {reason}.')
    return replace(data, notes=dataset.notes + data.notes)


def print_evaluation(evaluation: Evaluation, as_json: bool) -> None:
    if as_json:
        print(json.dumps(evaluation.summary()))
        return
    for title, test in evaluation.tests.items():
        if not isinstance(test, Score):
            print(f"{title}: the data cannot tell. {test}")
            continue
        print(f"{title}: {wording.score_text(test)}")
        rows = [(*wording.cells(one), name) for name, one in test.by_gesture().items()]
        print_table([(*wording.COLUMNS, "Gesture"), *rows])
        for first, second in test.alike():
            print(f"  Too alike: {first} and {second}")
        print_unseen([str(answer.path) for answer in test.unseen])
    if evaluation.strictest:
        print(wording.HOW_MEASURED)


def print_unseen(paths: Sequence[str]) -> None:
    for path in paths:
        print(f"  Nobody is found, which counts as wrong: {path}")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Put names last, as other scripts' letters are of other widths."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (clean_text(cell).ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"  {'  '.join(cells)}".rstrip())
