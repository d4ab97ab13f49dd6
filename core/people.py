"""The people in a frame, and the part of the picture in which they count."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Modality
from kinetrace.core.landmarks import Landmarks
from kinetrace.core.limits import MAX_PEOPLE

NO_POINTS = np.zeros((0, 3), np.float32)


class Problem(StrEnum):
    """What is wrong with the picture, in the words that the window shows."""

    NOBODY = "Nobody in view"
    TOO_CLOSE = "Too close: step back"
    PARTLY_OUT = "Partly out of frame"


def nobody_found(modality: Modality) -> KinetraceError:
    """For a whole file in which no frame showed anyone."""
    if modality is not Modality.DEPTH:
        return KinetraceError("Nobody is in view. Check what it shows.")
    return KinetraceError(
        "Nobody is in view. If it shows a person, check its depth scale and focal length.",
        settings=("depth_scale", "focal"),
    )


@dataclass(frozen=True, slots=True)
class Person:
    """One person in one frame.

    points_mm: float32 (n, 3), their visible surface: x to the picture's right, y up, z away
        from the camera. Levelled, wherever the room shows which way is up. From colour they
        show what moves, and z is no distance. A landmark file has none.
    spacing_mm: the distance between neighbouring points on a surface that faces the camera.
    mask: bool, a small picture of the whole frame that is true on the person.
    centre_px: the body's centre (x, y) in the frame's own pixels.
    legs_visible: false when the frame's edge or furniture hides the lower body, so that the
        points do not tell the person's height.
    track: changes whenever the points stop being comparable with the previous frame's, as when
        the camera is knocked.
    number: from 1. It lasts while they are in view, and is not given out again.
    distance_mm: from the camera; None if it is neither measured nor estimated.
    problem: someone who is partly out of frame, or too close, is still followed.
    """

    points_mm: np.ndarray
    spacing_mm: float
    mask: np.ndarray
    centre_px: tuple[float, float]
    legs_visible: bool
    track: int
    number: int = 1
    landmarks: Landmarks | None = None
    distance_mm: float | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class Scene:
    """What a tracker reports about one frame.

    hidden: the numbers of people who are out of sight for the moment, but have not left.
    problem: why nobody is seen, if nobody is.
    scale_doubt: why the depth seems not to be in millimetres, in words for the user. Whoever
        reads a file should stop with it; a camera's own scale is beyond doubt.
    """

    people: tuple[Person, ...] = ()
    hidden: frozenset[int] = frozenset()
    problem: Problem | None = None
    scale_doubt: str | None = None


@dataclass(frozen=True, slots=True)
class Sighting:
    """One person, or None, and what is wrong with the picture of them."""

    person: Person | None
    problem: Problem | None = None
    scale_doubt: str | None = None


@dataclass(frozen=True, slots=True)
class Zone:
    """A box in shares of the unmirrored picture, and a range of distances."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0
    near_m: float = 0.0
    far_m: float = math.inf

    def __post_init__(self) -> None:
        if not (0 <= self.left < self.right <= 1 and 0 <= self.top < self.bottom <= 1):
            raise KinetraceError(
                "A zone's left, top, right and bottom are shares of the picture from 0 to 1, "
                "with left before right and top before bottom.",
                settings=("zone",),
            )
        if not 0 <= self.near_m < self.far_m:
            raise KinetraceError(
                "A zone's distances are metres from the camera, the nearer one first.",
                settings=("zone",),
            )

    def holds(self, person: Person, size: tuple[int, int]) -> bool:
        """Whether the body's centre is inside, in a picture of this (width, height)."""
        x, y = (min(max(px / side, 0), 1) for px, side in zip(person.centre_px, size, strict=True))
        distance_mm = person.distance_mm
        return (
            self.left <= x <= self.right
            and self.top <= y <= self.bottom
            and (distance_mm is None or self.near_m <= distance_mm / 1000 <= self.far_m)
        )


@dataclass(frozen=True, slots=True)
class Scope:
    """Whom to follow."""

    max_people: int = MAX_PEOPLE
    zone: Zone | None = None


EVERYBODY = Scope()
