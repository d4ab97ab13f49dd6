"""Reading a labels file as people and spreadsheets save it."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.labels import cells
from kinetrace.core.labels.sheet import COLUMNS, REQUIRED_COLUMNS, Row, Sheet, first_overlap
from kinetrace.core.limits import MAX_LABELS_FILE_BYTES, MAX_LABELS_PER_RECORDING

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 100
_MOST_COLUMNS = 1000
# The last frame lasts a while, and spreadsheets round times to a tenth of a second.
_END_SLACK_S = 0.3

Record = tuple[int, list[str]]  # The line on which a row starts, and its cells


def read_sheet(path: Path, duration_s: float | None = None) -> Sheet:
    """The file with its rows in time order. Every KinetraceError names the file and the line."""
    text = _read_text(path)
    delimiter = _find_delimiter(text)
    records = _records(path, text, delimiter)
    titles, (header_line, header) = _read_to_header(path, records)
    keys = cells.column_keys(header)
    for column in COLUMNS:
        if keys.count(column) > 1:
            raise _error(path, header_line, f"Two columns are called '{column}'. Rename one.")
    # Files that were pasted together repeat the header.
    rows = (entry for entry in records if entry[1] != header)
    body = list(islice(rows, MAX_LABELS_PER_RECORDING + 1))
    if len(body) > MAX_LABELS_PER_RECORDING:
        raise KinetraceError(
            f"{path} has over {MAX_LABELS_PER_RECORDING:,} labels. Split the recording."
        )

    time_columns = keys.index("start"), keys.index("end")
    times = [record[i].strip() for _, record in body for i in time_columns if i < len(record)]
    marks = frozenset(cells.decimal_marks(times) or (".," if delimiter == ";" else "."))
    numbered = []
    for line, record in body:
        try:
            numbered.append((line, _row(keys, record, marks, duration_s)))
        except KinetraceError as error:
            raise _error(path, line, str(error)) from None
    numbered.sort(key=lambda entry: entry[1].label.start)
    _refuse_overlaps(path, numbered)
    return Sheet(
        rows=tuple(row for _, row in numbered),
        header=tuple(header),
        title_rows=tuple(map(tuple, titles)),
        delimiter=delimiter,
        decimal_mark=_preferred_mark(times, delimiter),
    )


def _error(path: Path, line: int, problem: str) -> KinetraceError:
    return KinetraceError(f"{path}, line {line}: {problem}")


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_LABELS_FILE_BYTES:
            raise KinetraceError(
                f"{path} is over {MAX_LABELS_FILE_BYTES >> 20} MB, too large for a labels file. "
                "Check that it is the right file."
            )
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise KinetraceError(
            f"{path} is not UTF-8 text. In the spreadsheet, save it as 'CSV UTF-8'."
        ) from None
    except OSError as error:
        raise KinetraceError(
            f"{path} cannot be read ({error.strerror}). Check its name and permissions."
        ) from None


def _is_header(record: list[str]) -> bool:
    return set(REQUIRED_COLUMNS) <= set(cells.column_keys(record[:_MOST_COLUMNS]))


def _find_delimiter(text: str) -> str:
    """The one that splits an early line into our columns."""
    for line in islice(io.StringIO(text), _MOST_TITLE_ROWS):
        for delimiter in _DELIMITERS:
            if _is_header(line.split(delimiter, _MOST_COLUMNS)):
                return delimiter
    return ","


def _read_to_header(path: Path, records: Iterator[Record]) -> tuple[list[list[str]], Record]:
    """The title rows, and the header below them."""
    titles: list[list[str]] = []
    for line, record in islice(records, _MOST_TITLE_ROWS):
        if _is_header(record):
            return titles, (line, record)
        titles.append(record)
    raise KinetraceError(
        f"{path} has no header. Put a row with the columns start, end and label above the "
        "labels, and give the times in seconds."
    )


def _records(path: Path, text: str, delimiter: str) -> Iterator[Record]:
    """The rows that hold anything."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            if any(map(str.strip, record)):
                yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise _error(path, line, f"The row is broken ({error}). Check its quotes.") from None


def _row(
    keys: list[str], record: list[str], marks: frozenset[str], duration_s: float | None
) -> Row:
    if any(map(str.strip, record[len(keys) :])):
        raise KinetraceError(
            "The row has more cells than the header. Name the extra column, or put quotes "
            "around a label or time that holds the separator."
        )
    by_key = dict(zip(keys, record, strict=False))
    start, end, label, subject, person_x = (by_key.pop(column, "").strip() for column in COLUMNS)
    start_s, end_s = cells.parse_time(start, marks), cells.parse_time(end, marks)
    if start_s < 0:
        raise KinetraceError(f"The start, {start}, is before the recording begins. Use 0 or more.")
    if end_s <= start_s:
        raise KinetraceError(f"The end, {end}, is not after the start, {start}. Correct one.")
    if duration_s is not None and end_s > duration_s + _END_SLACK_S:
        raise KinetraceError(
            f"The end, {end}, is outside the recording, which lasts {duration_s:.2f} s. "
            "Correct the time, or delete the row."
        )
    return Row(
        Label(
            start_s,
            end_s,
            cells.clean_label(cells.unguard_formula(label)),
            cells.clean_text(cells.unguard_formula(subject)),
            cells.parse_share(person_x),
        ),
        tuple((key, text) for key, text in by_key.items() if text),
    )


def _refuse_overlaps(path: Path, numbered: list[tuple[int, Row]]) -> None:
    if pair := first_overlap([row.label for _, row in numbered]):
        (earlier_line, earlier), (line, row) = (numbered[index] for index in pair)
        raise _error(
            path,
            line,
            f"'{row.label.label}' starts at {row.label.start:g} s and overlaps "
            f"'{earlier.label.label}' on line {earlier_line}, which ends at "
            f"{earlier.label.end:g} s. Shorten or delete one of them or, if they are two "
            "people's, give each its person_x.",
        )


def _preferred_mark(times: list[str], delimiter: str) -> str:
    """The decimal mark that the user's spreadsheet reads."""
    used = cells.decimal_marks(times) or {mark for mark in ".," if mark in "".join(times)}
    return "," if used == {","} or (not used and delimiter == ";") else "."
