"""Turns one background-free depth picture into a body that can be seen from other angles."""

import cv2
import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.devices.simulation.scene.mesh import Mesh

_TEAR_MM = 110  # Neighbouring pixels further apart than this are different parts of the body
_THICKNESS_MM = 70.0
_IN_FRONT_MM = 180  # More than the trunk curves away at its own outline
_HIDDEN_REACH = np.ones((11, 11), np.uint8)  # About an arm's width in a 320x240 clip


def solid_surface(depth: np.ndarray, rays: np.ndarray) -> Mesh:
    """The visible surface, its outline drawn backwards, and the trunk that an arm hides."""
    farthest = cv2.dilate(depth, _HIDDEN_REACH)
    in_front = ((depth > 0) & (farthest - depth > _IN_FRONT_MM)).astype(np.uint8)
    hidden = farthest * (cv2.dilate(in_front, np.ones((3, 3))) > 0) * (depth > 0)
    return Mesh(*_triangulate(np.stack([depth, hidden]), rays), two_sided=True)


@kernel
def _triangulate(layers: np.ndarray, rays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, height, width = layers.shape
    count = np.count_nonzero(layers)
    vertices = np.empty((2 * count, 3), np.float32)  # Each point, then its twin at the back
    triangles = np.empty((10 * count, 3), np.int32)
    index = np.zeros((height, width), np.int32)
    points = made = 0
    for layer in range(len(layers)):
        depth = layers[layer]
        whole = np.zeros((height + 1, width + 1), np.bool_)  # The square up and left of a pixel
        for r in range(height):
            for c in range(width):
                if depth[r, c] == 0:
                    continue
                index[r, c] = points
                for distance in (float(depth[r, c]), depth[r, c] + _THICKNESS_MM):
                    vertices[points, 0] = rays[r, c, 0] * distance
                    vertices[points, 1] = -rays[r, c, 1] * distance
                    vertices[points, 2] = distance
                    points += 1
                if r and c:
                    square = (depth[r, c], depth[r - 1, c], depth[r, c - 1], depth[r - 1, c - 1])
                    whole[r, c] = max(square) < min(square) + _TEAR_MM
        for r in range(1, height):
            for c in range(1, width):
                if not whole[r, c]:
                    continue
                ring = (index[r - 1, c - 1], index[r - 1, c], index[r, c], index[r, c - 1])
                made = _add_quad(triangles, made, ring[0], ring[1], ring[2], ring[3])
                neighbours = (whole[r - 1, c], whole[r, c + 1], whole[r + 1, c], whole[r, c - 1])
                for side in range(4):
                    if not neighbours[side]:
                        a, b = ring[side], ring[(side + 1) % 4]
                        made = _add_quad(triangles, made, a, b, b + 1, a + 1)
    return vertices, triangles[:made]


@kernel
def _add_quad(triangles: np.ndarray, made: int, a: int, b: int, c: int, d: int) -> int:
    triangles[made, 0], triangles[made, 1], triangles[made, 2] = a, b, c
    triangles[made + 1, 0], triangles[made + 1, 1], triangles[made + 1, 2] = a, c, d
    return made + 2
