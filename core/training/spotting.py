"""Training on the motion history: the spotter learns from windows of takes played as streams."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import batched, chain, islice
from operator import attrgetter

import numpy as np

from kinetrace.core.classifiers.elm import Elm, elm_reduction
from kinetrace.core.classifiers.linear import product
from kinetrace.core.classifiers.prototypes import Prototypes
from kinetrace.core.classifiers.reduction import Reduced
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING
from kinetrace.core.features import default
from kinetrace.core.models.methods import describer
from kinetrace.core.models.model import Vocabulary
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress
from kinetrace.core.representation import LANDMARKS
from kinetrace.core.training.augmentation.negatives import make_negative
from kinetrace.core.training.augmentation.stream import augment
from kinetrace.core.training.augmentation.targets import spotting_targets
from kinetrace.core.training.augmentation.variation import Variation
from kinetrace.core.training.classification import (
    fit_classifier,
    independent_groups,
    label_of_copy,
    representations_of,
    varied_landmarks,
)
from kinetrace.core.training.reading.takes import Take

# Each take is augmented so many times, within these totals. On MSR Action3D's training people,
# six rounds found no more gestures than four, and three found fewer.
_ROUNDS = 4
_FEWEST_COPIES, _MOST_COPIES = 160, 12_000
_MOST_NODES = 4096
_MOST_STREAMS_FOR_AXES = 30
_STREAMS_A_BATCH = 24
_TAKES_A_STREAM = 5
_NEGATIVES_A_TAKE = 0.2
_DRAWN_OUT_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class _Rows:
    """What one augmented stream gives to the spotter, the classifier and the prototypes."""

    windows: np.ndarray
    targets: np.ndarray
    actions: list[np.ndarray]
    default_actions: list[np.ndarray]
    classes: list[int]
    manners: list[int]


def fit_spotting(
    takes: Sequence[Take], gestures: Sequence[Take], recipe: Recipe, progress: Progress
) -> Vocabulary:
    """A spotter, and a classifier and prototypes from the same augmented streams."""
    labels = tuple(sorted({take.label for take in gestures}))
    representations = representations_of(gestures, recipe)
    rng = np.random.default_rng(recipe.seed)
    others = _non_gestures(takes, gestures, rng, progress)
    streams, groups = _plan_streams(gestures, others, recipe.both_hands, rng)

    nodes = min(_MOST_NODES, 768 + 64 * len(labels) + 2 * len(gestures))
    spotter_recipe = Recipe(seed=recipe.seed, hidden_nodes=nodes)
    reduction, rows = _augment(streams, labels, recipe, representations, spotter_recipe, progress)
    progress("Solving", 0, 2)
    classes = np.array([k for each in rows for k in each.classes])
    prototypes = Prototypes.fit(
        np.array([action for each in rows for action in each.default_actions]),
        classes,
        np.array([manner for each in rows for manner in each.manners]),
        # A model of one person meets that person again.
        for_strangers=len({take.subject for take in gestures}) > 1,
    )
    classifier = fit_classifier(
        np.array([action for each in rows for action in each.actions]),
        classes,
        len(labels),
        np.repeat(groups, [len(each.classes) for each in rows]),
        recipe,
    )
    progress("Solving", 1, 2)
    spotter = Elm.regress(
        reduction,
        np.concatenate([each.windows for each in rows]),
        np.concatenate([each.targets for each in rows]),
        np.repeat(groups, [len(each.targets) for each in rows]),
        spotter_recipe,
    )
    progress("Solving", 2, 2)
    return Vocabulary(labels, recipe, spotter, classifier, prototypes, representations)


def _augment(
    streams: Sequence[Sequence[Take]],
    labels: tuple[str, ...],
    recipe: Recipe,
    representations: tuple[str, ...],
    spotter_recipe: Recipe,
    progress: Progress,
) -> tuple[Reduced, list[_Rows]]:
    """The first streams give the spotter's axes. Windows are kept only as reduced by them."""

    def learn_from(index: int) -> _Rows:
        return _rows_of(
            streams[index],
            labels,
            recipe,
            representations,
            np.random.default_rng([recipe.seed, index]),
        )

    with closing(map_on_all_cores(learn_from, range(len(streams)), "Augmenting", progress)) as all_:
        first = list(islice(all_, min(max(len(streams) // 3, 16), _MOST_STREAMS_FOR_AXES)))
        windows = np.concatenate([each.windows for each in first])
        if len(windows) < 2:
            raise KinetraceError("The takes move too little to be spotted. Make larger gestures.")
        reduction = elm_reduction(windows, spotter_recipe)
        # In batches, during which the other threads rest and leave the cores to BLAS.
        batches = chain([first], batched(all_, _STREAMS_A_BATCH, strict=False))
        return reduction, [each for batch in batches for each in _reduced(batch, reduction)]


def _reduced(rows: Sequence[_Rows], reduction: Reduced) -> list[_Rows]:
    windows = np.concatenate([each.windows for each in rows])
    windows = product(windows, reduction.axes, reduction.origin)
    parts = np.split(windows, np.cumsum([len(each.windows) for each in rows])[:-1])
    return [replace(each, windows=part) for each, part in zip(rows, parts, strict=True)]


def _non_gestures(
    takes: Sequence[Take],
    gestures: Sequence[Take],
    rng: np.random.Generator,
    progress: Progress,
) -> list[Take]:
    """What was labelled as nothing, and whatever is presumed so and is unlike every gesture."""
    nothing = [
        piece
        for take in takes
        if take.label == NOTHING and take.has_motion
        for piece in take.movements()
    ]
    presumed = [take for take in nothing if take.is_presumed]
    presumed += [make_negative(gestures, rng) for _ in range(12 + len(gestures) // 3)]
    features = attrgetter("summary.unit_features")
    compared = map_on_all_cores(features, [*gestures, *presumed], "Comparing takes", progress)
    rows = np.array(list(compared))
    likeness = rows @ rows[: len(gestures)].T
    names = np.array([take.label for take in gestures])
    siblings = likeness[: len(gestures)][
        (names[:, None] == names) & ~np.eye(len(names), dtype=bool)
    ]
    too_like = float(np.median(siblings)) if len(siblings) else 0.85
    nearest = likeness[len(gestures) :].max(axis=1)
    unlike = [take for take, best in zip(presumed, nearest, strict=True) if best < too_like]
    return [take for take in nothing if not take.is_presumed] + unlike


def _plan_streams(
    gestures: Sequence[Take], others: Sequence[Take], both_hands: bool, rng: np.random.Generator
) -> tuple[list[list[Take]], list[int]]:
    """Shuffled runs of takes, and each run's group. A run never mixes groups."""
    group_of = independent_groups(gestures)
    rounds = _ROUNDS * (2 if both_hands else 1)
    rounds = max(rounds, math.ceil(_FEWEST_COPIES / len(gestures)))
    rounds = max(1, min(rounds, _MOST_COPIES // len(gestures)))
    streams, groups = [], []
    for group in np.unique(group_of).tolist():
        members = [gestures[index] for index in np.flatnonzero(group_of == group).tolist()]
        subject = members[0].subject
        own = [take for take in others if take.subject == subject] or list(others)
        for _ in range(rounds):
            extra_count = math.ceil(_NEGATIVES_A_TAKE * len(members)) if own else 0
            cast = members + [own[int(rng.integers(len(own)))] for _ in range(extra_count)]
            for run in np.array_split(
                rng.permutation(len(cast)), math.ceil(len(cast) / _TAKES_A_STREAM)
            ):
                streams.append([cast[index] for index in run])
                groups.append(group)
    order = rng.permutation(len(streams)).tolist()
    return [streams[index] for index in order], [groups[index] for index in order]


def _rows_of(
    takes: Sequence[Take],
    labels: tuple[str, ...],
    recipe: Recipe,
    representations: tuple[str, ...],
    rng: np.random.Generator,
) -> _Rows:
    mirror = recipe.both_hands and rng.random() < 0.4
    samples, spans = augment(takes, Variation.draw(rng, takes[0].modality, mirror), rng)
    classes = [labels.index(label_of_copy(span.take.label, mirror, labels)) for span in spans]
    windows, targets = spotting_targets(samples, spans, classes, len(labels), rng)
    actions = [samples[span.first : span.last + 1] for span in spans]
    described = [default.describe(action) for action in actions]
    describe = describer(recipe)
    for_classifier = described if describe is default.describe else list(map(describe, actions))
    if LANDMARKS in representations:
        landmarks = (varied_landmarks(span.take, mirror, rng.spawn(1)[0]) for span in spans)
        for_classifier = list(map(np.append, for_classifier, landmarks, strict=True))
    manners = [mirror + 2 * (span.usual_share < _DRAWN_OUT_SHARE) for span in spans]
    return _Rows(windows, targets, for_classifier, described, classes, manners)
