"""Labelled data on disk, as examples to train on or to score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import is_posture
from kinetrace.core.journal import finish_changes
from kinetrace.core.labels import is_labels_file, labels_path, recording_stem
from kinetrace.core.progress import Progress, quietly
from kinetrace.devices.datasets import folders
from kinetrace.devices.datasets.copies import without_copies
from kinetrace.devices.datasets.dataset import Dataset, join
from kinetrace.devices.datasets.g3d import load_g3d
from kinetrace.devices.datasets.named_clips import named_clip
from kinetrace.devices.datasets.people import AUTO, with_people
from kinetrace.devices.datasets.utkinect import load_utkinect
from kinetrace.devices.files.listing import visible
from kinetrace.devices.files.reader import reading
from kinetrace.devices.manifest import manifest_over
from kinetrace.devices.source import SourceOptions

__all__ = ["Dataset", "find_examples", "load_examples"]

# Public sets with a layout of their own. Each gives None for a folder that is not its own.
LAYOUTS = (load_utkinect, load_g3d)


def load_examples(
    paths: Sequence[Path],
    options: SourceOptions = SourceOptions(),  # noqa: B008
    on_error: Callable[[KinetraceError], None] | None = None,
    *,
    person_from: str = AUTO,
    cache: Path | None = None,
    progress: Progress = quietly,
) -> Dataset:
    """Gather labelled recordings, folders of clips by label, and public data sets.

    Whatever looks like data and is left out has its reason in `Dataset.notes`. With `on_error`,
    a bad path or labels file is reported there and left out, unless nothing else remains.
    Copies of one recording count once. `person_from` is the rule of `with_people`.
    """
    paths = [Path(path) for path in paths]
    dataset = _without_non_gestures(with_people(find_examples(paths, options), paths, person_from))
    if dataset.errors and not (on_error and dataset.examples):
        raise KinetraceError("\n".join(map(str, dataset.errors)))
    if paths and not dataset.examples:
        raise _without_data(paths[0], dataset)
    if on_error:
        for error in dataset.errors:
            on_error(error)
    return without_copies(dataset, cache, progress)


def find_examples(paths: Sequence[Path], options: SourceOptions = SourceOptions()) -> Dataset:  # noqa: B008
    """All that is labelled, just as it lies there."""
    return join([_load_given(path, options) for path in paths])


def _without_non_gestures(dataset: Dataset) -> Dataset:
    """Postures are read by rules and never learned, and a project may leave gestures out."""
    examples, dropped = [], set()
    for example in dataset.examples:
        left_out = manifest_over(example.path).left_out
        names = {label.label for label in example.labels}
        unwanted = {name for name in names if is_posture(name) or name in left_out}
        dropped |= unwanted
        if labels := tuple(label for label in example.labels if label.label not in unwanted):
            examples.append(replace(example, labels=labels))
    reasons = {True: "a posture is no gesture", False: "its project says so"}
    notes = [f'"{name}" is left out: {reasons[is_posture(name)]}.' for name in sorted(dropped)]
    return replace(dataset, examples=examples, notes=dataset.notes + notes)


def _load_given(path: Path, options: SourceOptions) -> Dataset:
    try:
        with reading(path):
            path.stat()
            finish_changes(path if path.is_dir() else path.parent)
            found = join(list(_load(path, options)))
        if not (found.examples or found.errors) and path.is_dir():
            raise _without_data(path, found)
    except KinetraceError as error:
        return Dataset("", [], errors=[error])
    return found


def _without_data(path: Path, found: Dataset) -> KinetraceError:
    reasons = "".join(f"{note} " for note in found.notes[:3])
    return KinetraceError(
        f"{path} holds no labelled data. {reasons}Give recordings with their NAME.labels.csv, a "
        "folder with one sub-folder of clips for each label, or a known data set."
    )


def _load(path: Path, options: SourceOptions) -> Iterator[Dataset]:
    if is_labels_file(path):
        yield folders.labelled_recording(folders.recording_of(path), path, options)
    elif known := _self_labelled(path, options):
        yield known
    elif folders.is_recording(path):
        raise KinetraceError(
            f"{path} has no labels. Label it in the window, write {labels_path(path).name} "
            "beside it, or put it in a folder named after its action and give that folder's parent."
        )
    else:
        yield from _load_folder(path, options)


def _self_labelled(path: Path, options: SourceOptions) -> Dataset | None:
    """A recording with its labels file, or a public data set or a part of one."""
    if labels_file := folders.labels_file_of(path):
        return folders.labelled_recording(path, labels_file, options)
    if path.is_dir():
        return next(filter(None, (load(path, options) for load in LAYOUTS)), None)
    clip = named_clip(path)
    return clip.as_dataset(options) if clip else None


def _load_folder(folder: Path, options: SourceOptions) -> Iterator[Dataset]:
    entries = folders.data_entries(folder)
    names = {recording_stem(entry).lower() for entry in entries}
    for labels_file in filter(is_labels_file, visible(folder)):
        if labels_file.name.lower().rsplit(".", 2)[0] not in names:
            yield Dataset("", [], notes=[f"{labels_file} is left out: it has no recording."])
    labelled = {}
    for entry in entries:
        if known := _self_labelled(entry, options):
            labelled[entry] = [known]
        elif entry.is_dir() and folders.is_collection(entry):
            labelled[entry] = list(_load_folder(entry, options))
    for entry in entries:
        if entry in labelled:
            yield from labelled[entry]
        elif entry.is_dir() and not labelled:
            yield from folders.clips_of_label(entry, options)
        else:  # Beside labelled data, a folder such as "exports" does not name an action.
            yield Dataset("", [], notes=[f"{entry} is left out: it has no labels file."])
