"""The bounded queue in front of every output, so that a stalled one never holds up recognition."""

import threading
from collections import deque
from collections.abc import Hashable
from itertools import count

MOST_VALUES = 256  # Three seconds of six people
MOST_EVENTS = 4096


class Mailbox[T]:
    """First in, first out, from any thread to one reader. Putting never waits.

    When it is full the oldest values go, and of the events the oldest plain ones. An event that
    `closes` what another `opens` (a release, a leave) goes only as a last resort and together
    with that other, so a reader that saw the start always sees the end.
    """

    def __init__(self, most_values: int = MOST_VALUES, most_events: int = MOST_EVENTS) -> None:
        self.is_closed = False
        self._changed = threading.Condition()
        self._numbers = count()
        self._values: deque[tuple[int, T]] = deque(maxlen=most_values)
        self._events: dict[int, T] = {}
        self._most_events = most_events
        self._plain: deque[int] = deque()
        self._open: dict[Hashable, int] = {}
        self._unread_pairs: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._values) + len(self._events)

    def put_value(self, value: T) -> None:
        with self._changed:
            self._values.append((next(self._numbers), value))
            self._changed.notify()

    def put(self, event: T, opens: Hashable = None, closes: Hashable = None) -> None:
        with self._changed:
            number = next(self._numbers)
            self._events[number] = event
            if opens is not None:
                self._open[opens] = number
            elif closes is None:
                self._plain.append(number)
            elif (start := self._open.pop(closes, -1)) in self._events:
                self._unread_pairs[start] = number
            self._make_room()
            self._changed.notify()

    def get(self, timeout_s: float | None = None) -> T | None:
        """The next item. None after the timeout, or once it is closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: len(self) or self.is_closed, timeout_s)
            first = next(iter(self._events), None)
            if self._values and (first is None or self._values[0][0] < first):
                return self._values.popleft()[1]
            if first is None:
                return None
            if self._plain and self._plain[0] == first:
                self._plain.popleft()
            self._unread_pairs.pop(first, None)
            return self._events.pop(first)

    def close(self) -> None:
        """The reader still gets what is waiting."""
        with self._changed:
            self.is_closed = True
            self._changed.notify()

    def _make_room(self) -> None:
        while len(self._events) > self._most_events and (self._plain or self._unread_pairs):
            if self._plain:
                del self._events[self._plain.popleft()]
            else:
                start = next(iter(self._unread_pairs))
                del self._events[start], self._events[self._unread_pairs.pop(start)]
