"""The turned square of a picture that a network is shown."""

import math
from typing import NamedTuple, Self

import cv2
import numpy as np

_DIM, _BRIGHT = 110.0, 170.0  # Levels of a patch's brightest twentieth
_DARKEST = 12.0
_NOISY_GAIN = 2.2


class Crop(NamedTuple):
    """Its centre and side in pixels, and how far it is turned clockwise, in radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def upright(cls, centre: np.ndarray, up: np.ndarray, side: float) -> Self:
        """The crop in which the picture's direction `up` points to the top."""
        return cls(float(centre[0]), float(centre[1]), float(side), math.atan2(up[0], -up[1]))

    @property
    def centre(self) -> np.ndarray:
        return np.array(self[:2])

    def moved(self, by_px: np.ndarray) -> Self:
        return self._replace(x=self.x + float(by_px[0]), y=self.y + float(by_px[1]))

    def raised(self, sides: float) -> Self:
        """Moved towards its own top."""
        return self.moved(
            sides * self.side * np.array([math.sin(self.angle), -math.cos(self.angle)])
        )

    def shrunk(self, zoom: float) -> Self:
        """The same crop on a picture that is `zoom` times smaller."""
        x, y = ((along + 0.5) / zoom - 0.5 for along in self[:2])
        return self._replace(x=x, y=y, side=self.side / zoom)

    def distance(self, other: Self) -> float:
        """About how far the corners of the two lie apart, in sides."""
        turn = abs(math.remainder(other.angle - self.angle, math.tau))
        growth = abs(math.log(other.side / self.side))
        return math.dist(self[:2], other[:2]) / self.side + (turn + growth) / 2

    def towards(self, other: Self, share: float) -> Self:
        turn = math.remainder(other.angle - self.angle, math.tau)
        ends = zip(self, (*other[:3], self.angle + turn), strict=True)
        return type(self)(*(start + share * (end - start) for start, end in ends))

    def matrix(self, size: int) -> np.ndarray:
        """(2, 3): from the pixels of a patch of this size to the picture's."""
        cos, sin = math.cos(self.angle) * self.side, math.sin(self.angle) * self.side
        return np.array(
            [
                [cos / size, -sin / size, self.x - (cos - sin) / 2],
                [sin / size, cos / size, self.y - (sin + cos) / 2],
            ]
        )

    def to_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        """(n, 2 or more) points of a patch, in the picture's pixels. Further columns are depths."""
        matrix = self.matrix(size)
        placed = points * np.float32(self.side / size)
        placed[:, :2] = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
        return placed

    def cut(self, picture: np.ndarray, size: int, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, self.matrix(size), (size, size), None, flags, border)

    def patch(self, color: np.ndarray, size: int, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
        """A network's input: cut as MediaPipe does, and brightened if it is dim."""
        patch = self.cut(color, size, border)
        levels = patch[::8, ::8, 1].ravel()
        rank = len(levels) * 19 // 20
        level = float(np.partition(levels, rank)[rank])
        if level >= _DIM:
            return patch
        gain = _BRIGHT / max(level, _DARKEST)
        if gain > _NOISY_GAIN:
            # Brightening brings out the noise, so average it over the picture's own pixels.
            if self.side > size:
                twice = self.cut(color, 2 * size, border)
                patch = cv2.resize(twice, (size, size), interpolation=cv2.INTER_AREA)
            patch = cv2.GaussianBlur(patch, (0, 0), min(max(0.9 * size / self.side, 0.6), 3))
        return cv2.convertScaleAbs(patch, alpha=gain)
