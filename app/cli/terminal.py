"""Messages and progress, on standard error."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from kinetrace.core.errors import KinetraceError

if TYPE_CHECKING:
    from kinetrace.core.progress import Progress


def in_words(error: KinetraceError) -> str:
    """The error, with the options that stand for the settings that it is about."""
    options = " and ".join(f"--{name.replace('_', '-')}" for name in error.settings)
    return f"{error} See {options}." if options else str(error)


def prepare_streams() -> None:
    """Give the process all three standard streams, and make its output UTF-8."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # A closed one's number would go to the next file opened, such as a recording, and what
        # a library prints would land there. Under pythonw, Windows gives none at all.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 - open until exit
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe in a code page that lacks most scripts.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(shown: bool = True) -> Iterator[Progress]:
    """A bar for the stage that is reported, if standard error is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not (shown and console.is_terminal),
    )
    with bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )


class Batch:
    """Reports each bad file as it is met, lets the others go on, and fails at the end."""

    def __init__(self) -> None:
        self._failed = False

    def report(self, error: KinetraceError) -> None:
        self._failed = True
        say(in_words(error))

    def exit_if_failed(self) -> None:
        if self._failed:
            raise typer.Exit(1)
