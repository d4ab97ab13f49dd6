"""`kinetrace experiment`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import Batch, progress_bar, say
from kinetrace.core.errors import KinetraceError

NAMES = (
    "hidden-nodes, training-size, activations, classifiers, noise, conditions, subsets, "
    "bins-and-scales, hand-gestures"
)


def experiment(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {NAMES}.")],
    data: options.Data,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The folder for the results and the cached features."),
    ],
    features: Annotated[
        list[str] | None,
        typer.Option(help="Features to use in place of the experiment's own. May be repeated."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, max=1000, help="How many random splits to average, where drawn.")
    ] = 3,
    depth_scale: options.DepthScale = None,
    focal: options.Focal = None,
    fps: options.Fps = None,
    mirrored: options.Mirrored = None,
    is_depth: options.IsDepth = False,
) -> None:
    """Rerun one of the papers' experiments into a table, a plot and a short page."""
    from kinetrace.app.cli.data import load_data
    from kinetrace.app.experiments import EXPERIMENTS
    from kinetrace.app.experiments.report import markdown_table, write_report, writing_to
    from kinetrace.app.experiments.result import Plan
    from kinetrace.core.evaluation.experiments.study import Study
    from kinetrace.core.events import NOTHING
    from kinetrace.core.models.methods import check_installed, check_recipe
    from kinetrace.core.models.recipe import Recipe
    from kinetrace.core.training.reading.takes import read_takes

    if name not in EXPERIMENTS:
        raise KinetraceError(f"There is no experiment {name}. Choose from {NAMES}.")
    chosen = EXPERIMENTS[name]
    if features and not chosen.features:
        raise KinetraceError(f"{name} is about its own features. Leave out --features.")
    for each in features or ():
        check_recipe(Recipe(each))
    check_installed(("matplotlib", *chosen.needs), f"The {name} experiment")
    batch, cache = Batch(), output / ".cache"
    source_options = options.source_options(depth_scale, focal, fps, mirrored, is_depth)
    dataset = load_data(data, source_options, batch=batch)
    with writing_to(output):  # Found out now, rather than after minutes of work
        (output / ".trial").touch()
        (output / ".trial").unlink(missing_ok=True)

    with progress_bar() as progress:
        takes = read_takes(dataset.examples, progress, cache, batch.report)
        for take in takes:
            if take.label != NOTHING and not take.observations:
                say(f'{take.path}: "{take.label}" is left out: nobody is in view.')
        try:
            study = Study(takes, cache, progress)
            compared = list(dict.fromkeys(features or chosen.features))
            result = chosen.run(Plan(study, compared, range(seeds), dataset.subsets))
        except KinetraceError as error:
            raise error.about(data[0]) from error

    words = ["kinetrace", "experiment", name, *map(str, data), "-o", str(output)]
    words += [f"--features={each}" for each in features or ()]
    stated = {"seeds": seeds, "depth-scale": depth_scale, "focal": focal, "fps": fps}
    words += [f"--{flag}={value}" for flag, value in stated.items() if value is not None]
    flags = {"--mirrored": mirrored, "--not-mirrored": mirrored is False, "--depth": is_depth}
    words += [flag for flag, is_set in flags.items() if is_set]
    studied = f"{dataset.name}, {len(study.takes)} takes of {len(set(study.labels))} labels"
    written = write_report(output, name, result, studied, shlex.join(words))
    print(markdown_table(result))
    say(f"Wrote {', '.join(map(str, written))}.")
    batch.exit_if_failed()
