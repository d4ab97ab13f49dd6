"""What was computed from a recording, kept on disk so that it is not decoded again."""

import contextlib
import hashlib
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Self

import numpy as np

from kinetrace.core.files import NPZ_DAMAGE, content_digest, replacing

type Arrays = Mapping[str, np.ndarray]

_VERSION = version("kinetrace")


class CacheEntry:
    """One of each `kind` for a recording. It holds while its contents and `settings` are the same.

    A cache that is missing, damaged or read-only costs time and nothing else.
    """

    def __init__(self, path: Path | None = None, stamp: str = "") -> None:
        self._path, self._stamp = path, stamp

    @classmethod
    def of(cls, folder: Path | None, recording: Path, kind: str, settings: object) -> Self:
        with contextlib.suppress(OSError):  # Whoever reads the recording says so in words
            if folder:
                stamp = _digest((_VERSION, settings, content_digest(recording)))
                return cls(folder / f"{_digest(recording.resolve())}.{kind}.npz", stamp)
        return cls()

    def load[Value](self, unpack: Callable[[Arrays], Value]) -> Value | None:
        if self._path:
            with (
                contextlib.suppress(OSError, *NPZ_DAMAGE),
                self._path.open("rb") as file,
                np.load(file) as stored,
            ):
                if stored["stamp"] == self._stamp:
                    return unpack(stored)
        return None

    def save(self, pack: Callable[[], Arrays]) -> None:
        if self._path:
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)  # It shows people
                with replacing(self._path) as draft:
                    np.savez(draft, allow_pickle=False, stamp=self._stamp, **pack())


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
