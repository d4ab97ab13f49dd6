"""Draws meshes as a pinhole camera sees them."""

from dataclasses import dataclass

import numpy as np

from kinetrace.core.frame import Intrinsics
from kinetrace.core.jit import kernel
from kinetrace.devices.simulation.scene.mesh import Mesh, rotation

_NEAREST_MM = 100.0
_WAIST_MM = 1000.0
_CRACK_SLACK = np.float32(-1e-4)  # Neighbouring triangles overlap by this share
_NO_COLORS = np.zeros((0, 3), np.float32)


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """A camera above the room's origin. A positive tilt looks down, a positive pan right."""

    lens: Intrinsics
    height_mm: float
    tilt_deg: float = 0.0
    roll_deg: float = 0.0
    pan_deg: float = 0.0

    def project(self, points_mm: np.ndarray) -> np.ndarray:
        """float32 (n, 3): column, row and 1/depth, which is 0 for points behind the camera."""
        axes = rotation(1, self.pan_deg) @ rotation(0, self.tilt_deg) @ rotation(2, self.roll_deg)
        lens = self.lens
        matrix = np.array([[lens.fx, 0, lens.cx], [0, -lens.fy, lens.cy], [0, 0, 1]]) @ axes.T
        return _project(points_mm, matrix, float(self.height_mm))

    def share_of_width(self, x_mm: float, z_mm: float) -> float:
        """How far across the picture the waist of someone on this spot is, from 0 to 1."""
        column = self.project(np.array([[x_mm, _WAIST_MM, z_mm]], np.float32))[0, 0]
        return float(np.clip(column / self.lens.width, 0, 1))


@dataclass(slots=True)
class Canvas:
    """For each pixel, the nearest surface's 1/depth (0 for none) and what was painted there.

    The paint is uint8 (height, width, channels): three channels of colour, or one of identity.
    """

    nearness: np.ndarray
    paint: np.ndarray

    @classmethod
    def blank(cls, lens: Intrinsics, channels: int) -> Canvas:
        size = (lens.height, lens.width)
        return cls(np.zeros(size, np.float32), np.zeros((*size, channels), np.uint8))

    def copy(self) -> Canvas:
        return Canvas(self.nearness.copy(), self.paint.copy())

    def draw(self, mesh: Mesh, viewpoint: Viewpoint, identity: int = 0) -> None:
        """Paint the mesh's colours on a colour canvas, and its identity on any other."""
        colors = _NO_COLORS if mesh.colors is None or self.paint.shape[2] == 1 else mesh.colors
        colors = np.ascontiguousarray(colors)  # One layout, so that the kernel compiles once
        points = viewpoint.project(mesh.vertices)
        _fill(
            points, mesh.triangles, mesh.two_sided, colors, int(identity), self.nearness, self.paint
        )


@kernel
def _project(points: np.ndarray, matrix: np.ndarray, height_mm: float) -> np.ndarray:
    projected = np.zeros((len(points), 3), np.float32)
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1] - height_mm, points[i, 2]
        depth = matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z
        if depth > _NEAREST_MM:
            projected[i, 0] = (matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z) / depth
            projected[i, 1] = (matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z) / depth
            projected[i, 2] = 1 / depth
    return projected


@kernel
def _fill(
    points: np.ndarray,
    triangles: np.ndarray,
    two_sided: bool,
    colors: np.ndarray,
    identity: int,
    nearness: np.ndarray,
    paint: np.ndarray,
) -> None:
    height, width = nearness.shape
    # Unsigned indices spare numba its checks for negative ones.
    for triangle in range(len(triangles)):
        a, b = np.uint32(triangles[triangle, 0]), np.uint32(triangles[triangle, 1])
        c = np.uint32(triangles[triangle, 2])
        ax, bx, cx = points[a, 0], points[b, 0], points[c, 0]
        ay, by, cy = points[a, 1], points[b, 1], points[c, 1]
        left = max(int(np.ceil(min(ax, bx, cx))), 0)
        right = min(int(np.floor(max(ax, bx, cx))), width - 1)
        top = max(int(np.ceil(min(ay, by, cy))), 0)
        bottom = min(int(np.floor(max(ay, by, cy))), height - 1)
        if left > right or top > bottom:
            continue
        a_near, b_near, c_near = points[a, 2], points[b, 2], points[c, 2]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if (abs(area) if two_sided else area) < 1e-6 or min(a_near, b_near, c_near) == 0:
            continue
        # Corner b's and c's shares of a pixel are linear in its offset from corner a.
        b_per_x, b_per_y = (cy - ay) / area, (ax - cx) / area
        c_per_x, c_per_y = (ay - by) / area, (bx - ax) / area
        for row in range(np.uint64(top), np.uint64(bottom + 1)):
            dy = np.float32(row) - ay
            for column in range(np.uint64(left), np.uint64(right + 1)):
                dx = np.float32(column) - ax
                of_b, of_c = dx * b_per_x + dy * b_per_y, dx * c_per_x + dy * c_per_y
                of_a = np.float32(1) - of_b - of_c
                near = of_a * a_near + of_b * b_near + of_c * c_near
                if (min(of_a, of_b, of_c) < _CRACK_SLACK) | (near <= nearness[row, column]):
                    continue
                nearness[row, column] = near
                if len(colors) == 0:
                    paint[row, column, 0] = identity
                    continue
                for k in range(3):
                    paint[row, column, k] = (
                        of_a * colors[a, k] + of_b * colors[b, k] + of_c * colors[c, k]
                    )
