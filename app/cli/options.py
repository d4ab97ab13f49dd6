"""The options that several commands share. Nothing heavy is imported, so that --help is quick."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from kinetrace.devices.source import SourceOptions

_SOURCE_PANEL = "What a file does not say about itself"


def finite(value: float | None) -> float | None:
    """An option's callback: a range alone lets `nan` through."""
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter(f"{value} is not a number that can be used.")
    return value


DepthScale = Annotated[
    float | None,
    typer.Option("--depth-scale", help="Millimetres a depth unit.", rich_help_panel=_SOURCE_PANEL),
]
Focal = Annotated[
    float | None,
    typer.Option(
        "--focal", help="The depth lens's focal length in pixels.", rich_help_panel=_SOURCE_PANEL
    ),
]
Fps = Annotated[
    float | None, typer.Option("--fps", help="Frames a second.", rich_help_panel=_SOURCE_PANEL)
]
Mirrored = Annotated[
    bool | None,
    typer.Option(
        "--mirrored/--not-mirrored",
        help="The picture is a mirror image.",
        rich_help_panel=_SOURCE_PANEL,
        show_default=False,
    ),
]
IsDepth = Annotated[
    bool,
    typer.Option(
        "--depth", help="An 8-bit video holds depth, not a picture.", rich_help_panel=_SOURCE_PANEL
    ),
]
ModelPath = Annotated[
    Path | None,
    typer.Option(
        "--model",
        "-m",
        callback=lambda path: None if path == Path("bundled") else path,
        help="A model file. Default: the bundled one that suits the source.",
    ),
]
Format = Annotated[
    Literal["text", "jsonl", "csv"],
    typer.Option("--format", case_sensitive=False, help="How to print the results."),
]
Sensitivity = Annotated[
    float,
    typer.Option(
        min=0, max=1, callback=finite, help="Higher gives more events, and more false ones."
    ),
]
Seconds = Annotated[
    float | None, typer.Option(help="Stop after this long. Default: at the end, or on Ctrl-C.")
]
Data = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...",
        help="Labelled recordings, a folder of them, a folder with one sub-folder for each label, "
        "or a known data set.",
    ),
]
PersonFrom = Annotated[
    str,
    typer.Option(
        help="Who performs, where no label says: auto, labels (no guess), folder, top-folder, "
        "or a pattern of file names such as '{person}_*'."
    ),
]
Features = Annotated[
    str, typer.Option(help="default, mhi-hu, hog3d, dmti-mshog, log-gabor or contour.")
]
Classifier = Annotated[str, typer.Option(help="elm, crc, svm, knn, mlp or hmm.")]
HiddenNodes = Annotated[
    int | None, typer.Option(min=1, max=16_000, help="The ELM's hidden nodes. Default: 6144.")
]
Activation = Annotated[
    str, typer.Option(help="The ELM's activation: sigmoid, sin, hardlim, tribas or radbas.")
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")]
BothHands = Annotated[
    bool,
    typer.Option(
        "--both-hands", help="Also learn each gesture's mirror image, for the other hand."
    ),
]


def source_options(
    depth_scale: float | None,
    focal: float | None,
    fps: float | None,
    mirrored: bool | None,
    is_depth: bool,
    *,
    color: bool = True,
) -> SourceOptions:
    from kinetrace.devices.source import SourceOptions

    return SourceOptions(depth_scale, focal, fps, mirrored, is_depth, color)
