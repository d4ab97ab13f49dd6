"""What one moment shows of how a body is held."""

from enum import Enum, auto
from typing import NamedTuple

from kinetrace.core.representation.contour import Contour


class Stance(Enum):
    UPRIGHT = auto()  # On straight legs, even if bent at the hips
    LOWERED = auto()  # At a seat's height, on one or not
    BALANCED = auto()  # As low, but plainly over the feet
    CROUCHED = auto()  # Lower than any seat
    SEATED = auto()
    LYING = auto()
    UNKNOWN = auto()


class Glimpse(NamedTuple):
    """stature: the standing height, in the contour's unit. shows_feet: a jump would show."""

    stance: Stance
    contour: Contour
    stature: float
    shows_feet: bool
