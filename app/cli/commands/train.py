"""`kinetrace train`."""

import os
import uuid
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import Batch, progress_bar, say
from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import previous_path, replacing_and_keeping

if TYPE_CHECKING:
    from kinetrace.core.models.model import Model

_UNTESTED = "No score was asked for."


def train(
    data: options.Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file, NAME.npz.")],
    features: options.Features = "default",
    classifier: options.Classifier = "elm",
    add_to_bundled: Annotated[
        bool, typer.Option("--add-to-bundled", help="Keep the bundled actions beside the new ones.")
    ] = False,
    both_hands: options.BothHands = False,
    score: Annotated[bool, typer.Option(help="Also measure it on held-out takes.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(help="Also write the model's report, as NAME.html or NAME.csv.")
    ] = None,
    person_from: options.PersonFrom = "auto",
    hidden_nodes: options.HiddenNodes = None,
    activation: options.Activation = "sin",
    seed: options.Seed = 0,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Train a model on labelled recordings, clips or a data set."""
    from kinetrace.app.cli.data import load_data
    from kinetrace.app.cli.scores import print_evaluation, read_training_set
    from kinetrace.app.exports.destination import suffix_among
    from kinetrace.app.reports.documents import export_report
    from kinetrace.app.reports.stored import save_report
    from kinetrace.app.reports.wording import everyday_warning
    from kinetrace.app.teaching.training import evaluate_recipe, train_model, untested_report
    from kinetrace.core.evaluation.scores import Evaluation
    from kinetrace.core.models.methods import check_recipe
    from kinetrace.core.models.recipe import Recipe

    recipe = Recipe(features, classifier, seed, hidden_nodes, activation, both_hands)
    check_recipe(recipe)
    _check_output(output)
    if report:
        suffix_among(report, ".html", ".csv")
    stated, batch = options.source_options(depth_scale, focal, fps, mirrored, is_depth), Batch()
    with progress_bar() as progress:
        dataset = load_data(data, stated, None, batch, person_from, progress)
        takes = read_training_set(dataset, data, batch, progress)
        model = train_model(replace(takes, notes=[], problems=[]), recipe, add_to_bundled, progress)
        _save(model, output)
        say(f"Saved {output}: {len(model.labels)} labels, from {len(takes.gestures)} takes.")
        made = untested_report(output, model, takes, recipe, add_to_bundled)
        save_report(made, output)
        for label in made.like_everyday:
            say(everyday_warning(label))
        for label in sorted(made.gestures.keys() - model.labels):
            batch.report(KinetraceError(f'"{label}" has no usable take. Record it again.'))
        if score:
            made = replace(
                made, evaluation=evaluate_recipe(takes, recipe, add_to_bundled, progress)
            )
            save_report(made, output)
    if made.evaluation or as_json:
        print_evaluation(made.evaluation or Evaluation(_UNTESTED, _UNTESTED), as_json)
    if report:
        export_report(report, made, output)
    batch.exit_if_failed()


def _check_output(path: Path) -> None:
    """Before minutes of training, and so that a slip never replaces a recording."""
    from kinetrace.core.models.file import is_model_file

    for target in (path, previous_path(path)) if path.is_file() else (path,):
        if not target.exists():
            continue
        if not (target.is_file() and (is_model_file(target) or not target.stat().st_size)):
            raise KinetraceError(
                f"{target} exists and is not a model. Choose another name with -o."
            )
        if not os.access(target, os.W_OK):
            raise KinetraceError(f"{target} is read-only. Choose another name with -o.")
    # Only trying tells: on Windows, os.access calls every folder writable.
    trial = path.parent / f".{uuid.uuid4().hex[:12]}.part"
    try:
        try:
            trial.write_bytes(b"?")
        finally:
            trial.unlink(missing_ok=True)
    except OSError as error:
        raise KinetraceError(
            f"{path}: its folder cannot be written ({error.strerror}). Choose another with -o."
        ) from None


def _save(model: Model, path: Path) -> None:
    """As in a project, the model that is replaced stays as NAME.previous.npz."""
    from kinetrace.core.models.file import save_model

    _check_output(path)  # Training leaves time for a file to appear
    had_model = path.exists() and path.stat().st_size
    try:
        with replacing_and_keeping(path) as draft:
            save_model(model, draft)
    except (OSError, KinetraceError) as error:  # The latter would name the draft
        cause = getattr(error.__cause__ or error, "strerror", error)
        raise KinetraceError(
            f"{path}: the model cannot be saved ({cause}). Choose another place."
        ) from None
    if had_model:
        say(f"The model that was there is kept as {previous_path(path)}.")
