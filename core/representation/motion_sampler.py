"""From a person's surface, moment by moment, to what the features are made of."""

from collections import deque
from dataclasses import replace

import numpy as np

from kinetrace.core.representation.motion.facing import Facing
from kinetrace.core.representation.motion.gradients import motion_histogram
from kinetrace.core.representation.motion.history import (
    DEFAULT_THRESHOLD_MM,
    MotionHistory,
    moved_voxels,
)
from kinetrace.core.representation.motion.noise import NoiseFloor
from kinetrace.core.representation.motion.placement import GRID, Cube, Placement
from kinetrace.core.representation.motion.views import Raster, rasterise
from kinetrace.core.representation.samples import Observation, Sample
from kinetrace.core.timing import SAMPLE_S

_CHANGE_PER_ENERGY = 60.0  # The change in the views that a brisk arm gesture makes
_UNSETTLING_ENERGY = 0.18  # Above this the body is acting, and does not show its size or facing
_SETTLE_S = 0.5
_MAX_OFFSET_CELLS = GRID // 5


class MotionSampler:
    """Follows one unbroken sighting of one person, a sample at a time.

    is_solid: the points are true depth, so a turned body can be turned back.
    """

    def __init__(self, is_solid: bool = False) -> None:
        self._facing = Facing()
        self._is_solid = is_solid
        self.history = MotionHistory()
        self._placement = Placement()
        self._noise = NoiseFloor()
        self._surfaces: deque[Observation] = deque(maxlen=2)
        self._rasters: deque[Raster] = deque(maxlen=2)
        self._cube: Cube | None = None
        self._held: Cube | None = None
        self._moved_at = -np.inf

    def step(
        self,
        surface: Observation,
        anchor_moved: bool = False,
        threshold_mm: float = DEFAULT_THRESHOLD_MM,
        pose: np.ndarray | None = None,
    ) -> Sample:
        """Advance to `surface`. The history's volume stays put until the jitter filter moves it."""
        if surface.points_mm.dtype != np.float32:
            surface = replace(surface, points_mm=surface.points_mm.astype(np.float32))
        if not self._surfaces:
            self._surfaces.extend([surface, surface])
        interval_s = surface.time - self._surfaces[-1].time or SAMPLE_S
        at_rest = surface.time - self._moved_at > _SETTLE_S
        cube = self._placement.step(
            surface.points_mm, surface.spacing_mm, surface.legs_visible, interval_s, at_rest
        )
        turned = self._is_solid and self._facing.step(surface.points_mm, interval_s, at_rest)
        if turned or cube is not self._cube:
            # The past is drawn again in the new cube, so that moving the cube paints no motion.
            self._rasters.extend(self._draw(each, cube) for each in self._surfaces)
            self._cube = cube
        earlier, before = self._rasters
        now = self._draw(surface, cube)
        self._surfaces.append(surface)
        self._rasters.append(now)

        offset = self._offset_in_volume(cube, anchor_moved)
        moved = moved_voxels(now, before, earlier, threshold_mm / cube.cell_mm)
        self.history.advance(interval_s, moved, offset)

        histogram, change = motion_histogram(now.views, before.views, SAMPLE_S / interval_s)
        energy = self._noise.above(change / _CHANGE_PER_ENERGY, interval_s)
        histogram *= energy * _CHANGE_PER_ENERGY / (change + 1e-9)
        if energy > _UNSETTLING_ENERGY:
            self._moved_at = surface.time
        ages_s = self.history.around(offset)
        return Sample(surface.time, energy, now.views, before.views, histogram, ages_s, pose)

    def _draw(self, surface: Observation, cube: Cube) -> Raster:
        return rasterise(self._facing.square_up(surface.points_mm, cube), surface.spacing_mm, cube)

    def _offset_in_volume(self, cube: Cube, anchor_moved: bool) -> tuple[int, int]:
        """Where the body is, in (x, z) cells from the centre of the history's volume."""
        held = self._held = self._held or cube
        offset = (
            round((cube.x_mm - held.x_mm) / cube.cell_mm),
            round((cube.z_mm - held.z_mm) / cube.cell_mm),
        )
        # The anchor is in pixels, so it does not notice a walk towards the camera.
        if anchor_moved or max(map(abs, offset)) > _MAX_OFFSET_CELLS:
            self.history.move(offset)
            self._held = cube
            return 0, 0
        return offset
