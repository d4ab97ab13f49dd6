"""Which stretch of the last seconds a wrong or a missed event is about."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinetrace.app.teaching.performance import HELD_S, SMALL_S, Performance, PerformerState
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, GestureKind, Label
from kinetrace.core.landmarks import Joint
from kinetrace.core.models.model import Model
from kinetrace.core.representation.samples import REST_ENERGY

LEAD_IN_S, LEAD_OUT_S = 1.4, 0.7  # Saved around the label, so that a reader finds the person
MISSED_WITHIN_S = 12.0  # Time to walk to the mouse
_REST_S = 0.5
_LASTING_S = 3.0  # A held or repeated gesture's event comes early in it
_JUST_NOW_S = 0.3
_BRISK_SHARE = 0.3  # Of the strongest motion, which is well above a webcam's jitter
_PAUSE_S = 0.3
_LONGEST_S = 4.5
_FIDGET_SHARE = 0.25  # Of the largest movement's energy
_NEAR_MISS = 0.25  # A lower score says nothing about where the gesture was
_TRAVEL = 1.0  # Shoulder widths that the shoulders have moved, of someone who has walked
_LOWERED = 0.8  # Shoulder widths that a hand has dropped, of someone who has ended a pose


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
    candidates = _performances(states)
    likely = [
        each
        for each in candidates
        if each.motion_end < now - _JUST_NOW_S and not _is_incidental(each.performance)
    ] or candidates
    if not likely:  # Too small to show as motion
        performance = Performance(now)
        performance.states = [state for state in states if state.time >= now - SMALL_S]
        return performance.label(name)
    least_effort = _FIDGET_SHARE * max(each.effort for each in likely)

    def rank(candidate: _Movement) -> tuple[bool, float, float]:
        scores = [g.score for s in candidate.performance.states for g in s.top if g.label == name]
        best = max((score for score in scores if score >= _NEAR_MISS), default=0)
        return candidate.effort >= least_effort, best, candidate.motion_end

    return max(likely, key=rank).performance.label(name)


class _Movement(NamedTuple):
    performance: Performance
    motion_end: float
    effort: float


def _performances(states: Sequence[PerformerState]) -> list[_Movement]:
    """Each runs from rest over as many bursts of motion as it takes to come back, or to hold.

    People try a missed gesture again at once, so a pause cannot be what separates them.
    """
    times, energy = np.array([(state.time, state.energy) for state in states]).T
    brisk = max(REST_ENERGY, _BRISK_SHARE * float(np.percentile(energy, 95)))
    moving = times[energy > brisk]
    runs = np.split(moving, np.flatnonzero(np.diff(moving) > _PAUSE_S) + 1)
    bursts = deque((float(run[0]), float(run[-1])) for run in runs if len(run) > 2)
    found, free_from = [], -np.inf
    while bursts:
        start, end = bursts.popleft()
        performance = Performance(start)
        first = max(max(start, end - _LONGEST_S) - _REST_S, free_from)
        while True:
            following = bursts[0][0] if bursts else np.inf
            last = min(end + HELD_S, following - _PAUSE_S / 2)
            performance.states = [state for state in states if first <= state.time <= last]
            if following > end + HELD_S or bursts[0][1] > first + _LONGEST_S:
                break
            if performance.has_come_back():
                break
            end = bursts.popleft()[1]
        found.append(_Movement(performance, end, sum(s.energy for s in performance.states)))
        free_from = end
    return found


def _is_incidental(performance: Performance) -> bool:
    shifts = performance.shifts()
    if shifts is None:
        return False
    shifts = np.nan_to_num(shifts)
    travel = np.linalg.norm(shifts[-1, [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]], axis=1).max()
    drops = shifts[:, [Joint.LEFT_WRIST, Joint.RIGHT_WRIST], 1]
    has_only_dropped = drops[-1].max() > _LOWERED and drops.min() > -_LOWERED / 2
    return bool(travel > _TRAVEL or has_only_dropped)
