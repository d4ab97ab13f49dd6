"""Which stretch of the last seconds a wrong or a missed event is about."""

from collections.abc import Sequence

import numpy as np

from kinetrace.app.teaching.performance import SMALL_S, Performance, PerformerState
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, GestureKind, Label
from kinetrace.core.landmarks import Joint
from kinetrace.core.models.model import Model
from kinetrace.core.representation.segments import propose_segments

LEAD_IN_S, LEAD_OUT_S = 1.4, 0.7  # Saved around the label, so that a reader finds the person
MISSED_WITHIN_S = 12.0  # Time to walk to the mouse
_REST_S = 0.5
_LASTING_S = 3.0  # A held or repeated gesture's event comes early in it
_JUST_NOW_S = 0.3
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
