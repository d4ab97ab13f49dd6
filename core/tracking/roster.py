"""Who of the people in view is followed, and under which number."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from kinetrace.core.people import Problem, Scene, Scope

# Someone who stands on the zone's edge, or is missed for a moment, must not leave and enter.
_PATIENCE_S = 1.0


@dataclass(slots=True)
class _Entry:
    number: int
    present_at: float


class Roster:
    """Numbers people from 1 as they enter the scope, first come first served."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._entries: dict[int, _Entry] = {}  # By the tracker's own number

    def clear(self) -> None:
        """Everybody leaves, and whoever is seen next gets a new number."""
        self._entries.clear()

    def admit(self, scene: Scene, scope: Scope, time: float, size: tuple[int, int]) -> Scene:
        """The scene without those who are outside the scope, and with the public numbers."""
        inside = [p for p in scene.people if scope.zone is None or scope.zone.holds(p, size)]
        present = scene.hidden | {person.number for person in inside}
        kept = [
            (key, entry)
            for key, entry in self._entries.items()
            if key in present or 0 <= time - entry.present_at <= _PATIENCE_S
        ]
        self._entries = entries = dict(kept[: scope.max_people])
        newcomers = [person for person in inside if person.number not in entries]
        newcomers.sort(key=lambda person: -int(np.count_nonzero(person.mask)))
        for person in newcomers[: scope.max_people - len(entries)]:
            entries[person.number] = _Entry(next(self._numbers), time)
        for key in present & entries.keys():
            entries[key].present_at = time

        people = [
            replace(p, number=entries[p.number].number) for p in inside if p.number in entries
        ]
        people.sort(key=lambda person: person.number)
        hidden = frozenset(entry.number for entry in entries.values()) - {p.number for p in people}
        problem = None if people else scene.problem or Problem.NOBODY
        return Scene(tuple(people), hidden, problem, scene.scale_doubt)
