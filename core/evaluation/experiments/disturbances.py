"""Simulated noise, occlusion, light and backgrounds for takes that were recorded without them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from kinetrace.core.features.dmti_mshog import multi_scale_hog
from kinetrace.core.features.traces import trace_images
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.samples import Sample
from kinetrace.core.training.classification import fingerprint
from kinetrace.core.training.reading.takes import Take

_BOARD_SHARE = 0.2  # Of the body's height
_BODY_SHADE = 0.08  # Where the front view is brighter than this, the body is
_CLOTHES, _PLAIN_WALL, _PATTERN = 0.35, 0.8, 0.1  # Grey levels, from 0 to 1
_SENSOR_NOISE = 0.01


class Setting(NamedTuple):
    """light: as a share of normal. is_patterned: the wall looks like the clothes."""

    light: float = 1.0
    is_occluded: bool = False
    is_patterned: bool = False


SCENES = {
    "normal": Setting(),
    "weak light": Setting(light=0.05),
    "occlusion": Setting(is_occluded=True),
    "confusing background": Setting(is_patterned=True),
}


def with_noise(take: Take, snr_db: float) -> Take:
    """White noise on every coordinate. The signal is the body's points about their own centre."""
    rng = np.random.default_rng(fingerprint(take))
    power_mm2 = np.mean([observation.points_mm.var(axis=0) for observation in take.observations])
    noise_mm = np.float32(np.sqrt(power_mm2 / 10 ** (snr_db / 10)))
    observations = (
        replace(s, points_mm=s.points_mm + noise_mm * rng.standard_normal(s.points_mm.shape, "f"))
        for s in take.observations
    )
    return replace(take, observations=tuple(observations))


def occluded(take: Take) -> Take:
    """A board across the picture hides a fifth of the body, at another height in each take."""
    feet, head = np.percentile(take.observations[0].points_mm[:, 1], (0, 100))
    height = _BOARD_SHARE * (head - feet)
    middle = np.random.default_rng(fingerprint(take)).uniform(feet + height, head - height)
    observations = []
    for observation in take.observations:
        in_sight = np.abs(observation.points_mm[:, 1] - middle) >= height / 2
        is_hidden = not in_sight.any()
        observations += (
            [] if is_hidden else [replace(observation, points_mm=observation.points_mm[in_sight])]
        )
    return replace(take, observations=tuple(observations))


def as_grey_video(take: Take, scene: Setting) -> list[Sample]:
    """The action's samples, with one grey picture in place of the three views of its depth.

    The body wears patterned clothes before a wall. The camera follows it perfectly, and makes up
    for weak light by gain, which amplifies its noise.
    """
    rng = np.random.default_rng(fingerprint(take))
    clothes, wall = _pattern(rng), _pattern(rng) if scene.is_patterned else _PLAIN_WALL
    rows, columns = np.indices((GRID, GRID))

    def picture(front: np.ndarray) -> np.ndarray:
        # The pattern shifts with the observation's depth, so that a moving arm carries some along.
        worn = clothes[(rows + (8 * front).astype(int)) % GRID, columns]
        noise = rng.normal(0, _SENSOR_NOISE / scene.light, front.shape)
        seen = np.clip(np.where(front > _BODY_SHADE, worn, wall) + noise, 0, 1)
        return cv2.GaussianBlur(seen.astype(np.float32), (3, 3), 0)[None]

    return [
        replace(
            sample, views=picture(sample.views[0]), views_before=picture(sample.views_before[0])
        )
        for sample in take.action_samples()
    ]


def describe_pictures(samples: Sequence[Sample]) -> np.ndarray:
    """What the 2D baseline sees of a grey video: HOG of its summed frame differences."""
    return multi_scale_hog(trace_images(samples)[:1], bins=8)


def _pattern(rng: np.random.Generator) -> np.ndarray:
    blotches = cv2.GaussianBlur(rng.standard_normal((GRID, GRID)), (0, 0), 1.0)
    return _CLOTHES + _PATTERN * blotches / blotches.std()
