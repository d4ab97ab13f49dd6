"""Bringing a user's own videos into a project. The originals stay as they are."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from kinetrace.app.curation.catalog import read_catalog
from kinetrace.app.project import Project, file_name_part
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.files import content_digest, replacing, replacing_folder
from kinetrace.core.labels import LABELS_SUFFIX, is_labels_file, labels_path, recording_stem
from kinetrace.core.labels.reading import read_sheet
from kinetrace.core.labels.sheet import Row, Sheet
from kinetrace.core.labels.writing import write_sheet
from kinetrace.core.limits import MAX_TAKE_S
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.training.examples import Example
from kinetrace.devices.datasets import Dataset, find_examples, folders
from kinetrace.devices.datasets.dataset import FileFrames, example_of, join, whole_clip
from kinetrace.devices.datasets.named_clips import named_clip
from kinetrace.devices.datasets.people import AUTO, with_people
from kinetrace.devices.manifest import load_manifest
from kinetrace.devices.source import SourceOptions

_MOST_STEM_BYTES = 80


@dataclass(frozen=True, slots=True)
class Arrival:
    """One recording that is about to be imported.

    gesture: what the whole of it shows; empty to label it later, and None if it has `labels`.
    person: who performs all of it; None leaves that to its labels.
    """

    path: Path
    options: SourceOptions = SourceOptions()  # noqa: RUF009 - frozen
    gesture: str | None = None
    person: str | None = None
    labels: tuple[Label, ...] = ()


def find_arrivals(paths: Sequence[Path], person_from: str = AUTO) -> tuple[list[Arrival], Dataset]:
    """What these files and folders hold. The data set has the notes on what they do not."""
    parts: list[Dataset] = []
    roots = []
    for path in paths:
        is_gesture = path.is_dir() and _is_gesture_folder(path)
        roots.append(path.parent if is_gesture else path)
        if is_gesture:
            parts += folders.clips_of_label(path, SourceOptions())
        elif folders.is_recording(path) and not _is_labelled(path):
            parts.append(Dataset("", [example_of(path, whole_clip(""), SourceOptions())]))
        else:
            parts.append(find_examples([path]))
    dataset = with_people(join(parts), list(dict.fromkeys(roots)), person_from)
    return list(map(_arrival, dataset.examples)), dataset


def import_recordings(
    project: Project, arrivals: Sequence[Arrival], progress: Progress = quietly
) -> tuple[list[Path], list[str]]:
    """Their places in the project, and a sentence about each that did not arrive as asked."""
    sizes: dict[int, list[Path]] = {}
    for path in project.recordings():
        sizes.setdefault(path.stat().st_size, []).append(path)
    places, unnamed, notes = [], set(), list[str]()
    for done, arrival in enumerate(arrivals):
        progress("Importing", done, len(arrivals))
        try:
            with project.saving():
                places.append(_import(project, arrival, sizes, notes))
            unnamed |= {places[-1]} if arrival.person == "" else set()
        except KinetraceError as error:
            notes.append(str(error))
    catalog = read_catalog(project)
    if any(one.is_guessed and one.path in unnamed for one in catalog.recordings):
        with project.saving():  # The user has turned that guess down
            replace(catalog.manifest, guess_people=False).save()
    return places, notes


def _is_labelled(path: Path) -> bool:
    return bool(is_labels_file(path) or labels_path(path).exists() or named_clip(path))


def _is_gesture_folder(folder: Path) -> bool:
    if folders.is_recording(folder):
        return False
    files = [entry for entry in folders.data_entries(folder) if not entry.is_dir()]
    has_folders = len(files) < len(folders.data_entries(folder))
    return bool(files) and not (
        has_folders or folders.is_collection(folder) or any(map(_is_labelled, files))
    )


def _arrival(example: Example) -> Arrival:
    assert isinstance(example.read, FileFrames)
    options, first = replace(example.read.options, color=True), example.labels[0]
    person = first.subject if len({label.subject for label in example.labels}) == 1 else None
    if example.is_trimmed:
        return Arrival(example.path, options, first.label, person)
    return Arrival(example.path, options, None, person, example.labels)


def _import(
    project: Project, arrival: Arrival, sizes: dict[int, list[Path]], notes: list[str]
) -> Path:
    source, frames = arrival.path, FileFrames(arrival.path, arrival.options)
    frames.open().close()  # Says what is wrong with it
    sheet = _sheet(arrival, frames.duration_s or 0.0, notes)
    alike = sizes.setdefault(source.stat().st_size, [])
    digest = partial(content_digest, whole=True)
    place = next(
        (one for one in alike if one.samefile(source) or digest(one) == digest(source)), None
    )
    if place and labels_path(place).exists():
        raise KinetraceError(f"{source} is in the project already, as {place.name}.")
    if place is None:
        place = _free_place(project, arrival)
        if source.is_dir():
            with replacing_folder(place) as draft:
                shutil.copytree(source, draft, dirs_exist_ok=True)
        else:
            with replacing(place) as draft:
                shutil.copyfile(source, draft)
        alike.append(place)
    if arrival.options != SourceOptions():
        load_manifest(project.folder).stating(place, arrival.options).save()
    if sheet.rows:
        write_sheet(labels_path(place), sheet)
    return place


def _sheet(arrival: Arrival, duration_s: float, notes: list[str]) -> Sheet:
    if arrival.gesture is None:
        beside = labels_path(arrival.path)
        sheet = read_sheet(beside) if beside.exists() else Sheet(tuple(map(Row, arrival.labels)))
    elif arrival.gesture and duration_s <= MAX_TAKE_S:
        sheet = Sheet((Row(Label(0, duration_s, arrival.gesture)),))
    else:
        if arrival.gesture:
            notes.append(f"{arrival.path} is too long for one take. Label it in Replay.")
        return Sheet()
    if arrival.person is None:
        return sheet
    rows = (replace(row, label=replace(row.label, subject=arrival.person)) for row in sheet.rows)
    return replace(sheet, rows=tuple(rows))


def _free_place(project: Project, arrival: Arrival) -> Path:
    """Under a name that no recording or labels file has, in any letter case or format."""
    stem = recording_stem(arrival.path)
    ending = arrival.path.name[len(stem) :]
    stem = stem.encode(errors="replace")[:_MOST_STEM_BYTES].decode(errors="ignore").lstrip(".~")
    if arrival.gesture and arrival.gesture.casefold() not in stem.casefold():
        stem = f"{file_name_part(arrival.gesture)[:30]}_{stem}"
    taken = {name.casefold() for name in os.listdir(project.folder)}  # noqa: PTH208 - thousands
    stems = {name.removesuffix(LABELS_SUFFIX).removesuffix(".pose.npz") for name in taken}
    stems |= {name.rpartition(".")[0] for name in taken}
    numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return project.folder / (next(one for one in numbered if one.casefold() not in stems) + ending)
