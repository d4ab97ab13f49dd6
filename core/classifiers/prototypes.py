"""How much a movement is like the taught ones at all.

A classifier only says which label fits best: waving with both arms is a fine one-armed wave to a
model that knows no other. The distance from the label's average also counts what is left over.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.classifiers.linear import unit_rows

_COMMON_SHARE = 0.7  # Of the average of all gestures, which says little about any one
_FEWEST_ROWS = 4
_SLOPE = 2.0
_MARGIN, _STRANGERS_MARGIN = 0.09, 0.18  # A cosine this far below the usual one scores 0.5


@dataclass(frozen=True, slots=True)
class Prototypes:
    """For each way of doing each label: its average direction, and how close to come."""

    centre: np.ndarray
    classes: np.ndarray
    directions: np.ndarray
    least_cosines: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, classes: np.ndarray, manners: np.ndarray, for_strangers: bool
    ) -> Self:
        """`manners` sets apart rows of one class that differ on purpose, such as mirrored ones."""
        centre = _COMMON_SHARE * features.mean(axis=0)
        owners, directions, usual = [], [], []
        for index in np.unique(classes).tolist():
            own = classes == index
            kinds = [own & (manners == manner) for manner in np.unique(manners[own])]
            for rows in [kind for kind in kinds if kind.sum() >= _FEWEST_ROWS] or [own]:
                members = features[rows] - centre
                owners.append(index)
                directions.append(unit_rows(members.mean(axis=0)).astype(np.float16))
                usual.append((unit_rows(members) * directions[-1]).sum(axis=1).mean())
        least = np.array(usual) - _MARGIN
        if for_strangers:
            # How alike a few people happened to be says little of the next: go halfway to the mean.
            least = (np.array(usual) + np.mean(usual)) / 2 - _STRANGERS_MARGIN
        return cls(centre, np.array(owners), np.array(directions), least)

    def likeness(self, features: np.ndarray, index: int) -> float:
        """From 0 to 1: 0.5 at the edge of what passes for this label, and about 0.8 as a rule."""
        own = self.classes == index
        cosines = (self.directions[own] * unit_rows(features - self.centre)).sum(axis=1)
        return float(np.clip(0.5 + _SLOPE * (cosines - self.least_cosines[own]).max(), 0, 1))

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(**arrays)
