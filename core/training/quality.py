"""Takes that the user should look at before training."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.events import NOTHING
from kinetrace.core.training.reading.takes import Take

# A take is odd if it is this much farther from its nearest sibling than they are from each other.
_ODD_DISTANCE_RATIO = 1.6
_ODD_DISTANCE = 0.55


def flag_empty_takes(takes: Sequence[Take]) -> list[tuple[Take, str]]:
    """The gestures that training has to leave out, each with the reason in words."""
    return [
        (take, "nothing moves" if take.observations else "nobody is in view")
        for take in takes
        if take.label != NOTHING and not take.action_s
    ]


def flag_takes(takes: Sequence[Take]) -> list[tuple[Take, str]]:
    """Takes that are empty, or unlike the same person's other takes of that gesture."""
    flags = flag_empty_takes(takes)
    families: dict[tuple[str, str], list[Take]] = {}
    for take in takes:
        if take.label != NOTHING and take.action_s:
            families.setdefault((take.subject, take.label), []).append(take)
    for family in families.values():
        if len(family) < 3:
            continue
        rows = np.array([take.summary.unit_features for take in family])
        nearest = np.sqrt(np.maximum(2 - 2 * rows @ rows.T + 4 * np.eye(len(rows)), 0)).min(axis=1)
        limit = max(_ODD_DISTANCE, _ODD_DISTANCE_RATIO * float(np.median(nearest)))
        flags += [(family[n], "unlike the other takes") for n in np.flatnonzero(nearest > limit)]
    return flags
