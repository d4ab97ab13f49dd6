"""Everything about a staged recording but its clips and its seed."""

import math
from dataclasses import dataclass
from enum import Enum

from kinetrace.core.frame import Intrinsics
from kinetrace.devices.simulation.scene.raster import Viewpoint

_AIM_HEIGHT_MM = 1050.0


class Visitor(Enum):
    """A second person, who comes in two seconds after the first."""

    BEHIND = "walks to and fro behind"
    IN_FRONT = "walks to and fro in front"
    BESIDE = "stands beside"


@dataclass(frozen=True, slots=True)
class Conditions:
    """The defaults are a first Kinect at half its resolution, with the whole body in view."""

    distance_mm: float = 2800.0
    offset_mm: float = 0.0  # To the picture's right
    wall_gap_mm: float | None = None  # From the body's front to the back wall; None varies it
    body_scale: float = 1.0
    turn_deg: float = 0.0
    left_handed: bool = False
    speed: float = 1.0

    resolution: tuple[int, int] = (320, 240)
    field_of_view_deg: float = 58.6  # Horizontal
    tilt_deg: float = 0.0  # Downwards
    roll_deg: float = 0.0
    camera_height_mm: float | None = None  # None: where its tilt aims it at the waist
    fps: float = 30.0
    dropped_share: float = 0.0

    pause_s: tuple[float, float] = (1.0, 2.5)  # Shortest and longest between clips
    margin_s: float = 2.0  # Of standing, before the first clip and after the last
    enters: bool = False  # The room is empty at first
    leaves: bool = False
    visitor: Visitor | None = None
    knock_at_s: float | None = None  # The camera swings by a few degrees and stays so
    chair_moves_at_s: float | None = None

    @property
    def viewpoint(self) -> Viewpoint:
        width, height = self.resolution
        focal_px = width / 2 / math.tan(math.radians(self.field_of_view_deg / 2))
        height_mm = self.camera_height_mm
        if height_mm is None:
            rise_mm = self.distance_mm * math.tan(math.radians(self.tilt_deg))
            height_mm = max(_AIM_HEIGHT_MM + rise_mm, 150.0)
        lens = Intrinsics.pinhole(width, height, focal_px)
        return Viewpoint(lens, height_mm, self.tilt_deg, self.roll_deg)
