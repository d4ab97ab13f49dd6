"""`kinetrace [SOURCE]`."""

from pathlib import Path
from typing import Annotated

import typer

from kinetrace.app.cli import options, running


def window(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="Default: the project's camera, else the first, else the simulated performer.",
        ),
    ] = None,
    model: running.Model = None,
    project: running.ProjectFolder = None,
    people: running.People = None,
    zone: running.ZoneText = None,
    gestures: running.Gestures = None,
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
            help="A full-screen view for the audience, which waits for its camera. Ctrl+Q quits.",
            rich_help_panel=running.UNATTENDED,
        ),
    ] = False,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Open the window: live on a camera, replay on a file. This is the default command."""
    from kinetrace.app.window import Launch, run

    launch = Launch(
        running.existing_project(project).folder if project else None,
        uses_bundled_model=model == "bundled",
        changes=running.tuning_changes(people, zone, gestures),
        switches=running.switches(osc, keys, midi, websocket, origins, log, values, landmarks),
        plays_live=live or loop or kiosk,
        loops=loop,
        is_kiosk=kiosk,
    )
    path = Path(model) if model and not launch.uses_bundled_model else None
    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth)
    raise typer.Exit(run(source, path, stated, launch))
