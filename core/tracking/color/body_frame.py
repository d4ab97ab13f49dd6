"""Where a person stands in the picture and how large they are, held steady through a gesture."""

import math
from typing import NamedTuple, Self

import numpy as np

from kinetrace.core.landmarks import ANKLES, HIPS, SHOULDERS, VISIBLE
from kinetrace.core.tracking.color.anatomy import EYES, middle, px_per_mm

STATURE_MM = 1680.0
# As the outlines on which the format-1 models were trained had them: with the toes and their shadow
_CROWN_ABOVE_EYES_MM, _SOLE_BELOW_ANKLE_MM = 105.0, 170.0
_STRAIGHT_LEG_MM, _UPRIGHT_TRUNK_MM = 585.0, 380.0  # Anyone with less sits or bends
_RESTING_S = 0.7
_MOVING_S = 8.0
_STEP_MM = 250.0


class BodyFrame(NamedTuple):
    """The trunk's middle and the crown's row, in pixels, and a pixel's nominal size."""

    x_px: float
    crown_px: float
    mm_per_px: float
    legs_visible: bool

    @classmethod
    def of(cls, body: np.ndarray, picture_height: int) -> Self:
        """The scale comes from the height if they stand in full view, else from the upper body."""
        scale = px_per_mm(body)
        x_px = float(middle(body, SHOULDERS)[0] + middle(body, HIPS)[0]) / 2
        crown_px = float(middle(body, EYES)[1]) - _CROWN_ABOVE_EYES_MM * scale
        ankle_px = float(body[ANKLES, 1].max())
        height_px = ankle_px + _SOLE_BELOW_ANKLE_MM * scale - crown_px
        is_whole = (
            ankle_px < picture_height
            and body[ANKLES, 3].max() > VISIBLE
            and ankle_px - middle(body, HIPS)[1] > _STRAIGHT_LEG_MM * scale
            and middle(body, HIPS)[1] - middle(body, SHOULDERS)[1] > _UPRIGHT_TRUNK_MM * scale
        )
        mm_per_px = STATURE_MM / height_px if is_whole else 1 / scale
        return cls(x_px, crown_px, mm_per_px, bool(is_whole))

    def towards(self, other: Self, interval_s: float, at_rest: bool) -> BodyFrame:
        """A squat or a raised arm hardly moves it, but it keeps up with a walk."""
        has_left = abs(other.x_px - self.x_px) * self.mm_per_px > _STEP_MM
        share = 1 - math.exp(-interval_s / (_RESTING_S if at_rest or has_left else _MOVING_S))
        sideways = 1.0 if has_left else max(share, 1 - math.exp(-interval_s / _RESTING_S))
        return BodyFrame(
            self.x_px + sideways * (other.x_px - self.x_px),
            self.crown_px + share * (other.crown_px - self.crown_px),
            self.mm_per_px * (other.mm_per_px / self.mm_per_px) ** share,
            other.legs_visible if at_rest or has_left else self.legs_visible,
        )
