"""The person's outline as it is when they stand, against which a squat or a fall shows."""

import math

from kinetrace.core.representation.contour import Contour

SLENDER_ASPECT = 0.47  # Any wider, and the body is seated, bent or cut off at the waist
USUAL_ASPECT = 0.3
_FOLLOW_S = 0.6
_FOLLOW_SINKING_S = 6.0
_REACH = 1.3  # Raised arms make an outline less than this much taller
_LEAST_AREA_SHARE = 0.15  # Less is a foot that has yet to leave the picture

# Drops are in statures.
_SQUAT_TOP_DROP = 0.16
_SQUAT_CENTROID_DROP = 0.08
_STILL_DOWN_SHARE = 0.7  # Of those drops, for someone who is down already
_FLAT_ASPECT = 2.2
# Someone is lying if the top's drop and the aspect ratio both exceed one of these pairs. A body
# that points at a camera is not wide, but it is lower than any crouch.
_LYING = ((0.3, _FLAT_ASPECT), (0.5, 1.6), (0.6, 1.0), (0.66, 0.6))
_STILL_LYING_SHARE = 0.92


class Upright:
    """Follows the standing outline as the person moves about, and holds it while they are down."""

    def __init__(self) -> None:
        self.contour: Contour | None = None
        self._legs_visible = False

    def learn(self, now: Contour, legs_visible: bool, interval_s: float) -> None:
        if now.aspect > SLENDER_ASPECT or self.is_lowered(now, was_down=True):
            return
        known = self.contour
        if known is None or now.height > _REACH * known.height:
            known = now
        is_sinking = now.top < known.top and now.aspect > 1.03 * known.aspect
        share = 1 - math.exp(-interval_s / (_FOLLOW_SINKING_S if is_sinking else _FOLLOW_S))
        self.contour = Contour(*[a + share * (b - a) for a, b in zip(known, now, strict=True)])
        self._legs_visible = legs_visible

    def stature(self, now: Contour) -> float:
        """The person's standing height, guessed from their width where it has not been seen."""
        if self.contour and self._legs_visible:
            return self.contour.height
        known = self.contour or now
        return max(known.height, known.width / USUAL_ASPECT)

    def is_lowered(self, now: Contour, was_down: bool) -> bool:
        """Someone who only walks away gets lower in a picture too, but keeps their shape."""
        known = self.contour
        if known is None:
            return False
        unit = self.stature(now) * (_STILL_DOWN_SHARE if was_down else 1)
        return (
            known.top - now.top > _SQUAT_TOP_DROP * unit
            and known.y - now.y > _SQUAT_CENTROID_DROP * unit
            and known.height - now.height > _SQUAT_TOP_DROP * unit / 2
            and now.aspect > max(1.1 * known.aspect, USUAL_ASPECT)
            and now.area > _LEAST_AREA_SHARE * known.area
        )

    def is_lying(self, now: Contour, legs_visible: bool, was_lying: bool) -> bool:
        share = _STILL_LYING_SHARE if was_lying else 1
        known = self.contour
        if known is None:
            return legs_visible and now.aspect > _FLAT_ASPECT * share
        if not self.is_lowered(now, was_down=True):
            return False
        drop = (known.top - now.top) / self.stature(now)
        return any(drop > least * share and now.aspect > wide * share for least, wide in _LYING)
