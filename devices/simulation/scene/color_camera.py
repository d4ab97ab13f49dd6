"""A simulated colour camera in a room."""

from dataclasses import replace

import cv2
import numpy as np

from kinetrace.core.frame import Intrinsics
from kinetrace.core.jit import kernel
from kinetrace.devices.simulation.scene.mesh import Mesh
from kinetrace.devices.simulation.scene.raster import Canvas, Viewpoint

_OVERSAMPLING = 2  # Smooths the outlines
_TOWARDS_LIGHT = (-0.45, 0.5, -0.74)
_SHADOW_MM = 230.0
_GRAIN_LEVELS = 4
_GRAIN_MARGIN_PX = 64


class SimulatedWebcam:
    """Draws the scenery once, and for each frame only the rectangle around what moves."""

    def __init__(self, scenery: Mesh, viewpoint: Viewpoint, seed: int) -> None:
        lens = viewpoint.lens
        fine = Intrinsics.pinhole(
            _OVERSAMPLING * lens.width, _OVERSAMPLING * lens.height, _OVERSAMPLING * lens.fx
        )
        self._viewpoint = replace(viewpoint, lens=fine)
        self._backdrop = Canvas.blank(fine, channels=3)
        self._backdrop.draw(_lit(scenery), self._viewpoint)
        _darken_corners(self._backdrop)
        self._picture = _reduce(self._backdrop.paint)
        self._random = np.random.default_rng(seed)
        size = (lens.height + _GRAIN_MARGIN_PX, lens.width + _GRAIN_MARGIN_PX, 3)
        self._grain = self._random.integers(_GRAIN_LEVELS, size=size, dtype=np.uint8)

    def shoot(self, *bodies: Mesh) -> np.ndarray:
        """uint8 RGB of the scenery with these bodies in it."""
        picture = self._picture.copy()
        height, width, _ = picture.shape
        shadows = [_shadow_of(body) for body in bodies]
        pixels = np.vstack([self._corners_px(*each) for each in zip(bodies, shadows, strict=True)])
        left, top = np.clip(pixels.min(axis=0), 0, (width, height)).astype(int)
        right, bottom = np.clip(pixels.max(axis=0) + 2, 0, (width, height)).astype(int)
        if left < right and top < bottom:
            x0, x1, y0, y1 = (_OVERSAMPLING * int(edge) for edge in (left, right, top, bottom))
            lens = self._viewpoint.lens
            view = replace(self._viewpoint, lens=replace(lens, cx=lens.cx - x0, cy=lens.cy - y0))
            backdrop = self._backdrop
            patch = Canvas(backdrop.nearness[y0:y1, x0:x1], backdrop.paint[y0:y1, x0:x1]).copy()
            for centre, radii in shadows:
                rim = (centre + np.vstack([np.zeros(3), np.diag(radii)[::2]])).astype(np.float32)
                (x, y, _), (rim_x, _, _), (_, rim_y, _) = view.project(rim)
                _cast_shadow(patch.paint, x, y, rim_x - x, y - rim_y)
            for body in bodies:
                patch.draw(_lit(body), view)
            picture[top:bottom, left:right] = _reduce(patch.paint)
        down, across = self._random.integers(_GRAIN_MARGIN_PX, size=2)
        return cv2.add(picture, self._grain[down : down + height, across : across + width], picture)

    def _corners_px(self, body: Mesh, shadow: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Of the box around a body and its shadow."""
        axes, (centre, radii) = body.vertices.T.copy(), shadow
        low = np.minimum(axes.min(axis=1), centre - radii)
        high = np.maximum(axes.max(axis=1), centre + radii)
        corners = np.stack(np.meshgrid(*zip(low, high, strict=True)), axis=-1).reshape(-1, 3)
        return self._viewpoint.project(corners.astype(np.float32))[:, :2] / _OVERSAMPLING


def _shadow_of(body: Mesh) -> tuple[np.ndarray, np.ndarray]:
    """The centre and radii of an ellipse on the floor."""
    axes = body.vertices.T.copy()
    return axes.mean(axis=1) * (1, 0, 1), axes.std(axis=1) * (1, 0, 1) + (_SHADOW_MM, 0, _SHADOW_MM)


def _reduce(paint: np.ndarray) -> np.ndarray:
    scale = 1 / _OVERSAMPLING
    return cv2.resize(paint, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _lit(mesh: Mesh) -> Mesh:
    assert mesh.colors is not None
    return replace(mesh, colors=_shade(mesh.vertices, mesh.triangles, mesh.colors))


def _darken_corners(canvas: Canvas) -> None:
    """Shade what lies behind its surroundings. 1/depth is linear on a plane, which stays clear."""
    reach_px = canvas.nearness.shape[1] // 24 | 1
    around = cv2.blur(cv2.blur(canvas.nearness, (reach_px,) * 2), (reach_px,) * 2)
    behind = np.clip(1 - canvas.nearness / (around + 1e-9), 0, 1)
    light = 1 - 0.2 * behind / (behind + 0.02)
    canvas.paint = (canvas.paint * light[..., None]).astype(np.uint8)


@kernel
def _cast_shadow(
    paint: np.ndarray, x: float, y: float, half_width: float, half_height: float
) -> None:
    for row in range(max(int(y - half_height), 0), min(int(y + half_height), paint.shape[0])):
        for column in range(paint.shape[1]):
            inside = 1 - ((column - x) / half_width) ** 2 - ((row - y) / half_height) ** 2
            if inside > 0:
                for k in range(3):
                    paint[row, column, k] = paint[row, column, k] * (1 - 0.42 * inside * inside)


@kernel
def _shade(vertices: np.ndarray, triangles: np.ndarray, colors: np.ndarray) -> np.ndarray:
    """Light from the ceiling, and a soft lamp above the camera's left shoulder."""
    normals = np.zeros_like(vertices)
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        for axis, i, j in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            part = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            part -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            for corner in (a, b, c):
                normals[corner, axis] += part
    shaded = np.empty_like(colors)
    for i in range(len(vertices)):
        x, y, z = normals[i, 0], normals[i, 1], normals[i, 2]
        length = np.sqrt(x * x + y * y + z * z) + 1e-9
        facing = (x * _TOWARDS_LIGHT[0] + y * _TOWARDS_LIGHT[1] + z * _TOWARDS_LIGHT[2]) / length
        light = 0.6 + 0.08 * y / length + 0.5 * ((facing + 1) / 2) ** 2
        for k in range(3):
            shaded[i, k] = min(colors[i, k] * light, 254)
    return shaded
