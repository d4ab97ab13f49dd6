"""From one target's cells, frame after frame, to a `Person`."""

import cv2
import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.people import Person
from kinetrace.core.tracking.depth.cutout import UNLEVELLED
from kinetrace.core.tracking.depth.framing import Framing
from kinetrace.core.tracking.depth.joints import JointTracker, as_landmarks
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.planes import floor_thickness_mm
from kinetrace.core.tracking.depth.room.tracker import RoomTracker
from kinetrace.core.tracking.depth.surface import choose_step, surface_points
from kinetrace.core.tracking.depth.targets import Target

_MIN_POINTS = 20


class Describer:
    """Holds what lasts for one track. `absent_s` is the time since it last gave a person."""

    def __init__(self, lattice: Lattice) -> None:
        self.absent_s = 0.0
        self._lattice = lattice
        self._framing = Framing(lattice)
        self._joints = JointTracker()
        self._step_px = 0
        self._last_depth: np.ndarray | None = None

    def describe(
        self,
        target: Target,
        depth: np.ndarray,
        cells: np.ndarray,
        room: RoomTracker | None,
        elapsed_s: float,
    ) -> Person | None:
        """room: None for a cut-out."""
        lattice, body, mask = self._lattice, target.body, target.mask
        assert mask is not None
        whole = mask
        if target.covered is not None:
            depth, whole = self._as_last_seen(depth, target.covered), mask | target.covered
        self._last_depth = depth
        distance_mm = float(target.centre[2])
        pixel_mm = distance_mm / lattice.lens.fx
        self._step_px = choose_step(self._step_px, pixel_mm)
        floor = room.layout.floor if room else None
        lowest_mm = -1e9
        if floor and distance_mm < floor.reach_mm:
            lowest_mm = floor_thickness_mm(distance_mm) - floor.distance_mm
        # A cut-out's room is whatever else is in the picture.
        behind, rotation = (room.background.depth, room.rotation) if room else (cells, UNLEVELLED)
        points = surface_points(
            depth, body, target.box, behind, lattice, self._step_px, rotation, lowest_mm
        )
        if len(points) < _MIN_POINTS:
            return None
        spacing_mm = self._step_px * pixel_mm
        joints = self._joints.step(points, spacing_mm, self.absent_s + elapsed_s)
        self.absent_s = 0.0
        legs_visible, problem = self._framing.judge(
            cells if room else body, whole, target.box, points[:, 1], distance_mm, floor, elapsed_s
        )
        column, row = _centroid(body, *target.box)
        first = lattice.stride // 2
        centre_px = first + column * lattice.stride, first + row * lattice.stride
        return Person(
            points_mm=points,
            spacing_mm=spacing_mm,
            mask=mask,
            centre_px=centre_px,
            legs_visible=legs_visible,
            track=target.track,
            number=target.number,
            landmarks=None if joints is None else as_landmarks(joints, rotation, lattice.lens),
            distance_mm=distance_mm,
            problem=problem,
        )

    def _as_last_seen(self, depth: np.ndarray, covered: np.ndarray) -> np.ndarray:
        """The frame with a passer-by painted out, lest their passing look like motion."""
        if self._last_depth is None:
            return depth
        stride = self._lattice.stride
        left, top, width, height = cv2.boundingRect(covered.view(np.uint8))
        patch = np.s_[
            top * stride : (top + height) * stride, left * stride : (left + width) * stride
        ]
        hidden = (
            covered[top : top + height, left : left + width].repeat(stride, 0).repeat(stride, 1)
        )
        depth = depth.copy()
        rows, columns = depth[patch].shape
        np.copyto(depth[patch], self._last_depth[patch], where=hidden[:rows, :columns])
        depth.flags.writeable = False
        return depth


@kernel
def _centroid(
    body: np.ndarray, left: int, top: int, width: int, height: int
) -> tuple[float, float]:
    count = columns = rows = 0
    for row in range(top, top + height):
        line = body[row, left:]
        for n in range(width):
            is_own = line[n] > 0
            count, columns, rows = count + is_own, columns + is_own * n, rows + is_own * row
    return left + columns / count, rows / count
