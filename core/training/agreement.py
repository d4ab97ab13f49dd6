"""Finding a small gesture by what its takes have in common.

Someone who talks moves their head as much as a lifted finger moves, but not the same way each time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.training.reading.excursions import PoseTrack

_BEFORE = 30  # Samples before each take, which show how this person is otherwise
_AFTER = 4
_LEAST_SPREAD = 0.06  # Of a feature, so that one that happened to be still does not decide
_ROUNDS = 3
_CHANCE = 2.0  # What takes share in one feature by luck


class Agreement(NamedTuple):
    """strength: the squared departure that the takes share, in spreads of what came before them.
    moments: for each take, where it shows best.
    """

    strength: float
    part: BodyPart
    is_left: bool
    moments: list[int]


def best_agreement(tracks: Sequence[PoseTrack]) -> Agreement:
    """Of two or more takes, among all parts and sides."""
    views = [(part, is_left) for part in BodyPart for is_left in (False, True)]
    views.remove((BodyPart.HEAD, True))
    return max(_agreement(tracks, *view) for view in views)


def _agreement(tracks: Sequence[PoseTrack], part: BodyPart, is_left: bool) -> Agreement:
    befores, durings, firsts = [], [], []
    for track in tracks:
        first = (track.first + track.last) // 2
        moments = np.r_[max(track.first - _BEFORE, 0) : track.first + 1]
        during = np.arange(first, min(track.last + _AFTER, track.tail) + 1)
        befores.append(describe_moments(part, track.poses, moments, is_left))
        rows = describe_moments(part, track.poses, during, is_left)
        durings.append(rows - np.median(befores[-1], axis=0))
        firsts.append(first)
    spread = np.sqrt(np.mean([rows.var(axis=0) for rows in befores], axis=0) + _LEAST_SPREAD**2)
    durings = [rows / spread for rows in durings]
    chosen = np.array([rows.mean(axis=0) for rows in durings])
    best = np.zeros(len(tracks), int)
    for _ in range(_ROUNDS):
        for take, rows in enumerate(durings):
            others = (chosen.sum(axis=0) - chosen[take]) / (len(tracks) - 1)
            best[take] = (rows @ others - np.square(rows).sum(axis=1) / 4).argmax()
            chosen[take] = rows[best[take]]
    shared = np.square(chosen.mean(axis=0)) / (1 + 3 * chosen.var(axis=0))
    return Agreement(
        float(np.maximum(shared - _CHANCE, 0).sum()), part, is_left, (best + firsts).tolist()
    )
