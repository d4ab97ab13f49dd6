"""Outputs that hold things down (keys, buttons, notes), and always let go of them."""

import math
import time
from abc import abstractmethod
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from functools import partial

from kinetrace.app.outputs.mailbox import Mailbox
from kinetrace.app.outputs.sink import Sink

TAP_S = 0.05  # Games look at the keyboard once a frame, and would miss a shorter press
_MOST_WAITING = 64  # Nobody wants an older press replayed


class Presser[Part: Hashable](Sink[Callable[[], None]]):
    """Whatever is down is released when it stops or fails. It is not started again.

    A press has an `owner`, by which it is released. A part stays down while any owner holds it.
    """

    def __init__(self, name: str) -> None:
        self.is_on = True
        self._held: dict[Hashable, tuple[tuple[Part, ...], float]] = {}
        super().__init__(name, Mailbox(_MOST_WAITING, _MOST_WAITING))

    def press(self, owner: Hashable, parts: tuple[Part, ...], seconds: float) -> None:
        """For so long, or with infinity until `release`."""
        opens = owner if seconds == math.inf else None
        self.mailbox.put(partial(self._press, owner, parts, seconds), opens=opens)

    def release(self, owner: Hashable) -> None:
        self.mailbox.put(partial(self._release, owner), closes=owner)

    def abort(self) -> None:
        """Release everything, and press nothing more, not even what is waiting."""
        self.is_on = False
        self.stop()

    @abstractmethod
    def _connected(self) -> AbstractContextManager[object]: ...

    @abstractmethod
    def _set(self, part: Part, is_down: bool) -> None: ...

    @abstractmethod
    def _explain(self, error: Exception) -> str: ...

    def _run(self) -> None:
        try:
            with self._connected():
                try:
                    self._serve()
                finally:
                    for owner in list(self._held):
                        with suppress(Exception):  # One failure must not leave the others down
                            self._release(owner)
        except Exception as error:  # Each system's back end has errors of its own
            self.problem = self._explain(error)
        self.is_on = False

    def _serve(self) -> None:
        while self.is_on and (len(self.mailbox) or not self.mailbox.is_closed):
            due = min((until for _, until in self._held.values()), default=math.inf)
            work = self.mailbox.get(None if due == math.inf else due - time.monotonic())
            if work and self.is_on:
                work()
            for owner, (_, until) in list(self._held.items()):
                if until <= time.monotonic():
                    self._release(owner)

    def _press(self, owner: Hashable, parts: tuple[Part, ...], seconds: float) -> None:
        self._release(owner)
        fresh = [part for part in parts if not self._is_down(part)]
        self._held[owner] = parts, time.monotonic() + seconds
        for part in fresh:
            self._set(part, True)
        if seconds <= TAP_S:  # Or the Ctrl of one tap would still be down for the next
            time.sleep(seconds)
            self._release(owner)

    def _release(self, owner: Hashable) -> None:
        parts, _ = self._held.pop(owner, ((), 0))
        for part in reversed(parts):
            if not self._is_down(part):
                self._set(part, False)

    def _is_down(self, part: Part) -> bool:
        return any(part in parts for parts, _ in self._held.values())
