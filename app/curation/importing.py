"""Bringing a user's own videos into a project. The originals stay as they are."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kinetrace.app.curation.catalog import read_catalog
from kinetrace.app.project import Project, file_name_part, numbered_stems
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
from kinetrace.devices.poses import POSE_SUFFIX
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
    contents, notes = _Contents(project), list[str]()
    arrived: dict[Path, tuple[Arrival, Sheet]] = {}
    try:
        for done, arrival in enumerate(arrivals):
            progress("Importing", done, len(arrivals))
            try:
                sheet, place = _sheet(arrival, notes), contents.copy_of(arrival.path)
                if place and (place in arrived or labels_path(place).exists()):
                    raise KinetraceError(
                        f"{arrival.path} is in the project already, as {place.name}."
                    )
                arrived[place or contents.add(arrival)] = arrival, sheet
            except KinetraceError as error:
                notes.append(str(error))
            except OSError as error:
                notes.append(f"{arrival.path} cannot be read ({error.strerror}).")
    finally:
        _label(project, arrived, notes)
    unnamed = {place for place, (arrival, _) in arrived.items() if arrival.person == ""}
    catalog = read_catalog(project)
    if any(one.is_guessed and one.path in unnamed for one in catalog.recordings):
        with project.saving():  # The user has turned that guess down
            replace(catalog.manifest, guess_people=False).save()
    return list(arrived), notes


class _Contents:
    """What a project holds, kept up to date so that no arrival has to look at all the others."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_digest: dict[str, Path] = {}
        self._unread_by_size: dict[int, list[Path]] = {}
        for path in project.recordings():
            self._unread_by_size.setdefault(path.stat().st_size, []).append(path)
        entries = project.folder.iterdir() if project.folder.is_dir() else ()
        names = {entry.name.casefold() for entry in entries}
        self._stems = {name.removesuffix(LABELS_SUFFIX).removesuffix(POSE_SUFFIX) for name in names}
        self._stems |= {name.rpartition(".")[0] for name in names}
        self._numbered = cache(numbered_stems)

    def copy_of(self, recording: Path) -> Path | None:
        """Only files of the same size are read, and each of them once."""
        if (unread := self._unread_by_size.get(recording.stat().st_size)) is None:
            return None
        while unread:
            path = unread.pop()
            self._by_digest[content_digest(path, whole=True)] = path
        return self._by_digest.get(content_digest(recording, whole=True))

    def add(self, arrival: Arrival) -> Path:
        source, place = arrival.path, self._free_place(arrival)
        with self._project.saving():
            if source.is_dir():
                with replacing_folder(place) as draft:
                    shutil.copytree(source, draft, dirs_exist_ok=True)
            else:
                with replacing(place) as draft:
                    shutil.copyfile(source, draft)
        self._unread_by_size.setdefault(source.stat().st_size, []).append(place)
        return place

    def _free_place(self, arrival: Arrival) -> Path:
        """Under a name that no recording or labels file has, in any letter case or format."""
        stem = recording_stem(arrival.path)
        ending = arrival.path.name[len(stem) :]
        stem = stem.encode(errors="replace")[:_MOST_STEM_BYTES].decode(errors="ignore").lstrip(".~")
        if arrival.gesture and arrival.gesture.casefold() not in stem.casefold():
            stem = f"{file_name_part(arrival.gesture)[:30]}_{stem}"
        while True:
            free = next(self._numbered(stem))
            place = self._project.folder / (free + ending)
            # Another program may have put a file there since the folder was listed.
            if free.casefold() not in self._stems and not os.path.lexists(place):
                self._stems.add(free.casefold())
                return place


def _label(project: Project, arrived: dict[Path, tuple[Arrival, Sheet]], notes: list[str]) -> None:
    """How to read them is saved first: without labels, none is learned from the wrong way."""
    options = {place: arrival.options for place, (arrival, _) in arrived.items()}
    if stated := {place: one for place, one in options.items() if one != SourceOptions()}:
        with project.saving():
            load_manifest(project.folder).stating(stated).save()
    for place, (_, sheet) in arrived.items():
        try:
            if sheet.rows:
                write_sheet(labels_path(place), sheet)
        except KinetraceError as error:
            notes.append(str(error))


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


def _sheet(arrival: Arrival, notes: list[str]) -> Sheet:
    frames = FileFrames(arrival.path, arrival.options)
    if not (duration_s := frames.duration_s or 0.0):
        frames.open().close()  # Says what is wrong with it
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
