"""The last three samples of a video, small and steadied, and what moves in them."""

import math
from collections import deque

import cv2
import numpy as np

from kinetrace.core.timing import MAX_GAP_S
from kinetrace.core.tracking.color.change import change, compare_lighting, grown
from kinetrace.core.tracking.color.sway import aligned

_REPEATED_S = 0.15
_PAINT_BLUR = (81, 5)  # Sideways, so that the room on either side fills the gap
_SWAY_SHARE = 0.0005  # Of the picture. With less change beside the people, the camera kept still


class RecentPictures:
    """One unbroken run of pictures.

    color: the latest frame.
    pictures: the latest small picture and up to two before it, as the camera stands now.
    zoom: the frame's pixels across one of the small picture's.
    people: bool, on and around everybody who was known before this picture.
    changed: bool, where the small picture is unlike the one before.
    moving: the same, without what changed only once.
    """

    def __init__(self, color: np.ndarray, picture: np.ndarray) -> None:
        self.time, self.interval_s = -math.inf, 0.0
        self.color, self.pictures = color, [picture]
        self.zoom = len(color) / len(picture)
        self.shape = picture.shape[:2]
        self.people = self.changed = self.moving = self._solid = np.zeros(self.shape, bool)
        self._past: deque[np.ndarray] = deque(maxlen=2)

    def continues_with(self, time: float, color: np.ndarray) -> bool:
        return color.shape == self.color.shape and 0 <= time - self.time <= MAX_GAP_S

    def is_repeated(self, time: float, picture: np.ndarray) -> bool:
        """A slow camera repeats its pictures, which would make every movement stutter."""
        is_soon = time - self.time < _REPEATED_S
        return is_soon and cv2.norm(picture, self.pictures[0], cv2.NORM_INF) < 2

    def add(self, time: float, color: np.ndarray, picture: np.ndarray, people: np.ndarray) -> None:
        self.interval_s = min(time - self.time, MAX_GAP_S)
        self.time, self.color, self.pictures = time, color, [picture, *self._past]
        self.people = people
        self._past.appendleft(picture)
        if len(self.pictures) == 1:
            return
        changed = _changed(picture, self.pictures[1])
        if np.count_nonzero(changed & ~people) > _SWAY_SHARE * changed.size:
            before = self.pictures[1]
            self.pictures[1:] = [aligned(each, picture, people) for each in self.pictures[1:]]
            if self.pictures[1] is not before:
                changed = _changed(picture, self.pictures[1])
        self.changed = changed
        specks_removed = cv2.medianBlur(changed.view(np.uint8), 3).view(bool)
        self.moving, self._solid = specks_removed & grown(self._solid, 3), specks_removed

    def without(self, people: np.ndarray) -> np.ndarray:
        """The frame with a bool part of the small picture painted out."""
        if not people.any():
            return self.color
        height, width, _ = self.color.shape
        mask = cv2.resize(people.view(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
        paint = cv2.resize(cv2.blur(self.pictures[0], _PAINT_BLUR), (width, height))
        return cv2.copyTo(paint, mask, self.color.copy())

    def to_small(self, points_px: np.ndarray) -> np.ndarray:
        return (points_px + 0.5) / self.zoom - 0.5


def _changed(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    return change(now, before, compare_lighting(now, before)) > 1
