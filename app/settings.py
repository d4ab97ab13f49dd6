"""The camera, model and tuning that a project runs with, kept in it so that it can be moved."""

import math
from collections.abc import Mapping
from copy import replace
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from kinetrace.app.project import Project
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import is_posture
from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.models.model import Model
from kinetrace.core.people import Zone
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.cameras import parse_camera_name
from kinetrace.devices.stored import read_json, write_json

FORMAT_VERSION = 1
BUNDLED = "bundled"
_USUAL = Tuning()
_Size = Annotated[float, Meta(ge=0, le=1e6)]


@dataclass(frozen=True, slots=True)
class Settings:
    """Nothing here switches an output on: that is up to whoever runs the project.

    camera: such as "webcam:1", or empty for the first one found. Never a file or the simulator.
    model: empty for the project's own if it has one; BUNDLED; or a path from the project's folder.
    landmarks_only: the window records landmark files, and never a picture.
    """

    camera: str = ""
    model: str = ""
    tuning: Tuning = field(default_factory=Tuning)
    landmarks_only: bool = False

    def __post_init__(self) -> None:
        if self.camera and not parse_camera_name(self.camera):
            raise KinetraceError(f"“{self.camera}” is not a camera, such as webcam or k4a:1.")


def settings_path(project: Project) -> Path:
    return project.folder / "settings.json"


def load_settings(project: Project) -> Settings:
    """A project without the file has the defaults."""
    return read_json(settings_path(project), FORMAT_VERSION, _from_fields)


def change_settings(project: Project, **changes: Any) -> None:
    """Change what the file holds now. One that cannot be read is reported, not overwritten."""
    before = load_settings(project)
    if (after := replace(before, **changes)) != before:
        with project.saving():
            write_json(settings_path(project), FORMAT_VERSION, _to_stored(after))


def model_path(project: Project, settings: Settings) -> Path | None:
    """The file to recognise with, or None for the bundled model that suits the source."""
    if not settings.model:
        return project.model_path if project.model_path.exists() else None
    return None if settings.model == BUNDLED else project.folder / settings.model.replace("\\", "/")


def model_setting(project: Project, path: Path | None) -> str:
    """The `Settings.model` for which `model_path` gives this."""
    if path is None:
        return BUNDLED if project.model_path.exists() else ""
    path, folder = path.resolve(), project.folder.resolve()
    if path == project.model_path.resolve():
        return ""
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def with_bound_labels(tuning: Tuning, bound: frozenset[str]) -> Tuning:
    """A label that has a binding is on, unless the user has switched it off."""
    extra = tuning.extra_labels
    return tuning if bound <= extra else replace(tuning, extra_labels=extra | bound)


def overridden(tuning: Tuning, changes: Mapping[str, Any], bound: frozenset[str]) -> Tuning:
    """With a command line's changes. Gestures that it names are the only ones, bound or not."""
    off = tuning.disabled_labels
    if (chosen := changes.get("gestures")) == "all":
        off = frozenset()
    elif chosen:
        others = {label for label in bound if not is_posture(label)}
        off = (off | others | tuning.extra_labels) - chosen
    off |= changes.get("disabled_labels", frozenset())
    return replace(tuning, **{**changes, "disabled_labels": off})


def check_labels(changes: Mapping[str, Any], model: Model) -> None:
    """Refuse a label that was typed wrongly, which would otherwise just never come."""
    for name, way in (("gestures", "on"), ("disabled_labels", "off")):
        named = changes.get(name, ())
        if named != "all" and (unknown := sorted(set(named).difference(model.labels))):
            raise KinetraceError(
                f'The model has no label "{unknown[0]}" to switch {way}. '
                f"It knows {', '.join(model.labels)}."
            )


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    camera: str = ""
    model: str = ""
    zone: Annotated[list[float], Meta(min_length=4, max_length=6)] | None = None
    people: Annotated[int, Meta(ge=1, le=MAX_PEOPLE)] = MAX_PEOPLE
    gestures: list[str] | Literal["all"] | None = None
    besides: list[str] = []
    without: list[str] = []
    postures: bool = False
    sensitivity: Annotated[float, Meta(ge=0, le=1)] = _USUAL.sensitivity
    jitter_px: _Size = _USUAL.jitter_px
    motion_threshold_mm: _Size = _USUAL.motion_threshold_mm
    decay_s: Annotated[float, Meta(gt=0, le=60)] = _USUAL.decay_s
    landmarks_only: bool = False


def _from_fields(fields: dict[str, Any], version: int) -> Settings:
    stored = msgspec.convert(fields, _Stored)
    tuning = Tuning(
        sensitivity=stored.sensitivity,
        disabled_labels=frozenset(stored.without),
        jitter_px=stored.jitter_px,
        motion_threshold_mm=stored.motion_threshold_mm,
        decay_s=stored.decay_s,
        posture_events=stored.postures,
        gestures=stored.gestures,
        max_people=stored.people,
        extra_labels=frozenset(stored.besides),
        zone=Zone(*stored.zone) if stored.zone else None,
    )
    return Settings(stored.camera.strip(), stored.model.strip(), tuning, stored.landmarks_only)


def _to_stored(settings: Settings) -> _Stored:
    tuning = settings.tuning
    gestures = tuning.gestures
    return _Stored(
        camera=settings.camera,
        model=settings.model,
        # JSON has no infinity, so a zone without a far end has five numbers.
        zone=[float(n) for n in astuple(tuning.zone) if n < math.inf] if tuning.zone else None,
        people=tuning.max_people,
        gestures=None if gestures is None else "all" if gestures == "all" else sorted(gestures),
        besides=sorted(tuning.extra_labels),
        without=sorted(tuning.disabled_labels),
        postures=tuning.posture_events,
        sensitivity=float(tuning.sensitivity),
        jitter_px=float(tuning.jitter_px),
        motion_threshold_mm=float(tuning.motion_threshold_mm),
        decay_s=float(tuning.decay_s),
        landmarks_only=settings.landmarks_only,
    )
