"""The ways in which papers split a data set into training and test takes."""

import itertools
import re
from collections.abc import Callable, Sequence

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.training.reading.takes import Take

_MOST_SPLITS = 1000

# Gives one mask of training takes for each split. Every other take is tested.
Protocol = Callable[[Sequence[Take], int], list[np.ndarray]]


def _people(takes: Sequence[Take]) -> list[str]:
    """Everybody, in natural order, so that "2" comes before "10"."""
    people = {take.subject for take in takes}
    if len(people) < 2 or "" in people:
        raise KinetraceError(
            "This protocol needs at least two people, and one named for every take. "
            "Fill in the labels' subject column, or use the protocol test-two or 30-70.",
            settings=("protocol",),
        )
    return sorted(people, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))


def _of(takes: Sequence[Take], people: Sequence[str]) -> np.ndarray:
    return np.array([take.subject in people for take in takes])


def cross_subject(takes: Sequence[Take], seed: int) -> list[np.ndarray]:
    """People 1, 3, 5, 7 and 9 train. Where their numbers do not split them, every second person."""
    people = _people(takes)
    odd = [name for name in people if name.isdecimal() and int(name) % 2]
    return [_of(takes, odd if 0 < len(odd) < len(people) else people[::2])]


def first_half(takes: Sequence[Take], seed: int) -> list[np.ndarray]:
    people = _people(takes)
    return [_of(takes, people[: len(people) // 2])]


def all_splits(takes: Sequence[Take], seed: int) -> list[np.ndarray]:
    people = _people(takes)
    halves = list(
        itertools.islice(itertools.combinations(people, len(people) // 2), _MOST_SPLITS + 1)
    )
    if len(halves) > _MOST_SPLITS:
        raise KinetraceError(
            f"{len(people)} people can be halved in over {_MOST_SPLITS} ways. "
            "Use the protocol leave-one-subject-out.",
            settings=("protocol",),
        )
    return [_of(takes, half) for half in halves]


def leave_one_subject_out(takes: Sequence[Take], seed: int) -> list[np.ndarray]:
    return [~_of(takes, [person]) for person in _people(takes)]


def take_numbers(takes: Sequence[Take]) -> np.ndarray:
    """Which of a person's repeats of a gesture each take is, from 1."""
    counts: dict[tuple[str, str], int] = {}
    numbers = []
    for take in takes:
        key = take.subject, take.label
        counts[key] = counts.get(key, 0) + 1
        numbers.append(take.take_number or counts[key])
    return np.array(numbers)


def random_share(takes: Sequence[Take], share: float, seed: int) -> np.ndarray:
    """A share of each label's takes, whoever performs them: at least one, and not all of several.

    With one seed, a larger share holds every smaller one.
    """
    rng = np.random.default_rng(seed)
    labels = np.array([take.label for take in takes])
    training = np.zeros(len(takes), bool)
    for label in np.unique(labels):
        members = rng.permutation(np.flatnonzero(labels == label))
        training[members[: max(1, min(round(share * len(members)), len(members) - 1))]] = True
    return training


PROTOCOLS: dict[str, Protocol] = {
    "cross-subject": cross_subject,
    "first-half": first_half,
    "all-splits": all_splits,
    "leave-one-subject-out": leave_one_subject_out,
    "test-one": lambda takes, seed: [take_numbers(takes) == 1],
    "test-two": lambda takes, seed: [take_numbers(takes) <= 2],
    "30-70": lambda takes, seed: [random_share(takes, 0.3, seed)],
}
