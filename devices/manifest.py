"""What a project says of its recordings: how to read each, and which gestures are left out."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import replacing
from kinetrace.devices.source import SourceOptions
from kinetrace.devices.stored import json_bytes, mistake_in_words, read_json

FORMAT_VERSION = 1
MANIFEST_NAME = "kinetrace-data.json"
_DEEPEST_RECORDING = 4  # Folders between a recording and its project's
_UNSTATED = SourceOptions()


class _Stated(msgspec.Struct, forbid_unknown_fields=True):
    depth_scale: float | None = None
    focal: float | None = None
    fps: float | None = None
    mirrored: bool | None = None
    is_depth: bool = False


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    left_out: list[str] = []
    guess_people: bool = True
    read_as: dict[str, Any] = {}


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

    def options_for(self, recording: Path, given: SourceOptions = _UNSTATED) -> SourceOptions:
        """What is `given` now goes before what is kept."""
        kept = self.read_as.get(self._key(recording)) if self.read_as else None
        return replace(given, **(_stated(kept) | _stated(given))) if kept else given

    def stating(self, options: Mapping[Path, SourceOptions]) -> Manifest:
        stated = {self._key(recording): one for recording, one in options.items()}
        return replace(self, read_as={**self.read_as, **stated})

    def contents(self) -> bytes:
        stored = {
            "left_out": sorted(self.left_out),
            "guess_people": self.guess_people,
            "read_as": {name: said for name, one in self.read_as.items() if (said := _stated(one))},
        }
        return json_bytes(FORMAT_VERSION, stored)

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


def _stated(options: SourceOptions | _Stated) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in _Stated.__struct_fields__}
    return {name: value for name, value in values.items() if value != getattr(_UNSTATED, name)}


@lru_cache(maxsize=8)
def _read(path: Path, state: object) -> Manifest:
    def build(fields: dict[str, Any], version: int) -> Manifest:
        stored = msgspec.convert(fields, _Stored)
        read_as = {name: _options(name, one) for name, one in stored.read_as.items()}
        return Manifest(path.parent, read_as, frozenset(stored.left_out), stored.guess_people)

    return read_json(path, FORMAT_VERSION, build, keeps_case=True)


def _options(recording: str, entry: object) -> SourceOptions:
    try:
        return SourceOptions(**_stated(msgspec.convert(entry, _Stated)))
    except msgspec.ValidationError as error:
        raise KinetraceError(f"The entry of {recording}: {mistake_in_words(error)}") from None
