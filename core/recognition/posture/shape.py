"""The stance that a body's outline shows, in depth points or in a flat mask."""

import math

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.people import Person
from kinetrace.core.recognition.posture.stance import Glimpse, Stance
from kinetrace.core.recognition.posture.upright import SLENDER_ASPECT, Upright
from kinetrace.core.representation.contour import Contour, contour_of_mask, contour_of_points

# Shares of the outline's height: the shins, the trunk and the head of someone seated.
_BANDS = ((0.0, 0.28), (0.55, 0.75), (0.8, 1.0))
# In heights of the outline. Real sitters' trunks are 0.16 to 0.3 behind their shins.
_BEHIND_SHINS = 0.14
_OVERHANG = 0.3  # A head this far out over the shins is bowed, with the legs straight
_SEATED_MM = (600, 1500)
_SEATED_ASPECT = 0.38
_RISEN = 0.15  # From the height at which they sat
_CROUCHED_TOP = 0.58  # In statures; someone on a chair is at 0.75
_LYING_LENGTH_MM, _LYING_HEIGHT_MM = 1100, 500  # Whether or not the legs are known to show
_CUT_AREA_SHARE = 0.6  # With less of a body left at the picture's side, its outline tells nothing


class Shape:
    """Reads one person's outline, sample after sample.

    is_flat: there is no depth in millimetres, so the mask is measured in place of the points.
    """

    def __init__(self, is_flat: bool) -> None:
        self.upright = Upright()
        self._is_flat = is_flat
        self._stance = Stance.UNKNOWN
        self._seated: Contour | None = None

    def contour(self, person: Person) -> Contour | None:
        if self._is_flat:
            return contour_of_mask(person.mask)
        return contour_of_points(person.points_mm, person.spacing_mm)

    def glimpse(self, person: Person) -> Glimpse | None:
        if (contour := self.contour(person)) is None:
            return None
        self._stance = self._judge(person, contour)
        if self._stance in (Stance.SEATED, Stance.UPRIGHT):
            self._seated = contour if self._stance is Stance.SEATED else None
        return Glimpse(self._stance, contour, self.upright.stature(contour), True)

    def _judge(self, person: Person, now: Contour) -> Stance:
        upright, known, mask = self.upright, self.upright.contour, person.mask
        if known and now.area < _CUT_AREA_SHARE * known.area and mask[:, [0, 1, -2, -1]].any():
            return Stance.UNKNOWN
        if upright.is_lying(now, person.legs_visible, self._stance is Stance.LYING) or (
            not self._is_flat and now.width > _LYING_LENGTH_MM and now.height < _LYING_HEIGHT_MM
        ):
            return Stance.LYING
        is_lowered = upright.is_lowered(now, was_down=self._stance is not Stance.UPRIGHT)
        if is_lowered and mask[0].any():  # The head has left the picture
            return Stance.UNKNOWN
        shows_balance = person.legs_visible and not self._is_flat
        if shows_balance and (is_lowered or now.aspect > _SEATED_ASPECT):
            shins, trunk, head = _band_centres(person.points_mm, now.bottom, now.height)
            back, lean = (trunk - shins) / now.height, (head - trunk) / now.height
            if _is_seated(back, lean) and _SEATED_MM[0] < now.height < _SEATED_MM[1]:
                return Stance.SEATED
            if is_lowered and math.hypot(*(back + lean)) > _OVERHANG:
                return Stance.UNKNOWN
        if is_lowered and known:
            if known.top - now.top > (1 - _CROUCHED_TOP) * upright.stature(now):
                return Stance.CROUCHED
            return Stance.BALANCED if shows_balance else Stance.LOWERED
        if (seated := self._seated) and now.top < seated.top + _RISEN * seated.height:
            return Stance.UNKNOWN
        was_down = self._stance in (Stance.LYING, Stance.UNKNOWN) and person.legs_visible
        return Stance.UNKNOWN if was_down and now.aspect > SLENDER_ASPECT else Stance.UPRIGHT


def _is_seated(back: np.ndarray, lean: np.ndarray) -> bool:
    """From the trunk's (x, z) beyond the shins, and the head's beyond the trunk.

    A trunk that is nearer than the shins bows to the camera: a chair would hide such a sitter.
    """
    behind = math.hypot(*back)
    return bool(behind > _BEHIND_SHINS and back[1] > -behind / 2 and math.hypot(*lean) < behind / 2)


@kernel
def _band_centres(points: np.ndarray, bottom: float, height: float) -> np.ndarray:
    """The mean (x, z) of the points in each band; NaN for an empty one."""
    sums = np.zeros((len(_BANDS), 3))
    for n in range(len(points)):
        level = (points[n, 1] - bottom) / height
        for band in range(len(_BANDS)):
            if _BANDS[band][0] < level < _BANDS[band][1]:
                sums[band, 0] += points[n, 0]
                sums[band, 1] += points[n, 2]
                sums[band, 2] += 1
    return sums[:, :2] / sums[:, 2:]
