"""The user's own data: labelled recordings, and one folder of trimmed clips for each label."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.core.labels import (
    LABELS_SUFFIX,
    clean_label,
    is_labels_file,
    labels_path,
    read_labels,
    recording_stem,
)
from kinetrace.devices.datasets.dataset import Dataset, FileFrames, example_of, whole_clip
from kinetrace.devices.datasets.named_clips import named_clip
from kinetrace.devices.files import USUAL_SUFFIXES, format_of
from kinetrace.devices.files.decoding import PICTURE_SUFFIXES
from kinetrace.devices.files.images.picture_folder import STREAM_FOLDERS, PictureFolder
from kinetrace.devices.files.listing import visible
from kinetrace.devices.source import SourceOptions

# What people keep beside their clips. Any other file is taken for data, and reported if it is not.
PAPERWORK_SUFFIXES = {".txt", ".md", ".rst", ".pdf", ".doc", ".docx", ".odt", ".html", ".log"}
PAPERWORK_SUFFIXES |= {".csv", ".tsv", ".xls", ".xlsx", ".ods", ".json", ".jsonl", ".yaml", ".yml"}
PAPERWORK_SUFFIXES |= {".xml", ".toml", ".ini", ".py", ".m", ".ipynb", ".bak", ".lnk", ".npz"}
PAPERWORK_NAMES = {"readme", "license", "licence", "copying"}
DEEPEST_FOLDER = 8  # Also ends a loop of links
MOST_ACTIONS_IN_A_LABEL = (
    10  # A label may gather several actions of a public set, but not this many.
)


def data_entries(folder: Path) -> list[Path]:
    """The folders, and the files that are not paperwork or pictures."""
    return [
        entry
        for entry in visible(folder)
        if entry.is_dir()
        or entry.name.lower().endswith(USUAL_SUFFIXES)
        or not (
            entry.suffix.lower() in PAPERWORK_SUFFIXES | PICTURE_SUFFIXES
            or entry.name.lower() in PAPERWORK_NAMES
        )
    ]


def is_recording(path: Path) -> bool:
    """A file, or a folder that is one recording, unlike a folder of clips with a thumbnail."""
    if not path.is_dir():
        return True
    reader = format_of(path)
    if reader is not PictureFolder:
        return reader is not None
    others = [entry for entry in data_entries(path) if entry.name.lower() not in STREAM_FOLDERS]
    return not any(entry.is_dir() or format_of(entry) for entry in others)


def labels_file_of(recording: Path) -> Path | None:
    return path if (path := labels_path(recording)).is_file() else None


def recording_of(labels_file: Path) -> Path:
    name = labels_file.name[: -len(LABELS_SUFFIX)].lower()
    for entry in data_entries(labels_file.parent):
        if recording_stem(entry).lower() == name:
            return entry
    raise KinetraceError(
        f"{labels_file} has no recording of the same name beside it. "
        "Rename one of the two, or remove the labels file."
    )


def labelled_recording(recording: Path, labels_file: Path, options: SourceOptions) -> Dataset:
    example = example_of(recording, (), options)
    assert isinstance(example.read, FileFrames)
    try:
        labels = read_labels(labels_file, example.read.duration_s)
    except KinetraceError as error:
        return Dataset("Labelled recordings", [], errors=[error])
    if not labels:
        note = f"{recording} is left out: {labels_file.name} has no labels yet."
        return Dataset("Labelled recordings", [], notes=[note])
    return Dataset("Labelled recordings", [replace(example, labels=labels)])


def clips_of_label(folder: Path, options: SourceOptions) -> Iterator[Dataset]:
    """The folder's name is the label of every clip in it, whatever a clip's own name says."""
    try:
        label = clean_label(folder.name)
    except KinetraceError as error:
        raise KinetraceError(f"{folder} cannot name a label. {error}") from error
    clips = list(_clips(folder, DEEPEST_FOLDER))
    if not clips:
        yield Dataset("Clips by label", [], notes=[f"{folder} holds no clips."])
    for path in clips:
        if labels_file := labels_file_of(path):
            yield labelled_recording(path, labels_file, options)
        elif known := named_clip(path):
            example = example_of(path, whole_clip(label, known.subject), options)
            yield Dataset("Clips by label", [replace(example, take_number=known.take_number)])
        else:
            yield Dataset("Clips by label", [example_of(path, whole_clip(label), options)])


def is_collection(folder: Path) -> bool:
    """Whether a folder holds mostly labelled recordings or much of a public set."""
    entries = data_entries(folder)
    actions = {(clip.clip_set.name, clip.action) for clip in filter(None, map(named_clip, entries))}
    most_actions = max(Counter(name for name, _ in actions).values(), default=0)
    labelled = sum(map(is_labels_file, visible(folder)))
    recordings = len({recording_stem(entry) for entry in entries})
    return most_actions > MOST_ACTIONS_IN_A_LABEL or labelled >= max(recordings / 2, 1)


def _clips(path: Path, levels_left: int) -> Iterator[Path]:
    if is_recording(path):
        yield path
    elif not levels_left:
        raise KinetraceError(
            f"{path} is nested too deeply. Move its clips to their label's folder."
        )
    else:
        for entry in data_entries(path):
            yield from _clips(entry, levels_left - 1)
