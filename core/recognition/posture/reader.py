"""From a person, sample after sample, to a steady word for what their whole body does."""

import math
from enum import StrEnum

from kinetrace.core.events import EVENT_PREFIX, Event
from kinetrace.core.people import Person
from kinetrace.core.recognition.posture.descent import REST_S, Descent
from kinetrace.core.recognition.posture.limbs import Limbs
from kinetrace.core.recognition.posture.shape import Shape
from kinetrace.core.recognition.posture.stance import Glimpse, Stance
from kinetrace.core.recognition.posture.trail import Trail
from kinetrace.core.recognition.posture.upright import Upright


class Posture(StrEnum):
    STANDING = "standing"
    WALK = "walk"
    RUN = "run"
    JUMP = "jump"
    SQUAT = "squat"
    LIE = "lie"
    SIT = "sit"


_DOWN = (Posture.SQUAT, Posture.SIT, Posture.LIE)

# In statures a second. People break into a run at about 1.8 m/s.
_RUN_SPEED = 1.05
_KEEP_RUNNING_SPEED = 0.92
_WALK_SPEED = 0.3
_KEEP_WALKING_SPEED = 0.2

_GETTING_UP_S = 0.8  # For so long after sitting or lying, rising is no jump, squat or walk

_FIRST_LOOK_S = 0.3
_JUMP_S = 0.6  # From the last moment of rising until the landing is over
# How long the signs of a posture must last for it to begin, and be gone for it to end.
_BEGIN_S = {Posture.JUMP: 0.0, Posture.LIE: 0.35, Posture.SIT: 0.35, Posture.SQUAT: 0.0}
_USUAL_BEGIN_S = 0.12
_END_S = {
    Posture.WALK: 0.45,
    Posture.RUN: 0.65,
    Posture.LIE: 0.35,
    Posture.SIT: 0.35,
    Posture.SQUAT: 0.3,
}


class PostureReader:
    """Reads one unbroken sighting of one person. `posture` is None for its first moments.

    is_flat: there is no depth in millimetres, so landmarks are read, or else the mask.
    """

    def __init__(self, is_flat: bool) -> None:
        self.posture: Posture | None = None
        self._is_flat = is_flat
        self._shape = Shape(is_flat)
        self._limbs: Limbs | None = None
        self._upright = self._shape.upright
        self._trail = Trail()
        self._first_at: float | None = None
        self._time = 0.0
        self._rose_at = self._down_at = self._feet_hidden_at = -math.inf
        self._descent = Descent()
        self._sign: Posture | None = None
        self._sign_since = self._confirmed_at = 0.0

    def step(self, time: float, person: Person) -> Event | None:
        """Gives an event if the posture has changed."""
        if self._first_at is None:
            self._first_at = self._time = time
        interval_s, self._time = time - self._time, time
        if self._limbs and person.landmarks is None:
            # Landmarks are often lost in a fall, and the outline is good for that alone.
            outline = self._shape.glimpse(person)
            is_lying = outline is not None and outline.stance is Stance.LYING
            return self._settle(time, Posture.LIE if is_lying else self.posture)
        if (glimpse := self._glimpse(person, interval_s)) is None:
            return None
        self._trail.add(time, glimpse.contour, glimpse.stature)
        sign = self._read(time, glimpse)
        if sign is not Posture.JUMP and glimpse.stance is Stance.UPRIGHT:
            self._upright.learn(glimpse.contour, person.legs_visible, interval_s)
        if self.posture is None and time - self._first_at < _FIRST_LOOK_S:
            return None
        return self._settle(time, sign)

    def _glimpse(self, person: Person, interval_s: float) -> Glimpse | None:
        if not self._is_flat or person.landmarks is None:
            return self._shape.glimpse(person)
        if self._limbs is None:
            self._limbs, self._upright, self._trail = Limbs(), Upright(), Trail()
        glimpse = self._limbs.glimpse(person.landmarks.body, interval_s)
        if glimpse.stance is Stance.UPRIGHT and (outline := self._shape.contour(person)):
            self._shape.upright.learn(outline, person.legs_visible, interval_s)
        return glimpse

    def _read(self, time: float, glimpse: Glimpse) -> Posture | None:
        """What this moment looks like. The posture that holds already gets the benefit of doubt."""
        stance, held = glimpse.stance, self.posture
        if held in (Posture.SIT, Posture.LIE):
            self._down_at = time
        is_getting_up = time - self._down_at < _GETTING_UP_S
        standing = self._upright.contour
        if not glimpse.shows_feet:
            self._feet_hidden_at = time
        may_jump = not is_getting_up and time - self._feet_hidden_at > _JUMP_S
        if may_jump and standing and self._trail.is_taking_off(standing, glimpse.stature):
            self._rose_at = time
        has_rebounded = self._descent.step(time, glimpse)
        if time - self._rose_at < _JUMP_S:
            return Posture.JUMP
        if stance is Stance.LYING:
            return Posture.LIE
        if stance is Stance.SEATED:
            return Posture.SIT
        if has_rebounded and held and not is_getting_up:
            return Posture.SQUAT
        if stance in REST_S:
            return self._read_lowered(stance)
        if stance is Stance.UNKNOWN and held in _DOWN:
            return held
        if is_getting_up or held is Posture.SQUAT:
            return Posture.STANDING
        return self._read_travel(glimpse)

    def _read_lowered(self, stance: Stance) -> Posture | None:
        held = self.posture
        if self._descent.is_at_rest:
            # Someone on a seat may lean over their feet, but only a crouch gets them off it.
            is_seated = stance is Stance.LOWERED or (stance, held) == (Stance.BALANCED, Posture.SIT)
            return Posture.SIT if is_seated else Posture.SQUAT
        return held if held is None or held in _DOWN else Posture.STANDING

    def _read_travel(self, glimpse: Glimpse) -> Posture:
        trail, held = self._trail, self.posture
        speed, lasting_speed = trail.travel(glimpse.stature, self._is_flat)
        if held is Posture.RUN and (speed > _KEEP_RUNNING_SPEED or trail.is_bouncing):
            return Posture.RUN
        # A brisk walk bounces too, so only a bounce that goes nowhere starts a run.
        if speed > _RUN_SPEED or (trail.is_bouncing and lasting_speed < _WALK_SPEED):
            return Posture.RUN
        if held in (Posture.WALK, Posture.RUN):
            return Posture.WALK if speed > _KEEP_WALKING_SPEED else Posture.STANDING
        return Posture.WALK if min(speed, lasting_speed) > _WALK_SPEED else Posture.STANDING

    def _settle(self, time: float, sign: Posture | None) -> Event | None:
        if sign is not self._sign:
            self._sign, self._sign_since = sign, time
        held = self.posture
        if sign is held or sign is None:
            self._confirmed_at = time
            return None
        if time - self._sign_since < _BEGIN_S.get(sign, _USUAL_BEGIN_S):
            return None
        is_urgent = sign is Posture.JUMP or (held, sign) == (Posture.WALK, Posture.RUN)
        if held and not is_urgent and time - self._confirmed_at < _END_S.get(held, 0):
            return None
        self.posture, self._confirmed_at = sign, time
        return Event(EVENT_PREFIX + sign, self._sign_since, time, time, 1.0)
