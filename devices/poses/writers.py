"""Writes frames of landmarks, so that whatever has reached the file can be read."""

import json
from datetime import datetime
from io import FileIO
from pathlib import Path

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import replacing
from kinetrace.core.frame import Frame
from kinetrace.core.limits import MAX_CLIP_BYTES
from kinetrace.devices.poses.rows import (
    BODY_NAMES,
    FORMAT_VERSION,
    HAND_NAMES,
    JOURNAL_SIGNATURE,
    NOBODY,
    OPTIONAL,
    ROW,
    SIDES,
    rows_of,
)

SPARE_BYTES = 1 << 16  # Under the readers' limit, for the arrays' headings and a last frame
COLUMNS = (
    *("time", "person"),
    *(f"{name}_{axis}" for name in BODY_NAMES for axis in ("x", "y", "z", "visibility")),
    *(f"{side}_hand_{name}_{axis}" for side in SIDES for name in HAND_NAMES for axis in "xyz"),
    *("head_yaw", "head_pitch", "head_roll"),
    *(f"{name}_{axis}_mm" for name in BODY_NAMES for axis in "xyz"),
    *("width", "height"),
)


class _RowWriter:
    """Writes to an empty file, which stays the caller's to close."""

    def __init__(self, file: FileIO, first: Frame) -> None:
        self._file, self._size = file, first.size

    def store_dropped(self, count: int) -> None:
        """The rows' times show it."""

    def finish(self) -> None:
        """Nothing is held back."""

    def _rows(self, frame: Frame, time_ms: int) -> np.ndarray:
        if frame.poses is None:
            raise KinetraceError("a frame has pictures in place of landmarks")
        if frame.size != self._size:
            raise KinetraceError("the picture changed its size. Start a new recording")
        return rows_of(frame.poses, time_ms / 1000)

    def _append(self, data: bytes) -> None:
        while data:  # A full disk takes a part, and only then complains.
            data = data[self._file.write(data) :]


class JournalWriter(_RowWriter):
    """Writes a `.pose.npz` as a journal. Once the file is closed, `pack` makes arrays of it."""

    def __init__(
        self, file: FileIO, first: Frame, is_simulated: bool, started: datetime | None
    ) -> None:
        super().__init__(file, first)
        self._facts: dict = {"version": FORMAT_VERSION, "size": first.size}
        self._facts |= {"simulated": True} if is_simulated else {}
        self._facts |= {"started": started.isoformat()} if started else {}
        self._append(JOURNAL_SIGNATURE + json.dumps(self._facts).encode() + b"\n")
        self._heading_bytes, self._row_count = file.tell(), 0

    def write(self, frame: Frame, time_ms: int) -> None:
        if self._file.tell() > MAX_CLIP_BYTES - SPARE_BYTES:
            raise KinetraceError("a landmark file holds no more. Start a new recording")
        rows = self._rows(frame, time_ms)
        self._append(rows.tobytes())
        self._row_count += len(rows)

    def pack(self, path: Path) -> None:
        """If this fails or is killed, the journal stays as it is."""
        with replacing(path) as draft:
            rows = np.memmap(path, ROW, "r", self._heading_bytes, self._row_count)
            known = [name for name in OPTIONAL if not np.isnan(np.fmax.reduce(rows[name], None))]
            arrays = {name: rows[name] for name in ("time", "person", "body", *known)}
            np.savez_compressed(draft, allow_pickle=False, **arrays, **self._facts)
            del rows, arrays  # Windows does not replace a file that is mapped.


class TableWriter(_RowWriter):
    """Writes CSV, with an empty cell for what is unknown."""

    def __init__(self, file: FileIO, first: Frame) -> None:
        super().__init__(file, first)
        self._append(f"{','.join(COLUMNS)}\n".encode())

    def write(self, frame: Frame, time_ms: int) -> None:
        rows = self._rows(frame, time_ms)
        table = structured_to_unstructured(rows[["body", *OPTIONAL]]).tolist()
        for person, values in zip(rows["person"].tolist(), table, strict=True):
            cells = [f"{time_ms / 1000:.3f}", "" if person == NOBODY else str(person)]
            cells += ("" if value != value else f"{value:.2f}" for value in values)
            self._append(f"{','.join([*cells, *map(str, self._size)])}\n".encode())
