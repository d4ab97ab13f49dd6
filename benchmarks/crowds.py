"""Whether several people are kept apart in depth: python -m benchmarks.crowds DATA

Real clips and the simulated walker are staged in generated rooms, and in the same frames with the
room blanked out. `found` is the share of frames in which someone in view has a mask that covers
most of them; `overlap` is those masks' mean intersection over union with the truth; `swaps` counts
recordings in which anyone got another's number, `renumbered` those in which anyone got a new one,
and `extra` those with a number that was nobody's; `delay` is the longest wait for a number.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks.finding import (
    ACTIONS,
    DESK,
    FIRST_SEED,
    GREY,
    IN_VIEW_M2,
    SIT_DOWN,
    STAND_UP,
    USUAL,
    Scenario,
    beside,
    clip,
    parse,
)
from kinetrace.core.frame import Frame
from kinetrace.core.people import Scene
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.devices.simulation.scene.mesh import box
from kinetrace.devices.simulation.scene.sensor import Surface
from staging import (
    Conditions,
    StagedRecording,
    gliding,
    stage,
    stand_about,
    together,
    walker,
    without_room,
)

WIDE = replace(USUAL, distance_mm=3200, field_of_view_deg=70, camera_height_mm=1200, tilt_deg=3)
CROSSINGS = 50
SIX_SPOTS_MM = ((-400, -300), (900, 0), (-1500, 0), (400, 1000), (-1250, 1100), (2100, 1100))
PILLAR = box((0, 0, -900), (700, 2600, 300), GREY)


def at(x_mm: float, behind_mm: float = 0.0, **changes: object) -> Conditions:
    return replace(WIDE, offset_mm=x_mm, distance_mm=WIDE.distance_mm + behind_mm, **changes)


def idle(seed: int, seconds: float, x_mm: float, behind_mm: float = 0.0) -> StagedRecording:
    return stand_about(clip(1, seed), seconds, at(x_mm, behind_mm), seed, restless=False)


def active(seed: int, x_mm: float, behind_mm: float = 0.0, **changes: object) -> StagedRecording:
    clips = [clip(ACTIONS[(3 * seed + turn) % len(ACTIONS)], seed) for turn in range(2)]
    return stage(clips, at(x_mm, behind_mm, **changes), seed)


def crossing(seed: int) -> StagedRecording:
    """Two people pass 40 to 90 cm apart in depth. In turn: real bodies change places, walkers
    do, a walker passes a real body, one overtakes another, and two meet and turn back."""
    random = np.random.default_rng(seed)
    gap_mm = random.uniform(400, 900) * random.choice((-1, 1))
    reach_mm = random.uniform(800, 1300) * random.choice((-1, 1))
    end_s = 1 + 2 * abs(reach_mm) / random.uniform(450, 900)
    near, far = at(0, -gap_mm / 2), at(0, gap_mm / 2, body_scale=random.uniform(0.85, 1.05))

    def path(*xs_mm: float) -> list[tuple[float, float, float]]:
        times = np.linspace(1, end_s, len(xs_mm))
        return [*zip(times, xs_mm, [0] * len(times), strict=True), (end_s + 1, xs_mm[-1], 0)]

    def real(person: int, where: Conditions, route: Sequence[Sequence[float]]) -> StagedRecording:
        return gliding(stand_about(clip(1, person), end_s + 1, where, person, False), route)

    there, back = path(-reach_mm, reach_mm), path(reach_mm, -reach_mm)
    match seed % 5:
        case 0:
            pair = real(seed, near, there), real(seed + 1, far, back)
        case 1:
            pair = walker(there, near, seed), walker(back, far)
        case 2:
            pair = real(seed, near, path(0, 0)), walker(back, far)
        case 3:
            slow = path(-0.3 * reach_mm, 0.3 * reach_mm)
            pair = real(seed, near, slow), real(seed + 1, far, there)
        case _:
            out, home = path(-reach_mm, 0, -reach_mm), path(reach_mm, 0, reach_mm)
            pair = real(seed, near, out), real(seed + 1, far, home)
    return together(pair, WIDE)


def _pair(first: Callable[[int], StagedRecording], second: Scenario, **camera: object) -> Scenario:
    return lambda seed: together([first(seed), second(seed + 1)], replace(WIDE, **camera))


def _moving(seconds: float, *path: Sequence[float]) -> Scenario:
    return lambda seed: gliding(idle(seed, seconds, 0), path)


def _six(seed: int) -> StagedRecording:
    return together([active(seed + n, *spot) for n, spot in enumerate(SIX_SPOTS_MM)], WIDE)


def _seated(seed: int) -> StagedRecording:
    return stage([clip(STAND_UP, seed), clip(SIT_DOWN, seed)], at(0, margin_s=6), seed)


_ARRIVES = [(3, 3000, 0), (6, 1100, 0), (8, 1100, 0)]
SCENARIOS: dict[str, Scenario] = {
    "side by side, 1.6 m": _pair(lambda s: active(s, -800), lambda s: active(s, 800)),
    "side by side, 0.9 m": _pair(lambda s: active(s, -450), lambda s: active(s, 450)),
    "half behind": _pair(lambda s: active(s, -150, -400), lambda s: active(s, 300, 500)),
    "six at once": _six,
    "one arrives": _pair(lambda s: idle(s, 8, -300), lambda s: walker(_ARRIVES, at(0), s)),
    "one arrives, one sits": _pair(_seated, _moving(8, *_ARRIVES)),
    "one leaves": _pair(lambda s: active(s, -300), _moving(8, (1, 900, 0), (4, 3200, 0))),
    "they touch and part": _pair(
        lambda s: idle(s, 9, -200),
        _moving(9, (1, 1200, 0), (3, 220, 0), (6, 220, 0), (8, 1200, 0)),
    ),
    "touching from the start": _pair(
        lambda s: idle(s, 6, -220), _moving(6, (3, 220, 0), (5, 1200, 0))
    ),
    "hidden for four seconds": _pair(
        lambda s: idle(s, 10, 0, -700),
        _moving(10, (1, 1100, 0), (3, 0, 0), (7, 0, 0), (9, -1100, 0)),
    ),
    "still for two minutes": _pair(
        lambda s: idle(s, 120, -600), lambda s: idle(s, 120, 600), fps=4
    ),
}
IN_ROOMS_ONLY: dict[str, Scenario] = {
    "behind a pillar": beside(
        lambda _: PILLAR,
        _pair(lambda s: idle(s, 7, -1700), _moving(7, (1, 1100, 0), (6, -1000, 0))),
    ),
    "behind a desk": beside(
        lambda _: DESK, _pair(lambda s: active(s, -450), lambda s: active(s, 450))
    ),
    "camera knocked": _pair(lambda s: active(s, -700), lambda s: active(s, 700), knock_at_s=3),
}


@dataclass
class Score:
    found: list[bool] = field(default_factory=list)
    overlaps: list[float] = field(default_factory=list)
    swaps: int = 0
    renumbered: int = 0
    extra: int = 0
    delay_s: float = 0.0

    def add(self, frames: Iterable[tuple[Frame, np.ndarray]]) -> list[Scene]:
        """Follow one recording of frames and their surfaces with a new tracker."""
        tracker, scenes, lattice = DepthTracker(), [], None
        numbers: dict[int, list[int]] = {}  # Those that each true person had, in turn
        shown_at: dict[int, float] = {}
        for frame, surfaces in frames:
            lattice = lattice or Lattice(frame.intrinsics)
            scenes.append(scene := tracker.step(frame))
            first, stride = lattice.stride // 2, lattice.stride
            cells, owners = lattice.cells(frame.depth), surfaces[first::stride, first::stride]
            for who in range(Surface.PERSON, owners.max() + 1):
                if lattice.area_m2(cells[truth := owners == who]) < IN_VIEW_M2:
                    continue
                shown_at.setdefault(who, frame.time)
                person = next((p for p in scene.people if p.mask[truth].mean() > 0.5), None)
                if who not in numbers:
                    self.delay_s = max(self.delay_s, frame.time - shown_at[who])
                    # Two who touch are one at first, and only one of them can keep that number.
                    if person and truth[person.mask].mean() > 0.7:
                        numbers[who] = [person.number]
                    continue
                self.found.append(person is not None)
                if person:
                    self.overlaps.append((person.mask & truth).sum() / (person.mask | truth).sum())
                    numbers[who].append(person.number)
        firsts = {own[0] for own in numbers.values()}
        later = {number for own in numbers.values() for number in own if number != own[0]}
        given = {person.number for scene in scenes for person in scene.people}
        self.swaps += bool(later & firsts)
        self.renumbered += bool(later - firsts)
        self.extra += bool(given - firsts - later)
        return scenes

    def __str__(self) -> str:
        counts = "".join(f"{count:11}" for count in (self.swaps, self.renumbered, self.extra))
        return (
            f"{np.mean(self.found):11.3f}{np.mean(self.overlaps):11.3f}{counts}{self.delay_s:11.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--crossings", type=int, default=CROSSINGS)
    parser.add_argument("--first-seed", type=int, default=10 * FIRST_SEED)
    given = parse(parser)
    rows = {name: (staged, given.seeds) for name, staged in (SCENARIOS | IN_ROOMS_ONLY).items()}
    rows[f"{given.crossings} crossings"] = crossing, given.crossings
    titles = ("found", "overlap", "swaps", "renumbered", "extra", "delay, s")
    print(f"{'':34}" + "".join(f"{title:>11}" for title in titles))
    for name, (staged, count) in rows.items():
        in_room, cut_out = Score(), Score()
        for seed in range(given.first_seed, given.first_seed + count):
            frames = list(staged(seed).with_surfaces())
            in_room.add(frames)
            if name not in IN_ROOMS_ONLY:
                cut_out.add(without_room(*each) for each in frames)
        for title, score in ((name, in_room), (f"{name}, cut out", cut_out)):
            if score.found:
                print(f"{title:34}{score}", flush=True)


if __name__ == "__main__":
    main()
