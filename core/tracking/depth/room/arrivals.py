"""Deciding that something is a further person, and no part of one who is followed already."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.tracking.depth.build import REACH_MM, TRUNKS_APART_MM, WHOLE_M2
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.search import Candidate, Search
from kinetrace.core.tracking.depth.targets import Target, measure

_SAME_PLACE_MM = 600  # From one search to the next
STILL_SIGHTINGS = 3  # Noise can make furniture look human once, but hardly again and again
_LEVEL_SHARE = 0.6  # Of the shorter one's height, over which two people are beside each other
_LONGER_THAN_A_LIMB_MM = 1050


class Arrivals:
    """Counts the searches running in which each newcomer was seen."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._sightings: list[tuple[np.ndarray, int]] = []

    @property
    def is_expecting(self) -> bool:
        return bool(self._sightings)

    def confirm(
        self,
        found: Sequence[Candidate],
        cells: np.ndarray,
        search: Search,
        seen: Sequence[Target],
    ) -> list[Candidate]:
        """Those of this search's candidates who are to be taken up now."""
        earlier, self._sightings = self._sightings, []
        confirmed = []
        places: list[np.ndarray] = []
        for candidate in found:
            if candidate.is_doubtful and not candidate.moves:
                continue
            centre, area_m2, box = measure(cells * candidate.mask, self._lattice)
            if any(np.linalg.norm((centre - place)[::2]) < _SAME_PLACE_MM for place in places):
                continue
            if any(
                self._is_part(candidate, centre, area_m2, box, target, search) for target in seen
            ):
                continue
            places.append(centre)
            count = 1 + max(
                (n for place, n in earlier if np.linalg.norm(centre - place) < _SAME_PLACE_MM),
                default=0,
            )
            if count >= STILL_SIGHTINGS - candidate.moves * (1 + candidate.has_head):
                confirmed.append(candidate)
            else:
                self._sightings.append((centre, count))
        return confirmed

    def _is_part(
        self,
        candidate: Candidate,
        centre: np.ndarray,
        area_m2: float,
        box: Sequence[int],
        target: Target,
        search: Search,
    ) -> bool:
        """An arm, legs under a desk or a chest over the legs, come apart from the rest."""
        apart_mm = target.apart_mm(centre)
        if apart_mm > REACH_MM:
            return False
        if apart_mm < TRUNKS_APART_MM:
            return True
        if candidate.has_head and search.has_head_in(target.body > 0):
            return False
        (_, top, _, height), (_, its_top, _, its_height) = box, target.box
        shared = min(top + height, its_top + its_height) - max(top, its_top)
        is_beside = shared > _LEVEL_SHARE * min(height, its_height)
        is_beside &= abs(centre[0] - target.centre[0]) > TRUNKS_APART_MM
        is_long = height * self._lattice.pitch * centre[2] > _LONGER_THAN_A_LIMB_MM
        return not (is_beside and (candidate.has_head or (is_long and area_m2 > WHOLE_M2)))
