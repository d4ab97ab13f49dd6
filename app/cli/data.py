"""The DATA argument of `train`, `evaluate`, `experiment` and `info`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kinetrace.app.cli.terminal import Batch, say
from kinetrace.app.project import Project
from kinetrace.app.reports.wording import people_text
from kinetrace.core.errors import KinetraceError
from kinetrace.core.progress import Progress, quietly
from kinetrace.devices.datasets import Dataset, load_examples
from kinetrace.devices.datasets.people import AUTO
from kinetrace.devices.source import SourceOptions


def load_data(
    paths: Sequence[Path],
    stated: SourceOptions,
    subset: str | None = None,
    batch: Batch | None = None,
    person_from: str = AUTO,
    progress: Progress = quietly,
) -> Dataset:
    """Without a batch to report it to, a bad file stops the command."""
    on_error, cache = batch.report if batch else None, cache_folder(paths)
    dataset = load_examples(
        paths, stated, on_error, person_from=person_from, cache=cache, progress=progress
    )
    for note in dataset.notes:
        say(note)
    if dataset.people_from:
        people = Counter(sorted(one.subject for each in dataset.examples for one in each.labels))
        del people[""]
        say(f"{people_text(people, dataset.people_from)} If that is wrong, see --person-from.")
    if subset is None:
        return dataset
    labels = dataset.subsets.get(subset.upper())
    if labels is None:
        way_out = (
            f"Choose from {', '.join(dataset.subsets)}." if dataset.subsets else "It has none."
        )
        raise KinetraceError(f"{paths[0]} has no subset {subset}. {way_out}")
    examples = [e for e in dataset.examples if e.labels and e.labels[0].label in labels]
    if not examples:
        raise KinetraceError(
            f"{paths[0]}: none of the given clips is in {subset}. Give the data set's whole folder."
        )
    return replace(dataset, examples=examples)


def cache_folder(paths: Sequence[Path]) -> Path | None:
    """The cache of a project that the window has trained on. Other folders get none."""
    folder = Project(paths[0]).cache_folder if len(paths) == 1 and paths[0].is_dir() else None
    return folder if folder and folder.is_dir() else None
