"""What all outputs have in common: a mailbox, and a thread that empties it."""

import threading
from abc import ABC, abstractmethod

from kinetrace.app.outputs.mailbox import Mailbox
from kinetrace.app.outputs.messages import Message, post
from kinetrace.core.events import Event


class Sink[T](ABC):
    """A subclass calls `__init__` last, because that starts `_run`.

    problem: what has gone wrong, in words for the user, or empty.
    """

    def __init__(self, name: str, mailbox: Mailbox[T] | None = None) -> None:
        self.problem = ""
        self.mailbox: Mailbox[T] = Mailbox() if mailbox is None else mailbox
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Return at once. The thread ends when it has dealt with what is waiting."""
        self.mailbox.close()

    def abort(self) -> None:
        """The same. A sink that presses things skips what is waiting."""
        self.stop()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    @abstractmethod
    def _run(self) -> None: ...


class Receiver[T = Message](Sink[T]):
    """A sink that hears of everybody, not only of the person in control."""

    takes_values = True

    def tell(self: Receiver, *messages: Message) -> None:
        for message in messages:
            post(self.mailbox, message)

    def note(self, event: Event) -> None:
        """An event as it was recognised, whatever its binding then makes of it."""
