"""`kinetrace recognize`."""

import math
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import Batch, in_words, progress_bar, say
from kinetrace.core.errors import KinetraceError

if TYPE_CHECKING:
    from kinetrace.app.outputs import Control
    from kinetrace.core.events import Event

_TUNING, _CONTROL = "Tuning", "Control"


def recognize(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Files, a camera or `simulated`.")
    ],
    model: options.ModelPath = None,
    row_format: options.Format = "text",
    seconds: Annotated[
        float | None,
        typer.Option(min=0, callback=options.finite, help="Stop each source after this long."),
    ] = None,
    postures: Annotated[
        bool,
        typer.Option("--postures", help="Also print walk, run, jump, squat, lie and standing."),
    ] = False,
    sensitivity: options.Sensitivity = 0.5,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Switch a label off. May be repeated."),
    ] = None,
    jitter: Annotated[
        float,
        typer.Option(
            min=0,
            callback=options.finite,
            help="The jitter filter's pixels at 1200x900.",
            rich_help_panel=_TUNING,
        ),
    ] = 100,
    motion_threshold: Annotated[
        float,
        typer.Option(
            min=0,
            callback=options.finite,
            help="Millimetres that count as motion.",
            rich_help_panel=_TUNING,
        ),
    ] = 60,
    osc: Annotated[
        str | None,
        typer.Option(metavar="[HOST:]PORT", help="Send events as OSC.", rich_help_panel=_CONTROL),
    ] = None,
    keys: Annotated[
        bool,
        typer.Option("--keys", help="Arm key presses. Esc disarms them.", rich_help_panel=_CONTROL),
    ] = False,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's bindings.", rich_help_panel=_CONTROL)
    ] = None,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Print one event for each action, as it happens."""
    from kinetrace.app.exports.rows import RowFormat, RowWriter
    from kinetrace.app.streaming import frames_of
    from kinetrace.core.models.file import load_model
    from kinetrace.core.parallel import map_on_all_cores
    from kinetrace.core.people import nobody_found
    from kinetrace.core.recognition.recognizer import Recognizer
    from kinetrace.core.recognition.steps import Tuning
    from kinetrace.devices import open_source

    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth, color=False)
    off = frozenset(without or ())
    tuning = Tuning(sensitivity, off, jitter, motion_threshold, posture_events=postures)
    chosen = load_model(model) if model else None
    bundled = cache(partial(load_model, None))

    def results(name: str) -> Iterator[Event | KinetraceError]:
        try:
            source = open_source(name, stated)
            try:
                suited = chosen or bundled(source.modality)
                if unknown := sorted(off.difference(suited.labels)):
                    raise KinetraceError(
                        f'The model has no label "{unknown[0]}" to switch off. '
                        f"It knows {', '.join(suited.labels)}."
                    )
            except KinetraceError:
                source.close()
                raise
            if source.is_simulated and source.is_live:
                say("These events come from the simulated performer. Ctrl-C stops.")
            recognizer = Recognizer(suited, tuning, trust_scale=source.is_live)
            limit_s = math.inf if seconds is None else seconds
            with closing(frames_of(source, say)) as frames:
                yield from recognizer.events(takewhile(lambda f: f.time <= limit_s, frames))
            if not recognizer.has_seen_anyone:
                say(f"{name}: {in_words(nobody_found(source.modality))}")
        except KinetraceError as error:
            yield error.about(name)

    batch = Batch()
    in_parallel = len(sources) > 1 and not (osc or keys) and all(map(_is_file, sources))
    with (
        _control(osc, keys, project) as control,
        progress_bar(shown=in_parallel and not sys.stdout.isatty()) as progress,
    ):
        rows = RowWriter(sys.stdout, RowFormat(row_format))
        streams = (
            map_on_all_cores(lambda name: list(results(name)), sources, "Recognising", progress)
            if in_parallel
            else map(results, sources)
        )
        told = ""
        for name, stream in zip(sources, streams, strict=True):
            control.restart()
            for result in stream:
                if isinstance(result, KinetraceError):
                    batch.report(result)
                    continue
                control.send(result)
                rows.write(name, result)
                if control.problem and control.problem != told:
                    say(told := control.problem)
    if control.problem and control.problem != told:
        say(control.problem)
    batch.exit_if_failed()


def _is_file(name: str) -> bool:
    from kinetrace.devices.cameras import parse_camera_name
    from kinetrace.devices.opening import simulated_performers

    return simulated_performers(name) is None and not parse_camera_name(name)


@contextmanager
def _control(osc: str | None, keys: bool, project: Path | None) -> Iterator[Control]:
    from kinetrace.app.outputs import Control, OscTarget, load_bindings
    from kinetrace.app.project import Project

    if project and not project.is_dir():
        raise KinetraceError(f"{project}: there is no such project folder. Check --project.")
    gestures = load_bindings(Project(project).bindings_path).gestures if project else ()
    if keys and not any(binding.key for binding in gestures):
        raise KinetraceError(
            "--keys needs a gesture that is bound to a key. Bind one in the window, "
            "and give that project's folder with --project."
        )
    with Control(gestures) as control:
        if osc:
            control.send_osc_to(OscTarget.parse(osc))
        if keys:
            control.arm()
        yield control
