"""One body's outline, carried from frame to frame between the looks of the networks."""

from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.change import change, compare_lighting
from kinetrace.core.tracking.color.look import Outline, best_piece
from kinetrace.core.tracking.color.tracking.kalman import Kalman
from kinetrace.core.tracking.color.tracking.meanshift import Appearance, mean_shift

_CENTRE_ERROR = 0.02  # In body sizes
_LIKELY = 0.15
_STRONG_CHANGE = 2.0  # More than a shadow usually makes


@dataclass(frozen=True, slots=True)
class Means:
    """The aids to finding a person. benchmarks/color.py measures what each adds."""

    face: bool = True
    mean_shift: bool = True
    kalman: bool = True


class Room:
    """The picture without the person, wherever that has been seen."""

    def __init__(self, picture: np.ndarray) -> None:
        self.picture = picture.copy()
        self.known = np.zeros(picture.shape[:2], bool)

    def learn(self, picture: np.ndarray, hidden: np.ndarray) -> None:
        gains = compare_lighting(picture, self.picture).gains
        self.picture = cv2.transform(self.picture, np.diag(gains))
        cv2.copyTo(picture, (~hidden).view(np.uint8), self.picture)
        self.known |= ~hidden

    def difference(self, picture: np.ndarray) -> np.ndarray:
        return change(picture, self.picture, compare_lighting(picture, self.picture))


class Body:
    """mask, box, centre_px: where the body is now, on the small picture."""

    def __init__(self, picture: np.ndarray, outline: Outline, means: Means) -> None:
        self._means = means
        self._room = Room(picture)
        self.mask, self.box = outline.mask, outline.box
        self.centre_px = _centre(outline.mask)
        self._kalman = Kalman(self.centre_px, self.size_px)
        self._seen_picture = picture
        self.settle(picture, outline.mask)

    @property
    def size_px(self) -> float:
        return max(self.box.width, self.box.height)

    @property
    def changed_share(self) -> float:
        """How unlike the last look's outline the body has become: 0 the same, 1 wholly."""
        return np.count_nonzero(self.mask ^ self._seen_mask) / (2 * np.count_nonzero(self.mask))

    def without_room(self, picture: np.ndarray, outline: Outline) -> np.ndarray | None:
        """The outline less any furniture that the network has newly taken into it."""
        same = self._room.known & (self._room.difference(picture) < 1) & ~grown(self.mask, 1)
        piece = best_piece(outline.mask & ~_opened(same), self.mask)
        return piece if piece is not None and self.is_much(piece) else None

    def against_room(self, picture: np.ndarray) -> np.ndarray | None:
        """The part of the body that is unlike the known room behind it, if that is much of it."""
        unlike = self.mask & self._room.known & (self._room.difference(picture) > 1)
        piece = best_piece(_opened(unlike), self.mask)
        return piece if piece is not None and self.is_much(piece) else None

    def is_much(self, part: np.ndarray) -> bool:
        return bool(np.count_nonzero(part) > np.count_nonzero(self.mask) / 3)

    def settle(self, picture: np.ndarray, mask: np.ndarray) -> None:
        """Take `mask` as the truth about this picture."""
        self._place(mask)
        # The network may miss a limb, so only what has kept still since the last look is the room.
        self._room.learn(picture, grown(mask, 2) | grown(self._changed_since_look(picture), 1))
        self._seen_picture, self._seen_mask, self._seen_centre_px = picture, mask, _centre(mask)
        if self._means.mean_shift:
            self._appearance = Appearance(picture, mask, self.box)
            self._window_px = (1.3 * self.box.width, 1.15 * self.box.height)
            likeness = self._appearance.likeness(picture)
            peak_px = mean_shift(likeness, self._seen_centre_px, self._window_px)
            self._peak_offset_px = peak_px - self._seen_centre_px

    def rest(self) -> None:
        """Nothing has changed, so the outline stands and the body has no speed."""
        self._kalman = Kalman(self.centre_px, self.size_px)

    def follow(self, picture: np.ndarray, interval_s: float, moving: np.ndarray) -> bool:
        """Move the outline to this picture. False if nothing is left of it."""
        centre_px = self.centre_px
        if self._means.kalman:
            centre_px = self._kalman.predict(interval_s, self.size_px)
        if self._means.mean_shift:
            likeness, offset_px = self._appearance.likeness(picture), self._peak_offset_px
            centre_px = mean_shift(likeness, centre_px + offset_px, self._window_px) - offset_px
        carried = guessed = _shifted(self._seen_mask, centre_px - self._seen_centre_px)
        if self._means.mean_shift:
            guessed = grown(carried, 1) & (likeness > _LIKELY)

        # What has not changed since the look is what it was. What has is the body if it is unlike
        # the room; and where the room has never been seen, the moved outline must tell.
        changed = self._changed_since_look(picture)
        unlike = self._room.difference(picture)
        known, is_new = self._room.known, (unlike > _STRONG_CHANGE) | (carried & (unlike > 1))
        is_body = (known & is_new) | (~known & guessed)
        mask = (changed & is_body) | (~changed & self._seen_mask)
        mask = cv2.medianBlur(mask.view(np.uint8), 3).view(bool)
        piece = best_piece(mask, liking(carried | self.mask, moving))
        if piece is None:
            return False
        self._place(piece)
        self.centre_px = _centre(piece)
        if self._means.kalman:
            self.centre_px = self._kalman.correct(self.centre_px, _CENTRE_ERROR * self.size_px)
        return True

    def _changed_since_look(self, picture: np.ndarray) -> np.ndarray:
        seen = self._seen_picture
        return change(picture, seen, compare_lighting(picture, seen)) > 1

    def _place(self, mask: np.ndarray) -> None:
        self.mask, self.box = mask, Box.of(mask) or self.box


def liking(body: np.ndarray, moving: np.ndarray) -> np.ndarray:
    """Weights for choosing between pieces: where the body was, and most of all where it moves."""
    return body.view(np.uint8) + 4 * (body & moving).view(np.uint8)


def grown(mask: np.ndarray, by_px: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _square(by_px)).view(bool)


def _opened(mask: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _square(1)).view(bool)


def _square(radius_px: int) -> np.ndarray:
    return np.ones((2 * radius_px + 1,) * 2, np.uint8)


def _centre(mask: np.ndarray) -> np.ndarray:
    moments = cv2.moments(mask.view(np.uint8))
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def _shifted(mask: np.ndarray, by_px: np.ndarray) -> np.ndarray:
    matrix = np.column_stack([np.eye(2), by_px])
    moved = cv2.warpAffine(mask.view(np.uint8), matrix, mask.shape[::-1], flags=cv2.INTER_NEAREST)
    return moved.view(bool)
