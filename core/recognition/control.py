"""Which of several people is in control."""

import math
from collections.abc import Mapping, Sequence

from kinetrace.core.events import BODY_MOVEMENTS, Event, is_posture
from kinetrace.core.recognition.posture.reader import Posture
from kinetrace.core.recognition.steps import PersonStep

_IDLE_AFTER_S = 0.8  # Since the holder was last seen to gesture
_PASSING = (Posture.WALK, Posture.RUN)


class Control:
    """Passes control to whoever gestures while its holder is idle, and never to a passer-by.

    Until somebody has gestured, it lies with the earliest arrival who is not walking.
    """

    def __init__(self) -> None:
        self.holder: int | None = None
        self._is_claimed = False
        self._busy_at = -math.inf

    def step(self, time: float, people: Mapping[int, PersonStep], events: Sequence[Event]) -> None:
        held = people.get(self.holder) if self.holder else None
        if held is None:
            self._is_claimed, self._busy_at = False, -math.inf
        elif self._is_claimed and _is_gesturing(held):
            self._busy_at = time
        if not self._is_claimed and (held is None or held.posture in _PASSING):
            staying = [n for n, p in people.items() if p.posture and p.posture not in _PASSING]
            self.holder = min(staying, default=held.number if held else min(people, default=None))
        for event in events:
            person = people.get(event.person)
            if person is None or person.posture in _PASSING or not _is_gesture(event.label):
                continue
            if event.person == self.holder or not 0 <= time - self._busy_at < _IDLE_AFTER_S:
                self.holder, self._is_claimed, self._busy_at = event.person, True, time


def _is_gesture(label: str) -> bool:
    return label not in BODY_MOVEMENTS and not is_posture(label)


def _is_gesturing(person: PersonStep) -> bool:
    under_way = person.holding or (person.provisional and person.provisional.label)
    return bool(under_way and _is_gesture(under_way))
