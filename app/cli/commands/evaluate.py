"""`kinetrace evaluate`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import Batch, progress_bar
from kinetrace.core.errors import KinetraceError

if TYPE_CHECKING:
    from kinetrace.core.models.model import Model
    from kinetrace.core.progress import Progress
    from kinetrace.core.training.examples import Example

_PROTOCOLS = (
    "cross-subject, first-half, all-splits, leave-one-subject-out, test-one, test-two, 30-70"
)
_MISTAKES_SHOWN = 12


def evaluate(
    data: options.Data,
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", help="Score this model file, or `bundled`, on all of DATA."),
    ] = None,
    protocol: Annotated[
        str | None, typer.Option(help=f"Train on a part of DATA and score the rest: {_PROTOCOLS}.")
    ] = None,
    subset: Annotated[str | None, typer.Option(help="MSR Action3D's AS1, AS2 or AS3.")] = None,
    features: options.Features = "default",
    classifier: options.Classifier = "elm",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    sensitivity: options.Sensitivity = 0.5,
    person_from: options.PersonFrom = "auto",
    both_hands: options.BothHands = False,
    hidden_nodes: options.HiddenNodes = None,
    activation: options.Activation = "sin",
    seed: options.Seed = 0,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Score a method on held-out takes, as `train` does; or by a protocol; or score a model."""
    from kinetrace.app.cli.data import cache_folder, load_data
    from kinetrace.app.cli.scores import print_evaluation, print_unseen, read_training_set
    from kinetrace.app.teaching.training import evaluate_recipe
    from kinetrace.core.evaluation.protocols import PROTOCOLS
    from kinetrace.core.evaluation.reports import protocol_report
    from kinetrace.core.models.methods import check_recipe
    from kinetrace.core.models.recipe import Recipe
    from kinetrace.core.recognition.steps import Tuning

    recipe = Recipe(features, classifier, seed, hidden_nodes, activation, both_hands)
    check_recipe(recipe)
    if model is not None and protocol is not None:
        raise KinetraceError("Give either --model or --protocol, and not both.")
    if protocol is not None and protocol not in PROTOCOLS:
        raise KinetraceError(f"--protocol {protocol} is unknown. Choose from {_PROTOCOLS}.")
    if model and recipe != Recipe():
        raise KinetraceError(
            "A model carries its own features and classifier. Leave out the training options, "
            "or use --protocol."
        )
    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth)
    batch = Batch()
    summary = None
    with progress_bar() as progress:
        dataset = load_data(data, stated, subset, batch, person_from, progress)
        if model is not None:
            loaded = _load(model, dataset.examples)
            summary = _score_model(
                loaded, dataset.examples, sensitivity, batch, progress, cache_folder(data)
            )
        elif protocol:
            takes = read_training_set(dataset, data, batch, progress).takes
            place = {example.path: number for number, example in enumerate(dataset.examples)}
            takes.sort(key=lambda take: place[take.path])  # Some protocols count a person's takes
            summary = protocol_report(takes, recipe, protocol, progress).summary()
        else:
            training_set = read_training_set(dataset, data, batch, progress)
            scores = evaluate_recipe(training_set, recipe, False, progress, Tuning(sensitivity))
    if summary is None:
        print_evaluation(scores, as_json)
    elif as_json:
        print(json.dumps(summary))
    else:
        print(_in_words(summary))
        print_unseen(summary["nobody_found"])
    batch.exit_if_failed()


def _load(model: str, examples: Sequence[Example]) -> Model:
    from kinetrace.core.models.file import load_model

    if model != "bundled":
        return load_model(model)
    for example in examples[:-1]:
        with suppress(KinetraceError):  # A bad file is reported when its turn comes
            return _bundled_for(example)
    return _bundled_for(examples[-1])


def _bundled_for(example: Example) -> Model:
    from kinetrace.core.models.file import load_model

    return load_model(None, next(iter(example.read())).modality)


def _score_model(
    model: Model,
    examples: Sequence[Example],
    sensitivity: float,
    batch: Batch,
    progress: Progress,
    cache: Path | None,
) -> dict[str, Any]:
    from kinetrace.core.evaluation.trial import try_model
    from kinetrace.core.recognition.steps import Tuning
    from kinetrace.devices.datasets.synonyms import with_known_names

    examples = [with_known_names(example, model.labels) for example in examples]
    trial = try_model(model, examples, Tuning(sensitivity), progress, batch.report, cache)
    if trial.is_empty:
        batch.exit_if_failed()
    return trial.summary()


def _in_words(summary: dict[str, Any]) -> str:
    lines = []
    if summary["clips"]:
        lines.append(
            f"Accuracy {summary['accuracy']:.2%} on {summary['clips']} clips of "
            f"{len(summary['labels'])} labels ({summary['method']})"
        )
    if len(splits := summary.get("split_accuracies", ())) > 1:
        lines.append(
            f"Mean of {len(splits)} splits {sum(splits) / len(splits):.2%}, "
            f"from {min(splits):.2%} to {max(splits):.2%}"
        )
    if "f1" in summary:
        delay_s = summary["median_delay_s"]
        lines.append(
            f"Events: precision {summary['precision']:.3f}, recall {summary['recall']:.3f}, "
            f"F1 {summary['f1']:.3f}, {summary['false_per_minute']:.2f} false a minute"
            + ("" if delay_s is None else f", median delay {delay_s:.2f} s")
        )
    mistakes = [
        (count, f"  {truth} taken for {given}: {count}")
        for truth, row in zip(summary["labels"], summary["confusion"], strict=True)
        for given, count in zip(summary["labels"], row, strict=True)
        if count and truth != given
    ]
    if mistakes:
        mistakes.sort(key=lambda mistake: -mistake[0])
        lines += ["Commonest mistakes:", *(line for _, line in mistakes[:_MISTAKES_SHOWN])]
    return "\n".join(lines)
