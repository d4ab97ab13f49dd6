"""Teaching and asking the classifier: the classifier that labels one whole action."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.core.classifiers import CLASSIFIERS, Classifier
from kinetrace.core.errors import KinetraceError
from kinetrace.core.features import default
from kinetrace.core.features.landmarks import action as landmark_action
from kinetrace.core.frame import Modality
from kinetrace.core.models.methods import describe_action, describer
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.representation import LANDMARKS, MOTION_HISTORY
from kinetrace.core.representation.landmarks import layout
from kinetrace.core.timing import SAMPLE_S
from kinetrace.core.training.augmentation.poses import vary_poses
from kinetrace.core.training.augmentation.stream import augment
from kinetrace.core.training.augmentation.variation import Variation, mirrored_label
from kinetrace.core.training.reading.takes import Take

COPIES = 8
_POSED_SHARE = 0.8  # Of the takes must have landmarks, for the classifier to rely on them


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
    representations = representations_of(takes, recipe)
    mirrors = [recipe.both_hands and copy % 2 == 1 for copy in range(COPIES)]

    def describe_copies(index: int) -> np.ndarray:
        take = takes[index]
        rng = np.random.default_rng([recipe.seed, fingerprint(take)])
        rows = [describe_action(take.action_samples(), recipe, representations)[0]]
        if varied is not None and not varied[index]:
            return np.array(rows * COPIES, np.float32)
        for mirror in mirrors[1:]:
            parts = []
            if MOTION_HISTORY in representations:
                variation = Variation.draw(rng, take.modality, mirror)
                samples, spans = augment([take], variation, rng, False)
                action = samples[spans[0].first : spans[0].last + 1] if spans else samples
                parts.append(describer(recipe)(action))
            if LANDMARKS in representations:
                parts.append(varied_landmarks(take, mirror, rng.spawn(1)[0]))
            rows.append(np.concatenate(parts))
        return np.array(rows, np.float32)

    rows = map_on_all_cores(describe_copies, range(len(takes)), "Describing takes", progress)
    known = {take.label for take in takes}
    labels = [[label_of_copy(take.label, m, known) for m in mirrors] for take in takes]
    return Described(takes, np.array(list(rows)), np.array(labels))


def has_landmarks(takes: Sequence[Take], recipe: Recipe) -> bool:
    """Whether the takes have them and the recipe can use them. The papers' methods cannot."""
    seen = [take for take in takes if take.observations]
    is_posed = sum(take.track is not None for take in seen) > _POSED_SHARE * len(seen)
    return is_posed and describer(recipe) is default.describe


def representations_of(takes: Sequence[Take], recipe: Recipe) -> tuple[str, ...]:
    """Those for the classifier. In depth, the landmarks add nothing to what it tells apart."""
    if all(take.has_motion for take in takes if take.observations):
        is_helped = has_landmarks(takes, recipe) and takes[0].modality is Modality.COLOR
        return (MOTION_HISTORY, LANDMARKS) if is_helped else (MOTION_HISTORY,)
    if describer(recipe) is not default.describe:
        raise KinetraceError(
            "That method works on the motion history, and landmark files have none. "
            "Use the default features, or give the videos.",
            settings=("features", "classifier"),
        )
    return (LANDMARKS,)


def varied_landmarks(take: Take, mirror: bool, rng: np.random.Generator) -> np.ndarray:
    """The landmarks' features of the action, as another person might have made it."""
    if (track := take.track) is None:
        return landmark_action.describe(np.zeros((0, layout.SIZE), np.float32))
    times = track.time_of(0) + SAMPLE_S * np.arange(len(track.poses))
    first, last = np.searchsorted(times + SAMPLE_S / 2, take.action_s or (take.start, take.end))
    poses = track.poses[min(first, len(times) - 1) : last + 1]
    return landmark_action.describe(vary_poses(layout.mirrored(poses) if mirror else poses, rng)[0])


def fingerprint(take: Take) -> int:
    """A checksum of what the take shows, whatever its file is called."""
    checksum = zlib.crc32(repr(take.action_s).encode())
    for observation in take.observations:
        checksum = zlib.crc32(observation.points_mm.tobytes(), checksum)
    return (
        zlib.crc32(take.track.poses.tobytes(), checksum)
        if take.track and not take.has_motion
        else checksum
    )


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
