"""The faults of a structured-light depth camera, after the first Kinect."""

from enum import IntEnum

import cv2
import numpy as np

from kinetrace.core.frame import Intrinsics
from kinetrace.core.jit import kernel
from kinetrace.devices.simulation.scene.raster import Canvas

# Depth is this over a whole number, so steps and noise grow with its square: 22 mm steps at 2.8 m.
_DISPARITY_MM = 350_000.0
_NOISE_STEPS = 0.3
_BASELINE_MM = 75.0
_NEAREST_STEPS, _FARTHEST_STEPS = _DISPARITY_MM / 500, _DISPARITY_MM / 8000
_EDGE_NEARNESS = np.float32(5 / _DISPARITY_MM)


class Surface(IntEnum):
    """What a pixel shows. Further people take the numbers that follow."""

    ROOM = 0
    DARK = 1  # Black or glossy furniture, which returns little light
    PERSON = 2
    VISITOR = 3


# A pixel is lost where a normally distributed pattern exceeds this.
_HOLE_LIMIT_ROOM, _HOLE_LIMIT_DARK, _HOLE_LIMIT_PEOPLE = 2.6, 0.2, 3.3
_DARK = int(Surface.DARK)


class Sensor:
    """Adds noise, depth steps, holes, ragged edges and the projector's shadows."""

    def __init__(self, lens: Intrinsics, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._shadow_px_mm = lens.fx * _BASELINE_MM
        self._fray_px = max(round(lens.fx / 570), 1)
        # Each frame looks at this through new windows, which is far cheaper than new numbers.
        self._noise = self._blotches((2 * lens.height, lens.width), lens.fx / 400).ravel()
        self._weak_spots = self._blotches((lens.height, lens.width), lens.fx / 200)

    def measure(self, canvas: Canvas) -> tuple[np.ndarray, np.ndarray]:
        """uint16 millimetres, and each pixel's Surface (ROOM where the depth is unknown)."""
        down, across, error, flicker = (
            self._noise[start : start + canvas.nearness.size].reshape(canvas.nearness.shape)
            for start in self._random.integers(canvas.nearness.size, size=4)
        )
        sharp = canvas.nearness, canvas.paint.reshape(canvas.nearness.shape)
        nearness, surfaces = (each.copy() for each in sharp)
        _fray_edges(*sharp, down, across, self._fray_px, self._shadow_px_mm, nearness, surfaces)
        return _quantise(nearness, surfaces, error, flicker, self._weak_spots), surfaces

    def _blotches(self, size: tuple[int, int], blur_px: float) -> np.ndarray:
        field = cv2.GaussianBlur(self._random.standard_normal(size, np.float32), (0, 0), blur_px)
        return field / field.std()


@kernel
def _fray_edges(
    nearness: np.ndarray,
    surfaces: np.ndarray,
    down: np.ndarray,
    across: np.ndarray,
    reach: int,
    shadow_px_mm: float,
    frayed: np.ndarray,
    frayed_surfaces: np.ndarray,
) -> None:
    """In the copies, edges borrow from a random neighbour or vanish, and cast shadows."""
    height, width = nearness.shape
    on_edge = np.empty(width - 2 * reach, np.bool_)
    for row in range(reach, height - reach):
        left, right = nearness[row], nearness[row, 2 * reach :]
        above, below = nearness[row - reach, reach:], nearness[row + reach, reach:]
        for i in range(len(on_edge)):
            on_edge[i] = max(abs(left[i] - right[i]), abs(above[i] - below[i])) > _EDGE_NEARNESS
        for i in range(len(on_edge)):
            if not on_edge[i]:
                continue
            column = i + reach
            dy, dx = down[row, column], across[row, column]
            from_row = row + min(max(round(0.5 * reach * dy), -reach), reach)
            from_column = column + min(max(round(0.5 * reach * dx), -reach), reach)
            frayed[row, column] = nearness[from_row, from_column] if dx * dy < 1 else 0
            frayed_surfaces[row, column] = surfaces[from_row, from_column]
            # The projector stands to the right, so a nearer thing shades what is left of it.
            for shaded in range(column - 1, -1, -1):
                shift_px = shadow_px_mm * (nearness[row, column] - nearness[row, shaded])
                if shift_px < column - shaded + 0.5 + 0.4 * dx:
                    break
                frayed[row, shaded] = 0


@kernel
def _quantise(
    nearness: np.ndarray,
    surfaces: np.ndarray,
    error: np.ndarray,
    flicker: np.ndarray,
    weak_spots: np.ndarray,
) -> np.ndarray:
    """Millimetres in noisy steps, with holes. Clears the surfaces of the holes in place."""
    depth = np.empty(nearness.shape, np.uint16)
    single = np.float32  # Doubles would halve the speed
    for row in range(nearness.shape[0]):
        nears, kinds, weaks, out = nearness[row], surfaces[row], weak_spots[row], depth[row]
        errors, flickers = error[row], flicker[row]
        for i in range(len(nears)):
            steps = single(_DISPARITY_MM) * nears[i]
            steps = np.rint(steps + single(_NOISE_STEPS) * (errors[i] + single(0.5) * weaks[i]))
            limit = _HOLE_LIMIT_DARK if kinds[i] == _DARK else _HOLE_LIMIT_ROOM
            limit = _HOLE_LIMIT_PEOPLE if kinds[i] > _DARK else limit
            seen = single(0.9) * weaks[i] + single(0.44) * flickers[i] < single(limit)
            seen &= (steps > single(_FARTHEST_STEPS)) & (steps < single(_NEAREST_STEPS))
            out[i] = np.int32(single(_DISPARITY_MM) / steps if seen else single(0))
            kinds[i] = kinds[i] if seen else 0
    return depth
