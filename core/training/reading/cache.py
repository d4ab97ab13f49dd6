"""Observations kept on disk, so that training again does not decode the recordings again."""

from collections.abc import Callable
from pathlib import Path

from kinetrace.core.cache import CacheEntry
from kinetrace.core.training.reading.observations import Observed


def cached_observations(
    folder: Path, recording: Path, settings: str, read: Callable[[], Observed]
) -> Observed:
    entry = CacheEntry.of(folder, recording, "observations", settings)
    if (observed := entry.load(Observed.from_arrays)) is None:
        observed = read()
        entry.save(observed.arrays)
    return observed
