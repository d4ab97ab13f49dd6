"""Who is there, in which slot, and what they hold: Steps turned into the messages that say so."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from kinetrace.app.outputs.messages import Enter, Holding, Leave, Message, People
from kinetrace.core.events import EVENT_PREFIX, Event
from kinetrace.core.recognition.steps import PersonStep
from kinetrace.core.recognition.values import ValueReader
from kinetrace.core.smoothing import OneEuroFilter

COUNT_EVERY_S = 1.0


@dataclass(slots=True)
class Visitor:
    """What the outputs keep of one person, and forget when they leave.

    announced: the pose that receivers were told is being held.
    fired_at: when each label last acted, for its cool-down.
    waiting: the events of poses that have not been held long enough yet.
    """

    state: PersonStep
    slot: int
    since: float
    announced: str | None = None
    fired_at: dict[str, float] = field(default_factory=dict)
    waiting: dict[str, Event] = field(default_factory=dict)
    values: ValueReader = field(default_factory=ValueReader)
    sliders: dict[str, OneEuroFilter] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.state.number

    def keeps_up(self, label: str) -> bool:
        """Whether they are seen in the pose, movement or posture that has this label."""
        state = self.state
        return not state.is_hidden and label in (state.holding, f"{EVENT_PREFIX}{state.posture}")

    def announce(self, time: float, label: str | None) -> Iterator[Message]:
        if label != self.announced:
            if self.announced:
                yield Holding(time, self.number, self.slot, self.announced, False)
            if label:
                yield Holding(time, self.number, self.slot, label, True)
            self.announced = label

    def opening(self, time: float) -> Iterator[Message]:
        """What a receiver that begins to listen now has missed."""
        yield Enter(time, self.number, self.slot)
        if self.announced:
            yield Holding(time, self.number, self.slot, self.announced, True)

    def closing(self, time: float) -> Iterator[Message]:
        if self.announced:
            yield Holding(time, self.number, self.slot, self.announced, False)
        yield Leave(time, self.number, self.slot, round(time - self.since, 3))


class Presence:
    def __init__(self) -> None:
        self.visitors: dict[int, Visitor] = {}
        self._counted = (-math.inf, 0)

    def step(self, time: float, people: Sequence[PersonStep]) -> list[Message]:
        messages: list[Message] = []
        for number in sorted(self.visitors.keys() - {person.number for person in people}):
            messages += self.visitors.pop(number).closing(time)
        for person in people:
            if visitor := self.visitors.get(person.number):
                visitor.state = person
                continue
            taken = {visitor.slot for visitor in self.visitors.values()}
            slot = next(slot for slot in count(1) if slot not in taken)
            self.visitors[person.number] = visitor = Visitor(person, slot, time)
            messages += visitor.opening(time)
        counted_at, counted = self._counted
        if len(people) != counted or not 0 <= time - counted_at < COUNT_EVERY_S - 1e-3:
            self._counted = time, len(people)
            messages.append(People(time, len(people)))
        return messages
