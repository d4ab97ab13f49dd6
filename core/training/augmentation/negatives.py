"""Movements that are not gestures, made from the takes, so that a model learns to say nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinetrace.core.events import NOTHING
from kinetrace.core.representation.samples import Observation
from kinetrace.core.timing import SAMPLE_S
from kinetrace.core.training.augmentation.variation import footprint_mm, rotation
from kinetrace.core.training.reading.takes import Take


def make_negative(takes: Sequence[Take], rng: np.random.Generator) -> Take:
    """One presumed non-gesture. It may happen to look like a gesture, so the caller must check."""
    take = takes[int(rng.integers(len(takes)))]
    observations = (_fidget if rng.random() < 0.7 else _abandoned)(take, rng)
    return replace(
        take,
        label=NOTHING,
        observations=tuple(observations),
        action_s=(observations[0].time, observations[-1].time),
        cycle=None,
        is_presumed=True,
    )


def _abandoned(take: Take, rng: np.random.Generator) -> list[Observation]:
    """The beginning of the action, and then back the way it came."""
    first, last = take.action_s or (-np.inf, np.inf)
    action = [
        observation for observation in take.observations if first - 0.2 <= observation.time <= last
    ]
    interval_s = (action[-1].time - action[0].time) / max(len(action) - 1, 1) or SAMPLE_S
    begun = action[: 2 + int(len(action) * rng.uniform(0.15, 0.35))]
    played = begun + begun[-1:] * int(rng.integers(8)) + begun[::-1]
    return [replace(observation, time=n * interval_s) for n, observation in enumerate(played)]


def _fidget(take: Take, rng: np.random.Generator) -> list[Observation]:
    """The resting body sways, turns and shifts its place, or walks off."""
    pose = take.observations[-rng.integers(2)]
    origin_mm = footprint_mm(pose)
    body_mm = pose.points_mm - origin_mm
    times = np.arange(0, rng.uniform(1.2, 3), SAMPLE_S)
    eased = (1 - np.cos(np.pi * times / times[-1])) / 2
    turn_degrees = rng.uniform(-40, 40) * (rng.random() < 0.4)
    travel_mm = rng.normal(0, 350, 3) * (1, 0, 1) * (rng.random() < 0.5)
    lean = rng.uniform(0, 0.08, 2)
    frequency_hz = rng.uniform(0.2, 0.9, 2)
    observations = []
    for time, done in zip(times.tolist(), eased, strict=True):
        matrix = rotation(turn_degrees * done)
        matrix[::2, 1] = lean * np.sin(2 * np.pi * frequency_hz * time)
        points_mm = (matrix @ body_mm.T).T + (origin_mm + travel_mm * done)
        observations.append(replace(pose, time=time, points_mm=points_mm.astype(np.int16, "C")))
    return observations
