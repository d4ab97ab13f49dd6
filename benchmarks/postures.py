"""The whole-body postures: a confusion table on real and simulated recordings, and the cost.

    python -m benchmarks.postures DATA [--only depth|colour] [--people 3 7] [--seeds 3]

Each performance gets one reading: the movement that is shown for longest during it, or standing if
there is none.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from math import inf
from pathlib import Path

import numpy as np

from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.recognition.posture.reader import Posture, PostureReader
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.devices import open_source
from kinetrace.devices.simulation import SimulatedSource
from kinetrace.devices.source import SourceOptions

Timeline = list[tuple[float, str | None]]

# The frames, at 25 a second, in which the person is in view.
KTH_PASSES = {
    "person07_walking_d3_uncomp.avi": ((1, 88), (112, 194), (298, 386), (414, 495)),
    "person01_jogging_d1_uncomp.avi": ((1, 50), (120, 170), (250, 300), (362, 415)),
    "person07_running_d3_uncomp.avi": ((1, 40), (74, 116), (236, 275), (304, 345)),
}
# What the data's descriptions imply for each clip: the postures to show, and those that may show.
DESCRIBED = {
    "everyday/visitors": ({"walk", "standing"}, set()),
    "everyday/walking": ({"walk"}, {"standing"}),
    "everyday/desk": (set(), {"standing", "sit"}),
    "everyday/home-1-10": ({"walk"}, {"standing"}),
    "everyday/home-1-16": ({"sit"}, set()),
    "everyday/home-3-07": ({"squat", "standing"}, set()),
    "everyday/home-3-15": ({"sit"}, set()),
    "everyday/home-3-18": ({"sit"}, {"standing", "walk"}),
    "everyday/home-3-20": ({"sit"}, set()),
    "gmdcsa24/subject1-fall-13": ({"lie"}, {"standing"}),
    "gmdcsa24/subject3-fall-19": ({"lie"}, {"standing"}),
    "gmdcsa24/subject3-adl-19": ({"standing"}, {"walk"}),
}
UTD_ROWS = {
    27: "squat",
    22: "jog on the spot",
    23: "walk on the spot",
    25: "sit down",
    24: "stand up",
    21: "pick up and throw",
    26: "lunge",
    12: "bowling",
}
SIMULATED = ("walk_across", "run_across", "jump", "squat", "lie", "sit", "bend", "two_hand_wave")
_SMALL_LENS = Intrinsics.pinhole(320, 288, 252)
_LAG_S = 0.3


@dataclass(frozen=True, slots=True)
class Performance:
    row: str
    shown: list[str]

    @property
    def reading(self) -> str:
        movements = Counter(word for word in self.shown if word != Posture.STANDING)
        return movements.most_common(1)[0][0] if movements else Posture.STANDING


def timeline(frames: Iterable[Frame]) -> Timeline:
    recognizer = Recognizer(None)
    return [(step.time, step.posture) for step in map(recognizer.step, frames)]


def timeline_of(path: Path, options: SourceOptions | None = None) -> Timeline:
    with open_source(path, options or SourceOptions()) as source:
        return timeline(source)


def during(postures: Timeline, start_s: float = 0, end_s: float = inf) -> list[str]:
    return [word for time_s, word in postures if word and start_s <= time_s <= end_s]


def spells_of(data: Path, clip: str) -> list[str]:
    return [str(word) for word, _ in groupby(during(timeline_of(data / f"{clip}.mp4")))]


def print_described(data: Path) -> None:
    print("\n| Clip | Postures in turn | As described |\n|---|---|---|")
    for clip, (wanted, allowed) in DESCRIBED.items():
        spells = spells_of(data, clip)
        is_right = wanted <= set(spells) <= wanted | allowed
        print(f"| {clip} | {', '.join(spells)} | {'yes' if is_right else 'no'} |")


def real_colour(data: Path) -> Iterator[Performance]:
    for name, passes in KTH_PASSES.items():
        postures = timeline_of(data / "kth" / name)
        for first, last in passes:
            yield Performance(f"KTH {name.split('_')[1]}", during(postures, first / 25, last / 25))
    for path in [*(data / "kth").glob("*boxing*"), *(data / "utd-mhad-rgb").glob("*_t1_*")]:
        yield Performance("KTH and UTD-MHAD arm gestures", during(timeline_of(path)))


def held_at_both_ends(path: Path) -> Iterator[Frame]:
    """A trimmed clip with a second of its first and last frame, for it may be seated only there."""
    with open_source(path) as source:
        frames = list(source)
    interval_s = frames[1].time
    held = round(1 / interval_s)
    for number, frame in enumerate([frames[0]] * held + frames + [frames[-1]] * held):
        yield replace(frame, time=number * interval_s)


def real_depth(data: Path, people: Sequence[int]) -> Iterator[Performance]:
    walk = timeline_of(data / "ur-fall/fall-01-cam0-d", SourceOptions(6000 / 65535, fps=15))
    yield Performance("UR Fall, walking before the fall", during(walk, end_s=2.7))
    for action in [*UTD_ROWS, *(n for n in range(1, 28) if n not in UTD_ROWS)]:
        row = f"UTD-MHAD {UTD_ROWS.get(action, 'arm gestures')}"
        for person in people:
            for path in sorted((data / "utd-mhad").glob(f"a{action}_s{person}_*")):
                yield Performance(row, during(timeline(held_at_both_ends(path))))


def simulated(
    has_depth: bool, seed: int, actions: Sequence[str] = SIMULATED
) -> Iterator[Performance]:
    """Each seed has its own room, body size and distance."""
    random = np.random.default_rng(seed)
    source = SimulatedSource(
        seed,
        actions,
        lens=_SMALL_LENS if has_depth else None,
        color=False,
        body_scale=random.uniform(0.88, 1.05),
        distance_mm=random.uniform(2700, 3300),
    )
    postures = timeline(takewhile(lambda _: len(source.labels) <= len(actions), source))
    for label in source.labels[: len(actions)]:
        yield Performance(label.label, during(postures, label.start, label.end + _LAG_S))


def print_table(title: str, performances: Iterable[Performance]) -> None:
    rows: dict[str, list[Performance]] = {}
    for performance in performances:
        rows.setdefault(performance.row, []).append(performance)
    words = [*list(Posture)[1:], Posture.STANDING]
    print(f"\n| {title} | {' | '.join(words)} | ever jump or lie |\n{'|---' * (len(words) + 2)}|")
    for row, members in rows.items():
        readings = Counter(member.reading for member in members)
        alarms = sum(not {Posture.JUMP, Posture.LIE}.isdisjoint(m.shown) for m in members)
        print(f"| {row} | {' | '.join(str(readings[word]) for word in words)} | {alarms} |")


def cost_ms(has_depth: bool) -> float:
    """CPU time for each frame of a 30 fps source, of which every second one is read."""
    source = SimulatedSource(actions=("walk_across",), lens=_SMALL_LENS if has_depth else None)
    steps = map(Recognizer(None).step, takewhile(lambda frame: frame.time < 6, source))
    people = [step.sighting.person for step in steps if step.sighting.person][::2] * 20
    reader, began = PostureReader(is_flat=not has_depth), time.process_time()
    for number, person in enumerate(people):
        reader.step(number / 15, person)
    return 1000 * (time.process_time() - began) / (2 * len(people))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("depth", "colour"))
    parser.add_argument("--people", type=int, nargs="+", default=(3, 7), help="of UTD-MHAD")
    parser.add_argument("--seeds", type=int, default=3, help="simulated rooms")
    given = parser.parse_args()
    for kind in [given.only] if given.only else ["depth", "colour"]:
        has_depth = kind == "depth"
        real = real_depth(given.data, given.people) if has_depth else real_colour(given.data)
        print_table(f"Real, {kind}", real)
        if not has_depth:
            print_described(given.data)
        if given.seeds:
            runs = (simulated(has_depth, seed) for seed in range(10, 10 + given.seeds))
            print_table(f"Simulated, {kind}", (each for run in runs for each in run))
            print(f"\nReading the posture from {kind}: {cost_ms(has_depth):.3f} ms a frame")


if __name__ == "__main__":
    main()
