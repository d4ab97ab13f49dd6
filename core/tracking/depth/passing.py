"""Two people who pass so closely that depth cannot tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Protocol

import numpy as np

_ALIKE_MM = 300  # In depth; any farther apart, and their surfaces keep them apart
_MEETING_MM = 550  # Sideways, between their centres
_PARTED_MM = 300
_MERGED_SHARE = 0.72  # Of their two areas: when less shows, one is behind the other
_PASSING_S = 2.0  # Those who stay together for longer may as well turn back


class Body(Protocol):
    centre: np.ndarray
    area_m2: float


@dataclass(slots=True)
class _Meeting:
    began_at: float
    side: float  # The sign of the second's place less the first's
    area_m2: float
    has_merged: bool = False


class Passing[One: Body]:
    """Followed by their surfaces alone, such people seem to bounce off each other."""

    def __init__(self) -> None:
        self._meetings: dict[tuple[One, One], _Meeting] = {}

    def bounced(self, people: Sequence[One], now: float) -> list[tuple[One, One]]:
        """The pairs that have just merged and parted on the sides from which they came."""
        earlier, self._meetings, bounced = self._meetings, {}, []
        for pair in combinations(people, 2):
            aside_mm, _, behind_mm = pair[1].centre - pair[0].centre
            if abs(aside_mm) > _MEETING_MM or abs(behind_mm) > _ALIKE_MM:
                continue
            area_m2 = pair[0].area_m2 + pair[1].area_m2
            meeting = earlier.get(pair) or _Meeting(now, np.sign(aside_mm), area_m2)
            is_merged = area_m2 < _MERGED_SHARE * meeting.area_m2
            meeting.has_merged |= is_merged
            if meeting.has_merged and not is_merged and abs(aside_mm) > _PARTED_MM:
                if np.sign(aside_mm) == meeting.side and now - meeting.began_at < _PASSING_S:
                    bounced.append(pair)
            else:
                self._meetings[pair] = meeting
        return bounced
