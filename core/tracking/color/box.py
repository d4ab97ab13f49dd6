"""Rectangles in a picture."""

from typing import NamedTuple, Self

import cv2
import numpy as np


class Box(NamedTuple):
    """Edges in pixels. `right` and `bottom` lie just outside; any may lie off the picture."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, mask: np.ndarray) -> Self | None:
        """Around all that is true in a bool picture."""
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        return cls(left, top, left + width, top + height) if width else None

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Self:
        left, top = round(x - width / 2), round(y - height / 2)
        return cls(left, top, left + max(1, round(width)), top + max(1, round(height)))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        return np.s_[max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)]

    def overlap(self, other: Box) -> Box | None:
        shared = Box(
            *map(max, self[:2], other[:2], strict=False),
            *map(min, self[2:], other[2:], strict=False),
        )
        return shared if shared.width > 0 and shared.height > 0 else None
