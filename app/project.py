"""A project: one plain folder of recordings, labels files and models, as the commands read it."""

import os
import re
import secrets
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import previous_path, replacing_and_keeping
from kinetrace.core.journal import finish_changes
from kinetrace.core.labels import labels_path

_MOST_NAME_CHARACTERS = 40  # At four bytes each, well inside a file name's 255
_LOCK_WAIT_S = 10
_DEEPEST_FOLDER = 3
_OWN_NAME = re.compile(
    r"(\d{4}-\d\d-\d\d)_(\d\d)(\d\d)(\d\d)_(?:(.+)_)?[0-9a-f]{6}\.(?:mkv|pose\.npz)"
)


def file_name_part(text: str) -> str:
    """The letters and digits of any script in `text`, safe inside a file name on every system."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else "-" for c in text)
    return re.sub("-+", "-", kept)[:_MOST_NAME_CHARACTERS].strip("-")


def numbered_stems(stem: str) -> Iterator[str]:
    """`name`, `name-2`, `name-3`, ..., for finding one that is free."""
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def recording_title(path: Path) -> str:
    """A recording's name for a list: of our own, the title and the moment; else the file's."""
    parts = _OWN_NAME.fullmatch(path.name)
    if parts is None:
        return path.name
    day, hour, minute, second, title = parts.groups()
    return f"{title + '  ' if title else ''}{day} {hour}:{minute}:{second}"


@dataclass(frozen=True, slots=True)
class Project:
    """Nothing is written, and the folder need not exist, until something is first saved."""

    folder: Path

    def __post_init__(self) -> None:
        with suppress(KinetraceError):  # Training says so, and will not go on
            finish_changes(self.folder)

    @classmethod
    def default(cls) -> Project:
        return cls(platformdirs.user_documents_path() / "Kinetrace")

    @property
    def name(self) -> str:
        return self.folder.absolute().name

    @property
    def model_path(self) -> Path:
        return self.folder / "model.npz"

    @property
    def previous_model_path(self) -> Path:
        return previous_path(self.model_path)

    @property
    def bindings_path(self) -> Path:
        return self.folder / "bindings.json"

    @property
    def trash_folder(self) -> Path:
        return self.folder / ".trash"

    @property
    def cache_folder(self) -> Path | None:
        """For features, which can be computed again. None if the project cannot be written."""
        return self.folder / ".cache" if os.access(self.folder, os.W_OK) else None

    def recordings(self) -> list[Path]:
        """Those in sub-folders too. By name, which for our own recordings is oldest first."""
        return _recordings_in(self.folder, _DEEPEST_FOLDER)

    def holds(self, recording: Path) -> bool:
        return recording.parent.resolve().is_relative_to(self.folder.resolve())

    def new_recording_path(self, title: str = "") -> Path:
        """A path that nothing has used, even if another copy of the app asks at the same moment."""
        parts = f"{datetime.now():%Y-%m-%d_%H%M%S}", file_name_part(title), secrets.token_hex(3)
        with self.saving():
            return self.folder / f"{'_'.join(filter(None, parts))}.mkv"

    def delete_recording(self, recording: Path) -> Path:
        """Move a recording and its labels to a folder of their own in the trash, and return it."""
        if not self.holds(recording):
            raise KinetraceError(f"{recording} is not in the project {self.folder}, so it stays.")
        labels = labels_path(recording)
        others = (one for one in _recordings_in(recording.parent, 0) if one.name != recording.name)
        is_shared = any(labels_path(one) == labels for one in others)
        place = self.trash_folder / f"{datetime.now():%Y-%m-%d_%H%M%S}_{secrets.token_hex(3)}"
        with self.saving():
            place.mkdir(parents=True)
            recording.rename(place / recording.name)
            if labels.exists() and not is_shared:
                labels.rename(place / labels.name)
        return place

    @contextmanager
    def replacing_model(self) -> Iterator[Path]:
        """Yield a path to save a model to. It becomes the current one, and that the previous."""
        with (
            self.saving(),
            FileLock(self.folder / ".lock", timeout=_LOCK_WAIT_S),
            replacing_and_keeping(self.model_path) as draft,
        ):
            yield draft

    def restore_previous_model(self) -> None:
        """Swap the current model and the previous one."""
        if not self.previous_model_path.exists():
            raise KinetraceError(f"The project {self.folder} has no previous model.")
        with self.replacing_model() as draft:
            shutil.copyfile(self.previous_model_path, draft)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Create the folder, and turn a failure to write inside the block into a message."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            yield
        except Timeout:
            raise KinetraceError(
                f"Another copy of Kinetrace is saving to {self.folder}. Try again in a moment."
            ) from None
        except OSError as error:
            raise KinetraceError(
                f"The project {self.folder} cannot be changed ({error.strerror}). Check that the "
                "folder is writable, has room and is not in use, or choose another project."
            ) from None


def _recordings_in(folder: Path, levels_left: int) -> list[Path]:
    from kinetrace.devices.datasets import folders  # Loads FFmpeg
    from kinetrace.devices.files import is_recording_file

    found = []
    with suppress(OSError, KinetraceError):
        for entry in folders.data_entries(folder):
            if not entry.is_dir():
                found += [entry] if is_recording_file(entry) else []
            elif labels_path(entry).exists() or folders.is_recording(entry):
                found.append(entry)
            elif levels_left:
                found += _recordings_in(entry, levels_left - 1)
    return found
