"""Rebuild the motion-history part of the bundled depth model from MSR Action3D and UTD-MHAD.

    python -m scripts.train_depth_model DATA

The control gestures' detectors are kept. The options leave people or actions out, which
gives the models that the benchmarks score.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from kinetrace.app.cli.terminal import progress_bar
from kinetrace.core.frame import Modality
from kinetrace.core.models.file import save_model
from kinetrace.core.training.reading.takes import read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.datasets.synonyms import with_known_names
from staging.bundled import with_motion_history

SETS = {"msr": "msr-action3d", "utd": "utd-mhad"}
BUNDLED = Path(__file__).resolve().parents[1] / "assets" / "depth.npz"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help=f"the folder of {' and '.join(SETS.values())}")
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument(
        "--without", nargs="+", default=[], help="actions, and people such as msr2 or utd7"
    )
    parser.add_argument("--model", type=Path, help="whose detectors to keep (default: bundled)")
    parser.add_argument("--cache", type=Path, help="a folder for what is read from the clips")
    options = parser.parse_args()
    if options.without and not options.output:
        parser.error("--without needs -o, so that the bundled model stays whole")

    examples, names = [], set()
    for prefix, folder in SETS.items():
        for example in map(with_known_names, load_examples([options.data / folder]).examples):
            # Both sets number their people from 1, and they are different people.
            label = replace(example.labels[0], subject=prefix + example.labels[0].subject)
            names |= {label.subject, label.label}
            if {label.subject, label.label}.isdisjoint(options.without):
                examples.append(replace(example, labels=(label,)))
    if unknown := set(options.without) - names:
        parser.error(f"--without: no such person or action: {', '.join(sorted(unknown))}")

    with progress_bar() as progress:
        takes = read_takes(examples, progress, options.cache)
        model = with_motion_history(Modality.DEPTH, takes, progress, options.model)
    save_model(model, options.output or BUNDLED)
    print(f"{options.output or BUNDLED}: {len(model.labels)} labels from {len(takes)} clips")


if __name__ == "__main__":
    main()
