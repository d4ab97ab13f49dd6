"""Colour video as points for the sampler: what moves, raised from a plain figure that never does.

No distance is measured. The points say where around the body the picture changes, and how clearly,
but not whether it turns lighter or darker, so that clothes and rooms drop out.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from kinetrace.core.tracking.color.body_frame import STATURE_MM, BodyFrame
from kinetrace.core.tracking.color.change import change, compare_lighting
from kinetrace.core.tracking.color.video import RecentPictures

SPACING_MM = 24.0
_COLUMNS, _ROWS = 85, 94
_ABOVE_CROWN_MM = 520.0
_RAISED_MM = 450.0
_FAINT, _CLEAR = 0.6, 2.6  # In thresholds of change
_LEAST_STRENGTH = 0.1
_SAMPLES_REACH = np.ones((21, 21), np.uint8)  # How far a hand gets between samples, either way

_X_MM, _Y_MM = np.meshgrid(
    (np.arange(_COLUMNS, dtype=np.float32) - _COLUMNS // 2) * SPACING_MM,
    STATURE_MM + _ABOVE_CROWN_MM - np.arange(_ROWS, dtype=np.float32) * SPACING_MM,
)
# It gives the sampler a body to stand its cube on.
_FIGURE = (np.abs(_X_MM) < 170) & (_Y_MM > 0) & (_Y_MM < STATURE_MM)

_View = tuple[np.ndarray, np.ndarray]  # A whole picture, and its part around the body


def motion_points(video: RecentPictures, frame: BodyFrame, own: np.ndarray) -> np.ndarray:
    """float32 (n, 3) in millimetres, for the latest picture.

    own: bool, the part of the small picture whose changes are this person's.
    """
    strength = _strength(video, frame) if (video.changed & own).any() else None
    if strength is None:
        return _STILL_POINTS
    strength *= _around_body(own.view(np.uint8), frame, video.zoom)
    return _points(_RAISED_MM * strength)


def _strength(video: RecentPictures, frame: BodyFrame) -> np.ndarray | None:
    if len(video.pictures) < 3:
        return None
    now, before, earlier = (
        (picture, _around_body(picture, frame, video.zoom)) for picture in video.pictures
    )
    last_step = _change_between(now, before)
    if cv2.countNonZero(_graded(last_step)) == 0:
        return None
    # Unlike both earlier pictures is where the arm is now, and not where it was.
    strength = _graded(np.minimum(last_step, _change_between(now, earlier)))
    # A light or a cut changes the picture once, and an arm goes on changing it.
    was_moving = _graded(_change_between(before, earlier)) > 0
    return strength * cv2.dilate(was_moving.view(np.uint8), _SAMPLES_REACH)


@dataclass(frozen=True, slots=True)
class Warp:
    """For training: the same gesture, made elsewhere around the body and in other clothes.

    matrix: (2, 3), moves the lattice's cells.
    contrast: multiplies how far they are raised.
    """

    matrix: np.ndarray
    contrast: float

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Self:
        chest = np.array([_COLUMNS // 2, (_ABOVE_CROWN_MM + 330) / SPACING_MM])
        turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 10), 1)[:, :2]
        linear = turn * np.exp(rng.normal(0, 0.17, 2))
        shift = chest - linear @ chest + rng.normal(0, 75 / SPACING_MM, 2)
        return cls(np.column_stack([linear, shift]), float(np.exp(rng.normal(0, 0.35))))

    def apply(self, points_mm: np.ndarray) -> np.ndarray:
        """The points of `motion_points`, with the figure left where it is."""
        x, y, z = points_mm[points_mm[:, 2] < 0].T.astype(np.float32)
        rows = np.rint((_Y_MM[0, 0] - y) / SPACING_MM).astype(int).clip(0, _ROWS - 1)
        columns = np.rint((x - _X_MM[0, 0]) / SPACING_MM).astype(int).clip(0, _COLUMNS - 1)
        raised_mm = np.zeros_like(_X_MM)
        raised_mm[rows, columns] = -self.contrast * z
        return _points(
            cv2.warpAffine(raised_mm, self.matrix, (_COLUMNS, _ROWS), flags=cv2.INTER_NEAREST)
        )


def _points(raised_mm: np.ndarray) -> np.ndarray:
    shown = np.flatnonzero(_FIGURE | (raised_mm > 0))
    return np.column_stack([_X_MM.take(shown), _Y_MM.take(shown), -raised_mm.take(shown)])


_STILL_POINTS = _points(np.zeros_like(_X_MM))


def _change_between(new: _View, old: _View) -> np.ndarray:
    return change(new[1], old[1], compare_lighting(new[0], old[0]))


def _graded(changes: np.ndarray) -> np.ndarray:
    """From 0 to 1, without specks."""
    strength = cv2.blur(((changes - _FAINT) / (_CLEAR - _FAINT)).clip(0, 1), (3, 3))
    return cv2.threshold(strength, _LEAST_STRENGTH, 0, cv2.THRESH_TOZERO)[1]


def _around_body(picture: np.ndarray, frame: BodyFrame, zoom: float) -> np.ndarray:
    """A small picture on a lattice around the body, at the same scale however near they are."""
    mm_per_px = frame.mm_per_px * zoom
    step_px = SPACING_MM / mm_per_px
    if step_px > 1.5:
        picture = cv2.blur(picture, (round(step_px),) * 2)
    left_px = (frame.x_px + 0.5) / zoom - 0.5 - _COLUMNS // 2 * step_px
    top_px = frame.crown_px / zoom - _ABOVE_CROWN_MM / mm_per_px
    return cv2.warpAffine(
        picture,
        np.array([[step_px, 0, left_px], [0, step_px, top_px]]),
        (_COLUMNS, _ROWS),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )
