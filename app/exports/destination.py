"""Where an export may go, and how it gets there whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kinetrace.app.project import numbered_stems
from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import replacing, replacing_folder
from kinetrace.core.labels import LABELS_SUFFIX

# Any video, picture or NumPy file may be someone's recording or model. These cannot be.
REPLACEABLE_SUFFIXES = frozenset({".csv", ".jsonl", ".eaf", ".html"})


def unused_path(path: Path) -> Path:
    """`path`, or else the first of `name-2`, `name-3`, ... that does not exist."""
    return next(one for one in map(path.with_stem, numbered_stems(path.stem)) if not one.exists())


def suffix_among(path: Path, *suffixes: str) -> str:
    if path.suffix.lower() not in suffixes:
        raise KinetraceError(f"{path} names no format. End it in {' or '.join(suffixes)}.")
    return path.suffix.lower()


@contextmanager
def exporting(path: Path, recording: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write, which becomes `path` if the block ends without an exception."""
    with _reporting(path):
        _refuse_unsafe(path, recording)
        with replacing(path) as draft:
            yield draft
            _refuse_unsafe(path, recording)  # A long export leaves time for a file to appear


@contextmanager
def exporting_folder(path: Path, recording: Path) -> Iterator[Path]:
    """The same for a new folder of files."""
    with _reporting(path):
        _refuse_unsafe(path, recording)
        with replacing_folder(path) as draft:
            yield draft


def _refuse_unsafe(path: Path, recording: Path | None) -> None:
    if path.name.lower().endswith(LABELS_SUFFIX):
        raise KinetraceError(f"{path} has the name of a labels file. Choose another name.")
    if recording and path.resolve().is_relative_to(recording.resolve()):
        raise KinetraceError(f"{path} would change the recording itself. Choose another place.")
    if path.exists() and path.suffix.lower() not in REPLACEABLE_SUFFIXES:
        raise KinetraceError(
            f"{path} exists, and an export never replaces what may be a recording or a model. "
            "Choose another name."
        )


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KinetraceError(
            f"{path} cannot be written ({error.strerror}). Check that its folder exists, is "
            "writable and has room, and that no other program has the file open."
        ) from None
