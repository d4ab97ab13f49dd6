"""From a person's surface, moment by moment, to what the features are made of.

One kernel takes any number of moments, so that threads that train need not share the GIL.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.facing import FACING_STATE, follow_facing, square_up
from kinetrace.core.representation.motion.gradients import motion_histogram
from kinetrace.core.representation.motion.history import (
    DEFAULT_THRESHOLD_MM,
    advance,
    around,
    empty_history,
    moved_voxels,
)
from kinetrace.core.representation.motion.noise import NOISE_STATE, above_noise
from kinetrace.core.representation.motion.placement import GRID, PLACEMENT_STATE, place_cube
from kinetrace.core.representation.motion.views import Raster, rasterise
from kinetrace.core.representation.samples import Observation, Sample
from kinetrace.core.timing import SAMPLE_S

_CHANGE_PER_ENERGY = 60.0  # The change in the views that a brisk arm gesture makes
_UNSETTLING_ENERGY = 0.18  # Above this the body is acting, and does not show its size or facing
_SETTLE_S = 0.5
_MAX_OFFSET_CELLS = GRID // 5

# All that the kernels remember, with its first values. The history's volume is held at a place.
_STATE = {"moved_at": -np.inf, "held_x_mm": np.nan, "held_z_mm": np.nan}
_STATE |= PLACEMENT_STATE | FACING_STATE | NOISE_STATE
_FIRST_STATE = np.array([tuple(_STATE.values())], [(name, float) for name in _STATE])
_SURFACE = np.dtype(
    [
        ("time", float),
        ("spacing_mm", float),
        ("legs_visible", bool),
        ("anchor_moved", bool),
        ("first", int),
        ("count", int),
    ]
)
type _Result = tuple[float, np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # As in `Sample`


class Moment(NamedTuple):
    """anchor_moved: the history's volume stays put until the jitter filter moves it."""

    surface: Observation
    anchor_moved: bool = False
    pose: np.ndarray | None = None


class MotionSampler:
    """Follows one unbroken sighting of one person.

    is_solid: the points are true depth, so a turned body can be turned back.
    ages_s: the motion history in its own volume.
    """

    def __init__(self, is_solid: bool = False) -> None:
        self.ages_s = empty_history()
        self._is_solid, self._state = is_solid, _FIRST_STATE.copy()
        self._past: list[Moment] = []
        blank = np.zeros((3, GRID, GRID), np.float32)
        self._earlier = self._before = blank, blank[0], blank[0]

    def run(
        self, moments: Sequence[Moment], threshold_mm: float = DEFAULT_THRESHOLD_MM
    ) -> list[Sample]:
        """A sample for each of the next moments."""
        if not moments:
            return []
        drawn = [*(self._past or [moments[0]] * 2), *moments]
        self._past, rows, first = drawn[-2:], [], 0
        for surface, anchor_moved, _ in drawn:
            count = len(surface.points_mm)
            rows.append(
                (surface.time, surface.spacing_mm, surface.legs_visible, anchor_moved, first, count)
            )
            first += count
        points_mm = np.empty((first, 3), np.float32)
        np.concatenate([moment.surface.points_mm for moment in drawn], out=points_mm)
        results, self.ages_s, self._earlier, self._before = _run(
            self._state,
            np.array(rows, _SURFACE),
            points_mm,
            self._is_solid,
            float(threshold_mm),
            self.ages_s,
            self._earlier,
            self._before,
        )
        return [
            Sample(moment.surface.time, *result, moment.pose)
            for moment, result in zip(moments, results, strict=True)
        ]


@kernel
def _run(
    states: np.ndarray,
    surfaces: np.ndarray,
    points_mm: np.ndarray,
    is_solid: bool,
    threshold_mm: float,
    ages_s: np.ndarray,
    earlier: Raster,
    before: Raster,
) -> tuple[list[_Result], np.ndarray, Raster, Raster]:
    """The first two surfaces are the past, which `earlier` and `before` show."""
    state, results, now = states[0], [], before
    for n in range(2, len(surfaces)):
        surface = surfaces[n]
        points = points_mm[surface.first : surface.first + surface.count]
        interval_s = surface.time - surfaces[n - 1].time or SAMPLE_S
        at_rest = surface.time - state.moved_at > _SETTLE_S
        has_moved = place_cube(
            state, points, surface.spacing_mm, surface.legs_visible, interval_s, at_rest
        )
        has_moved |= is_solid and at_rest and follow_facing(state, points, interval_s)
        # The past is drawn again in a new cube, so that moving the cube paints no motion.
        for shown in surfaces[n - 2 * has_moved : n + 1]:
            points = square_up(state, points_mm[shown.first : shown.first + shown.count])
            cube = state.cube_x_mm, state.cube_y_mm, state.cube_z_mm, state.cell_mm
            now = rasterise(points, shown.spacing_mm, cube)
            if shown.first != surface.first:
                earlier, before = before, now

        x, z = _offset_in_volume(state)
        # The anchor is in pixels, so it does not notice a walk towards the camera.
        if surface.anchor_moved or max(abs(x), abs(z)) > _MAX_OFFSET_CELLS:
            ages_s, x, z = around(ages_s, x, z), 0, 0
            state.held_x_mm, state.held_z_mm = state.cube_x_mm, state.cube_z_mm
        moved = moved_voxels(now, before, earlier, threshold_mm / state.cell_mm)
        advance(ages_s, interval_s, moved, x, z)

        histogram, change = motion_histogram(now[0], before[0], SAMPLE_S / interval_s)
        energy = above_noise(state, change / _CHANGE_PER_ENERGY, interval_s)
        for slot in range(len(histogram)):
            histogram[slot] *= np.float32(energy * _CHANGE_PER_ENERGY / (change + 1e-9))
        if energy > _UNSETTLING_ENERGY:
            state.moved_at = surface.time
        results.append((energy, now[0], before[0], histogram, around(ages_s, x, z)))
        earlier, before = before, now
    return results, ages_s, earlier, before


@kernel
def _offset_in_volume(state: np.record) -> tuple[int, int]:
    """Where the body is, in (x, z) cells from the centre of the history's volume."""
    if np.isnan(state.held_x_mm):
        state.held_x_mm, state.held_z_mm = state.cube_x_mm, state.cube_z_mm
    return (
        round((state.cube_x_mm - state.held_x_mm) / state.cell_mm),
        round((state.cube_z_mm - state.held_z_mm) / state.cell_mm),
    )
