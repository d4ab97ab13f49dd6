"""From recordings to a model and its scores, for the window and the commands. All of it is slow."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from kinetrace.app.curation.catalog import read_catalog
from kinetrace.app.project import Project
from kinetrace.app.reports.stored import ModelReport, save_report
from kinetrace.app.reports.wording import counted
from kinetrace.app.teaching.takes import SIMULATED_PERSON
from kinetrace.core.cache import CacheEntry
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.held_out import evaluate_held_out
from kinetrace.core.evaluation.scores import Evaluation
from kinetrace.core.events import NOTHING
from kinetrace.core.files import content_digest
from kinetrace.core.models.file import load_model, save_model
from kinetrace.core.models.methods import check_recipe
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.representation.samples import REST_ENERGY
from kinetrace.core.training.examples import Example
from kinetrace.core.training.fitting import train, usable_takes
from kinetrace.core.training.quality import flag_empty_takes, flag_takes
from kinetrace.core.training.reading.takes import Take, read_mixed_takes, takes_of
from kinetrace.devices.datasets import Dataset, load_examples
from kinetrace.devices.datasets.copies import signature_of
from kinetrace.devices.datasets.dataset import FileFrames

_EDGE_S = 0.3
_BRISK_SHARE = 0.2  # Of the take's own peak: twice what trimming leaves outside

type KnownTakes = dict[Hashable, list[Take]]  # Of recordings that were read in advance


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """The takes to learn from.

    notes: a sentence about each thing that was rightly left out, or is amiss with a file.
    problems: what should have been learned from, and cannot be.
    people_from: where people were found whom no label names, in words.
    stamp: of the project's labels, before they were read.
    """

    takes: list[Take]
    notes: list[str] = field(default_factory=list)
    problems: list[KinetraceError] = field(default_factory=list)
    people_from: str = ""
    stamp: str = ""

    @property
    def gestures(self) -> list[Take]:
        return [take for take in self.takes if take.label != NOTHING and take.action_s]

    @property
    def remarks(self) -> list[str]:
        return [*(f"Left out: {problem}" for problem in self.problems), *self.notes]


def read_in_advance(
    project: Project, recording: Path, known: KnownTakes, progress: Progress = quietly
) -> None:
    """Do all that training will do to this one recording. Training reports what is wrong."""
    cache = project.cache_folder
    with suppress(KinetraceError):
        for example in load_examples([recording], cache=cache, progress=progress).examples:
            key = _key(example)
            known[key] = takes_of(example, cache, partial(progress, "Reading", 0, 1))
            _notices(example, cache)
            if isinstance(example.read, FileFrames):
                signature_of(example.read, cache)


def read_project(
    project: Project, progress: Progress = quietly, known: KnownTakes | None = None
) -> TrainingSet:
    """What `kinetrace train` reads in the project's folder."""
    problems: list[KinetraceError] = []
    cache, stamp = project.cache_folder, read_catalog(project).stamp
    try:
        dataset = load_examples(
            [project.folder], on_error=problems.append, cache=cache, progress=progress
        )
    except KinetraceError as error:
        return TrainingSet([], problems=[error])
    data = read_dataset(dataset, cache, progress, known)
    return replace(
        data, notes=data.notes + dataset.notes, problems=problems + data.problems, stamp=stamp
    )


def read_dataset(
    dataset: Dataset,
    cache: Path | None,
    progress: Progress = quietly,
    known: KnownTakes | None = None,
) -> TrainingSet:
    """Every take of every example, of whatever kind."""
    problems: list[KinetraceError] = []
    examples = dataset.examples
    at_hand = {one.path: known[key] for one in examples if known and (key := _key(one)) in known}
    unread = [one for one in examples if one.path not in at_hand]
    takes = read_mixed_takes(unread, progress, cache, problems.append)
    place = {one.path: n for n, one in enumerate(examples)}
    takes = sorted(chain(takes, *at_hand.values()), key=lambda take: place[take.path])
    read = {take.path for take in takes}
    told = [told for one in examples if one.path in read for told in _notices(one, cache)]
    return TrainingSet(takes, told, problems, dataset.people_from)


def _key(example: Example) -> Hashable:
    with suppress(OSError):  # Whoever reads the recording says so in words
        return example.path, example.labels, example.read_with, content_digest(example.path)
    return object()


def _notices(example: Example, cache: Path | None) -> list[str]:
    """Those of the reading just done, or of the one whose observations the cache gave."""
    entry = CacheEntry.of(cache, example.path, "notices", example.read_with)
    if isinstance(example.read, FileFrames) and (notices := example.read.notices):
        entry.save(lambda: {"notices": np.array(notices)})
        return notices
    return entry.load(lambda stored: stored["notices"].tolist()) or []


def for_one_model(data: TrainingSet) -> TrainingSet:
    """The real takes if there are any, and of those the kind that was recorded last.

    They are put in an order of their own, so that it does not matter where the files lie.
    """
    takes, notes = data.takes, list(data.notes)

    def keep(kept: list[Take], reason: str) -> list[Take]:
        if count := len({take.path for take in takes} - {take.path for take in kept}):
            notes.append(f"Left out: {counted(count, 'recording')} {reason}.")
        return kept

    if real := [take for take in data.gestures if take.subject != SIMULATED_PERSON]:
        kept = [take for take in takes if take.subject != SIMULATED_PERSON]
        takes = keep(kept, "of the simulated performer, as there are real ones")
    if gestures := real or data.gestures:
        modality = gestures[-1].modality
        kept = [take for take in takes if take.modality is modality]
        takes = keep(kept, f"of another kind than the latest, which is {modality.in_words}")
    first_of: dict[Path, tuple] = {}
    for take in takes:
        place = take.observations[-1].centre_px if take.observations else ()
        first_of.setdefault(take.path, (take.subject, take.label, take.action_s or (), place))
    return replace(data, takes=sorted(takes, key=lambda take: first_of[take.path]), notes=notes)


def train_model(
    data: TrainingSet, recipe: Recipe, add_to_bundled: bool = False, progress: Progress = quietly
) -> Model:
    """A gesture with no usable take is left out, unless that leaves none."""
    check_recipe(recipe)
    seen = {take.label for take in data.gestures}
    takes = [t for t in data.takes if t.label in seen or t.label == NOTHING] if seen else data.takes
    try:
        usable_takes(takes)
    except KinetraceError as error:
        raise KinetraceError("\n".join([str(error), *data.remarks[:3]])) from error
    return train(takes, recipe, progress, _base(data, add_to_bundled))


def evaluate_recipe(
    data: TrainingSet,
    recipe: Recipe,
    add_to_bundled: bool = False,
    progress: Progress = quietly,
    tuning: Tuning | None = None,
) -> Evaluation:
    return evaluate_held_out(data.takes, recipe, progress, _base(data, add_to_bundled), tuning)


def untested_report(
    model_path: Path, model: Model, data: TrainingSet, recipe: Recipe, add_to_bundled: bool
) -> ModelReport:
    """Of the model that has just been saved."""
    report = ModelReport.of(
        model_path,
        data.takes,
        recipe,
        add_to_bundled,
        notes=tuple(data.remarks),
        like_everyday=model.like_everyday,
        people_from=data.people_from,
        data_stamp=data.stamp,
    )
    return report.with_doubts(flag_empty_takes(data.takes))


def teach(
    project: Project,
    data: TrainingSet,
    recipe: Recipe,
    add_to_bundled: bool = False,
    progress: Progress = quietly,
) -> ModelReport:
    """Train the project's model. The one before is kept, and stays in place if this fails."""
    model = train_model(data, recipe, add_to_bundled, progress)
    progress("Saving", 0, 1)
    with project.replacing_model() as path:
        save_model(model, path)
    return keep_report(project, model, data, recipe, add_to_bundled)


def keep_report(
    project: Project, model: Model, data: TrainingSet, recipe: Recipe, add_to_bundled: bool
) -> ModelReport:
    """Of the project's new model, which stays the project's if this cannot be saved."""
    report = untested_report(project.model_path, model, data, recipe, add_to_bundled)
    with suppress(KinetraceError):
        save_report(report, project.model_path)
    return report


def _base(data: TrainingSet, add_to_bundled: bool) -> Model | None:
    return load_model(None, data.takes[0].modality) if add_to_bundled else None


def doubtful_takes(takes: Sequence[Take], progress: Progress = quietly) -> list[tuple[Take, str]]:
    """Takes that are empty, cut off or unlike their siblings, each with one reason in words."""
    families: dict[tuple[str, object], list[Take]] = {}
    for take in takes:
        if take.label != NOTHING:
            families.setdefault((take.label, take.modality), []).append(take)
    by_file: dict[Path, list[Take]] = {}
    for take in takes:
        by_file.setdefault(take.path, []).append(take)
    flags: dict[Take, str] = {}
    for done, family in enumerate(families.values()):
        progress("Checking takes", done, len(families))
        flags |= dict(flag_takes(family))
        flags |= {take: "cut off" for take in family if _is_cut_off(take, by_file[take.path])}
    return list(flags.items())


def _is_cut_off(take: Take, of_its_file: Sequence[Take]) -> bool:
    """Whether the movement goes on past an end of the label, or the person's picture begins there.

    An end that meets another label is not judged: one action may flow into the next. Nor is the
    end of a recording, at which a held or repeated gesture is meant to be still going.
    """
    if take.action_s is None or take.start == 0:  # A trimmed clip has no margins to judge by
        return False
    samples = sample_all(take.observations, take.modality)
    times, energy = np.array([(sample.time, sample.energy) for sample in samples]).T
    inside = energy[(times >= take.action_s[0]) & (times <= take.action_s[1])]
    brisk = max(2 * REST_ENERGY, _BRISK_SHARE * float(np.percentile(inside, 90)))
    others = [each for each in of_its_file if each is not take and not each.is_presumed]
    edges = [(take.start - _EDGE_S, take.start), (take.end, take.end + _EDGE_S)]
    for first, last in edges if times[-1] >= take.end + _EDGE_S else edges[:1]:
        beyond = energy[(times > first) & (times < last)]
        is_free = not any(other.start < last and first < other.end for other in others)
        if is_free and (len(beyond) == 0 or beyond.mean() > brisk):
            return True
    return False
