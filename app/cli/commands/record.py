"""`kinetrace record`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli.options import DepthScale, Focal, Fps, IsDepth, Mirrored, source_options
from kinetrace.app.cli.signals import stop_on_signals

if TYPE_CHECKING:
    from kinetrace.devices.recorder import Recorder


def record(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A camera, `simulated`, or a file to convert.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new .mkv file.")],
    seconds: Annotated[
        float | None, typer.Option(help="Stop after this long. Default: at the end, or on Ctrl-C.")
    ] = None,
    color: Annotated[bool, typer.Option(help="Keep the colour beside the depth.")] = True,
    depth_scale: DepthScale = None,
    focal: Focal = None,
    fps: Fps = None,
    mirrored: Mirrored = None,
    is_depth: IsDepth = False,
) -> None:
    """Record a camera without a window, or convert a file into a recording."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    from kinetrace.core.errors import KinetraceError
    from kinetrace.core.labels import labels_path
    from kinetrace.devices import open_source
    from kinetrace.devices.recorder import Recorder
    from kinetrace.devices.recording_job import RecordingJob

    if seconds is not None and not seconds > 0:
        raise KinetraceError(f"--seconds must be more than 0, not {seconds:g}.")
    if output.suffix.lower() != ".mkv":
        raise KinetraceError(f"{output}: a recording is a Matroska file. End its name in .mkv.")
    options = source_options(depth_scale, focal, fps, mirrored, is_depth, color=color)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    with stop_on_signals() as stop, Recorder(output) as recorder, bar:
        task = bar.add_task("Opening", total=None)
        with RecordingJob(lambda: open_source(source, options), recorder, seconds) as job:
            shown_problem = ""
            while not (job.wait(0.1) or stop.is_set()):
                if job.problem != shown_problem:
                    shown_problem = job.problem
                    console.print(shown_problem or "The camera is back.")
                if recorder.frames_written:
                    status = f"{_counts(recorder)}. Ctrl-C stops."
                    bar.update(
                        task, description=status, completed=recorder.duration_s, total=job.total_s
                    )
    if recorder.frames_written:
        console.print(f"Saved {output}: {_counts(recorder)}.")
        if Path(source).is_file() and (labels := labels_path(Path(source))).exists():
            console.print(f"To keep its labels, copy {labels} to {labels_path(output)}.")
    if recorder.error:
        raise KinetraceError(recorder.error)
    if job.error:
        raise job.error
    if not recorder.frames_written:
        raise KinetraceError(f"Stopped before {source} gave a frame, so {output} was not made.")


def _counts(recorder: Recorder) -> str:
    return (
        f"{recorder.duration_s:.1f} s, {recorder.frames_written} frames, "
        f"{recorder.frames_dropped} dropped"
    )
