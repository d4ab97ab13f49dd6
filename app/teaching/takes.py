"""A project's takes as its labels files list them, and taking one away."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kinetrace.app.curation.catalog import read_recording
from kinetrace.app.project import Project, recording_title
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.labels import labels_path, locked, read_labels, write_labels

SIMULATED_PERSON = "simulated"
FREE_TITLE = "free-recording"


@dataclass(frozen=True, slots=True)
class Entry:
    """One take: a label in a recording."""

    path: Path
    label: Label


def list_takes(project: Project) -> tuple[list[Entry], list[str]]:
    """The takes, oldest first, and a message for each labels file that cannot be read."""
    recordings = [read_recording(path) for path in project.recordings()]
    entries = [Entry(each.path, label) for each in recordings for label in each.labels]
    return entries, [each.problem for each in recordings if each.problem]


def by_gesture(entries: list[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.label.label, []).append(entry)
    return groups


def add_label(recording: Path, label: Label) -> None:
    with locked(labels_path(recording)):
        write_labels(labels_path(recording), [*_labels_of(recording), label])


def delete_take(project: Project, entry: Entry) -> Callable[[], None]:
    """Trash a recording that was made for this take alone; from any other, remove the label.

    Returns what brings the take back.
    """
    labels = _labels_of(entry.path)
    if labels == (entry.label,) and _is_guided(entry.path):
        try:
            place = project.delete_recording(entry.path)
        except KinetraceError:
            pass  # Windows moves no file that Replay has open; without its label it is not used
        else:
            return lambda: _take_from_trash(project, place)
    if entry.label not in labels:
        raise KinetraceError(f"{entry.path}: that take has been changed or removed meanwhile.")
    with locked(labels_path(entry.path)):
        kept = [label for label in _labels_of(entry.path) if label != entry.label]
        write_labels(labels_path(entry.path), kept)
    return lambda: add_label(entry.path, entry.label)


def _labels_of(recording: Path) -> tuple[Label, ...]:
    path = labels_path(recording)
    return read_labels(path) if path.exists() else ()


def _is_guided(recording: Path) -> bool:
    title = recording_title(recording)
    return title != recording.name and FREE_TITLE not in title


def _take_from_trash(project: Project, place: Path) -> None:
    with project.saving():
        for file in sorted(place.iterdir()):
            if not (project.folder / file.name).exists():
                file.rename(project.folder / file.name)
        place.rmdir()
