"""Writing a labels file that reads back the same, here and in the user's spreadsheet."""

import csv
import errno
import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.files import replacing
from kinetrace.core.labels import cells
from kinetrace.core.labels.sheet import TIME_DECIMALS, Row, Sheet, first_overlap
from kinetrace.core.limits import MAX_LABELS_PER_RECORDING

_LOCK_WAIT_S = 3


def as_stored(label: Label) -> Label:
    """The label as it will read back. Raises KinetraceError if it cannot be stored."""
    start, end = (round(float(time), TIME_DECIMALS) + 0.0 for time in (label.start, label.end))
    if not 0 <= start < end < math.inf:
        raise KinetraceError(
            f"A label cannot run from {start:g} s to {end:g} s. Correct its times."
        )
    name, subject = cells.clean_label(label.label), cells.clean_text(label.subject)
    person_x = (
        None if label.person_x is None else round(min(max(0.0, float(label.person_x)), 1.0), 3)
    )
    return Label(start, end, name, subject, person_x)


def in_order(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """The rows by time. Raises KinetraceError if they overlap or are too many."""
    if len(rows) > MAX_LABELS_PER_RECORDING:
        raise KinetraceError(f"A recording can have at most {MAX_LABELS_PER_RECORDING:,} labels.")
    rows = tuple(sorted(rows, key=lambda row: row.label.start))
    if pair := first_overlap([row.label for row in rows]):
        earlier, later = (rows[index].label for index in pair)
        raise KinetraceError(
            f"'{later.label}' would overlap '{earlier.label}' at {later.start:g} s. "
            "Shorten or delete one of them."
        )
    return rows


def sheet_bytes(sheet: Sheet) -> bytes:
    """The contents of the file for a sheet whose rows are stored and in order."""
    header = list(sheet.header)
    for column in ("subject", "person_x"):
        is_used = any(getattr(one, column) not in ("", None) for one in sheet.labels)
        if is_used and column not in cells.column_keys(header):
            header.append(column)
    keys = cells.column_keys(header)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sheet.delimiter, lineterminator="\n")
    writer.writerows([*sheet.title_rows, header])
    for row in sheet.rows:
        by_key = dict(
            row.own_cells,
            start=_time_text(row.label.start, sheet.decimal_mark),
            end=_time_text(row.label.end, sheet.decimal_mark),
            label=cells.guard_formula(row.label.label),
            subject=cells.guard_formula(row.label.subject),
            person_x=_share_text(row.label.person_x, sheet.decimal_mark),
        )
        writer.writerow([by_key.get(key, "") for key in keys])
    return spreadsheet_bytes(text.getvalue())


def spreadsheet_encoding(text: str) -> str:
    """Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without."""
    return "utf-8" if text.isascii() else "utf-8-sig"


def spreadsheet_bytes(text: str) -> bytes:
    return text.encode(spreadsheet_encoding(text), errors="replace")


def write_sheet(path: Path, sheet: Sheet) -> None:
    """Replace the file in one step, or raise KinetraceError and leave it as it was."""
    rows = in_order(tuple(replace(row, label=as_stored(row.label)) for row in sheet.rows))
    write_contents(path, sheet_bytes(replace(sheet, rows=rows)))


def write_contents(path: Path, contents: bytes) -> None:
    with _saving(path):
        # Renaming over a file would ignore its own write protection.
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        with replacing(path) as draft:
            draft.write_bytes(contents)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other copies of Kinetrace from saving between our reading a file and our writing it."""
    with _saving(path), FileLock(path.resolve().parent / ".labels.lock", timeout=_LOCK_WAIT_S):
        yield


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise KinetraceError(f"Another copy of Kinetrace is saving {path}. Try again.") from None
    except OSError as error:
        raise KinetraceError(
            f"{path} cannot be saved ({error.strerror}). Close it in any spreadsheet, and check "
            "that its folder is writable and has room."
        ) from None


def _time_text(seconds: float, decimal_mark: str) -> str:
    whole, decimals = f"{seconds:.{TIME_DECIMALS}f}".rstrip("0").split(".")
    if decimal_mark == "," and len(decimals) == 3:
        decimals += "0"  # 1,234 could be read as a thousand
    return whole + decimal_mark + (decimals or "0")


def _share_text(share: float | None, decimal_mark: str) -> str:
    return "" if share is None else f"{share:g}".replace(".", decimal_mark)
