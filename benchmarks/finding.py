"""How well and how fast the person is found in raw depth: python -m benchmarks.finding DATA

Real clips are staged in generated rooms, which gives each frame's true mask. `found` is the share
of frames with the person in view in which the mask covers most of them; `overlap` is the masks'
mean intersection over union in those frames; `false` is the share of frames with nobody in view
in which someone is reported; `tracks` is the mean number of tracks in a recording.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.people import Scene
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.devices import open_source
from kinetrace.devices.simulation.performer.figure import Figure
from kinetrace.devices.simulation.performer.repertoire import MOVEMENTS
from kinetrace.devices.simulation.scene.mesh import Mesh, box, ease, join
from kinetrace.devices.simulation.scene.room import legged
from kinetrace.devices.simulation.scene.sensor import Surface
from staging import (
    Clip,
    Conditions,
    StagedRecording,
    Visitor,
    empty_room,
    stage,
    stand_about,
)

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"  # Where the tests find it
PEOPLE = (1, 5, 3, 7)
ACTIONS = (18, 21, 1, 26, 13, 27, 17, 12)  # Hands towards the camera, bending, lunging, ...
STAND_UP, SIT_DOWN = 24, 25
IN_VIEW_M2 = 0.25  # Less of a body than this counts neither way
USUAL = Conditions(fps=15, margin_s=1.5, pause_s=(0.5, 1.0))
FIRST_SEED = 10  # Settings were chosen on lower seeds
GREY = (128, 128, 128)

Scenario = Callable[[int], StagedRecording]


@cache
def clip(action: int, seed: int) -> Clip:
    person = PEOPLE[seed % len(PEOPLE)]
    with open_source(DATA / "utd-mhad" / f"a{action}_s{person}_t1_depth.mat") as source:
        label = {STAND_UP: "stand_up", SIT_DOWN: "sit_down"}.get(action, str(action))
        return Clip.from_frames(list(source), label)


def acting(**changes: object) -> Scenario:
    def staged(seed: int) -> StagedRecording:
        clips = [clip(ACTIONS[(2 * seed + turn) % len(ACTIONS)], seed) for turn in range(2)]
        return stage(clips, replace(USUAL, **changes), seed)

    return staged


def beside(things: Callable[[float], Mesh], staged: Scenario) -> Scenario:
    """The same, with more furniture: a mesh for each time, placed around the person's spot."""

    def furnished(seed: int) -> StagedRecording:
        recording = staged(seed)
        spot = (0, 0, recording.conditions.distance_mm)
        actors = {Surface.ROOM: lambda time_s: things(time_s).moved(spot), **recording.actors}
        return replace(recording, actors=actors)

    return furnished


def performing(action: str, hold_s: float = 0.0) -> Scenario:
    """The simulated figure, who pauses for `hold_s` in the middle of the action."""
    movement, figure = MOVEMENTS[action], Figure()

    def body(time_s: float) -> Mesh:
        half_s = movement.duration_s / 2
        time_s -= 1 + np.clip(time_s - 1 - half_s, 0, hold_s)
        pose = movement.at(float(np.clip(time_s, 0, movement.duration_s)))
        return figure.posed(pose).moved((0, 0, USUAL.distance_mm))

    duration_s = movement.duration_s + hold_s + 2
    return lambda seed: StagedRecording((), duration_s, USUAL, seed, {Surface.PERSON: body})


def seated(seed: int) -> StagedRecording:
    return stage([clip(STAND_UP, seed), clip(SIT_DOWN, seed)], USUAL, seed)


DESK = legged((1500, 750, 700), GREY).moved((0, 0, -520))
COUNTER = box((0, 0, -500), (2200, 950, 600), GREY)
CUPBOARD = box((520, 0, 150), (500, 1000, 450), GREY)
SOFA = join([box((0, 0, 350), (1700, 430, 700), GREY), box((0, 0, 620), (1700, 900, 200), GREY)])
CRATE = box((0, 0, 0), (450, 900, 450), GREY)

SCENARIOS: dict[str, Scenario] = {
    "there from the start": acting(),
    "35 cm from the wall": acting(wall_gap_mm=350),
    "4.2 m away": acting(distance_mm=4200, resolution=(640, 480)),
    "a child": acting(body_scale=0.68),
    "turned by 45 degrees": acting(turn_deg=45),
    "waist up": acting(distance_mm=1400, camera_height_mm=1400),
    "seated at first": seated,
    "seated on a sofa": beside(lambda _: SOFA, seated),
    "behind a desk": beside(lambda _: DESK, acting(distance_mm=2000, camera_height_mm=1300)),
    "behind a counter": beside(lambda _: COUNTER, acting(camera_height_mm=1500, tilt_deg=8)),
    "touching a cupboard": beside(lambda _: CUPBOARD, acting()),
    "a crate pushed away": beside(
        lambda time_s: CRATE.moved((480 + 600 * ease((time_s - 1) / 1.5), 0, 100)), acting()
    ),
    "lying for ten seconds": performing("lie", hold_s=10),
    "jumping": performing("jump"),
    "running across": performing("run_across"),
    "camera 20 degrees down": acting(tilt_deg=20, roll_deg=3),
    "camera 20 degrees up": acting(tilt_deg=-20, distance_mm=2400),
    "camera knocked": acting(knock_at_s=3),
    "enters and leaves": acting(enters=True, leaves=True),
    "chair moved": acting(chair_moves_at_s=2),
    "visitor beside": acting(visitor=Visitor.BESIDE),
    "visitor behind": acting(visitor=Visitor.BEHIND, wall_gap_mm=1600),
    "visitor in front": acting(visitor=Visitor.IN_FRONT),
    "still for two minutes": lambda seed: stand_about(
        clip(1, seed), 120, replace(USUAL, fps=4), seed, restless=False
    ),
    "empty, chair moved": lambda seed: empty_room(8, replace(USUAL, chair_moves_at_s=2), seed),
    "empty, camera knocked": lambda seed: empty_room(8, replace(USUAL, knock_at_s=2), seed),
}


@dataclass
class Score:
    overlaps: list[float] = field(default_factory=list)
    found: list[bool] = field(default_factory=list)
    false: list[bool] = field(default_factory=list)
    tracks: list[int] = field(default_factory=list)

    def add(self, frames: Iterable[tuple[Frame, np.ndarray]]) -> list[Scene]:
        """Follow one recording of frames and true masks with a new tracker."""
        tracker, scenes, tracks, lattice = DepthTracker(), [], set(), None
        for frame, pixels in frames:
            lattice = lattice or Lattice(frame.intrinsics)
            true_depths = lattice.cells(frame.depth * pixels)
            truth = true_depths > 0
            scenes.append(tracker.step(frame))
            person = max(scenes[-1].people, key=lambda one: truth[one.mask].sum(), default=None)
            if not truth.any():
                self.false.append(person is not None)
            elif lattice.area_m2(true_depths) > IN_VIEW_M2:
                shared = np.count_nonzero(person.mask & truth) if person else 0
                self.found.append(shared > 0.5 * np.count_nonzero(truth))
                if self.found[-1]:
                    tracks.add(person.track)
                    self.overlaps.append(shared / np.count_nonzero(person.mask | truth))
        self.tracks.append(len(tracks))
        return scenes

    def __str__(self) -> str:
        columns = (self.found, self.overlaps, self.false, self.tracks)
        return "".join(f"{np.mean(values):9.3f}" if values else f"{'-':>9}" for values in columns)


def print_speed() -> None:
    print(f"\n{'CPU ms a frame':24}{'mean':>9}{'99%':>9}{'most':>9}")
    for resolution, degrees in (
        ((640, 480), 59),
        ((640, 576), 65),
        ((1024, 1024), 91),
        ((1280, 720), 87),
    ):
        frames = list(acting(resolution=resolution, field_of_view_deg=degrees, fps=30)(0))[:200]
        runs = []
        for _ in range(3):
            tracker, clock = DepthTracker(), [time.process_time()]
            for frame in frames:
                tracker.step(frame)
                clock.append(time.process_time())
            runs.append(np.diff(clock) * 1000)
        costs = np.min(runs, axis=0)
        figures = (costs.mean(), np.percentile(costs, 99), costs.max())
        print(f"{'{}x{}'.format(*resolution):24}" + "".join(f"{ms:9.2f}" for ms in figures))


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the options that all the scenarios share."""
    global DATA
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of utd-mhad")
    parser.add_argument("--seeds", type=int, default=4, help="rooms for each scenario")
    given = parser.parse_args()
    DATA = given.data
    return given


def main() -> None:
    seeds = parse(argparse.ArgumentParser(description=__doc__.splitlines()[0])).seeds
    print(f"{'':24}{'found':>9}{'overlap':>9}{'false':>9}{'tracks':>9}")
    for name, staged in SCENARIOS.items():
        score = Score()
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            score.add(staged(seed).with_masks())
        print(f"{name:24}{score}", flush=True)
    print_speed()


if __name__ == "__main__":
    main()
