"""Labels files: `NAME.labels.csv` beside a recording, edited in the window or in a spreadsheet.

The format is known by its header: `start,end,label` and optionally `subject` in version 1, to
which version 2 adds an optional `person_x`.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kinetrace.core.events import Label
from kinetrace.core.labels.cells import clean_label
from kinetrace.core.labels.reading import read_sheet
from kinetrace.core.labels.sheet import Row, Sheet
from kinetrace.core.labels.writing import locked, write_sheet

__all__ = [
    "LABELS_SUFFIX",
    "POSE_SUFFIX",
    "clean_label",
    "is_labels_file",
    "labels_path",
    "locked",
    "read_labels",
    "recording_stem",
    "write_labels",
]

LABELS_SUFFIX, POSE_SUFFIX = ".labels.csv", ".pose.npz"
# As spreadsheets and other systems case it. The first that exists is the one in use.
_SPELLINGS = (LABELS_SUFFIX, ".labels.CSV", ".Labels.csv", ".Labels.CSV", ".LABELS.CSV")


def recording_stem(recording: Path) -> str:
    """NAME, of `NAME.mkv`, `NAME.pose.npz` or a folder of frames."""
    if recording.is_dir():
        return recording.resolve().name
    name = recording.name
    return name[: -len(POSE_SUFFIX)] if name.lower().endswith(POSE_SUFFIX) else recording.stem


def labels_path(recording: Path) -> Path:
    """Where the labels of a recording, or of a folder of frames, are or would be kept."""
    folder = (recording.resolve() if recording.is_dir() else recording).parent
    stem = recording_stem(recording)
    spelled = (folder / (stem + suffix) for suffix in _SPELLINGS)
    return next(filter(os.path.lexists, spelled), None) or folder / (stem + LABELS_SUFFIX)


def is_labels_file(path: Path) -> bool:
    return path.name.lower().endswith(LABELS_SUFFIX)


def read_labels(path: Path, duration_s: float | None = None) -> tuple[Label, ...]:
    """A file's labels in time order. With `duration_s`, they must lie inside the recording."""
    return read_sheet(path, duration_s).labels


def write_labels(path: Path, labels: Iterable[Label]) -> None:
    """Make `labels` the file's labels, atomically.

    An existing file keeps its layout, and the user's own cells beside each label that stays.
    """
    sheet = read_sheet(path) if path.exists() else Sheet()
    known = {row.label: row for row in sheet.rows}
    write_sheet(path, replace(sheet, rows=tuple(known.get(one, Row(one)) for one in labels)))
