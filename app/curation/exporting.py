"""Exporting many recordings at once, and what they hold in all."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from kinetrace.app.curation.catalog import Recording, read_catalog, read_recording
from kinetrace.app.exports.destination import exporting
from kinetrace.app.exports.kinds import Export
from kinetrace.app.exports.material import Material, Painter
from kinetrace.app.exports.rows import csv_bytes
from kinetrace.app.project import Project, numbered_stems
from kinetrace.app.review.analysis import Analysis
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Label
from kinetrace.core.frame import Modality
from kinetrace.core.labels import recording_stem
from kinetrace.core.models.model import Model
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.datasets.folders import is_recording
from kinetrace.devices.manifest import manifest_over
from kinetrace.devices.source import SourceOptions


class Tally(NamedTuple):
    """How often one person did one thing in one recording, by the `labels` or by the `model`.

    subject: as the labels name them. person: the model's number for them in that recording.
    """

    source: str
    origin: str
    label: str
    subject: str
    person: int | None
    occurrences: int
    total_s: float


@dataclass(slots=True)
class Exported:
    tallies: list[Tally] = field(default_factory=list)
    problems: list[KinetraceError] = field(default_factory=list)


def recordings_among(paths: Sequence[Path]) -> list[Recording]:
    """A folder stands for all that it holds, of which files that share their labels count once."""
    found: dict[Path, Recording] = {}
    for path in paths:
        if is_recording(path):
            inside = [read_recording(path)]
        elif not (inside := list(read_catalog(Project(path)).recordings)):
            raise KinetraceError(f"{path} holds no recording. Check its name.")
        for recording in inside:
            found.setdefault((recording.labels_file or recording.path).resolve(), recording)
    return list(found.values())


@dataclass(frozen=True, slots=True)
class BatchExport:
    folder: Path
    exports: Sequence[Export]
    options: SourceOptions
    choose_model: Callable[[Modality], Model]
    tuning: Tuning
    painter: Painter
    cache: Path | None = None

    def run(self, recordings: Sequence[Recording], progress: Progress) -> Iterator[Exported]:
        """In the recordings' order. A bad one does not stop the others."""
        done = 0

        def work(named: tuple[Recording, str]) -> Exported:
            try:
                return self._export(*named, lambda *_: progress("Exporting", done, len(recordings)))
            except KinetraceError as error:
                return Exported(problems=[error.about(named[0].path)])

        named = list(zip(recordings, _distinct_stems(recordings), strict=True))
        for result in map_on_all_cores(work, named, "Exporting", progress):
            done += 1
            yield result

    def _export(self, recording: Recording, stem: str, progress: Progress) -> Exported:
        if recording.problem:
            raise KinetraceError(recording.problem)
        path, problems = recording.path, []
        options = manifest_over(path).options_for(path, self.options)
        file = FileFrames(path, replace(options, color=False))
        if (duration_s := file.duration_s) is None:
            file.open().close()  # Says what is wrong with it
        labels = [
            replace(one, end=duration_s or 0.0) if one.end == float("inf") else one
            for one in recording.labels
        ]
        analysis = Analysis(file, self.choose_model, self.tuning, self.cache)
        material = Material(path, options, analysis, labels, self.painter)
        for export in self.exports:
            try:
                export.write(self.folder / (stem + export.ending), material, progress)
            except KinetraceError as error:
                problems.append(error)
        if analysis.model_problem:  # A video or an ELAN file is then written without events
            problems.append(KinetraceError(analysis.model_problem).about(path))
        subject = recording.people if len({one.subject for one in labels}) == 1 else ""
        is_alone = analysis.tracks().lane_count == 1
        tallies = [_tally(path, "labels", one, one.subject, None) for one in labels]
        for event in () if analysis.problem else analysis.events:
            tallies.append(_tally(path, "model", event, subject if is_alone else "", event.person))
        return Exported(totals(tallies), list({str(one): one for one in problems}.values()))


def _tally(path: Path, origin: str, one: Label | Event, subject: str, person: int | None) -> Tally:
    return Tally(str(path), origin, one.label, subject, person, 1, one.end - one.start)


def totals(tallies: Iterable[Tally]) -> list[Tally]:
    """Those that differ only in their numbers, added up."""
    sums: dict[tuple, Tally] = {}
    for tally in tallies:
        if known := sums.get(key := tally[:-2]):
            tally = tally._replace(
                occurrences=known.occurrences + tally.occurrences,
                total_s=known.total_s + tally.total_s,
            )
        sums[key] = tally
    return sorted(sums.values(), key=lambda one: (*one[:4], one.person or 0))


def overall(tallies: Iterable[Tally]) -> list[Tally]:
    """For each label and named person, over all recordings."""
    return totals(tally._replace(source="", person=None) for tally in tallies)


def export_tallies(path: Path, tallies: Iterable[Tally]) -> None:
    header = ("source", "origin", "label", "subject", "person", "count", "total_s", "mean_s")
    rows = (
        (*one[:-1], round(one.total_s, 3), round(one.total_s / one.occurrences, 3))
        for one in tallies
    )
    with exporting(path) as draft:
        draft.write_bytes(csv_bytes(header, rows))


def _distinct_stems(recordings: Sequence[Recording]) -> Iterator[str]:
    """`wave/1.mp4` and `clap/1.mp4` become `wave-1` and `clap-1`."""
    stems = [recording_stem(one.path) for one in recordings]
    uses, taken = Counter(stem.casefold() for stem in stems), set()
    for recording, stem in zip(recordings, stems, strict=True):
        if uses[stem.casefold()] > 1:
            stem = f"{recording.path.absolute().parent.name}-{stem}"
        stem = next(one for one in numbered_stems(stem) if one.casefold() not in taken)
        taken.add(stem.casefold())
        yield stem
