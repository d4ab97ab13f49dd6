"""`kinetrace track`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kinetrace.app.cli import options, running
from kinetrace.core.errors import KinetraceError


def track(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A file, a camera or `simulated`.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The new NAME.pose.npz or NAME.csv file.")
    ],
    seconds: options.Seconds = None,
    people: running.People = None,
    zone: running.ZoneText = None,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Save everybody's body, hand and head landmarks, and no picture."""
    from kinetrace.app.cli.recording import run_recorder
    from kinetrace.core.labels import is_labels_file
    from kinetrace.core.people import Scope
    from kinetrace.devices.poses import POSE_SUFFIX, TABLE_SUFFIX, tracked

    if not output.name.lower().endswith((POSE_SUFFIX, TABLE_SUFFIX)) or is_labels_file(output):
        raise KinetraceError(
            f"{output}: end its name in {POSE_SUFFIX}, which Kinetrace reads again, or in "
            f"{TABLE_SUFFIX} for a table. NAME.labels.csv is for labels."
        )
    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth, color=False)
    scope = Scope(**running.tuning_changes(people, zone, None))
    run_recorder(source, stated, output, seconds, partial(tracked, scope=scope))
