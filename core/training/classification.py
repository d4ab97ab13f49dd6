"""Teaching and asking the classifier: the classifier that labels one whole action."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.core.classifiers import CLASSIFIERS, Classifier
from kinetrace.core.models.methods import describer
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.training.augmentation.stream import augment
from kinetrace.core.training.augmentation.variation import Variation, mirrored_label
from kinetrace.core.training.reading.takes import Take

COPIES = 8


@dataclass(frozen=True, slots=True)
class Described:
    """Takes as feature vectors: (takes, copies, size), where copy 0 is the take as recorded.

    labels: (takes, copies), because a mirrored copy may have another name.
    """

    takes: Sequence[Take]
    features: np.ndarray
    labels: np.ndarray


def describe_takes(
    takes: Sequence[Take],
    recipe: Recipe,
    progress: Progress = quietly,
    varied: np.ndarray | None = None,
) -> Described:
    """A take's copies depend on that take alone: nothing leaks, and its company changes nothing.

    Takes that are false in `varied` will only be tested, and get no real copies.
    """
    describe = describer(recipe)
    mirrors = [recipe.both_hands and copy % 2 == 1 for copy in range(COPIES)]

    def describe_copies(index: int) -> np.ndarray:
        take = takes[index]
        rng = np.random.default_rng([recipe.seed, fingerprint(take)])
        rows = [describe(take.action_samples())]
        if varied is not None and not varied[index]:
            return np.array(rows * COPIES, np.float32)
        for mirror in mirrors[1:]:
            samples, spans = augment([take], Variation.draw(rng, take.modality, mirror), rng, False)
            rows.append(describe(samples[spans[0].first : spans[0].last + 1] if spans else samples))
        return np.array(rows, np.float32)

    rows = map_on_all_cores(describe_copies, range(len(takes)), "Describing takes", progress)
    known = {take.label for take in takes}
    labels = [[label_of_copy(take.label, m, known) for m in mirrors] for take in takes]
    return Described(takes, np.array(list(rows)), np.array(labels))


def fingerprint(take: Take) -> int:
    """A checksum of what the take shows, whatever its file is called."""
    checksum = zlib.crc32(repr(take.action_s).encode())
    for observation in take.observations:
        checksum = zlib.crc32(observation.points_mm.tobytes(), checksum)
    return checksum


def label_of_copy(label: str, is_mirrored: bool, known: Sequence[str] | set[str]) -> str:
    return mirrored_label(label) if is_mirrored and mirrored_label(label) in known else label


def fit_classifier(
    features: np.ndarray, classes: np.ndarray, class_count: int, groups: np.ndarray, recipe: Recipe
) -> Classifier:
    targets = np.eye(class_count, dtype=np.float32)[classes]
    return CLASSIFIERS[recipe.classifier].fit(features, targets, groups, recipe)


def independent_groups(takes: Sequence[Take]) -> np.ndarray:
    """A number for each take: its person if there are several, else which repeat of its label."""
    subjects, by_subject = np.unique([take.subject for take in takes], return_inverse=True)
    if len(subjects) > 1:
        return by_subject
    seen: dict[str, int] = {}
    repeats = []
    for take in takes:
        repeats.append(seen.get(take.label, 0))
        seen[take.label] = repeats[-1] + 1
    return np.array(repeats)
