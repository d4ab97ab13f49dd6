"""The same performance by another body, before another camera."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.frame import Modality
from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.placement import measure_body
from kinetrace.core.representation.samples import Observation
from kinetrace.core.tracking.color.motion_points import Warp

_NOISE = np.random.default_rng(0).standard_normal(1 << 16).astype(np.float32)
_REACH_MM = 150.0
# Yaw, pitch and roll. A hand in close-up is held more freely than a body, and colour is flat.
_MOST_DEGREES = {
    Modality.DEPTH: (40, 14, 6),
    Modality.RELATIVE_DEPTH: (25, 25, 22),
    Modality.COLOR: (0, 0, 6),
}
_OPPOSITES = (("counterclockwise", "clockwise"), ("left", "right"))


def mirrored_label(label: str) -> str:
    """What the mirror image of a gesture is called: swipe_left becomes swipe_right."""
    swaps = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
    return "_".join(swaps.get(word, word) for word in label.split("_"))


def footprint_mm(observation: Observation) -> np.ndarray:
    """The point at the level of the feet, under the body's centre."""
    x, z, _, _, feet = measure_body(
        observation.points_mm.astype(np.float32), observation.spacing_mm
    )
    return np.array([x, feet, z])


def rotation(yaw: float, pitch: float = 0.0, roll: float = 0.0) -> np.ndarray:
    """The matrix for angles in degrees about the upright, sideways and viewing axes."""
    (cy, cp, cr), (sy, sp, sr) = (f(np.radians([yaw, pitch, roll])) for f in (np.cos, np.sin))
    return (
        np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
        @ np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    )


@dataclass(frozen=True, slots=True)
class Variation:
    """matrix: turns, stretches and perhaps mirrors the body about its footprint.
    slowness: multiplies every duration.
    noise_mm: the depth's scatter; the outline frays by half of that.
    hidden_mm: everything below this height is out of sight.
    limb_cut: limbs that point at the camera keep a point if a normal variate exceeds this.
    dropped_share, repeated_share: frames that are lost, and that show the last pose again.
    warp: for colour, other proportions and clothes.
    """

    matrix: np.ndarray
    slowness: float
    noise_mm: float
    hidden_mm: float
    limb_cut: float
    dropped_share: float
    repeated_share: float
    warp: Warp | None

    @classmethod
    def draw(cls, rng: np.random.Generator, modality: Modality, mirror: bool) -> Self:
        is_solid = modality is Modality.DEPTH  # Only then is it a whole body, with legs to hide
        angles = rng.triangular(-1, 0, 1, 3) * _MOST_DEGREES[modality]
        stretch = rng.uniform(0.9, 1.1, 3) * rng.triangular(0.62, 1.02, 1.25)
        stretch[0] *= -1 if mirror else 1
        hidden_mm = rng.uniform(400, 900) if rng.random() < 0.08 else rng.uniform(-150, 80)
        return cls(
            rotation(*angles) * stretch,
            float(np.exp(rng.triangular(-0.5, 0, 0.6))),
            float(rng.uniform(0, 14)),
            float(hidden_mm) if is_solid else -np.inf,
            rng.uniform(-0.5, 0.7) if is_solid and rng.random() < 0.25 else -np.inf,
            rng.uniform(0.1, 0.4) * (rng.random() < 0.2),
            rng.uniform(0.15, 0.4) * (rng.random() < 0.25),
            Warp.draw(rng) if modality is Modality.COLOR else None,
        )

    def apply(
        self, observation: Observation, time: float, origin_mm: np.ndarray, rng: np.random.Generator
    ) -> Observation:
        """The observation as it would be at `time`, with `origin_mm` moved to (0, 0, 0)."""
        points_mm = _transform(
            self.warp.apply(observation.points_mm) if self.warp else observation.points_mm,
            self.matrix.astype(np.float32),
            origin_mm.astype(np.float32),
            self.hidden_mm,
            self.limb_cut,
            self.noise_mm,
            _NOISE,
            int(rng.integers(len(_NOISE))),
        )
        if len(points_mm) == 0:
            points_mm = np.zeros((1, 3), np.float32)
        spacing_mm = observation.spacing_mm * math.hypot(self.matrix[0, 1], self.matrix[1, 1])
        return Observation(
            time, points_mm, spacing_mm, observation.legs_visible and self.hidden_mm < 300
        )


@kernel
def _transform(
    points_mm: np.ndarray,
    matrix: np.ndarray,
    origin_mm: np.ndarray,
    hidden_mm: float,
    limb_cut: float,
    noise_mm: float,
    noise: np.ndarray,
    noise_from: int,
) -> np.ndarray:
    result = np.empty((len(points_mm), 3), np.float32)
    index, wrap = np.uint32, len(noise) - 1  # Unsigned, so that it is not checked for its sign
    xx, xy, xz = matrix[0, 0], matrix[0, 1], matrix[0, 2]
    yx, yy, yz = matrix[1, 0], matrix[1, 1], matrix[1, 2]
    zx, zy, zz = matrix[2, 0], matrix[2, 1], matrix[2, 2]
    x0, y0, z0 = origin_mm[0], origin_mm[1], origin_mm[2]
    fray_mm, scatter_mm, count = np.float32(noise_mm / 2), np.float32(noise_mm), index(0)
    for n in range(len(points_mm)):
        x, y, z = points_mm[n, 0] - x0, points_mm[n, 1] - y0, points_mm[n, 2] - z0
        at = noise_from + 3 * n
        result[count, 0] = xx * x + xy * y + xz * z + fray_mm * noise[index(at & wrap)]
        result[count, 1] = yx * x + yy * y + yz * z + fray_mm * noise[index((at + 1) & wrap)]
        result[count, 2] = zx * x + zy * y + zz * z + scatter_mm * noise[index((at + 2) & wrap)]
        is_lost = (z < -_REACH_MM) & (noise[index((noise_from - n) & wrap)] < limb_cut)
        count = index(count + ((y >= hidden_mm) & (not is_lost)))
    return result[:count]
