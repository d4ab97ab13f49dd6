"""Dividing takes so that what is tested is independent of what is trained on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinetrace.core.events import NOTHING
from kinetrace.core.training.reading.takes import Take

# Each fold is one whole training. More of them leave more people in each, which matters when
# there is little to learn from.
_USUAL_FOLDS, _MOST_FOLDS = 3, 5
_FEW_TAKES = 150


@dataclass(frozen=True, slots=True)
class Fold:
    training: list[Take]
    testing: list[Take]


def new_people_folds(takes: Sequence[Take], seed: int) -> list[Fold] | str:
    """Whole people are held out. Gives the reason instead, if they cannot be."""
    gestures = [take for take in takes if take.label != NOTHING]
    people = sorted({take.subject for take in gestures} - {""})
    if not people:
        return "The takes do not say who performs them. Name at least two people."
    if len(people) == 1:
        return f"Only one person is named ({people[0]}). Add takes of a second, under their name."
    most = _MOST_FOLDS if len(gestures) <= _FEW_TAKES else _USUAL_FOLDS
    order = np.random.default_rng(seed).permutation(len(people)).tolist()
    # A gesture by nobody in particular may be by the very person who is tested.
    usable = [take for take in takes if take.subject or take.label == NOTHING]
    folds = []
    for number in range(min(most, len(people))):
        held = {people[index] for index in order[number::most]}
        folds += _fold(usable, [take.subject in held for take in usable], by_person=False)
    return folds or "No gesture is performed by two people. Have them record the same gestures."


def same_people_folds(takes: Sequence[Take], seed: int) -> list[Fold] | str:
    """Whole recordings are held out, as takes that were cut from one are too much alike."""
    shown: dict[Path, set[tuple[str, str]]] = {}
    for take in takes:
        shown.setdefault(take.path, set())
        if take.label != NOTHING:
            shown[take.path].add((take.subject, take.label))
    recordings = Counter(family for families in shown.values() for family in families)
    paths, sizes = list(shown), [0] * _USUAL_FOLDS
    placed: Counter[tuple[int, tuple[str, str]]] = Counter()
    fold_of = {}
    for index in np.random.default_rng(seed).permutation(len(paths)).tolist():
        families = shown[paths[index]]
        if families and all(recordings[family] == 1 for family in families):
            continue  # It could not be tested, so it always teaches
        loads = [(sum(placed[n, one] for one in families), size) for n, size in enumerate(sizes)]
        number = fold_of[paths[index]] = loads.index(min(loads))
        placed.update((number, family) for family in families)
        sizes[number] += bool(families)
    folds = []
    for number in range(_USUAL_FOLDS):
        folds += _fold(takes, [fold_of.get(take.path) == number for take in takes], by_person=True)
    return folds or (
        "Nobody performs a gesture in two recordings, and takes from one recording are not "
        "independent. Record them again."
    )


def _fold(takes: Sequence[Take], is_held: Sequence[bool], by_person: bool) -> list[Fold]:
    """None if no gesture can be tested. A fair test is of what was taught, perhaps by whom."""

    def family(take: Take) -> tuple[str, str]:
        return take.subject if by_person else "", take.label

    rest = [take for take, held in zip(takes, is_held, strict=True) if not held]
    learnable = {take.label for take in rest if take.action_s} - {NOTHING}
    taught = {family(take) for take in rest}
    testing = [
        take
        for take, held in zip(takes, is_held, strict=True)
        if held and (take.label == NOTHING or family(take) in taught)
    ]
    if not learnable or all(take.label == NOTHING for take in testing):
        return []
    return [Fold([t for t in rest if t.label in learnable or t.label == NOTHING], testing)]
