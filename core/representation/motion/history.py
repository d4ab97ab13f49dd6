"""The rolling three-dimensional motion history image (3D-MHI) of Chang et al. (2015)."""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.motion.views import Raster

DEFAULT_THRESHOLD_MM = 60.0
DEFAULT_DECAY_S = 2.0
NEVER_S = 1000.0
_FILLED = 0.45
_EMPTY = 0.15


@kernel
def moved_voxels(
    now: Raster, before: Raster, earlier: Raster, threshold_cells: float
) -> np.ndarray:
    """The three-frame difference: (n, 3) cells (column, row, layer) where the surface has moved.

    The paper's formula is lost from the copy at hand. We read it as: the front surface differs by
    more than the threshold from *both* earlier frames. A cell that has emptied never counts, since
    a hole looks the same, and neither does one that fills again after a hole of one frame.
    """
    _, cover, depth = now
    _, cover_before, depth_before = before
    _, cover_earlier, depth_earlier = earlier
    voxels = np.empty((GRID * GRID, 3), np.int32)
    count = 0
    has_moved = np.empty(GRID, np.bool_)
    filled, empty, least = np.float32(_FILLED), np.float32(_EMPTY), np.float32(threshold_cells)
    for row in range(GRID):
        is_any = False
        for column in range(GRID):  # Without a branch, so that it vectorises
            at = row, column
            is_new = (cover_before[at] < empty) | (abs(depth[at] - depth_before[at]) > least)
            is_new &= (cover_earlier[at] < empty) | (abs(depth[at] - depth_earlier[at]) > least)
            has_moved[column] = is_new & (cover[at] >= filled)
            is_any |= has_moved[column]
        for column in range(GRID * is_any):
            if not has_moved[column]:
                continue
            here, was_empty = depth[row, column], cover_before[row, column] < empty
            # What moved is the nearer surface, not the chest that a hand has uncovered.
            layer = here if was_empty else min(here, depth_before[row, column])
            voxels[count, 0], voxels[count, 1], voxels[count, 2] = column, row, int(layer + 0.5)
            count += 1
    return voxels[:count]


def empty_history() -> np.ndarray:
    """How long ago each part of a 64x64x64 volume last moved.

    The newest motion along a ray is all that a projection shows, so only the three projections are
    kept: they equal those of the full volume, in constant memory.
    """
    return np.full((3, GRID, GRID), NEVER_S, np.float32)


@kernel
def advance(ages_s: np.ndarray, interval_s: float, voxels: np.ndarray, x: int, z: int) -> None:
    """Let time pass, then mark `voxels`, which lie (x, z) cells from the centre."""
    flat = ages_s.reshape(-1)
    for n in range(len(flat)):
        flat[n] = min(flat[n] + np.float32(interval_s), np.float32(NEVER_S))
    for n in range(len(voxels)):
        column, row, layer = voxels[n, 0] + x, voxels[n, 1], voxels[n, 2] + z
        if 0 <= column < GRID and 0 <= layer < GRID:
            ages_s[0, row, column] = ages_s[1, row, layer] = ages_s[2, GRID - 1 - layer, column] = 0


@kernel
def around(ages_s: np.ndarray, x: int, z: int) -> np.ndarray:
    """A copy of the ages as seen from a centre that is (x, z) cells away."""
    seen = np.full(ages_s.shape, NEVER_S, np.float32)
    for view in range(3):
        down, right = (-z if view == 2 else 0), (z if view == 1 else x)
        first, last = max(0, -right), min(GRID, GRID - right)
        for row in range(max(0, -down), min(GRID, GRID - down)):
            target, source = seen[view, row, first:], ages_s[view, row + down, first + right :]
            for column in range(last - first):
                target[column] = source[column]
    return seen


@kernel
def fade(ages_s: np.ndarray, decay_s: float) -> np.ndarray:
    """The motion history images as uint8: 255 for motion just now, falling to 0 over `decay_s`."""
    images = np.empty(ages_s.shape, np.uint8)
    flat_images, flat_ages = images.reshape(-1), ages_s.reshape(-1)
    for n in range(len(flat_ages)):
        level = np.float32(255.5) - flat_ages[n] * np.float32(255 / decay_s)
        flat_images[n] = np.int32(max(np.float32(0), level))
    return images
