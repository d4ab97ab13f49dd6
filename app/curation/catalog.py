"""A project's recordings with their labels and people, quickly enough to ask at every change."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from kinetrace.app.project import Project
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label, is_posture
from kinetrace.core.labels import labels_path, read_labels
from kinetrace.core.training.examples import Example
from kinetrace.devices.datasets import Dataset, find_examples
from kinetrace.devices.datasets.people import with_people
from kinetrace.devices.manifest import Manifest, load_manifest

_MOST_REMEMBERED_FILES = 50_000


@dataclass(frozen=True, slots=True)
class Recording:
    """labels: with their people as training will take them.
    labels_file: None without one. Any labels then come from the name of its folder or its own.
    problem: why its labels cannot be read.
    is_guessed: its labels file names nobody, but its name or folder does.
    """

    path: Path
    labels: tuple[Label, ...] = ()
    labels_file: Path | None = None
    problem: str = ""
    is_guessed: bool = False

    @property
    def people(self) -> str:
        return ", ".join(dict.fromkeys(label.subject for label in self.labels if label.subject))

    @property
    def summary(self) -> str:
        """Its commonest labels."""
        if self.problem:
            return "The labels file has a mistake"
        counts = Counter(label.label for label in self.labels).most_common(8)
        return ", ".join(f"{name} ({n})" if n > 1 else name for name, n in counts)


@dataclass(frozen=True)
class Catalog:
    """people_from: where people were found whom no label names, in words."""

    manifest: Manifest
    recordings: tuple[Recording, ...] = ()
    people_from: str = ""
    problems: tuple[str, ...] = ()

    @cached_property
    def labelled(self) -> list[Recording]:
        """Of recordings that share a labels file, one."""
        return list(
            {
                each.labels_file or each.path: each for each in self.recordings if each.labels
            }.values()
        )

    @cached_property
    def takes(self) -> list[Label]:
        return [one for each in self.labelled for one in each.labels if not is_posture(one.label)]

    @property
    def gestures(self) -> Counter[str]:
        """Each one's number of takes, also if it is left out. NOTHING is among them."""
        return Counter(sorted(label.label for label in self.takes))

    @property
    def people(self) -> Counter[str]:
        return Counter(sorted(label.subject for label in self.takes if label.subject))

    @cached_property
    def stamp(self) -> str:
        """Changes when training would be given other takes. A gesture's new name is no change."""
        numbers: dict[str, int] = {}
        takes = [
            (
                each.path.name,
                one.start,
                one.end,
                one.subject,
                one.person_x,
                numbers.setdefault(one.label, len(numbers)),
            )
            for each in self.labelled
            for one in each.labels
            if not (one.label in self.manifest.left_out or is_posture(one.label))
        ]
        return hashlib.sha256(ascii((takes, self.manifest.read_as)).encode()).hexdigest()[:16]


def read_catalog(project: Project) -> Catalog:
    """Opens no recording, and reads only the labels files that have changed."""
    recordings = [read_recording(path) for path in project.recordings()]
    problems = tuple(dict.fromkeys(each.problem for each in recordings if each.problem))
    try:
        if recordings and not any(each.labels_file for each in recordings):
            found = find_examples([project.folder])
        else:
            found = Dataset(
                "", [Example(each.path, tuple, each.labels) for each in recordings if each.labels]
            )
        found, manifest = with_people(found, [project.folder]), load_manifest(project.folder)
    except KinetraceError as error:
        return Catalog(
            Manifest(project.folder), tuple(recordings), problems=(str(error), *problems)
        )
    labels = {example.path: example.labels for example in found.examples}
    named = (
        each
        if labels.get(each.path, ()) == each.labels
        else replace(each, labels=labels[each.path], is_guessed=not each.people)
        for each in recordings
    )
    return Catalog(manifest, tuple(named), found.people_from, problems)


def read_recording(path: Path) -> Recording:
    labels_file = labels_path(path)
    try:
        status = labels_file.stat()
    except OSError:
        return Recording(path)
    return _read(
        path, labels_file, (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    )


@lru_cache(maxsize=_MOST_REMEMBERED_FILES)
def _read(path: Path, labels_file: Path, state: object) -> Recording:
    try:
        return Recording(path, read_labels(labels_file), labels_file)
    except KinetraceError as error:
        return Recording(path, (), labels_file, str(error))
