"""Results as rows of text, JSON Lines or CSV: the one writer for commands and exports."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TextIO

from kinetrace.core.events import Event, Guess, Label
from kinetrace.core.labels.cells import clean_text, guard_formula
from kinetrace.core.labels.writing import spreadsheet_bytes

EVENT_FIELDS = ("label", "start", "end", "at", "score", "person")
GUESS_FIELDS = ("label", "score")
LABEL_FIELDS = ("label", "start", "end", "subject", "person_x")
_DECIMALS = 3


class RowFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"


class RowWriter:
    """Writes each row at once, with its source first. CSV gets its header even with no rows."""

    def __init__(
        self, stream: TextIO, row_format: RowFormat, fields: Sequence[str] = EVENT_FIELDS
    ) -> None:
        self._stream = stream
        self._format = row_format
        self._fields = fields
        self._csv = csv.writer(stream, lineterminator="\n")
        if row_format is RowFormat.CSV:
            self._csv.writerow(["source", *fields])
            stream.flush()

    def write(self, source: str, result: Event | Guess | Label) -> None:
        values = {"source": source} | {field: getattr(result, field) for field in self._fields}
        row = {
            field: value
            if isinstance(value, str | None) or field == "person"
            else round(float(value), _DECIMALS)
            for field, value in values.items()
        }
        if self._format is RowFormat.JSONL:
            # Escaping keeps every script intact through any console encoding.
            self._stream.write(json.dumps(row) + "\n")
        elif self._format is RowFormat.CSV:
            self._csv.writerow(_guarded(row.values()))
        else:
            self._stream.write(_in_words(source, result) + "\n")
        self._stream.flush()


def csv_bytes(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    """A whole table for a spreadsheet."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, [header, *rows]))
    return spreadsheet_bytes(text.getvalue())


def _guarded(row: Iterable[object]) -> list[object]:
    return [guard_formula(cell) if isinstance(cell, str) else cell for cell in row]


def _in_words(source: str, result: Event | Guess | Label) -> str:
    parts = [clean_text(source)]
    if not isinstance(result, Guess):
        parts.append(f"{result.start:7.2f} to {result.end:7.2f} s")
    parts.append(clean_text(result.label))
    if not isinstance(result, Label):
        parts.append(f"({result.score:.2f})")
    if isinstance(result, Event):
        parts.append(f"person {result.person}")
    return "  ".join(parts)
