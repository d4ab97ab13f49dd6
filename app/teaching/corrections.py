"""Turning a wrong or a missed event into a take, and the model in use into one that knows it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinetrace.app.project import Project
from kinetrace.app.teaching.performance import SMALL_S, Performance, PerformerState
from kinetrace.app.teaching.recording import new_recorder
from kinetrace.app.teaching.takes import SIMULATED_PERSON, Entry, add_label
from kinetrace.app.teaching.training import for_one_model, keep_report, read_project
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Event, GestureKind, Label
from kinetrace.core.frame import Frame
from kinetrace.core.labels import labels_path, read_labels
from kinetrace.core.landmarks import Joint
from kinetrace.core.models.file import save_model
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.representation.segments import propose_segments
from kinetrace.core.tracking.tracker import Tracker
from kinetrace.core.training.fitting import train
from kinetrace.devices.poses import is_pose_path, pose_frame

LEAD_IN_S, LEAD_OUT_S = 1.4, 0.7  # Saved around the label, so that a reader finds the person
MISSED_WITHIN_S = 12.0  # Time to walk to the mouse
_REST_S = 0.5
_LASTING_S = 3.0  # A held or repeated gesture's event comes early in it
_JUST_NOW_S = 0.3
_TRAVEL = 1.0  # Shoulder widths that the shoulders have moved, of someone who has walked
_LOWERED = 0.8  # Shoulder widths that a hand has dropped, of someone who has ended a pose
_TITLE = "correction"


def label_for_event(
    event: Event, name: str, states: Sequence[PerformerState], model: Model
) -> Label:
    """What the event should have been. `states` are its person's, as far as they are known."""
    end = max(event.end, event.at) + _REST_S
    if model.kinds.get(name, GestureKind.ONE_OFF) is not GestureKind.ONE_OFF:
        end = max(end, event.start + _LASTING_S)
    inside = [state for state in states if event.start - _REST_S <= state.time <= end]
    if len(inside) < 2 or states[0].time > event.start + _REST_S:
        raise KinetraceError("That is too long ago: its frames are no longer in memory.")
    return Label(inside[0].time, inside[-1].time, name, person_x=inside[0].person_x)


def label_for_missed(name: str, states: Sequence[PerformerState]) -> Label:
    """Where in one person's last seconds they most likely did it.

    That is the movement for which the model gave the label its best score, or else the latest.
    Walking, lowering an arm and the reach for the mouse, which is still under way, come last.
    """
    if len(states) < 2:
        raise KinetraceError("Nobody has been in view in the last seconds, so nothing was saved.")
    now = states[-1].time
    movements = propose_segments([s.time for s in states], [s.energy for s in states])
    candidates = []
    for index, (start, end) in enumerate(movements):
        until = movements[index + 1][0] if movements[index + 1 :] else np.inf
        performance = Performance(start)
        for state in states:
            if start - _REST_S <= state.time < until:
                performance.add(state)
                if state.time > end and performance.is_over():
                    break
        scores = [g.score for s in performance.states for g in s.top if g.label == name]
        is_likely = end < now - _JUST_NOW_S and not _is_incidental(performance)
        candidates.append(((is_likely, max(scores, default=0), start), performance))
    if not candidates:  # Too small to show as motion
        performance = Performance(now)
        performance.states = [state for state in states if state.time >= now - SMALL_S]
        return performance.label(name)
    return max(candidates, key=lambda candidate: candidate[0])[1].label(name)


def _is_incidental(performance: Performance) -> bool:
    shifts = performance.shifts()
    if shifts is None:
        return False
    last = np.nan_to_num(shifts[-1])
    travel = np.linalg.norm(last[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]], axis=1).max()
    return bool(travel > _TRAVEL or last[[Joint.LEFT_WRIST, Joint.RIGHT_WRIST], 1].max() > _LOWERED)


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
    if takes:
        keep_report(project, data, recipe, bool(base.vocabularies))
    return [take.path for take in takes]
