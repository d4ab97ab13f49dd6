"""The outline of one person, between the pose network's masks and where that network fails."""

import cv2
import numpy as np

from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.change import change, compare_lighting, grown
from kinetrace.core.tracking.color.meanshift import Appearance, mean_shift

_ROOM_MARGIN_PX = 4
_LEAST_AREA, _MOST_AREA = 0.35, 3.0  # In areas of the last outline
_LEAST_LIKENESS, _DISTINCTIVE = 0.2, 0.9
_STRONG_CHANGE = 1.6  # More than a shadow usually makes


class Silhouette:
    """Everything is on the small picture, and `anchor_px` is any point that moves with the body."""

    def __init__(self, picture: np.ndarray) -> None:
        self._room = picture.copy()
        self._is_room_known = np.zeros(picture.shape[:2], bool)

    def learn(
        self, picture: np.ndarray, outline: np.ndarray, anchor_px: np.ndarray, people: np.ndarray
    ) -> None:
        """Take the network's outline as the truth about the body's colours and the room's."""
        self._outline, self._anchor_px = outline, anchor_px
        box = Box.of(outline) or Box.around(anchor_px[0], anchor_px[1], 1, 1)
        self._appearance = Appearance(picture, outline, box)
        self._window_px = (1.3 * box.width, 1.15 * box.height)
        likeness = self._appearance.likeness(picture)
        peak_px = mean_shift(likeness, np.array(box.centre), self._window_px)
        self._peak_offset_px = peak_px - anchor_px
        beside = ~(grown(outline, _ROOM_MARGIN_PX) | people)
        cv2.copyTo(picture, beside.view(np.uint8), self._room)
        self._is_room_known |= beside

    def at(self, anchor_px: np.ndarray) -> np.ndarray:
        """uint8: the last outline, moved along with the anchor."""
        shift = np.column_stack([np.eye(2), anchor_px - self._anchor_px])
        size = self._outline.shape[::-1]
        return cv2.warpAffine(self._outline.view(np.uint8), shift, size, flags=cv2.INTER_NEAREST)

    def shifted(self, picture: np.ndarray, anchor_px: np.ndarray) -> np.ndarray:
        """Where mean-shift takes an anchor that was expected here."""
        likeness, offset_px = self._appearance.likeness(picture), self._peak_offset_px
        return mean_shift(likeness, anchor_px + offset_px, self._window_px) - offset_px

    def against_room(
        self, picture: np.ndarray, near: np.ndarray, others: np.ndarray
    ) -> np.ndarray | None:
        """A piece that is unlike the room, has the body's size and colours, and touches `near`.

        The network often loses someone who crouches or lies on the floor.
        """
        likeness = self._appearance.likeness(picture)
        unlike = change(picture, self._room, compare_lighting(picture, self._room))
        differs = (unlike > _STRONG_CHANGE) | ((unlike > 1) & (likeness > 0.5))
        body = np.where(self._is_room_known, differs, likeness > 0.5) & ~others
        body = cv2.medianBlur(body.view(np.uint8), 3).view(bool)
        _, pieces = cv2.connectedComponents(grown(body, 1).view(np.uint8))
        touching = pieces[body & near]
        if len(touching) == 0:
            return None
        piece = body & (pieces == np.bincount(touching).argmax())
        # Where the room has never been seen, only colours that it lacks elsewhere are evidence.
        is_sure = self._is_room_known | (likeness > _DISTINCTIVE)
        area = np.count_nonzero(piece & is_sure) / (self._outline.sum() + 1)
        is_body = _LEAST_AREA < area < _MOST_AREA and likeness[piece].mean() > _LEAST_LIKENESS
        return piece if is_body else None
