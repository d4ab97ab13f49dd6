"""The same performance by another body, before another camera."""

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
            self.matrix,
            origin_mm,
            self.hidden_mm,
            self.limb_cut,
            self.noise_mm,
            _NOISE,
            int(rng.integers(len(_NOISE))),
        )
        if len(points_mm) == 0:
            points_mm = np.zeros((1, 3), np.float32)
        spacing_mm = observation.spacing_mm * float(np.hypot(*self.matrix[:2, 1]))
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
    count, wrap = 0, len(noise) - 1
    for n in range(len(points_mm)):
        x = points_mm[n, 0] - origin_mm[0]
        y = points_mm[n, 1] - origin_mm[1]
        z = points_mm[n, 2] - origin_mm[2]
        for axis in range(3):
            scatter = noise[(noise_from + 3 * n + axis) & wrap] * (1.0 if axis == 2 else 0.5)
            turned = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z
            result[count, axis] = turned + noise_mm * scatter
        is_lost = z < -_REACH_MM and noise[(noise_from - n) & wrap] < limb_cut
        count += y >= hidden_mm and not is_lost
    return result[:count]
