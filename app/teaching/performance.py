"""Telling, as it happens, when one performance is over, without knowing what kind it is.

Only a large movement that comes back to where it began is certainly over when it stops. Anything
else may be a held pose, a repeated movement, or too small to show as motion at all. So it is given
time and is labelled loosely, and training finds the gesture inside the label.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.events import Guess, Label
from kinetrace.core.landmarks import VISIBLE, Joint
from kinetrace.core.recognition.steps import Step
from kinetrace.core.representation.samples import REST_ENERGY
from kinetrace.core.representation.segments import trim_to_motion

SMALL_S = 4.0  # Time to react, and then two seconds of a gesture that shows no motion
HELD_S = 2.0
REPEATED_S = 5.0  # Longer than any one-off gesture
LONGEST_S = 12.0
_SHORTEST_S = 2.5  # Or a start at the signal, before the real gesture, would be the whole take
_STILL_S = 1.2  # Longer than a pause inside a gesture
_LARGE = 0.6  # Shoulder widths; a tracker's jitter stays under half of this
_BACK_SHARE = 0.3  # Of the farthest that a joint has been from where it began
_REST_S = 0.3  # A pose at rest is the median over this long


@dataclass(frozen=True, slots=True)
class PerformerState:
    """The person who is being recorded, at one moment of the source's time.

    joints: (33, 2) in pixels, NaN where unseen; None if there are none, or it is unclear whose.
    person_x: as in `Label`; None unless they have to be told from others.
    """

    time: float
    energy: float = 0.0
    is_in_view: bool = True
    joints: np.ndarray | None = None
    person_x: float | None = None
    top: tuple[Guess, ...] = ()

    @classmethod
    def of(cls, step: Step, number: int | None = None, *, ignores_some: bool = False) -> Self:
        """The person of that number if they are there, and otherwise whoever moves.

        `ignores_some`: the picture may show people that the step leaves out.
        """
        people = [each for each in step.people if each.number == number] or step.people
        seen = [each for each in people if not each.is_hidden]
        if not seen:
            return cls(step.time, is_in_view=False)
        mover = max(seen, key=lambda each: each.energy)
        joints = person_x = None
        if len(people) == 1 and (landmarks := mover.person.landmarks):
            body = landmarks.body
            joints = np.where(body[:, 3:] >= VISIBLE, body[:, :2], np.nan)
        if len(people) == 1 and (ignores_some or step.people[1:]):
            person_x = float(np.clip(mover.person.centre_px[0] / step.size[0], 0, 1))
        return cls(step.time, mover.energy, True, joints, person_x, mover.top)


class Performance:
    """What follows a signal at `signal_time`. Motion is cut short after `longest_motion_s`."""

    def __init__(self, signal_time: float, longest_motion_s: float = REPEATED_S) -> None:
        self.signal_time = signal_time
        self.states: list[PerformerState] = []
        self._longest_motion_s = longest_motion_s

    def add(self, state: PerformerState) -> None:
        """In time order. Moments before the signal count too, for people who start early."""
        self.states.append(state)

    def is_over(self) -> bool:
        time, motion = self.states[-1].time, self._motion()
        elapsed_s = time - self.signal_time
        if motion is None:
            return elapsed_s >= SMALL_S
        if elapsed_s >= LONGEST_S or time - motion[0] >= self._longest_motion_s:
            return True
        still_s = time - motion[1]
        if elapsed_s >= SMALL_S and still_s >= HELD_S:
            return True
        return elapsed_s >= _SHORTEST_S and still_s >= _STILL_S and self.has_come_back()

    def label(self, name: str, subject: str = "", *, trim: bool = True) -> Label:
        """For all of it, or for its motion alone if that was large and has come back."""
        motion = self._motion() if trim and self.has_come_back() else None
        start, end = motion or (self.states[0].time, self.states[-1].time)
        places = (state.person_x for state in self.states if state.time >= start)
        person_x = next((x for x in places if x is not None), None)
        return Label(start, end, name, subject, person_x)

    def shifts(self) -> np.ndarray | None:
        """(moments, 33, 2): how far each joint is from where it began, in shoulder widths.

        The last moment is a median, as the first is. Unseen joints are NaN.
        """
        states = [state for state in self.states if state.joints is not None]
        if not states:
            return None
        times = np.array([state.time for state in states])
        joints = np.ma.masked_invalid([state.joints for state in states])
        moved_at = next((s.time for s in states[1:] if s.energy > REST_ENERGY), np.inf)
        first = np.ma.median(joints[times < min(times[0] + _REST_S, moved_at)], axis=0)
        last = np.ma.median(joints[times >= times[-1] - _REST_S], axis=0)
        shoulders = first.filled(np.nan)[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]]
        width_px = float(np.hypot(*(shoulders[0] - shoulders[1])))
        if not width_px > 0:
            return None
        return ((np.ma.concatenate([joints, last[None]]) - first) / width_px).filled(np.nan)

    def _motion(self) -> tuple[float, float] | None:
        times, energies = zip(*((s.time, s.energy) for s in self.states), strict=True)
        return trim_to_motion(times, energies)

    def has_come_back(self) -> bool:
        """Whether it was a large movement, and the body is now as it was before."""
        shifts = self.shifts()
        if shifts is None:
            return False
        distances = np.nan_to_num(np.linalg.norm(shifts, axis=2))
        # A hand that has entered or left the picture has no distance, but is not where it began.
        first = next(state.joints for state in self.states if state.joints is not None)
        last = next(state.joints for state in reversed(self.states) if state.joints is not None)
        hands = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
        if (np.isnan(first[hands, 0]) != np.isnan(last[hands, 0])).any():
            return False
        farthest = distances.max()
        return bool(farthest >= _LARGE and distances[-1].max() <= _BACK_SHARE * farthest)
