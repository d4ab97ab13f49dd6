"""Ctrl-C, and the other ways in which a command is asked to stop."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # The exit status, as shells give it
_TIDY_UP_S = 2.0
# Closing the terminal, or a service manager's stop, finishes a recording as Ctrl-C does.
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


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
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    # What nohup ignores stays ignored.
    heeded = [n for n in numbers if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN]
    with _handling(heeded, lambda *_: stop.set()):
        yield stop


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """Being terminated unwinds as Ctrl-C does, so that no key stays pressed."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    numbers = [getattr(signal, name) for name in _STOP_SIGNALS[1:] if hasattr(signal, name)]
    with _handling([n for n in numbers if signal.getsignal(n) != signal.SIG_IGN], leave):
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
