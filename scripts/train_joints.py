"""Rebuild the weights that find joints in depth, from the skeleton sets and UTD-MHAD.

    python -m scripts.train_joints DATA

The held-out people of `staging.skeletons` are never read.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinetrace.core.tracking.depth.joints.forest import Forest
from kinetrace.core.tracking.depth.joints.weights import Weights, save_weights
from scripts.joints.examples import (
    LIMB_REACH_MM,
    NECK_REACH_MM,
    Fronts,
    limb_examples,
    neck_examples,
)
from scripts.joints.growing import forest_of, grow_tree
from scripts.joints.judging import Trials, fit_judge
from scripts.joints.poses import Poses
from scripts.joints.views import View, capsule_views, real_views
from staging.paired_clips import paired_clips
from staging.skeletons import SETS, load_skeletons

BUNDLED = Path(__file__).resolve().parents[1] / "assets" / "joints.npz"
_REAL_SHARE = 0.24
_FOREST_VIEWS, _JUDGE_VIEWS, _JUDGE_EPOCHS = 130_000, 90_000, 20
# Trees, leaves in each, and the share of probes that each is grown on.
_NECK_FOREST, _LIMB_FOREST = (2, 16_000, 0.1), (4, 52_000, 0.17)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of skeletons and utd-mhad")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    save_weights(train(_views(options.data, random), random), options.output)
    print(f"{options.output}: {options.output.stat().st_size / 1e6:.1f} MB")


def train(views: Iterator[View], random: np.random.Generator, effort: float = 1.0) -> Weights:
    """`effort` scales the number of views and of leaves."""
    neck, limbs = _grow_forests(views, random, effort)
    print("Fitting the judge", flush=True)
    trials = Trials.of(views, round(effort * _JUDGE_VIEWS), neck, limbs)
    return Weights(neck, limbs, fit_judge(trials, _JUDGE_EPOCHS, random))


def _grow_forests(
    views: Iterator[View], random: np.random.Generator, effort: float
) -> list[Forest]:
    print("Drawing bodies", flush=True)
    fronts, forests = Fronts.of(views, round(effort * _FOREST_VIEWS)), []
    for examples, reach_mm, (tree_count, leaf_count, share) in (
        (neck_examples, NECK_REACH_MM, _NECK_FOREST),
        (limb_examples, LIMB_REACH_MM, _LIMB_FOREST),
    ):
        print(f"Growing {tree_count} trees", flush=True)
        leaves = round(effort * leaf_count)
        trees = [
            grow_tree(fronts.maps, examples(fronts, share, random), reach_mm, leaves, seed)
            for seed in range(tree_count)
        ]
        forests.append(forest_of(trees))
    return forests


def _views(data: Path, random: np.random.Generator) -> Iterator[View]:
    recordings = [
        each
        for name in SETS
        for each in load_skeletons(data / "skeletons", name)
        if not each.held_out
    ]
    people = {each.person for each in recordings if each.set_name == "utd-mhad"}
    recorded = [
        View(person.points_mm, person.spacing_mm, clip.joints_mm(time_s))
        for clip in paired_clips(data, people)
        for time_s, person in clip.tracked()
    ]
    real, drawn = real_views(recorded, random), capsule_views(Poses(recordings), random)
    while True:
        yield next(real if random.random() < _REAL_SHARE else drawn)


if __name__ == "__main__":
    main()
