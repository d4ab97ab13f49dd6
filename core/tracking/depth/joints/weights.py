"""What was learned about bodies, and its file. `scripts/train_joints.py` makes it."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.tracking.depth.joints.forest import Forest
from kinetrace.core.tracking.depth.joints.judge import Layers

_VERSION = 1


class Weights(NamedTuple):
    """The forest that finds the neck, the one that proposes joints, and the judge of arms."""

    neck: Forest
    limbs: Forest
    judge: Layers


@cache
def bundled_weights() -> Weights:
    return load_weights(Path(str(files("kinetrace.assets") / "joints.npz")))


def load_weights(path: Path) -> Weights:
    with np.load(path) as file:
        if file["version"] != _VERSION:
            raise KinetraceError(f"{path} belongs to another version of Kinetrace. Reinstall it.")
        layers = tuple(file[name] for name in sorted(file) if name.startswith("judge_"))
        return Weights(Forest.from_arrays(file, "neck"), Forest.from_arrays(file, "limbs"), layers)


def save_weights(weights: Weights, path: Path) -> None:
    arrays = weights.neck.as_arrays("neck") | weights.limbs.as_arrays("limbs")
    arrays |= {f"judge_{number}": layer for number, layer in enumerate(weights.judge)}
    np.savez_compressed(path, allow_pickle=False, version=_VERSION, **arrays)
