"""`kinetrace classify`."""

import sys
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import Batch, progress_bar
from kinetrace.core.errors import KinetraceError


def classify(
    clips: Annotated[list[Path], typer.Argument(metavar="CLIP...", help="One action each.")],
    model: options.ModelPath = None,
    row_format: options.Format = "text",
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Give one label for each already trimmed clip."""
    from kinetrace.app.exports.rows import GUESS_FIELDS, RowFormat, RowWriter
    from kinetrace.core.evaluation.reports import classify_take
    from kinetrace.core.events import Guess
    from kinetrace.core.models.file import load_model
    from kinetrace.core.parallel import map_on_all_cores
    from kinetrace.core.training.reading.takes import takes_of
    from kinetrace.devices.datasets.dataset import example_of, whole_clip

    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth, color=False)
    chosen = load_model(model) if model else None
    bundled = cache(partial(load_model, None))

    def name(path: Path) -> Guess | KinetraceError:
        try:
            take = takes_of(example_of(path, whole_clip(""), stated))[0]
            return classify_take(chosen or bundled(take.modality), take)
        except KinetraceError as error:
            return error.about(path)

    batch, rows = Batch(), RowWriter(sys.stdout, RowFormat(row_format), GUESS_FIELDS)
    # On a terminal the results are their own progress.
    with progress_bar(shown=not sys.stdout.isatty()) as progress:
        for path, result in zip(
            clips, map_on_all_cores(name, clips, "Naming", progress), strict=True
        ):
            if isinstance(result, KinetraceError):
                batch.report(result)
            else:
                rows.write(str(path), result)
    batch.exit_if_failed()
