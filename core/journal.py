"""Changing many files of one folder, all or none, also if the program is killed half way.

Everything is first written to a journal. Whoever next opens the folder finishes what that says.
"""

import errno
import json
import os
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import NPZ_DAMAGE, replacing

FORMAT_VERSION = 1
_JOURNAL = ".journal.zip"
_LOCK_WAIT_S = 30


@dataclass(frozen=True, slots=True)
class Change:
    """One file's contents before and after. None is no file."""

    path: Path
    old: bytes | None
    new: bytes | None

    def reversed(self) -> Self:
        return type(self)(self.path, self.new, self.old)


def contents_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def apply_changes(folder: Path, changes: Sequence[Change]) -> None:
    """Raises KinetraceError, and changes nothing, if a file is unwritable or not as `old`."""
    finish_changes(folder)
    with _changing(folder):
        for change in changes:
            if contents_of(change.path) != change.old:
                raise KinetraceError(f"{change.path} has changed meanwhile, so nothing was done.")
            if change.old is not None and not os.access(change.path, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only", str(change.path))
        _write_journal(folder, changes)
        try:
            _carry_out(changes)
        except OSError:
            back = [change.reversed() for change in changes]
            with suppress(OSError):  # A full disk has no room for it
                _write_journal(folder, back)
            _carry_out(back)
            (folder / _JOURNAL).unlink()
            raise
        (folder / _JOURNAL).unlink()


def finish_changes(folder: Path) -> None:
    """Call before reading a folder that `apply_changes` may have been stopped in."""
    if os.path.lexists(journal := folder / _JOURNAL):
        with _changing(folder):
            if journal.exists():
                _carry_out(_read_journal(folder))
                journal.unlink()


def _carry_out(changes: Sequence[Change]) -> None:
    """A file that is done already, or that its owner has edited since, is left as it is."""
    for change in changes:
        if contents_of(change.path) != change.old:
            continue
        if change.new is None:
            change.path.unlink(missing_ok=True)
        else:
            with replacing(change.path) as draft:
                draft.write_bytes(change.new)


def _write_journal(folder: Path, changes: Sequence[Change]) -> None:
    names = [change.path.absolute().relative_to(folder.absolute()).as_posix() for change in changes]
    with replacing(folder / _JOURNAL) as draft:
        draft.touch(0o600)  # Some of the files may be private
        with zipfile.ZipFile(draft, "w") as journal:
            journal.writestr("index", json.dumps({"version": FORMAT_VERSION, "files": names}))
            for number, change in enumerate(changes):
                for side, contents in (("old", change.old), ("new", change.new)):
                    if contents is not None:
                        journal.writestr(f"{number}.{side}", contents)


def _read_journal(folder: Path) -> list[Change]:
    try:
        with zipfile.ZipFile(folder / _JOURNAL) as journal:
            index, stored = json.loads(journal.read("index")), set(journal.namelist())
            paths = [folder / name for name in index["files"]]
            if index["version"] != FORMAT_VERSION or not all(
                path.parent.resolve().is_relative_to(folder.resolve()) for path in paths
            ):
                raise ValueError("not this folder's journal")

            def side(name: str) -> bytes | None:
                return journal.read(name) if name in stored else None

            return [Change(p, side(f"{n}.old"), side(f"{n}.new")) for n, p in enumerate(paths)]
    except NPZ_DAMAGE:
        raise KinetraceError(
            f"{folder / _JOURNAL} holds an unfinished change, but is damaged or from a newer "
            "Kinetrace. Remove it, and check the gestures' names."
        ) from None


@contextmanager
def _changing(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / ".journal.lock", timeout=_LOCK_WAIT_S):
            yield
    except Timeout:
        raise KinetraceError(
            f"Another copy of Kinetrace is changing {folder}. Try again."
        ) from None
    except OSError as error:
        raise KinetraceError(
            f"{error.filename2 or error.filename or folder} cannot be changed ({error.strerror}). "
            "Close it in any spreadsheet, and check that it is writable and the disk has room."
        ) from None
