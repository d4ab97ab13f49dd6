"""Running a recorder from the command line, for `record` and `track`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from kinetrace.app.cli.signals import stop_on_signals
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.core.labels import labels_path
from kinetrace.devices import Source, SourceOptions, open_source
from kinetrace.devices.poses import TABLE_SUFFIX
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.recording_job import RecordingJob


def run_recorder(
    source: str,
    options: SourceOptions,
    output: Path,
    seconds: float | None,
    frames_of: Callable[[Source], Iterable[Frame]],
) -> None:
    """Until the source ends, `seconds` are over or Ctrl-C is pressed, each of which finishes it."""
    if seconds is not None and not seconds > 0:
        raise KinetraceError(f"--seconds must be more than 0, not {seconds:g}.")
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
        job = RecordingJob(lambda: open_source(source, options), recorder, seconds, frames_of)
        with job:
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
        if Path(source).is_file() and output.suffix.lower() != TABLE_SUFFIX:
            labels, wanted = labels_path(Path(source)), labels_path(output)
            if labels.exists() and not wanted.exists():
                console.print(f"To keep its labels, copy {labels} to {wanted}.")
    if recorder.error:
        raise KinetraceError(recorder.error)
    if isinstance(job.error, KinetraceError):
        raise job.error.about(source)
    if job.error:
        raise job.error
    if not recorder.frames_written:
        raise KinetraceError(f"Stopped before {source} gave a frame, so {output} was not made.")


def _counts(recorder: Recorder) -> str:
    return (
        f"{recorder.duration_s:.1f} s, {recorder.frames_written} frames, "
        f"{recorder.frames_dropped} dropped"
    )
