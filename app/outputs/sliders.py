"""The project's file of taught sliders. It keeps the poses; fitting takes milliseconds."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from kinetrace.app.project import Project
from kinetrace.core.errors import KinetraceError
from kinetrace.core.limits import MAX_LABEL_CHARACTERS
from kinetrace.core.models.slider import POSE_FEATURES, REPRESENTATION, Slider
from kinetrace.devices.stored import read_json, write_json

FORMAT_VERSION = 1
MOST_SLIDERS, MOST_POSES = 16, 16
LARGEST_VALUE = 1e6
_Feature = Annotated[float, Meta(ge=-1e3, le=1e3)]


class TaughtPose(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """features: None where unseen."""

    value: Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
    features: Annotated[
        tuple[_Feature | None, ...], Meta(min_length=POSE_FEATURES, max_length=POSE_FEATURES)
    ]

    @classmethod
    def of(cls, value: float, pose: np.ndarray) -> TaughtPose:
        return cls(value, tuple(None if math.isnan(n) else round(n, 4) for n in pose.tolist()))


class TaughtSlider(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    poses: Annotated[tuple[TaughtPose, ...], Meta(max_length=MOST_POSES)]

    def __post_init__(self) -> None:
        if not (self.name.isprintable() and 0 < len(self.name) <= MAX_LABEL_CHARACTERS):
            raise KinetraceError("A slider needs a short name.")

    def fit(self) -> Slider:
        features = np.array([pose.features for pose in self.poses], float)
        return Slider.fit(features, [pose.value for pose in self.poses])


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    representation: str = REPRESENTATION
    sliders: Annotated[tuple[TaughtSlider, ...], Meta(max_length=MOST_SLIDERS)] = ()


def sliders_path(project: Project) -> Path:
    return project.folder / "sliders.json"


def load_sliders(path: Path) -> dict[TaughtSlider, Slider]:
    """Each slider as it was taught, and fitted. A project without the file has none."""
    return read_json(path, FORMAT_VERSION, _from_fields)


def save_sliders(sliders: Sequence[TaughtSlider], path: Path) -> None:
    if len(sliders) > MOST_SLIDERS:
        raise KinetraceError(f"A project has at most {MOST_SLIDERS} sliders. Remove one first.")
    write_json(path, FORMAT_VERSION, _Stored(sliders=tuple(sliders)), indent=None)


def _from_fields(fields: dict[str, Any], version: int) -> dict[TaughtSlider, Slider]:
    stored = msgspec.convert(fields, _Stored)
    if stored.representation != REPRESENTATION:
        raise KinetraceError("A newer Kinetrace taught them, so updating will help.")
    if len({slider.name for slider in stored.sliders}) < len(stored.sliders):
        raise KinetraceError("Two sliders have the same name.")
    return {slider: slider.fit() for slider in stored.sliders}
