"""Where a person stands in the picture and how large they are, held steady through a gesture."""

import math
from typing import NamedTuple

import numpy as np

from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.networks import Face

STATURE_MM = 1680.0
_FACE_MM = 160.0
_CROWN_ABOVE_FACE = 0.95  # In face sides
# A shorter outline is seated or hidden; one that reaches the picture's edge must be longer still.
_WHOLE_BODY_FACES, _CUT_BODY_FACES = 7.0, 9.0
_WHOLE_BODY_TRUNKS, _CUT_BODY_TRUNKS = 2.6, 3.5
_TRUNK_MM = 450.0
_HEAD_MM = 110.0
_RESTING_S = 0.7
_MOVING_S = 8.0
_STEP_MM = 250.0


class Stance(NamedTuple):
    """The trunk's middle and the crown's row, in pixels, and a pixel's nominal size."""

    x_px: float
    crown_px: float
    mm_per_px: float
    legs_visible: bool

    def towards(self, other: Stance, interval_s: float, at_rest: bool) -> Stance:
        """A squat or a raised arm hardly moves it, but it keeps up with a walk."""
        has_left = abs(other.x_px - self.x_px) * self.mm_per_px > _STEP_MM
        share = 1 - math.exp(-interval_s / (_RESTING_S if at_rest or has_left else _MOVING_S))
        sideways = 1.0 if has_left else max(share, 1 - math.exp(-interval_s / _RESTING_S))
        return Stance(
            self.x_px + sideways * (other.x_px - self.x_px),
            self.crown_px + share * (other.crown_px - self.crown_px),
            self.mm_per_px * (other.mm_per_px / self.mm_per_px) ** share,
            other.legs_visible if at_rest or has_left else self.legs_visible,
        )


def measure_stance(mask: np.ndarray, box: Box, face: Face | None) -> Stance:
    """The scale comes from the height if the whole body shows, else from the face or the trunk."""
    part = mask[box.slices]
    heights, widths = part.sum(axis=0), part.sum(axis=1)
    trunk = np.flatnonzero(heights > heights.max() / 2)
    x_px = box.left + float(np.average(trunk, weights=heights[trunk]))
    width_px = float(np.percentile(widths, 70))
    crown_px = box.top + float(np.argmax(widths > width_px * _HEAD_MM / _TRUNK_MM))
    if face:
        # A hand may be higher than the head, and the head may be cut off by the picture's edge.
        expected_px = face.y - _CROWN_ABOVE_FACE * face.side
        if box.top == 0 or abs(crown_px - expected_px) > face.side / 2:
            crown_px = expected_px
    height_px = max(box.bottom - crown_px, box.width / 2, 1)
    by_height, is_cut = STATURE_MM / height_px, box.bottom >= len(mask) - 1
    if face:
        is_whole = height_px > (_CUT_BODY_FACES if is_cut else _WHOLE_BODY_FACES) * face.side
        by_part = _FACE_MM / face.side
    else:
        is_whole = height_px > (_CUT_BODY_TRUNKS if is_cut else _WHOLE_BODY_TRUNKS) * width_px
        by_part = _TRUNK_MM / max(width_px, 1)
    mm_per_px = by_height if is_whole else min(by_part, by_height)
    return Stance(float(x_px), float(crown_px), float(mm_per_px), bool(is_whole))
