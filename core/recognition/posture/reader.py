"""From a person, sample after sample, to a steady word for what their whole body does."""

import math
from enum import StrEnum

from kinetrace.core.events import Event
from kinetrace.core.people import Person
from kinetrace.core.recognition.posture.trail import Trail
from kinetrace.core.recognition.posture.upright import Upright
from kinetrace.core.representation.contour import Contour, contour_of_mask, contour_of_points

# Starts the label of a posture's event, since "walk" and "squat" are also the names of gestures.
EVENT_PREFIX = "posture:"


class Posture(StrEnum):
    STANDING = "standing"
    WALK = "walk"
    RUN = "run"
    JUMP = "jump"
    SQUAT = "squat"
    LIE = "lie"


# In statures a second. People break into a run at about 1.8 m/s.
_RUN_SPEED = 1.05
_KEEP_RUNNING_SPEED = 0.92
_WALK_SPEED = 0.3
_KEEP_WALKING_SPEED = 0.2

_FIRST_LOOK_S = 0.3
_JUMP_S = 0.6  # From the last moment of rising until the landing is over
# How long the signs of a posture must last for it to begin, and be gone for it to end.
_BEGIN_S = {Posture.JUMP: 0.0, Posture.LIE: 0.35}
_USUAL_BEGIN_S = 0.12
_END_S = {Posture.WALK: 0.45, Posture.RUN: 0.65, Posture.LIE: 0.35}


class PostureReader:
    """Reads one unbroken sighting of one person. `posture` is None for its first moments.

    is_flat: there is no depth in millimetres, so the mask is measured in place of the points.
    """

    def __init__(self, is_flat: bool) -> None:
        self.posture: Posture | None = None
        self._is_flat = is_flat
        self._upright = Upright()
        self._trail = Trail()
        self._time: float | None = None
        self._rose_at = -math.inf
        self._sign: Posture | None = None
        self._sign_since = self._confirmed_at = 0.0

    def step(self, time: float, person: Person) -> Event | None:
        """Gives an event if the posture has changed."""
        contour = (
            contour_of_mask(person.mask)
            if self._is_flat
            else contour_of_points(person.points_mm, person.spacing_mm)
        )
        if contour is None:
            return None
        interval_s, self._time = 0.0 if self._time is None else time - self._time, time
        stature = self._upright.stature(contour)
        self._trail.add(time, contour, stature)
        sign = self._read(time, contour, stature, person)
        if sign is not Posture.JUMP:
            self._upright.learn(contour, person.legs_visible, interval_s)
        if self.posture is None and self._trail.duration_s < _FIRST_LOOK_S:
            return None
        return self._settle(time, sign)

    def _read(self, time: float, contour: Contour, stature: float, person: Person) -> Posture:
        """What this moment looks like. The posture that holds already gets the benefit of doubt."""
        upright, trail, held = self._upright, self._trail, self.posture
        if upright.contour and trail.is_taking_off(upright.contour, stature):
            self._rose_at = time
        if time - self._rose_at < _JUMP_S:
            return Posture.JUMP
        if upright.is_lying(contour, person.legs_visible, held is Posture.LIE):
            return Posture.LIE
        if upright.is_lowered(contour, held in (Posture.SQUAT, Posture.LIE)):
            return Posture.SQUAT
        speed, lasting_speed = trail.travel(
            stature, person.mask.shape[1] if self._is_flat else None
        )
        if held is Posture.RUN and (speed > _KEEP_RUNNING_SPEED or trail.is_bouncing):
            return Posture.RUN
        # A brisk walk bounces too, so only a bounce that goes nowhere starts a run.
        if speed > _RUN_SPEED or (trail.is_bouncing and lasting_speed < _WALK_SPEED):
            return Posture.RUN
        if held in (Posture.WALK, Posture.RUN):
            return Posture.WALK if speed > _KEEP_WALKING_SPEED else Posture.STANDING
        return Posture.WALK if min(speed, lasting_speed) > _WALK_SPEED else Posture.STANDING

    def _settle(self, time: float, sign: Posture) -> Event | None:
        if sign is not self._sign:
            self._sign, self._sign_since = sign, time
        held = self.posture
        if sign is held:
            self._confirmed_at = time
            return None
        if time - self._sign_since < _BEGIN_S.get(sign, _USUAL_BEGIN_S):
            return None
        is_urgent = sign is Posture.JUMP or (held, sign) == (Posture.WALK, Posture.RUN)
        if held and not is_urgent and time - self._confirmed_at < _END_S.get(held, 0):
            return None
        self.posture, self._confirmed_at = sign, time
        return Event(EVENT_PREFIX + sign, self._sign_since, time, time, 1.0)
