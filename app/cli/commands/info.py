"""`kinetrace info`."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kinetrace.app.cli import options

if TYPE_CHECKING:
    from collections.abc import Sequence

    from kinetrace.core.events import Label
    from kinetrace.devices.source import SourceOptions


def info(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A recording, data set or model.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Describe a recording, data set or model."""
    from kinetrace.core.labels import LABELS_SUFFIX
    from kinetrace.core.models.file import is_model_file
    from kinetrace.devices.datasets.folders import is_recording
    from kinetrace.devices.files import format_of

    stated = options.source_options(depth_scale, focal, fps, mirrored, is_depth)
    is_npz = path.suffix.lower() == ".npz" and path.is_file() and not format_of(path)
    if is_npz or (path.is_file() and is_model_file(path)):
        facts = _model_facts(path)
    elif path.name.lower().endswith(LABELS_SUFFIX) or (path.is_dir() and not is_recording(path)):
        facts = _dataset_facts(path, stated)
    else:
        facts = _recording_facts(path, stated)
    width = max(map(len, facts))
    lines = (f"{name:{width}}  {value}" for name, value in facts.items())
    print(json.dumps(facts) if as_json else "\n".join(lines))


def _model_facts(path: Path) -> dict[str, str]:
    import numpy as np

    from kinetrace.core.models.file import load_model

    model = load_model(path)
    with np.load(path) as stored:  # A loaded model is the same in every format
        version = json.loads(str(stored["header"]))["version"]
    recipes = (f"{v.recipe.features} features, {v.recipe.classifier}" for v in model.vocabularies)
    return {
        "Kind": f"Kinetrace model, format {version}",
        "For": model.modality.in_words,
        "Method": "; ".join(recipes),
        "Labels": f"{len(model.labels)}: {', '.join(model.labels)}",
    }


def _dataset_facts(path: Path, stated: SourceOptions) -> dict[str, str]:
    from kinetrace.app.cli.data import load_data

    dataset = load_data([path], stated)
    facts = {"Kind": dataset.name or "Labelled data", "Files": str(len(dataset.examples))}
    facts |= _label_facts([label for example in dataset.examples for label in example.labels])
    return facts | ({"Subsets": ", ".join(dataset.subsets)} if dataset.subsets else {})


def _recording_facts(path: Path, stated: SourceOptions) -> dict[str, str]:
    from kinetrace.core.labels import labels_path, read_labels
    from kinetrace.devices.opening import open_source
    from kinetrace.devices.source import FileSource

    with open_source(path, stated) as source:
        assert isinstance(source, FileSource)
        source.check()
        facts = source.details() | ({"Notes": " ".join(source.notices)} if source.notices else {})
    if labels_path(path).is_file():
        facts |= _label_facts(read_labels(labels_path(path)))
    return facts


def _label_facts(labels: Sequence[Label]) -> dict[str, str]:
    counts = Counter(label.label for label in labels)
    people = list(dict.fromkeys(label.subject for label in labels if label.subject))
    listed = ", ".join(f"{name} ({count})" for name, count in counts.items())
    facts = {"Takes": str(len(labels)), "Labels": f"{len(counts)}: {listed}"}
    return facts | ({"People": f"{len(people)}: {', '.join(people)}"} if people else {})
