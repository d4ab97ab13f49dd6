"""The coarse lattice of cells on which a whole frame is examined, and the depth's tolerances."""

import math

import numpy as np

from kinetrace.core.frame import Intrinsics, ray_table
from kinetrace.core.jit import kernel

MAX_CELLS = 20_000
NEAREST_MM = 150
FARTHEST_MM = 20_000  # Beyond any depth camera: such values mean a saturated pixel


class Lattice:
    """Every `stride`-th pixel of one lens, with its ray."""

    def __init__(self, lens: Intrinsics) -> None:
        self.lens = lens
        self.stride = math.ceil(math.sqrt(lens.width * lens.height / MAX_CELLS))
        self._pixel_rays = ray_table(lens)
        self._stepped = {1: self._pixel_rays}
        first = self.stride // 2
        self.rays = self._pixel_rays[first :: self.stride, first :: self.stride].copy()
        self.shape: tuple[int, int] = (self.rays.shape[0], self.rays.shape[1])
        self.pitch = self.stride / lens.fx  # A cell's side for each millimetre of distance
        self._directions = np.ones((self.rays.size // 2, 3), np.float32)
        self._directions[:, :2] = self.rays.reshape(-1, 2) * (1, -1)

    def cells(self, depth: np.ndarray) -> np.ndarray:
        """The cells' depths as float32 millimetres, 0 where unknown."""
        cells = np.empty(self.shape, np.float32)
        _pick_cells(depth, self.stride, cells)
        return cells

    def rays_every(self, step_px: int) -> np.ndarray:
        """The rays of every `step_px`-th pixel, close together in memory."""
        if step_px not in self._stepped:
            self._stepped[step_px] = self._pixel_rays[::step_px, ::step_px].copy()
        return self._stepped[step_px]

    def points(self, cells: np.ndarray, where: np.ndarray) -> np.ndarray:
        """The points (n, 3) of the cells in a mask: x rightwards, y up, z away."""
        index = np.flatnonzero(where)
        return self._directions.take(index, axis=0) * cells.take(index)[:, None]

    def along(self, direction: np.ndarray) -> np.ndarray:
        """How far each cell's ray goes in a direction for each millimetre of depth."""
        x, y, z = direction.tolist()
        return self.rays[..., 0] * x - self.rays[..., 1] * y + z

    def area_m2(self, depths: np.ndarray) -> float:
        """The area that cells of these depths show to the camera."""
        return float(np.square(depths).sum()) * self.pitch**2 * 1e-6


@kernel
def _pick_cells(depth: np.ndarray, stride: int, cells: np.ndarray) -> None:
    first = stride // 2
    for row in range(cells.shape[0]):
        line, picked = depth[first + row * stride, first:], cells[row]
        for column in range(len(picked)):
            picked[column] = line[np.uint32(column * stride)]
        for column in range(len(picked)):  # Apart, so that it vectorises
            z = picked[column]
            is_known = (z >= np.float32(NEAREST_MM)) & (z <= np.float32(FARTHEST_MM))
            picked[column] = z if is_known else np.float32(0)


@kernel
def noise_mm(z: np.float32) -> np.float32:
    """How far a reading may stray. Triangulating cameras' error grows with distance squared."""
    return np.float32(25) + np.float32(4e-6) * z * z


@kernel
def link_mm(z: np.float32, pitch: float) -> float:
    """The largest step in depth between neighbouring cells of one surface."""
    return 30.0 + float(z) * (2.0 * pitch + 2e-6 * float(z))
