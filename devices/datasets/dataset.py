"""Labelled files, gathered."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.frame import Frame
from kinetrace.core.training.examples import Example
from kinetrace.devices.files import open_file
from kinetrace.devices.manifest import manifest_over
from kinetrace.devices.source import FileSource, SourceOptions


@dataclass(frozen=True, slots=True)
class Dataset:
    """Examples under one name.

    subsets: the labels of each published subset, such as AS1.
    notes: one sentence for the user about each file or label that was left out, and why.
    errors: the files that could not be gathered.
    people_from: where people were found whom no label names, in words; empty if none were.
    """

    name: str
    examples: list[Example]
    subsets: dict[str, frozenset[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    errors: list[KinetraceError] = field(default_factory=list)
    people_from: str = ""


@dataclass(frozen=True)
class FileFrames:
    """An example's `read`. The file is not opened until it is asked something.

    notices: what the last whole reading found out about the file, such as where it is damaged.
    """

    path: Path
    options: SourceOptions
    notices: list[str] = field(default_factory=list, compare=False)

    def __call__(self) -> Iterator[Frame]:
        return self._read(iter)

    def sampled(self) -> Iterator[Frame]:
        return self._read(FileSource.sampled)

    def _read(self, frames_of: Callable[[FileSource], Iterator[Frame]]) -> Iterator[Frame]:
        with self.open() as source:
            yield from frames_of(source)
            self.notices[:] = source.notices

    def open(self) -> FileSource:
        return open_file(self.path, self.options)

    @cached_property
    def times(self) -> np.ndarray:
        """Empty for a bad file, which is reported when it is read."""
        try:
            with self.open() as source:
                return source.times
        except KinetraceError:
            return np.empty(0)

    @property
    def duration_s(self) -> float | None:
        """To the end of the last frame."""
        return float(2 * self.times[-1] - self.times[-2]) if len(self.times) > 1 else None


def join(parts: list[Dataset]) -> Dataset:
    """All the parts as one. A file that several of them hold counts once."""
    examples = {
        (example.path.resolve(), example.labels): example
        for part in parts
        for example in part.examples
    }
    names = (name for part in parts if part.examples for name in part.name.split(" + "))
    return Dataset(
        " + ".join(dict.fromkeys(names)),
        list(examples.values()),
        {name: labels for part in parts for name, labels in part.subsets.items()},
        list(dict.fromkeys(note for part in parts for note in part.notes)),
        [error for part in parts for error in part.errors],
    )


def example_of(
    path: Path, labels: Iterable[Label], options: SourceOptions, take_number: int | None = None
) -> Example:
    """Read as the file's project says, unless `options` say otherwise."""
    options = replace(manifest_over(path).options_for(path, options), color=False)
    in_order = tuple(sorted(labels, key=lambda label: (label.start, label.end)))
    return Example(path, FileFrames(path, options), in_order, take_number, repr(options))


def whole_clip(label: str, subject: str = "") -> list[Label]:
    return [Label(0.0, float("inf"), label, subject)]


def snake_case(name: str) -> str:
    """A public set's `sitDown` or `Punch Right` in the style of the other labels."""
    return "_".join(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower().split())
