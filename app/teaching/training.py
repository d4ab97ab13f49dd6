"""From a project's recordings to its model. Slow: keep it off the window's thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from kinetrace.app.project import Project
from kinetrace.app.teaching.takes import SIMULATED_PERSON
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING
from kinetrace.core.labels import labels_path
from kinetrace.core.models.file import load_model, save_model
from kinetrace.core.models.methods import check_recipe
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.representation.samples import REST_ENERGY
from kinetrace.core.training.fitting import train, usable_takes
from kinetrace.core.training.quality import flag_takes
from kinetrace.core.training.reading.takes import Take, takes_of
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.source import SourceOptions

_EDGE_S = 0.3
_BRISK_SHARE = 0.2  # Of the take's own peak: twice what trimming leaves outside


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """The takes to learn from, and a sentence about each thing that was left out."""

    takes: list[Take]
    notes: list[str]

    @property
    def gestures(self) -> list[Take]:
        return [take for take in self.takes if take.label != NOTHING and take.action_s]


def read_project(
    project: Project,
    options_for: Callable[[Path], SourceOptions] = lambda _: SourceOptions(),
    progress: Progress = quietly,
    only: Sequence[Path] = (),
) -> TrainingSet:
    """Every take of every labelled recording, or `only` of these. A bad file becomes a note."""

    def read(path: Path) -> TrainingSet:
        try:
            loaded = load_examples([path], options_for(path))
            still_working = partial(progress, stage, len(parts), len(paths))
            found = [
                takes_of(each, project.cache_folder, still_working) for each in loaded.examples
            ]
        except KinetraceError as error:
            return TrainingSet([], [f"Left out: {error}"])
        return TrainingSet([take for takes in found for take in takes], loaded.notes)

    recordings = only or project.recordings()
    paths = [path for path in recordings if labels_path(path).exists()]
    stage = "Reading recordings"
    parts: list[TrainingSet] = []
    for part in map_on_all_cores(read, paths, stage, progress):
        parts.append(part)
    notes = [note for part in parts for note in part.notes]
    if unlabelled := len(recordings) - len(paths):
        notes.append(f"Left out: {counted(unlabelled, 'recording')} without labels.")
    return TrainingSet([take for part in parts for take in part.takes], notes)


def for_one_model(data: TrainingSet) -> TrainingSet:
    """The real takes if there are any, and of those the kind that was recorded last."""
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
    seen = {take.label for take in takes if take.action_s} | {NOTHING}
    for name in dict.fromkeys(take.label for take in takes if take.label not in seen):
        notes.append(f'Left out: "{name}", as nothing moves in any take of it. Record it again.')
    return TrainingSet([take for take in takes if take.label in seen], notes)


def teach(
    project: Project,
    data: TrainingSet,
    recipe: Recipe,
    add_to_bundled: bool = False,
    progress: Progress = quietly,
) -> None:
    """Train the project's model. The one before is kept, and stays in place if this fails."""
    check_recipe(recipe)
    try:
        modality = usable_takes(data.takes)[0].modality
    except KinetraceError as error:
        raise KinetraceError("\n".join([str(error), *data.notes[:3]])) from error
    base = load_model(None, modality) if add_to_bundled else None
    model = train(data.takes, recipe, progress, base)
    progress("Saving", 0, 1)
    with project.replacing_model() as path:
        save_model(model, path)


def doubtful_takes(takes: Sequence[Take], progress: Progress = quietly) -> list[tuple[Take, str]]:
    """Takes that are empty, cut off or unlike their siblings, each with one reason in words."""
    families: dict[tuple[str, object], list[Take]] = {}
    for take in takes:
        if take.label != NOTHING:
            families.setdefault((take.label, take.modality), []).append(take)
    flags: dict[Take, str] = {}
    for done, family in enumerate(families.values()):
        progress("Checking takes", done, len(families))
        flags |= dict(flag_takes(family))
        flags |= {take: "cut off" for take in family if _is_cut_off(take, takes)}
    return list(flags.items())


def _is_cut_off(take: Take, takes: Sequence[Take]) -> bool:
    """Whether the movement goes on past an end of the label, or the person's picture begins there.

    An end that meets another label is not judged: one action may flow into the next. Nor is the
    end of a recording, at which a held or repeated gesture is meant to be still going.
    """
    if take.action_s is None:
        return False
    ticks = sample_all(take.observations, take.modality)
    times, energy = np.array([(tick.time, tick.energy) for tick in ticks]).T
    inside = energy[(times >= take.action_s[0]) & (times <= take.action_s[1])]
    brisk = max(2 * REST_ENERGY, _BRISK_SHARE * float(np.percentile(inside, 90)))
    others = [t for t in takes if t.path == take.path and t is not take and not t.is_presumed]
    edges = [(take.start - _EDGE_S, take.start), (take.end, take.end + _EDGE_S)]
    for first, last in edges if times[-1] >= take.end + _EDGE_S else edges[:1]:
        beyond = energy[(times > first) & (times < last)]
        is_free = not any(other.start < last and first < other.end for other in others)
        if is_free and (len(beyond) == 0 or beyond.mean() > brisk):
            return True
    return False


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
