"""Events, labels and features as files. The suffix of the path chooses the format."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kinetrace.app.exports.destination import exporting, suffix_among
from kinetrace.app.exports.elan import elan_document
from kinetrace.app.exports.rows import EVENT_FIELDS, LABEL_FIELDS, RowFormat, RowWriter
from kinetrace.core.events import Event, Label
from kinetrace.core.labels.cells import guard_formula
from kinetrace.core.labels.writing import spreadsheet_bytes, spreadsheet_encoding
from kinetrace.core.progress import Progress, quietly


def export_events(path: Path, recording: Path, events: Sequence[Event]) -> None:
    _export_rows(path, recording, events, EVENT_FIELDS)


def export_labels(path: Path, recording: Path, labels: Sequence[Label]) -> None:
    _export_rows(path, recording, labels, LABEL_FIELDS)


def export_elan(
    path: Path, recording: Path, labels: Sequence[Label], events: Sequence[Event]
) -> None:
    with exporting(path, recording) as draft:
        draft.write_bytes(elan_document(recording, path.parent, labels, events))


def export_features(
    path: Path,
    recording: Path,
    segments: Sequence[Label],
    features: np.ndarray,
    progress: Progress = quietly,
) -> None:
    """One row of `features` for each segment, as `.csv` or as `.npz` that needs no pickle."""
    suffix = suffix_among(path, ".csv", ".npz")
    with exporting(path, recording) as draft:
        if suffix == ".npz":
            columns = {name: [getattr(one, name) for one in segments] for name in LABEL_FIELDS}
            columns["person_x"] = [np.nan if x is None else x for x in columns["person_x"]]
            with draft.open("wb") as archive:
                np.savez_compressed(archive, allow_pickle=False, features=features, **columns)
            return
        encoding = spreadsheet_encoding("".join(one.label + one.subject for one in segments))
        with draft.open("w", encoding=encoding, newline="") as stream:
            writer = csv.writer(stream, lineterminator="\n")
            # Last, and only where it is used, so that the features keep their columns.
            *first, last = LABEL_FIELDS
            placed = any(one.person_x is not None for one in segments)
            writer.writerow(
                [*first, *(f"f{i}" for i in range(features.shape[1])), *[last] * placed]
            )
            for done, (one, vector) in enumerate(zip(segments, features, strict=True)):
                progress("Writing features", done, len(segments))
                label, subject = guard_formula(one.label), guard_formula(one.subject)
                numbers = (f"{value:.9g}" for value in vector.tolist())
                writer.writerow(
                    [
                        label,
                        round(one.start, 3),
                        round(one.end, 3),
                        subject,
                        *numbers,
                        *[one.person_x] * placed,
                    ]
                )


def _export_rows(
    path: Path, recording: Path, results: Sequence[Event | Label], fields: Sequence[str]
) -> None:
    row_format = RowFormat(suffix_among(path, ".csv", ".jsonl").removeprefix("."))
    text = io.StringIO()
    writer = RowWriter(text, row_format, fields)
    for result in results:
        writer.write(recording.name, result)
    with exporting(path, recording) as draft:
        draft.write_bytes(spreadsheet_bytes(text.getvalue()))
