"""What a project says of its recordings: how to read each, and which gestures are left out."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import replacing
from kinetrace.devices.source import SourceOptions

FORMAT_VERSION = 1
MANIFEST_NAME = "kinetrace-data.json"
_DEEPEST_RECORDING = 4  # Folders between a recording and its project's
_NUMBER = (int, float)
_STATED = {
    "depth_scale": _NUMBER,
    "focal": _NUMBER,
    "fps": _NUMBER,
    "mirrored": bool,
    "is_depth": bool,
}


@dataclass(frozen=True, slots=True)
class Manifest:
    """read_as: by the recording's path from `folder`, or its whole path if it lies elsewhere.
    guess_people: whether names of files and folders may say who performs.
    """

    folder: Path
    read_as: Mapping[str, SourceOptions] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()
    guess_people: bool = True

    @property
    def path(self) -> Path:
        return self.folder / MANIFEST_NAME

    def options_for(self, recording: Path, given: SourceOptions = SourceOptions()) -> SourceOptions:  # noqa: B008
        """What is `given` now goes before what is kept."""
        kept = self.read_as.get(self._key(recording)) if self.read_as else None
        return replace(given, **(_stated(kept) | _stated(given))) if kept else given

    def stating(self, recording: Path, options: SourceOptions) -> Manifest:
        return replace(self, read_as={**self.read_as, self._key(recording): options})

    def contents(self) -> bytes:
        stored = {
            "version": FORMAT_VERSION,
            "left_out": sorted(self.left_out),
            "guess_people": self.guess_people,
            "read_as": {name: said for name, one in self.read_as.items() if (said := _stated(one))},
        }
        return json.dumps(stored, indent=2).encode() + b"\n"

    def save(self) -> None:
        with replacing(self.path) as draft:
            draft.write_bytes(self.contents())

    def _key(self, recording: Path) -> str:
        path, folder = recording.parent.resolve() / recording.name, self.folder.resolve()
        return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def load_manifest(folder: Path) -> Manifest:
    """An empty one, if the folder has none."""
    path = folder / MANIFEST_NAME
    try:
        status = path.stat()
    except OSError:
        return Manifest(folder)
    return _read(path.absolute(), (status.st_mtime_ns, status.st_size, status.st_ino))


def manifest_over(recording: Path) -> Manifest:
    """That of the project in which the recording lies."""
    for folder in recording.absolute().parents[:_DEEPEST_RECORDING]:
        if os.path.lexists(folder / MANIFEST_NAME):
            return load_manifest(folder)
    return Manifest(recording.parent)


def _stated(options: SourceOptions) -> dict:
    usual = asdict(SourceOptions())
    return {
        name: getattr(options, name) for name in _STATED if getattr(options, name) != usual[name]
    }


@lru_cache(maxsize=8)
def _read(path: Path, state: object) -> Manifest:
    try:
        match json.loads(path.read_bytes()):
            case {"version": int(version)} if version > FORMAT_VERSION:
                cause = "A newer Kinetrace wrote it."
            case {"read_as": dict(read_as), "left_out": list(left_out), **rest}:
                options = {name: _options(name, stated) for name, stated in read_as.items()}
                return Manifest(
                    path.parent,
                    options,
                    frozenset(map(str, left_out)),
                    bool(rest.get("guess_people", True)),
                )
            case _:
                cause = 'It needs the object "read_as" and the list "left_out".'
    except KinetraceError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.strerror}."
    except (ValueError, RecursionError) as error:
        cause = f"It is not JSON ({error})."
    raise KinetraceError(f"{path} cannot be used. {cause} Mend or remove the file.")


def _options(recording: str, stated: object) -> SourceOptions:
    if not isinstance(stated, dict):
        raise KinetraceError(f"The entry of {recording} is not an object.")
    for name, value in stated.items():
        if not isinstance(value, _STATED.get(name, ())):  # type: ignore[arg-type]
            raise KinetraceError(f'"{name}" of {recording} is unknown or of the wrong kind.')
    return SourceOptions(**stated)
