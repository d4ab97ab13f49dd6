"""The finder for metric depth."""

import cv2
import numpy as np

from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.people import Person, Problem, Sighting
from kinetrace.core.tracking.depth.cutout import MAX_FILLED_SHARE, cut_out_body, is_person
from kinetrace.core.tracking.depth.framing import TOO_CLOSE_MM, Framing, is_view_blocked
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.follower import HIDDEN_S, RoomFollower
from kinetrace.core.tracking.depth.room.planes import floor_thickness_mm, survey
from kinetrace.core.tracking.depth.scale import ScaleCheck
from kinetrace.core.tracking.depth.surface import choose_step, surface_points

_UNLEVELLED = np.eye(3, dtype=np.float32)
_USUAL_INTERVAL_S = 1 / 30  # Stands in when timestamps repeat or run backwards
_LONGEST_INTERVAL_S = 0.25
_MIN_FILLED_SHARE = 0.002
_MIN_POINTS = 20
_STEPPED_IN_S = 10.0
_CUT_OUT_TRUST_S = 3.0  # A cut-out must look like a person this often


class DepthFinder:
    """Follows one person through depth frames that have intrinsics."""

    def __init__(self) -> None:
        self._view: _View | None = None
        self._scale = ScaleCheck()
        self._time = np.inf

    def step(self, frame: Frame) -> Sighting:
        if frame.depth is None or frame.intrinsics is None:
            raise ValueError("DepthFinder needs depth with intrinsics")
        depth = np.ascontiguousarray(frame.depth, np.uint16).view()
        depth.flags.writeable = False  # One array type, so that the kernels compile once
        lens = _fitted(frame.intrinsics, depth)
        if self._view is None or self._view.lattice.lens != lens:
            self._view = _View(Lattice(lens), self._view.track + 1 if self._view else 0)
        interval_s, self._time = frame.time - self._time, frame.time
        elapsed_s = min(interval_s, _LONGEST_INTERVAL_S) if interval_s > 0 else _USUAL_INTERVAL_S
        self._scale.examine(depth, self._view.lattice)
        person, problem = self._view.step(depth, float(elapsed_s))
        return Sighting(person, problem, self._scale.doubt)


def _fitted(lens: Intrinsics, depth: np.ndarray) -> Intrinsics:
    """The same field of view, should the frame not have the size that its lens states."""
    height, width = depth.shape
    if (width, height) == (lens.width, lens.height):
        return lens
    x, y = width / lens.width, height / lens.height
    return Intrinsics(
        width, height, lens.fx * x, lens.fy * y, lens.cx * x, lens.cy * y, lens.distortion
    )


class _View:
    """All that is known through one lens: a room, or a cut-out person, or nothing yet."""

    def __init__(self, lattice: Lattice, track: int) -> None:
        self.lattice, self.track = lattice, track
        self._room: RoomFollower | None = None
        self._is_cut_out = False
        self._unchecked_s = 0.0
        self._framing = Framing(lattice)
        self._step_px = 0
        self._absent_s = 0.0
        self._distance_mm = np.inf
        self._filled_cells = 0
        self._last_depth = np.zeros((lattice.lens.height, lattice.lens.width), np.uint16)

    def step(self, depth: np.ndarray, elapsed_s: float) -> tuple[Person | None, Problem | None]:
        cells = self.lattice.cells(depth)
        filled_cells = int(np.count_nonzero(cells > 0))
        is_blank = filled_cells <= _MIN_FILLED_SHARE * cells.size
        mask = None if is_blank else self._find(cells, filled_cells, elapsed_s)
        if mask is not None:
            if self._absent_s > HIDDEN_S:
                self._begin_track()
            person, problem = self._describe(depth, cells, mask, elapsed_s)
            if person:
                self._absent_s, self._filled_cells = 0.0, filled_cells
                return person, problem
        self._absent_s += elapsed_s
        # Inside a camera's least range, a person turns into a hole.
        stepped_in = (
            self._distance_mm < 1.3 * TOO_CLOSE_MM and filled_cells < 0.8 * self._filled_cells
        )
        stepped_in &= self._absent_s < _STEPPED_IN_S
        return None, Problem.TOO_CLOSE if stepped_in or is_view_blocked(cells) else Problem.NOBODY

    def _find(self, cells: np.ndarray, filled_cells: int, elapsed_s: float) -> np.ndarray | None:
        room = self._room
        is_sparse = filled_cells <= MAX_FILLED_SHARE * cells.size
        if self._is_cut_out:
            mask = cut_out_body(cells, self.lattice)
            self._unchecked_s += elapsed_s
            if mask is not None:
                if self._unchecked_s > _CUT_OUT_TRUST_S / 3 and is_person(
                    cells, mask, self.lattice
                ):
                    self._unchecked_s = 0.0
                if self._unchecked_s < _CUT_OUT_TRUST_S:
                    return mask
            self._is_cut_out = False
        elif is_sparse and not (room and (room.is_following or room.layout.floor)):
            mask = cut_out_body(cells, self.lattice)
            if (
                mask is not None
                and is_person(cells, mask, self.lattice)
                and survey(cells, self.lattice).floor is None
            ):
                self._room, self._is_cut_out, self._unchecked_s = None, True, 0.0
                self._begin_track()
                return mask
        if room is None:
            room = self._room = RoomFollower(cells, self.lattice)
        track = room.track
        mask = room.step(cells, elapsed_s)
        if room.track != track:
            self._begin_track()
        return mask

    def _begin_track(self) -> None:
        self.track += 1
        self._framing = Framing(self.lattice)
        self._step_px, self._absent_s = 0, 0.0

    def _as_last_seen(self, depth: np.ndarray, covered: np.ndarray) -> np.ndarray:
        """The frame with a passer-by painted out, lest their passing look like motion."""
        stride = self.lattice.stride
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

    def _describe(
        self, depth: np.ndarray, cells: np.ndarray, mask: np.ndarray, elapsed_s: float
    ) -> tuple[Person | None, Problem | None]:
        lattice, room = self.lattice, self._room
        body, whole = (room.body if room else cells * mask), mask
        if room and room.covered is not None:
            depth, whole = self._as_last_seen(depth, room.covered), mask | room.covered
        self._last_depth = depth
        box = left, top, width, height = cv2.boundingRect(whole.view(np.uint8))
        moments = cv2.moments(whole[top : top + height, left : left + width].view(np.uint8))
        distance_mm = float(body[top : top + height].sum()) / moments["m00"]
        pixel_mm = distance_mm / lattice.lens.fx
        self._step_px = choose_step(self._step_px, pixel_mm)
        floor = room.layout.floor if room else None
        lowest_mm = -1e9
        if floor and distance_mm < floor.reach_mm:
            lowest_mm = floor_thickness_mm(distance_mm) - floor.distance_mm
        # A cut-out's room is whatever else is in the picture.
        behind, rotation = (room.background.depth, room.rotation) if room else (cells, _UNLEVELLED)
        points = surface_points(
            depth, body, box, behind, lattice, self._step_px, rotation, lowest_mm
        )
        if len(points) < _MIN_POINTS:
            return None, None
        self._distance_mm = distance_mm
        legs_visible, problem = self._framing.judge(
            cells, whole, box, points[:, 1], distance_mm, floor, elapsed_s
        )
        centre_px = (
            (left + moments["m10"] / moments["m00"]) * lattice.stride + lattice.stride // 2,
            (top + moments["m01"] / moments["m00"]) * lattice.stride + lattice.stride // 2,
        )
        spacing_mm = self._step_px * pixel_mm
        return Person(points, spacing_mm, mask, centre_px, legs_visible, self.track), problem
