"""The last moments of an outline: how it travels, bounces and leaves the ground."""

import math
from collections import deque

from kinetrace.core.recognition.posture.upright import SLENDER_ASPECT
from kinetrace.core.representation.contour import Contour

_KEPT_S = 1.25
_SPEED_S = 0.45
_TAKE_OFF_S = 0.25

# Lengths are in statures, and speeds in statures a second.
_TAKE_OFF_SPEED = 0.45
_GROUNDED = 0.02
_HEAD_SHARE = 0.35  # Of the feet's rise, which tucked legs add to
_JUMP_FEET_RISE = 0.045
_JUMP_BODY_RISE = 0.06
_BOUNCE = 0.022
_WILDEST_BOUNCE = 0.1  # In one sample; more is an outline that has lost its head
_CENTROID_SHARE = 0.15
_TURNS = 5  # Of the head, up or down, from the start of two steps to their end
_TWO_STEPS_S = 0.9
_USUAL_DISTANCE = 2.2  # Of someone who is wholly in a flat picture


class Trail:
    """Add a moment before asking anything. `stature` is in the contours' own unit."""

    def __init__(self) -> None:
        self._moments: deque[tuple[float, Contour]] = deque()
        self._turns: deque[float] = deque(maxlen=_TURNS)
        self._extreme: Contour | None = None
        self._direction = 1

    def add(self, time: float, now: Contour, stature: float) -> None:
        self._moments.append((time, now))
        while time - self._moments[0][0] > _KEPT_S:
            self._moments.popleft()
        extreme = self._extreme or now
        turned = (extreme.top - now.top) * self._direction
        if turned <= 0:
            self._extreme = now
        elif turned > _BOUNCE * stature:
            if turned > _WILDEST_BOUNCE * stature:
                self._turns.clear()
            # A hand above the head moves the top, but a step takes the centroid along.
            elif (extreme.y - now.y) * self._direction > _CENTROID_SHARE * turned:
                self._turns.append(time)
            self._extreme, self._direction = now, -self._direction

    @property
    def is_bouncing(self) -> bool:
        """Whether the body goes up and down at a runner's pace."""
        turns, time = self._turns, self._moments[-1][0]
        return (
            len(turns) == _TURNS
            and turns[-1] - turns[0] < _TWO_STEPS_S
            and time - turns[-1] < _TWO_STEPS_S / 2
        )

    def travel(self, stature: float, is_flat: bool) -> tuple[float, float]:
        """The speed over the floor just now, and over the whole trail.

        A flat outline's distance shows only in its size.
        """
        time, now = self._moments[-1]
        speeds = []
        for then, before in (self._ago(_SPEED_S), self._moments[0]):
            away = (now.z - before.z) / stature
            if is_flat:
                _, halfway = self._ago((time - then) / 2)
                # An outline that loses its legs shrinks at one stroke, not in both halves.
                away = (
                    _USUAL_DISTANCE * 2 * _agreed(_growth(before, halfway), _growth(halfway, now))
                )
            speeds.append(math.hypot((now.x - before.x) / stature, away) / max(time - then, 1e-3))
        return speeds[0], speeds[1]

    def is_taking_off(self, standing: Contour, stature: float) -> bool:
        """Whether feet, centroid and head are all higher than they stand, and rose fast."""
        time, now = self._moments[-1]
        then, before = self._ago(_TAKE_OFF_S)
        rise = min(now.top - before.top, now.y - before.y)
        if rise <= _TAKE_OFF_SPEED * stature * max(time - then, _TAKE_OFF_S / 2):
            return False
        contours = [contour for _, contour in self._moments]
        ground = max(sorted(c.bottom for c in contours)[len(contours) // 3], standing.bottom)
        grounded = next(c for c in reversed(contours) if c.bottom < ground + _GROUNDED * stature)
        return (
            now.bottom - ground > _JUMP_FEET_RISE * stature
            and min(now.top - standing.top, now.y - standing.y) > _JUMP_BODY_RISE * stature
            # An outline that loses its legs, or finds its head again, has not jumped.
            and now.top - grounded.top > _HEAD_SHARE * (now.bottom - grounded.bottom)
            and all(0.7 < contour.area / standing.area < 1.4 for contour in (before, now))
        )

    def _ago(self, seconds: float) -> tuple[float, Contour]:
        """The latest moment that is about that old, else the oldest."""
        limit = self._moments[-1][0] - 0.9 * seconds
        for moment in reversed(self._moments):
            if moment[0] <= limit:
                break
        return moment


def _growth(before: Contour, now: Contour) -> float:
    """How much nearer an upright body has come, as far as height, area and feet all show it."""
    if max(before.aspect, now.aspect) > SLENDER_ASPECT:
        return 0.0
    return _agreed(
        math.log(now.height / before.height),
        math.log(now.area / before.area) / 2,
        4 * (before.bottom - now.bottom) / now.height,
    )


def _agreed(*estimates: float) -> float:
    """The one nearest to zero, or zero if their signs differ."""
    return max(min(estimates), 0) + min(max(estimates), 0)
