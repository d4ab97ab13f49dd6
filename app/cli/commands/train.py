"""`kinetrace train`."""

import os
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import Batch, progress_bar, say
from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import previous_path, replacing_and_keeping

if TYPE_CHECKING:
    from kinetrace.core.models.model import Model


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
    from kinetrace.app.cli.data import cache_folder, load_data
    from kinetrace.core.evaluation.reports import held_out_report
    from kinetrace.core.models.file import load_model
    from kinetrace.core.models.methods import check_recipe
    from kinetrace.core.models.recipe import Recipe
    from kinetrace.core.training import fitting as training
    from kinetrace.core.training.quality import flag_empty_takes
    from kinetrace.core.training.reading.takes import read_takes

    recipe = Recipe(features, classifier, seed, hidden_nodes, activation, both_hands)
    check_recipe(recipe)
    _check_output(output)
    stated, batch = options.source_options(depth_scale, focal, fps, mirrored, is_depth), Batch()
    dataset = load_data(data, stated, batch=batch)
    with progress_bar() as progress:
        takes = read_takes(dataset.examples, progress, cache_folder(data), batch.report)
        if not takes:
            batch.exit_if_failed()
        gestures = training.usable_takes(takes)
        for take, reason in flag_empty_takes(takes):
            say(f'{take.path}: "{take.label}" at {take.start:.1f} s is left out: {reason}.')
        base = load_model(None, gestures[0].modality) if add_to_bundled else None
        model = training.train(takes, recipe, progress, base)
        _save(model, output)
        say(f"Saved {output}: {len(model.labels)} labels, from {len(gestures)} takes.")
        report = held_out_report(takes, recipe, progress) if score else None
    if report:
        print(f"{report.accuracy:.1%} of {len(report.predictions)} takes right {report.method}")
        for first, second in report.alike:
            print(f"Too alike: {first} and {second}")
    elif score:
        say("A held-out score needs two gestures with two takes each.")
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
    with replacing_and_keeping(path) as draft:
        save_model(model, draft)
    if had_model:
        say(f"The model that was there is kept as {previous_path(path)}.")
