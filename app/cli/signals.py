"""Ctrl-C, and the other ways in which a command is asked to stop."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from kinetrace.app.stopping import stop_signals

INTERRUPTED = 130  # The exit status, as shells give it
_TIDY_UP_S = 2.0


@contextmanager
def prompt_interruption() -> Iterator[None]:
    """Ctrl-C unwinds as usual, but the process does not wait for other threads' long work."""

    def leave() -> None:
        from rich.console import Console

        try:
            Console(stderr=True).show_cursor()  # A progress bar hides it
        finally:
            os._exit(INTERRUPTED)

    def interrupt(*_: object) -> None:
        timer = threading.Timer(_TIDY_UP_S, leave)
        timer.daemon = True
        timer.start()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second one would cut the tidying short
        raise KeyboardInterrupt

    is_background_job = signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    with _handling([] if is_background_job else [signal.SIGINT], interrupt):
        yield


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    """Turn the signals into a request, so that none breaks into the finishing of a file."""
    stop = threading.Event()
    with _handling(stop_signals(), lambda *_: stop.set()):
        yield stop


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """Being terminated unwinds as Ctrl-C does, so that no key stays pressed."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    with _handling(set(stop_signals()) - {signal.SIGINT}, leave):
        yield


@contextmanager
def _handling(numbers: Iterable[int], handler: Callable[..., None]) -> Iterator[None]:
    previous = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, former in previous.items():
            if signal.getsignal(number) is handler:
                signal.signal(number, former)
