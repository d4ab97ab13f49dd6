"""`kinetrace recognize`."""

import math
import sys
from typing import Annotated

import typer

from kinetrace.app.cli import options, running
from kinetrace.app.cli.signals import unwinding_when_stopped
from kinetrace.app.cli.terminal import Batch, progress_bar
from kinetrace.core.errors import KinetraceError


def _amount(help: str, panel: str | None = "Tuning", most: float | None = None) -> object:
    return typer.Option(min=0, max=most, callback=options.finite, help=help, rich_help_panel=panel)


def recognize(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE",
            help="Files, a camera or `simulated`. Default with --project: its camera.",
        ),
    ] = None,
    model: running.Model = None,
    project: running.ProjectFolder = None,
    row_format: options.Format = "text",
    seconds: Annotated[float | None, _amount("Stop each source after this long.", None)] = None,
    postures: Annotated[
        bool, typer.Option("--postures", help="Also print changes of posture.")
    ] = False,
    people: running.People = None,
    zone: running.ZoneText = None,
    gestures: running.Gestures = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL",
            help="Switch a label off. May be repeated.",
            rich_help_panel=running.WHO,
        ),
    ] = None,
    sensitivity: Annotated[
        float | None,
        _amount("Higher gives more events, and more false ones. Default: 0.5.", most=1),
    ] = None,
    jitter: Annotated[
        float | None, _amount("The jitter filter's pixels at 1200x900. Default: 100.")
    ] = None,
    motion_threshold: Annotated[
        float | None, _amount("Millimetres that count as motion. Default: 60.")
    ] = None,
    osc: running.Osc = None,
    keys: running.Keys = False,
    midi: running.Midi = None,
    websocket: running.WebSocket = None,
    origins: running.Origins = None,
    values: running.SendsValues = False,
    landmarks: running.SendsLandmarks = False,
    log: running.Log = None,
    live: running.Live = False,
    loop: running.Loop = False,
    kiosk: Annotated[
        bool,
        typer.Option(
            "--kiosk",
            help="Wait for a camera that is late, as --project does.",
            rich_help_panel=running.UNATTENDED,
        ),
    ] = False,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Print one event for each action, as it happens."""
    if not (sources or project or kiosk):
        raise typer.BadParameter("Give one, or a --project.", param_hint="SOURCE")
    if loop and len(sources or ()) > 1:
        raise typer.BadParameter("It plays one file, and never ends.", param_hint="--loop")

    from kinetrace.app.cli.recognizing import Playing, Run
    from kinetrace.app.exports.rows import RowFormat, RowWriter
    from kinetrace.core.parallel import map_on_all_cores
    from kinetrace.devices.opening import is_file_name

    numbers = {"sensitivity": sensitivity, "jitter_px": jitter}
    numbers["motion_threshold_mm"] = motion_threshold
    changes = running.tuning_changes(people, zone, gestures)
    changes |= {name: number for name, number in numbers.items() if number is not None}
    changes |= {"disabled_labels": frozenset(without)} if without else {}
    changes |= {"posture_events": True} if postures else {}
    switches = running.switches(osc, keys, midi, websocket, origins, log, values, landmarks)
    if (values or landmarks) and not (osc or websocket):
        raise KinetraceError(
            "--values and --landmarks go to --osc or --websocket. Add one of them."
        )
    playing = Playing(
        options.source_options(depth_scale, focal, fps, mirrored, is_depth, color=False),
        limit_s=math.inf if seconds is None else seconds,
        in_real_time=live or loop,
        loops=loop,
        waits=bool(project or kiosk),
    )
    run = Run(running.existing_project(project) if project else None, model, changes, playing)
    names = sources or [run.camera]
    is_batch = not (switches.is_any_on or playing.in_real_time) and all(map(is_file_name, names))
    in_parallel = is_batch and len(names) > 1
    batch = Batch()
    with (
        unwinding_when_stopped(),
        run.dispatching(None if is_batch else switches),
        progress_bar(shown=in_parallel and not sys.stdout.isatty()) as progress,
    ):
        rows = RowWriter(sys.stdout, RowFormat(row_format))
        streams = (
            map_on_all_cores(lambda name: list(run.results(name)), names, "Recognising", progress)
            if in_parallel
            else map(run.results, names)
        )
        for name, stream in zip(names, streams, strict=True):
            for result in stream:
                if isinstance(result, KinetraceError):
                    batch.report(result)
                else:
                    rows.write(name or "camera", result)
    batch.exit_if_failed()
