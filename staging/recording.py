"""Puts a routine in a room and renders it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.frame import Frame
from kinetrace.devices.simulation.scene.depth_camera import DepthCamera
from kinetrace.devices.simulation.scene.mesh import Mesh, ease
from kinetrace.devices.simulation.scene.room import generate_room
from kinetrace.devices.simulation.scene.sensor import Surface
from staging.actors import COMING_OR_GOING_S, Actor, cast
from staging.clip import STARTS_SEATED, Clip
from staging.conditions import Conditions
from staging.routine import Routine

_SLIGHT_SWAY_MM = 10.0
_RESTLESS_SWAY_MM = 40.0


@dataclass(frozen=True, slots=True)
class StagedRecording:
    """Iterating gives its frames: rendered as they are asked for, and the same each time.

    widened_mm: clear floor on either side, beyond what one person needs.
    """

    labels: tuple[Label, ...]
    duration_s: float
    conditions: Conditions
    seed: int
    actors: dict[int, Actor]
    widened_mm: float = 0.0

    @property
    def spot_mm(self) -> tuple[float, float]:
        return self.conditions.offset_mm, self.conditions.distance_mm

    def __iter__(self) -> Iterator[Frame]:
        return (frame for frame, _ in self.with_surfaces())

    def with_masks(self) -> Iterator[tuple[Frame, np.ndarray]]:
        """Each frame with a bool picture that is true on the measured pixels of the person."""
        return ((frame, shown == Surface.PERSON) for frame, shown in self.with_surfaces())

    def with_surfaces(self) -> Iterator[tuple[Frame, np.ndarray]]:
        """Each frame with the Surface of each pixel, which tells the people apart."""
        conditions, viewpoint = self.conditions, self.conditions.viewpoint
        room = generate_room(self.seed, self.spot_mm, conditions.wall_gap_mm, self.widened_mm)
        camera = DepthCamera(room, viewpoint, self.seed)
        random = np.random.default_rng(self.seed)
        knock_deg = random.uniform(2, 5, 3) * random.choice((-1, 1), 3)
        for number in range(int(self.duration_s * conditions.fps) + 1):
            if number and random.random() < conditions.dropped_share:
                continue
            time_s = number / conditions.fps
            tilt, roll, pan = knock_deg * _progress(time_s, conditions.knock_at_s, 0.2)
            tilt, roll = tilt + viewpoint.tilt_deg, roll + viewpoint.roll_deg
            camera.rearrange(
                replace(viewpoint, tilt_deg=tilt, roll_deg=roll, pan_deg=pan),
                chair_pulled_mm=600 * _progress(time_s, conditions.chair_moves_at_s, 1.5),
            )
            bodies = [(actor(time_s), surface) for surface, actor in self.actors.items()]
            depth, surfaces = camera.shoot((body, surface) for body, surface in bodies if body)
            yield Frame(time_s, depth, intrinsics=viewpoint.lens), surfaces


def stage(clips: Sequence[Clip], conditions: Conditions, seed: int = 0) -> StagedRecording:
    """Join one person's clips, in the order given (see `in_playable_order`)."""
    random = np.random.default_rng(seed)
    start_s = conditions.margin_s + conditions.enters * COMING_OR_GOING_S
    routine = Routine(clips, conditions, start_s, random)
    duration_s = routine.end_s + conditions.margin_s + conditions.leaves * COMING_OR_GOING_S
    actors = cast(routine.body_at, conditions, duration_s, _SLIGHT_SWAY_MM, random)
    return StagedRecording(routine.labels, duration_s, conditions, seed, actors)


def stand_about(
    clip: Clip, duration_s: float, conditions: Conditions, seed: int = 0, restless: bool = True
) -> StagedRecording:
    """The clip's person in their standing posture. The restless sway widely and shift about."""
    random = np.random.default_rng(seed)
    routine = Routine([clip], conditions, 0.0, random)
    body = routine.body_at(routine.end_s if clip.label == STARTS_SEATED else 0.0)
    shift_times = np.cumsum(random.uniform(6, 20, int(duration_s / 6) + 1))
    places = random.uniform(-1, 1, (len(shift_times) + 1, 3)) * (250, 0, 150) * restless
    places[0] = 0

    def body_at(time_s: float) -> Mesh:
        shift = max(int(np.searchsorted(shift_times, time_s)) - 1, 0)
        step = places[shift + 1] - places[shift]
        return body.moved(places[shift] + step * _progress(time_s, shift_times[shift], 1.4))

    sway_mm = _RESTLESS_SWAY_MM if restless else _SLIGHT_SWAY_MM
    actors = cast(body_at, conditions, duration_s, sway_mm, random)
    return StagedRecording((), duration_s, conditions, seed, actors)


def empty_room(duration_s: float, conditions: Conditions, seed: int = 0) -> StagedRecording:
    return StagedRecording((), duration_s, conditions, seed, {})


def without_room(frame: Frame, surfaces: np.ndarray) -> tuple[Frame, np.ndarray]:
    """One of `with_surfaces`, with all but the people blank, as in the research data sets."""
    assert frame.depth is not None
    return replace(frame, depth=frame.depth * (surfaces >= Surface.PERSON)), surfaces


def _progress(time_s: float, start_s: float | None, duration_s: float) -> float:
    return 0.0 if start_s is None else ease((time_s - start_s) / duration_s)
