"""How well the picture holds the person: too close, cut by its edge, legs hidden."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.people import Problem
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.planes import Plane

TOO_CLOSE_MM = 750
KNEE_HEIGHT_MM = 420
WHOLE_BODY_MM = 1350
_SIDE_MARGIN = 0.015  # Of the width: a Kinect v1 leaves its last columns blank
_LEGS_S, _CLOSE_S, _CUT_S = 1.2, 0.3, 0.5  # Longer than a jump, a lean and a swipe past the edge
_RAISED_ARMS_MM = 250
_LIFTED_FEET_MM = 200
_ALONE_RATIO = 1.3  # Of all readings to the person's: a cut-out has a few scraps
_BLOCKED_MM, _BLOCKED_SHARE = 0.8 * TOO_CLOSE_MM, 0.4


class _Steady:
    """A truth value that changes only once the evidence has been against it for a while."""

    def __init__(self, patience_s: float) -> None:
        self._patience_s = patience_s
        self.value: bool | None = None
        self._doubted_s = 0.0

    def update(self, evidence: bool, elapsed_s: float) -> bool:
        self._doubted_s = 0.0 if evidence == self.value else self._doubted_s + elapsed_s
        if self.value is None or self._doubted_s > self._patience_s:
            self.value, self._doubted_s = bool(evidence), 0.0
        return self.value


class Framing:
    """Judges one track, steadily: a jump or a hand at the edge changes nothing."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._legs, self._close, self._cut = _Steady(_LEGS_S), _Steady(_CLOSE_S), _Steady(_CUT_S)
        self._feet_mm = -np.inf

    def judge(
        self,
        cells: np.ndarray,
        mask: np.ndarray,
        box: Sequence[int],
        heights_mm: np.ndarray,
        distance_mm: float,
        floor: Plane | None,
        elapsed_s: float,
    ) -> tuple[bool, Problem | None]:
        """Whether the legs are visible, and what to tell the user. Heights are from the camera."""
        left, top, width, height = box
        rows, columns = self._lattice.shape
        at_bottom = top + height >= rows
        lowest = float(heights_mm.min())
        if floor and distance_mm < floor.reach_mm:
            shows_legs = lowest + floor.distance_mm < KNEE_HEIGHT_MM
        else:
            # Raised arms add to the height, so a body that showed no legs must show more.
            # And one that showed them may bend or squat, for as long as its feet stay as low.
            needed_mm = WHOLE_BODY_MM + _RAISED_ARMS_MM * (self._legs.value is False)
            if heights_mm.max() - lowest > needed_mm:
                self._feet_mm = lowest
            shows_legs = lowest < self._feet_mm + _LIFTED_FEET_MM or self._stands_alone(
                cells, mask, at_bottom, distance_mm
            )
        legs_visible = self._legs.update(shows_legs, elapsed_s)
        margin = _SIDE_MARGIN * columns
        at_edge = top == 0 or left < margin or left + width > columns - margin
        is_cut = self._cut.update(at_edge or (at_bottom and not legs_visible), elapsed_s)
        if self._close.update(distance_mm < TOO_CLOSE_MM, elapsed_s):
            return legs_visible, Problem.TOO_CLOSE
        return legs_visible, Problem.PARTLY_OUT if is_cut else None

    def _stands_alone(
        self, cells: np.ndarray, mask: np.ndarray, at_bottom: bool, distance_mm: float
    ) -> bool:
        """Whether nothing is in the picture that could hide legs, and the view is tall enough."""
        view_mm = len(cells) * self._lattice.pitch * distance_mm
        is_alone = np.count_nonzero(cells > 0) < _ALONE_RATIO * np.count_nonzero(mask)
        return bool(is_alone) and (not at_bottom or view_mm > 1.2 * WHOLE_BODY_MM)


def is_view_blocked(cells: np.ndarray) -> bool:
    """Whether something right in front of the lens fills much of the picture."""
    return bool(np.count_nonzero((cells > 0) & (cells < _BLOCKED_MM)) > _BLOCKED_SHARE * cells.size)
