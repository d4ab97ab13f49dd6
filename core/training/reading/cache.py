"""Observed kept on disk, so that training again does not decode the recordings again."""

import contextlib
import hashlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np

from kinetrace.core.files import NPZ_DAMAGE, replacing
from kinetrace.core.training.reading.observations import Observed


def cached_observations(
    folder: Path, recording: Path, settings: str, read: Callable[[], Observed]
) -> Observed:
    """One entry for each recording, replaced when it, the settings or Kinetrace has changed."""
    if not recording.exists():
        return read()  # Which says so in words
    files = sorted(recording.rglob("*")) if recording.is_dir() else [recording]
    states = [(state.st_size, state.st_mtime_ns) for state in map(Path.stat, files)]
    stamp = _digest((version("kinetrace"), settings, states))
    entry = folder / f"{_digest(recording.resolve())}.npz"
    # A cache that is missing, damaged or read-only costs time and nothing else.
    with (
        contextlib.suppress(OSError, *NPZ_DAMAGE),
        entry.open("rb") as file,
        np.load(file) as stored,
    ):
        if stored["stamp"] == stamp:
            return Observed.from_arrays(stored)
    observed = read()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(entry) as draft:
            np.savez(draft, allow_pickle=False, stamp=stamp, **observed.arrays())
    return observed


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
