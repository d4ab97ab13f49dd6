"""`kinetrace export`."""

import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli import options, running
from kinetrace.app.cli.terminal import Batch, progress_bar, say
from kinetrace.core.errors import KinetraceError

if TYPE_CHECKING:
    from kinetrace.app.exports.kinds import Export
    from kinetrace.core.frame import Modality
    from kinetrace.core.models.model import Model

_KINDS = (
    "events-csv, events-jsonl, labels-csv, labels-jsonl, elan, features-csv, features-npz, "
    "projections, video"
)
_USUAL = "events-csv,labels-csv"


def export(
    recordings: Annotated[
        list[Path],
        typer.Argument(metavar="RECORDING...", help="Recordings, or folders or projects of them."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")],
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--as", metavar="KIND,...", help=f"all, or any of {_KINDS}. Default: {_USUAL}."
        ),
    ] = None,
    model: running.Model = None,
    sensitivity: Annotated[
        float | None, typer.Option(min=0, max=1, callback=options.finite, help="As in recognize.")
    ] = None,
    people: running.People = None,
    zone: running.ZoneText = None,
    gestures: running.Gestures = None,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Make Replay's exports of many recordings, with counts for each label and person."""
    from kinetrace.app.cli.data import cache_folder
    from kinetrace.app.cli.scores import print_table
    from kinetrace.app.curation import exporting
    from kinetrace.app.outputs.bindings import load_bindings
    from kinetrace.app.project import Project
    from kinetrace.app.settings import (
        BUNDLED,
        check_labels,
        load_settings,
        model_path,
        overridden,
        with_bound_labels,
    )
    from kinetrace.app.window.replay.exports import annotation
    from kinetrace.core.models.file import load_model
    from kinetrace.core.recognition.steps import Tuning

    exports, batch = _chosen(kinds or [_USUAL]), Batch()
    found = exporting.recordings_among(recordings)
    tuning, bound = Tuning(), frozenset[str]()
    path = Path(model) if model and model != BUNDLED else None
    if len(recordings) == 1 and recordings[0].is_dir():  # A project is exported as it is shown
        settings = load_settings(project := Project(recordings[0]))
        tuning, bound = settings.tuning, load_bindings(project.bindings_path).labels
        path = path if model else model_path(project, settings)
    changes = running.tuning_changes(people, zone, gestures)
    changes |= {} if sensitivity is None else {"sensitivity": sensitivity}
    tuning = with_bound_labels(overridden(tuning, changes, bound), bound)
    own = load_model(path) if path else None
    if own:
        check_labels(changes, own)

    @cache
    def choose(modality: Modality) -> Model:
        chosen = own or load_model(None, modality)
        check_labels(changes, chosen)
        return chosen

    if any(each.paints for each in exports):
        _start_painting()
    output.mkdir(parents=True, exist_ok=True)
    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth)
    job = exporting.BatchExport(
        output, exports, stated, choose, tuning, annotation, cache_folder(recordings)
    )
    tallies, whole = [], 0
    with progress_bar() as progress:
        for result in job.run(found, progress):
            tallies += result.tallies
            whole += not result.problems
            for problem in result.problems:
                batch.report(problem)
    totals = exporting.overall(tallies)
    exporting.export_tallies(output / "counts.csv", tallies)
    exporting.export_tallies(output / "totals.csv", totals)
    rows = [
        (one.origin, str(one.occurrences), f"{one.total_s:.1f}", one.subject, one.label)
        for one in totals
    ]
    print_table([("By", "Count", "Seconds", "Person", "Label"), *rows] if rows else [])
    say(f"Exported {whole} of {len(found)} recordings to {output}.")
    batch.exit_if_failed()


def _chosen(kinds: list[str]) -> list[Export]:
    from kinetrace.app.exports.kinds import EXPORTS

    names = dict.fromkeys(name.strip().lower() for kind in kinds for name in kind.split(","))
    if unknown := names.keys() - {*EXPORTS, "all"}:
        raise KinetraceError(f"--as {min(unknown)} is unknown. Choose all, or from {_KINDS}.")
    return [each for name, each in EXPORTS.items() if name in names or "all" in names]


def _start_painting() -> None:
    """Qt draws the pictures' text, and needs no screen for it."""
    from PySide6.QtWidgets import QApplication

    if QApplication.instance() is None:
        # Only on Linux might there be no screen, and elsewhere that platform has no fonts.
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QApplication(["kinetrace", *platform])
