"""From the person's coarse cells to evenly spaced points on their surface."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.lattice import Lattice, link_mm, noise_mm

SPACING_MM = 16.0
SPACING_RANGE_MM = (10.5, 23.5)  # The step is kept for as long as it gives a spacing in here
_HOLE_MM = 50.0


def choose_step(step_px: int, pixel_mm: float) -> int:
    """The step between sampled pixels, given the one in use (0 for none) and a pixel's size."""
    if SPACING_RANGE_MM[0] <= step_px * pixel_mm <= SPACING_RANGE_MM[1]:
        return step_px
    return max(1, round(SPACING_MM / pixel_mm))


def surface_points(
    depth: np.ndarray,
    body: np.ndarray,
    box: Sequence[int],
    room: np.ndarray,
    lattice: Lattice,
    step_px: int,
    rotation: np.ndarray,
    lowest_mm: float,
) -> np.ndarray:
    """Points (n, 3) on every `step_px`-th pixel that continues the body's cells, rotated.

    body: the person's depth in their cells and 0 elsewhere. box: those cells' left, top, width
    and height. room: the depth of the room in each cell, or 0. Points that end up below
    `lowest_mm` are left out.
    """
    left, top, width, height = box
    stride = lattice.stride
    # Multiples of the step, so that the same pixels are sampled wherever the box lies.
    first_x = max(0, (left - 1) * stride) // step_px * step_px
    first_y = max(0, (top - 1) * stride) // step_px * step_px
    xs = np.arange(first_x, min(depth.shape[1], (left + width + 1) * stride), step_px)
    ys = np.arange(first_y, min(depth.shape[0], (top + height + 1) * stride), step_px)
    samples = np.empty((len(ys), len(xs)), np.float32)
    _sample(depth, body, room, stride, lattice.pitch, xs, ys, samples)
    points = np.empty((samples.size, 3), np.float32)
    rays, first = lattice.rays_every(step_px), (first_y // step_px, first_x // step_px)
    count = _back_project(samples, rays, *first, rotation, lowest_mm, points)
    return points[:count]


@kernel
def _sample(
    depth: np.ndarray,
    body: np.ndarray,
    room: np.ndarray,
    stride: int,
    pitch: float,
    xs: np.ndarray,
    ys: np.ndarray,
    samples: np.ndarray,
) -> None:
    """Write the depth of the person's pixels, -1 for holes and 0 for all else."""
    height, width = depth.shape
    last_row, last_column = body.shape[0] - 1, body.shape[1] - 1
    index = np.uint32  # Spares numba its checks for negative ones
    far = np.float32(1e9)
    # Without a branch between them, the reads from a fresh frame wait for memory together.
    for i in range(len(ys)):
        line = depth[index(ys[i])]
        above, below = depth[index(max(ys[i] - 1, 0))], depth[index(min(ys[i] + 1, height - 1))]
        for j in range(len(xs)):
            x = index(xs[j])
            z = np.float32(line[x])
            west, east = line[index(max(xs[j] - 1, 0))], line[index(min(xs[j] + 1, width - 1))]
            is_flying = _is_between(z, west, east) | _is_between(z, above[x], below[x])
            samples[i, j] = z * np.float32(not is_flying) - np.float32(z == 0)
    columns = np.empty(len(xs), np.int64)
    for j in range(len(xs)):
        columns[j] = min(max(xs[j] - stride // 2, 0) // stride, last_column)
    for i in range(len(ys)):
        row = min(max(ys[i] - stride // 2, 0) // stride, last_row)
        upper, lower = index(row), index(min(row + 1, last_row))
        for j in range(len(xs)):
            z = samples[i, j]
            samples[i, j] = min(z, np.float32(0))
            left, right = index(columns[j]), index(min(columns[j] + 1, last_column))
            nearby = body[upper, left] + body[upper, right] + body[lower, left] + body[lower, right]
            if z <= 0 or nearby == 0:
                continue
            to_body = to_room = far
            for corner in ((upper, left), (upper, right), (lower, left), (lower, right)):
                own, behind = body[corner], room[corner]
                to_body = min(to_body, abs(own - z) if own > 0 else far)
                to_room = min(to_room, abs(behind - z) if (own <= 0) & (behind > 0) else far)
            if to_body <= link_mm(z, pitch) and to_body <= to_room:
                samples[i, j] = z


@kernel
def _is_between(z: np.float32, one: np.uint16, other: np.uint16) -> bool:
    """A flying pixel hangs between two surfaces, unlike its neighbour on either side."""
    near, far, apart = np.float32(min(one, other)), np.float32(max(one, other)), noise_mm(z)
    return bool((near > 0) & (z - near > apart) & (far - z > apart))


@kernel
def _back_project(
    samples: np.ndarray,
    rays: np.ndarray,
    first_row: int,
    first_column: int,
    rotation: np.ndarray,
    lowest_mm: float,
    points: np.ndarray,
) -> int:
    """A hole that one surface encloses takes its depth, lest it look like motion."""
    rows, columns = samples.shape
    count = 0
    for i in range(rows):
        line_rays = rays[first_row + i, first_column:]
        for j in range(columns):
            z = samples[i, j]
            if z < 0:
                near, far = np.float32(1e9), np.float32(0)
                for down, across in ((0, -1), (0, 1), (-1, 0), (1, 0)):
                    r, c, rim = i, j, z
                    for _ in range(3):
                        r, c = r + down, c + across
                        if rim >= 0 or r < 0 or r >= rows or c < 0 or c >= columns:
                            break
                        rim = samples[r, c]
                    near, far = min(near, rim), max(far, rim)
                    if near <= 0:
                        break
                if near > 0 and far - near < 2 * _HOLE_MM:
                    z = (near + far) / np.float32(2)
            if z > 0:
                x, y = z * line_rays[j, 0], -z * line_rays[j, 1]
                for axis in range(3):
                    points[count, axis] = (
                        rotation[axis, 0] * x + rotation[axis, 1] * y + rotation[axis, 2] * z
                    )
                count += points[count, 1] > lowest_mm
    return count
