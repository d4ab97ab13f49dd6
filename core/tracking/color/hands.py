"""A person's fingers, wherever a hand is in use and large enough."""

import math

import numpy as np

from kinetrace.core.landmarks import HAND_POINTS, WRISTS, Joint
from kinetrace.core.tracking.color.anatomy import LITTLE_FINGERS, is_inside, is_raised
from kinetrace.core.tracking.color.gate import Gate
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.hand import (
    Hand,
    crop_around_hand,
    find_hand,
    recrop_hand,
)
from kinetrace.core.tracking.color.video import RecentPictures

_HAND_MM, _LEAST_HAND_PX = 185.0, 14.0
# For this long, a small hand's fingers and everybody's in a crowd are only carried along.
_SMALL_HAND_PX, _SMALL_S, _CROWDED_S = 40.0, 0.09, 0.3
_ROUGH_CROP_MM = 380.0
# The pose cannot tell which way a fist points, so a still hand is tried upright and on each side.
_FIST_CROP_MM, _FIST_ANGLES = 280.0, (0.0, 1.3, -1.3)
_LEAST_VISIBILITY = 0.2
_HANGING_MM = 340.0  # Below the shoulder; a hand at the elbow's height is about 270
_HANGING_SLOPE = math.tan(math.radians(35))
_PRESENT, _WORTH_A_SECOND_TRY = 0.5, 0.02
_SAME_PLACE, _WITHIN_REACH = 0.1, 0.35  # In sides of the crop
_OWN_WRIST_MM, _SAME_HAND_MM = 170.0, 40.0
_GATE_SIZE, _LEAST_CHANGED_PX = 48, 3
# After three misses in a row a hand is hidden or blurred. A raised one may soon be clear again.
_PATIENT_MISSES, _RETRY_RAISED_S, _RETRY_LOW_S = 3, 0.19, 0.6


class Hands:
    """Each hand is sought at its own arm's wrist, which is what makes it the left or the right."""

    def __init__(self) -> None:
        self._hands = [_Hand(side) for side in range(2)]

    def step(
        self, video: RecentPictures, body: np.ndarray, px_per_mm: float, is_crowded: bool
    ) -> np.ndarray | None:
        """As in `Landmarks.hands`."""
        for hand in self._hands:
            hand.step(video, body, px_per_mm, is_crowded)
        left, right = (hand.points for hand in self._hands)
        if left is None and right is None:
            return None
        points = np.full((2, HAND_POINTS, 3), np.nan, np.float32)
        for side, found in enumerate((left, right)):
            if found is not None:
                points[side] = found
        if np.abs(points[0, :, :2] - points[1, :, :2]).mean() < _SAME_HAND_MM * px_per_mm:
            farther = int(np.linalg.norm(points[:, 0, :2] - body[WRISTS, :2], axis=1).argmax())
            points[farther] = np.nan
        return points


class _Hand:
    def __init__(self, side: int) -> None:
        self.points: np.ndarray | None = None
        self._side, self._fist_tries = side, 0
        self._gate: Gate | None = None
        self._palm_px = np.zeros(2)
        self._sought_at, self._misses = -math.inf, 0

    def step(
        self, video: RecentPictures, body: np.ndarray, px_per_mm: float, is_crowded: bool
    ) -> None:
        side, time, color = self._side, video.time, video.color
        wrist = body[WRISTS[side], :2]
        palm = (2 * body[Joint.LEFT_INDEX + side, :2] + body[LITTLE_FINGERS[side], :2]) / 3
        if not (is_inside(palm, color.shape) and _is_in_use(body, side, px_per_mm)):
            self.points, self._gate, self._misses = None, None, 0
            return
        rough = Crop.upright(palm, palm - wrist, _ROUGH_CROP_MM * px_per_mm).raised(0.1)
        step_px = palm - self._palm_px
        step = float(np.linalg.norm(step_px)) / rough.side
        is_in_place = self._gate is not None and step < _WITHIN_REACH
        is_small = _HAND_MM * px_per_mm < _SMALL_HAND_PX
        if time - self._sought_at < (_CROWDED_S if is_crowded else _SMALL_S * is_small):
            if self.points is not None:
                self.points = self.points + np.array([*step_px, 0], np.float32)
            self._palm_px = palm
            return
        raised = is_raised(body, px_per_mm)[side]
        retry_s = _RETRY_RAISED_S if raised else _RETRY_LOW_S
        if raised and step < _SAME_PLACE and self._misses and self._fist_tries < len(_FIST_ANGLES):
            rough = Crop(
                palm[0], palm[1], _FIST_CROP_MM * px_per_mm, _FIST_ANGLES[self._fist_tries]
            )
            self._fist_tries += 1
        elif (self._misses >= _PATIENT_MISSES and time - self._sought_at < retry_s) or (
            is_in_place and self._gate and self._gate.changed_pixels(video) < _LEAST_CHANGED_PX
        ):
            return
        hand = None
        if self.points is not None and is_in_place:
            # The pose's hand trembles, so a small step of it is no reason to move the crop.
            crop = crop_around_hand(self.points)
            hand = find_hand(color, crop if step < _SAME_PLACE else crop.moved(step_px))
        if hand is None or hand.presence < _PRESENT:
            hand = _seek(color, rough, may_try_twice=hand is None)
        is_own = math.dist(hand.points[0, :2], wrist) < _OWN_WRIST_MM * px_per_mm
        self.points = hand.points if is_own and hand.presence >= _PRESENT else None
        self._misses = self._misses + 1 if self.points is None else 0
        if self.points is not None or step >= _SAME_PLACE:
            self._fist_tries = 0
        watched = rough if self.points is None else crop_around_hand(self.points)
        self._gate, self._palm_px, self._sought_at = Gate(video, watched, _GATE_SIZE), palm, time


def _seek(color: np.ndarray, rough: Crop, may_try_twice: bool) -> Hand:
    hand = find_hand(color, recrop_hand(color, rough))
    if may_try_twice and _WORTH_A_SECOND_TRY < hand.presence < _PRESENT:
        return find_hand(color, crop_around_hand(hand.points))
    return hand


def _is_in_use(body: np.ndarray, side: int, px_per_mm: float) -> bool:
    """A hand that hangs is not. One that rests on a lap or a table may yet lift a finger."""
    shoulder, elbow, wrist = body[Joint.LEFT_SHOULDER + side :: 2][:3]
    across, down = wrist[:2] - elbow[:2]
    hangs = wrist[1] - shoulder[1] > _HANGING_MM * px_per_mm and abs(across) < _HANGING_SLOPE * down
    is_large = _HAND_MM * px_per_mm >= _LEAST_HAND_PX
    return bool(is_large and wrist[3] >= _LEAST_VISIBILITY and not hangs)
