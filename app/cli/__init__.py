"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

import errno
import os
import stat
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from kinetrace.app.cli.arguments import expand_wildcards, with_command
from kinetrace.app.cli.commands.classify import classify
from kinetrace.app.cli.commands.devices import devices
from kinetrace.app.cli.commands.doctor import doctor
from kinetrace.app.cli.commands.evaluate import evaluate
from kinetrace.app.cli.commands.experiment import experiment
from kinetrace.app.cli.commands.export import export
from kinetrace.app.cli.commands.info import info
from kinetrace.app.cli.commands.launcher import launcher
from kinetrace.app.cli.commands.recognize import recognize
from kinetrace.app.cli.commands.record import record
from kinetrace.app.cli.commands.summary import summary
from kinetrace.app.cli.commands.track import track
from kinetrace.app.cli.commands.train import train
from kinetrace.app.cli.commands.window import window
from kinetrace.app.cli.notices import telling_notices
from kinetrace.app.cli.signals import prompt_interruption
from kinetrace.app.cli.terminal import in_words, prepare_streams, say
from kinetrace.core.errors import KinetraceError

COMMANDS = (
    window,
    recognize,
    classify,
    record,
    track,
    train,
    evaluate,
    export,
    experiment,
    summary,
    info,
    devices,
    doctor,
    launcher,
)
COMMAND_NAMES = [command.__name__ for command in COMMANDS]
_ONLY_PRINTING = ("recognize", "classify", "evaluate", "summary", "info", "devices")


class _Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        if self.name != "doctor":  # It must get as far as saying what does not load
            import cv2

            # Our pictures are too small for its workers, which spin while they wait. It holds
            # for the whole process, so the library leaves this to the program.
            cv2.setNumThreads(0)
        return super().invoke(ctx)


app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    app.command(cls=_Command)(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"kinetrace {version('kinetrace')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Recognise body movements from a depth camera, a webcam or a recording.

    Without a command, `kinetrace SOURCE` opens the window. SOURCE is a file or folder, k4a,
    kinect2, freenect, realsense, webcam (add :N to choose among several) or simulated.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if sys.platform == "win32":  # Its shells leave `*.mkv` to the program
        arguments = expand_wildcards(arguments)
    has_output = sys.stdout is not None
    prepare_streams()
    # Otherwise OpenBLAS's threads spin for a tenth of a second after every product.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    try:
        with prompt_interruption(), telling_notices():
            arguments = with_command(arguments, COMMAND_NAMES)
            if not has_output and arguments[0] in _ONLY_PRINTING:
                raise KinetraceError(
                    "Standard output is closed, so the results would be lost. "
                    f"To discard them, send them to {os.devnull}."
                )
            app(arguments, prog_name="kinetrace")
    except KinetraceError as error:
        say(in_words(error))
        sys.exit(1)
    except OSError as error:
        if error.filename:
            say(f"{error.filename}: {error.strerror}. Check the name and its permissions.")
        else:
            # That is Windows' word for a pipe whose reader has had enough, as `more` does.
            if not (sys.platform == "win32" and error.errno == errno.EINVAL and _is_piped()):
                say(f"Reading or writing failed: {error.strerror}. Check the disk and the output.")
            sys.stdout = None  # Or Python flushes it again as it exits, and reports that too
        sys.exit(1)


def _is_piped() -> bool:
    return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
