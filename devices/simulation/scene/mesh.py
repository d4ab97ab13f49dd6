"""Triangle meshes in the room's frame.

Millimetres; x to the camera's right, y up from the floor, z away from the camera.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

Vector = Sequence[float] | np.ndarray


@dataclass(frozen=True, slots=True)
class Mesh:
    """float32 (n, 3) vertices, int32 (m, 3) triangles, and float32 (n, 3) RGB if it has colour.

    A triangle (a, b, c) faces along (b - a) x (c - a), and shows from behind only if `two_sided`.
    """

    vertices: np.ndarray
    triangles: np.ndarray
    colors: np.ndarray | None = None
    two_sided: bool = False

    def moved(self, offset_mm: Vector, matrix: np.ndarray | None = None) -> Mesh:
        """Apply the 3x3 matrix about the origin, then the offset."""
        vertices = self.vertices if matrix is None else self.vertices @ matrix.T.astype(np.float32)
        return replace(self, vertices=vertices + np.asarray(offset_mm, np.float32))


def rotation(axis: int, degrees: float) -> np.ndarray:
    """About x (0) this turns y towards z; about y, z towards x; about z, x towards y."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = cos
    matrix[second, first], matrix[first, second] = sin, -sin
    return matrix


def ease(share: float) -> float:
    """Rise from 0 to 1 with the least jerk, as a reaching hand does; flat outside that range."""
    share = min(max(share, 0.0), 1.0)
    return share**3 * (10 - 15 * share + 6 * share**2)


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh from several that all have colour, or all have none."""
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]], dtype=np.int32)
    colors = [mesh.colors for mesh in meshes if mesh.colors is not None]
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.triangles + at for mesh, at in zip(meshes, starts, strict=True)]),
        np.concatenate(colors) if colors else None,
    )


def sheet(points: np.ndarray, colors: Vector, closed: bool = False) -> Mesh:
    """Connect a (rows, columns, 3) grid of points. `closed` joins the last column to the first."""
    index = np.arange(points[..., 0].size, dtype=np.int32).reshape(points.shape[:2])
    if closed:
        index = np.hstack([index, index[:, :1]])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return Mesh(
        points.reshape(-1, 3).astype(np.float32),
        np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3),
        np.broadcast_to(colors, points.shape).reshape(-1, 3).astype(np.float32),
    )


def panel(corner: Vector, across: Vector, along: Vector, color: Vector) -> Mesh:
    """A flat parallelogram in tiles, so that the part behind the camera can be left out."""
    u, v = (
        np.linspace(0, 1, 2 + int(np.linalg.norm(side) // 200))[:, None] * np.asarray(side)
        for side in (across, along)
    )
    return sheet(np.asarray(corner) + u[None] + v[:, None], color)


def box(base_centre: Vector, size_mm: Vector, color: Vector) -> Mesh:
    """An upright box, placed by the middle of its underside."""
    sides = np.diag(np.asarray(size_mm, float))
    corner = np.asarray(base_centre) - (sides[0] + sides[2]) / 2
    faces = []
    for axis in range(3):
        across, along = sides[axis - 2], sides[axis - 1]
        faces.append(panel(corner, along, across, color))
        faces.append(panel(corner + sides[axis], across, along, color))
    return join(faces)


def tube(rings: np.ndarray, colors: Vector, sides: int = 16) -> Mesh:
    """A skin over level ellipses. Each row, from the top: x, y, z, half width, half depth."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    x, y, z, half_width, half_depth = np.asarray(rings, float).T[..., None]
    points = np.broadcast_arrays(
        x + half_width * np.cos(angles), y, z + half_depth * np.sin(angles)
    )
    return sheet(np.stack(points, axis=-1), colors, closed=True)


def ellipsoid(centre: Vector, radii_mm: Vector, color: Vector, sides: int = 10) -> Mesh:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    zero, girth = np.zeros_like(angles), np.sin(angles) + 1e-3
    ball = tube(np.stack([zero, np.cos(angles), zero, girth, girth], axis=1), color, sides)
    return ball.moved(centre, np.diag(np.asarray(radii_mm, float)))
