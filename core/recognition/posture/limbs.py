"""The stance that a picture's landmarks show. Of their z, only the sign is trusted."""

import math

import numpy as np

from kinetrace.core.landmarks import ANKLES, HIPS, SHOULDERS, VISIBLE, Joint
from kinetrace.core.recognition.posture.stance import Glimpse, Stance
from kinetrace.core.recognition.posture.upright import USUAL_ASPECT
from kinetrace.core.representation.contour import Contour

_KNEES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]

# Lengths are in shins. A thigh is as long, and the bone that is seen longest is the least
# foreshortened.
_STATURE, _TRUNK, _SHOULDER_WIDTH, _HEAD, _HIP_HEIGHT = 4.1, 1.35, 0.95, 0.7, 2.0
_UPRIGHT_THIGH, _STAYS_LOWERED_THIGH = 0.6, 0.72  # From hip down to knee: within 50 degrees or so
_KNEE_OUT = 0.4  # To one side of its hip, or towards the camera
_CROUCHED_HIP = 0.75  # Above the ankles; a chair's seat is at 1
_BENT_HIP = 1.7
_SUNK_SHARE, _STAYS_SUNK_SHARE = 0.78, 0.85  # Of the hips' height when standing; a bow leaves 0.9
_STEP = 0.25  # Feet that move this far up or down the picture are at another distance
_FOLDED_LEG = 1.0  # From hip to ankle
_BEHIND_FEET = 0.65  # With trunk and hips both this far to one side of the feet, a seat holds them
_LYING_HIP = 0.6
_LYING_DEGREES = 62  # Of the trunk from upright; people recline on sofas at up to 50
_ABOVE_KNEES = 0.35  # Shoulders no higher than this are on the ground, whichever way they point
_LEFT_PLACE = 0.7
_SIZE_S = 0.4


class Limbs:
    """Reads one person's landmarks (33, 4), sample after sample."""

    def __init__(self) -> None:
        self._shin_px = self._leg_px = 0.0
        self._feet_px = math.inf
        self._is_down = False
        self._down_at_px = np.zeros(2)

    def glimpse(self, body: np.ndarray, interval_s: float) -> Glimpse:
        points, is_seen = body[:, :2].astype(float) * (1, -1), body[:, 3] > VISIBLE
        neck, pelvis = points[SHOULDERS].mean(axis=0), points[HIPS].mean(axis=0)
        has_hips = bool(is_seen[HIPS].any() and np.isfinite(pelvis).all())
        has_knee = is_seen[_KNEES] & has_hips
        has_ankle = is_seen[ANKLES] & has_knee
        hips, knees, ankles = points[HIPS], points[_KNEES], points[ANKLES]
        sizes = [math.dist(*points[SHOULDERS]) / _SHOULDER_WIDTH, 1.0]
        sizes += [math.dist(neck, pelvis) / _TRUNK] * has_hips
        sizes += map(math.dist, hips[has_knee], knees[has_knee], strict=True)
        sizes += map(math.dist, knees[has_ankle], ankles[has_ankle], strict=True)
        share = -math.expm1(-interval_s / _SIZE_S) if self._shin_px else 1
        shin_px = self._shin_px = self._shin_px + share * (max(sizes) - self._shin_px)

        stance = Stance.UNKNOWN
        if has_knee.any():
            forward_px = (body[HIPS, 2] - body[_KNEES, 2])[has_knee].max()
            aside_px = np.abs(knees - hips)[has_knee, 0].max()
            # Another program's landmark file may have no z.
            knees_are_out = max(forward_px, aside_px) > _KNEE_OUT * max(sizes) or forward_px == 0
            has_sunk = any(has_ankle) and self._has_sunk(pelvis[1], ankles[has_ankle, 1].min())
            neck_at, knees_at, ankles_at = (
                (each - pelvis) / max(sizes) for each in (neck, knees[has_knee], ankles[has_ankle])
            )
            stance = self._stance(neck_at, knees_at, ankles_at, knees_are_out, has_sunk)
        if stance is not Stance.UNKNOWN:
            self._is_down, self._down_at_px = stance is not Stance.UPRIGHT, neck
        elif math.dist(neck, self._down_at_px) > _LEFT_PLACE * shin_px and not has_knee.any():
            self._is_down = False

        x, y = pelvis if has_hips else neck - (0, _TRUNK * shin_px)
        shows_feet = bool(has_ankle.any())
        bottom = ankles[has_ankle, 1].min() if shows_feet else y - _HIP_HEIGHT * shin_px
        top = max(neck[1] + _HEAD * shin_px, bottom + shin_px)
        stature = _STATURE * shin_px
        width = USUAL_ASPECT * stature
        contour = Contour(x, y, 0.0, top, bottom, width, width * stature)
        if stance is Stance.UNKNOWN and not self._is_down:
            stance = Stance.UPRIGHT
        return Glimpse(stance, contour, stature, shows_feet)

    def _has_sunk(self, hips_px: float, feet_px: float) -> bool:
        """Whether the hips are well below where they stood, over feet that have stayed."""
        leg_px = hips_px - feet_px
        if not self._is_down and abs(feet_px - self._feet_px) > _STEP * self._shin_px:
            self._feet_px, self._leg_px = feet_px, leg_px
        self._leg_px = max(self._leg_px, min(leg_px, _HIP_HEIGHT * self._shin_px))
        return leg_px < (_STAYS_SUNK_SHARE if self._is_down else _SUNK_SHARE) * self._leg_px

    def _stance(
        self,
        neck: np.ndarray,
        knees: np.ndarray,
        ankles: np.ndarray,
        knees_are_out: bool,
        has_sunk: bool,
    ) -> Stance:
        """From the places of the neck and of the knees and ankles in view, about the pelvis."""
        thigh = -knees[:, 1].min()
        is_low = thigh < (_STAYS_LOWERED_THIGH if self._is_down else _UPRIGHT_THIGH)
        hip_height = -ankles[:, 1].min() if len(ankles) else thigh + 1
        is_flat = math.degrees(math.atan2(abs(neck[0]), neck[1])) > _LYING_DEGREES
        if is_low and (
            (hip_height < _LYING_HIP and (is_flat or neck[1] < knees[:, 1].max() + _ABOVE_KNEES))
            or (is_flat and not len(ankles) and neck[0] * knees[:, 0].mean() < 0)
        ):
            return Stance.LYING
        # A camera that looks down shortens upright thighs too, but sees their knees farther away.
        if not ((is_low and knees_are_out) or (has_sunk and hip_height < _BENT_HIP)):
            return Stance.UPRIGHT
        if not len(ankles):
            return Stance.UNKNOWN  # Knees at the picture's edge are guessed too short
        if hip_height < _CROUCHED_HIP and np.hypot(*ankles.T).max() < _FOLDED_LEG:
            return Stance.CROUCHED
        feet_x = ankles[:, 0].mean()
        behind = min(abs(feet_x), abs(feet_x - neck[0])) if feet_x * (feet_x - neck[0]) > 0 else 0
        return Stance.SEATED if behind > _BEHIND_FEET else Stance.LOWERED
