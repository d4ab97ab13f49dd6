"""`kinetrace record`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli.options import (
    DepthScale,
    Focal,
    Fps,
    IsDepth,
    Mirrored,
    Seconds,
    source_options,
)
from kinetrace.core.errors import KinetraceError

if TYPE_CHECKING:
    from kinetrace.devices.source import Source


def record(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A camera, `simulated`, or a file to convert.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new .mkv file.")],
    seconds: Seconds = None,
    color: Annotated[bool, typer.Option(help="Keep the colour beside the depth.")] = True,
    depth_scale: DepthScale = None,
    focal: Focal = None,
    fps: Fps = None,
    mirrored: Mirrored = None,
    is_depth: IsDepth = False,
) -> None:
    """Record a camera without a window, or convert a file into a recording."""
    from kinetrace.app.cli.recording import run_recorder

    if output.suffix.lower() != ".mkv":
        raise KinetraceError(
            f"{output}: a recording is a Matroska file. End its name in .mkv, or use "
            "`kinetrace track` to save landmarks alone."
        )
    options = source_options(depth_scale, focal, fps, mirrored, is_depth, color=color)
    run_recorder(source, options, output, seconds, _pictures)


def _pictures(source: Source) -> Source:
    if source.is_poses:
        raise KinetraceError(
            f"{source.name} has landmarks and no picture to record. `kinetrace track` converts it."
        )
    return source
