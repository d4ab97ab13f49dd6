"""Labelled data as training and evaluation take it, whatever the files look like."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from kinetrace.core.events import Label
from kinetrace.core.frame import Frame


@runtime_checkable
class Sampling(Protocol):
    def sampled(self) -> Iterable[Frame]: ...


@dataclass(frozen=True, slots=True)
class Example:
    """One file with what happens in it.

    path: for messages and the feature cache only; it never reaches the recogniser.
    read: gives the file's frames from the start, anew on each call and on any thread.
    labels: in time order. A trimmed clip has one, from 0 to infinity.
    take_number: which of this person's repeats of the action a data-set clip is, from 1.
    read_with: the source options that `read` applies, as text, for the cache to tell apart.
    """

    path: Path
    read: Callable[[], Iterable[Frame]]
    labels: tuple[Label, ...]
    take_number: int | None = None
    read_with: str = ""

    def sampled(self) -> Iterable[Frame]:
        """At least the frames that a tracker looks at. A file need not decode the others."""
        return self.read.sampled() if isinstance(self.read, Sampling) else self.read()

    @property
    def is_trimmed(self) -> bool:
        return len(self.labels) == 1 and self.labels[0].end == float("inf")
