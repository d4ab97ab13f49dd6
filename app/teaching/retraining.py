"""Saving a correction as a take, and making the model in use into one that knows it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from kinetrace.app.project import Project
from kinetrace.app.teaching.recording import new_recorder
from kinetrace.app.teaching.takes import SIMULATED_PERSON, Entry, add_label
from kinetrace.app.teaching.training import for_one_model, keep_report, read_project
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.frame import Frame
from kinetrace.core.labels import labels_path, read_labels
from kinetrace.core.models.file import save_model
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.tracking.tracker import Tracker
from kinetrace.core.training.fitting import train
from kinetrace.devices.poses import is_pose_path, pose_frame

_TITLE = "correction"


def save_take(project: Project, frames: Iterable[Frame], label: Label) -> Entry:
    """Write the frames to a new recording of the project. The label is in their times."""
    with new_recorder(project, f"{_TITLE} {label.label}", label.subject) as recorder:
        for frame in _landmarks_in(frames) if is_pose_path(recorder.path) else frames:
            recorder.write(frame)
    if recorder.error or recorder.start_time is None:
        raise KinetraceError(recorder.error or "There are no frames to save.")
    zero = recorder.start_time
    end = min(label.end - zero, recorder.duration_s)
    add_label(recorder.path, replace(label, start=max(label.start - zero, 0), end=end))
    return Entry(recorder.path, *read_labels(labels_path(recorder.path)))


def _landmarks_in(frames: Iterable[Frame]) -> Iterator[Frame]:
    tracker = Tracker(trust_scale=True)
    for frame in frames:
        if tracker.step(frame):
            yield pose_frame(frame, {each.number: each.landmarks for each in tracker.scene.people})


def retrain(
    project: Project,
    model: Model,
    is_projects_own: bool,
    progress: Progress = quietly,
) -> list[Path]:
    """Make the project's model from its takes, knowing all that `model` knows.

    Returns the recordings that it learned from. The model before is kept, as by Train.
    """
    found = read_project(project, progress)
    suited = [take for take in found.takes if take.modality is model.modality]
    real = [take for take in suited if take.subject != SIMULATED_PERSON]
    data = for_one_model(replace(found, takes=real or suited))
    seen = {NOTHING, *(take.label for take in data.gestures)}
    takes = [take for take in data.takes if take.label in seen]
    own, *added_to = model.vocabularies
    known = {take.label for take in takes}.union(*(each.labels for each in added_to))
    recipe, base = Recipe(), model
    if is_projects_own and known.issuperset(own.labels):  # Its own part can be made anew
        recipe, base = own.recipe, replace(model, vocabularies=tuple(added_to))
    made = train(takes, recipe, progress, base if base.vocabularies else None) if takes else base
    progress("Saving", 0, 1)
    with project.replacing_model() as path:
        save_model(made, path)
    if made is base:
        return []
    keep_report(project, made, data, recipe, bool(base.vocabularies))
    return [take.path for take in takes]
