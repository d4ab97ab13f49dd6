"""What every source delivers."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import cv2
import numpy as np

from kinetrace.core.landmarks import Poses

KINECT_V1_FOCAL_PER_WIDTH = 285 / 320


class Modality(StrEnum):
    """What a frame offers to recognise from. A model is trained for one of these."""

    DEPTH = "depth"
    RELATIVE_DEPTH = "relative-depth"
    COLOR = "color"

    @property
    def in_words(self) -> str:
        return {
            Modality.DEPTH: "depth in millimetres",
            Modality.RELATIVE_DEPTH: "depth without a metric scale",
            Modality.COLOR: "colour video",
        }[self]


@dataclass(frozen=True, slots=True)
class Intrinsics:
    """A camera's lens, in pixels. `distortion` is in OpenCV's order, or empty."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()

    @classmethod
    def pinhole(cls, width: int, height: int, focal_px: float | None = None) -> Intrinsics:
        """A centred lens without distortion, with a Kinect v1's field of view unless stated."""
        focal_px = focal_px or KINECT_V1_FOCAL_PER_WIDTH * width
        return cls(width, height, focal_px, focal_px, (width - 1) / 2, (height - 1) / 2)


@dataclass(frozen=True, slots=True)
class ColorCamera:
    """The colour camera beside a depth camera.

    What the depth camera sees at p (millimetres; x rightwards, y downwards, z ahead), this one
    sees at `rotation` @ p + `translation_mm`. The rotation's nine numbers run row by row.
    """

    intrinsics: Intrinsics
    rotation: tuple[float, ...]
    translation_mm: tuple[float, ...]


@lru_cache(maxsize=4)
def ray_table(lens: Intrinsics) -> np.ndarray:
    """Each pixel's undistorted ray, as float32 (height, width, 2): x/z rightwards, y/z downwards.

    The table is shared between callers, who must not write to it.
    """
    pixels = np.dstack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)))
    if not any(lens.distortion):
        return ((pixels - (lens.cx, lens.cy)) / (lens.fx, lens.fy)).astype(np.float32)
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    # OpenCV's default of five iterations leaves a wide lens's edge up to 7 px off.
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 0.01)
    points = pixels.reshape(-1, 1, 2).astype(np.float32)
    rays = cv2.undistortPoints(points, matrix, np.array(lens.distortion), criteria=until)
    return rays.reshape(lens.height, lens.width, 2)


@dataclass(frozen=True, slots=True)
class Frame:
    """One moment of a source, never mirrored: a person facing us has their right arm on our left.

    time: seconds from the source's first frame.
    depth: uint16 (height, width) in millimetres, 0 where unknown; None from a colour camera.
    color: uint8 (height, width, 3) RGB, of any size and not registered to the depth; or None.
    intrinsics: the depth lens. None means that the depth has no metric scale: larger is
        farther, 0 is unknown, and nothing more is known.
    poses: a landmark file has these in place of pictures. It counts as colour.
    color_camera: how the colour beside the depth was taken, where the camera says.
    """

    time: float
    depth: np.ndarray | None = None
    color: np.ndarray | None = None
    intrinsics: Intrinsics | None = None
    poses: Poses | None = None
    color_camera: ColorCamera | None = None

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the picture in which people are found; zeros if there is none."""
        picture = self.color if self.depth is None else self.depth
        if picture is None:
            return self.poses.size if self.poses else (0, 0)
        height, width, *_ = (*picture.shape, 1, 1)
        return width, height

    @property
    def modality(self) -> Modality:
        if self.depth is None:
            return Modality.COLOR
        return Modality.RELATIVE_DEPTH if self.intrinsics is None else Modality.DEPTH
