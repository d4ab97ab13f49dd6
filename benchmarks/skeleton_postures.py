"""Postures of real movement that was recorded as skeletons or as webcam landmarks.

    python -m benchmarks.skeleton_postures DATA [--each 12] [--training-people]

Each skeleton is read twice: projected through a random camera as landmarks, and drawn as a capsule
body in depth points. Its first and last pose are held for two seconds. A performance is right if it
shows the row's posture, and none but those that go with it.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.postures import timeline_of
from kinetrace.core.landmarks import Landmarks
from kinetrace.core.people import Person
from kinetrace.core.recognition.posture.reader import PostureReader
from kinetrace.devices.simulation.scene.mesh import rotation
from staging import Conditions
from staging.capsules import CapsuleVideo
from staging.control.cameras import in_space
from staging.skeletons import RATE_HZ, load_skeletons

# The set, its labels, the posture to show, and those that may show too.
ROWS = (
    ("kard", ("sit_down",), "sit", {"standing", "walk"}),
    ("kard", ("stand_up",), "sit", {"standing", "walk"}),
    ("utd-mhad", ("sit_down", "stand_up"), "sit", {"standing"}),
    ("cad60", ("talking_on_couch", "relaxing_on_couch"), "sit", set()),
    ("utd-mhad", ("squat",), "squat", {"standing"}),
    ("msrc12", ("duck",), "squat", {"standing"}),
    ("kinder-gator", ("jump_as_high_as_you_can",), "jump", {"standing", "squat"}),
    ("kard", ("walk",), "walk", {"standing"}),
    ("msrc12", ("bow", "kick"), "standing", set()),
    (
        "kinder-gator",
        ("bow", "kick_a_ball", "wave_your_hand", "make_the_letter_x"),
        "standing",
        set(),
    ),
    ("cad60", ("brushing_teeth", "cooking_chopping", "writing_on_whiteboard"), "standing", set()),
)
_MARGIN_S = 1.0  # The labelled ranges of continuous recordings often end in mid-movement
_HELD_FRAMES = round(2 * RATE_HZ)
_FOCAL_PX, _SPACING_MM = 560.0, 16.0
_CLEAR_OF_THE_EDGES = np.pad(np.ones((4, 4), bool), 4)
_NO_POINTS = np.zeros((0, 3), np.float32)


def render(joints_mm: np.ndarray, seed: int) -> CapsuleVideo:
    random = np.random.default_rng(seed)
    held = np.pad(joints_mm, ((_HELD_FRAMES, _HELD_FRAMES), (0, 0), (0, 0)), "edge")
    conditions = Conditions(
        distance_mm=random.uniform(2500, 4000),
        turn_deg=random.uniform(-60, 60),
        tilt_deg=random.uniform(-3, 15),
    )
    return CapsuleVideo(held, conditions, seed)


def as_landmarks(rendered: CapsuleVideo) -> Iterator[Person]:
    joints_mm = rendered.joints_mm @ rotation(0, rendered.conditions.tilt_deg)
    for body in in_space(joints_mm).bodies:
        body[:, :2] *= (_FOCAL_PX / body[:, 2:3]) * (1, -1)
        body[:, 2] *= _FOCAL_PX / rendered.conditions.distance_mm
        yield Person(_NO_POINTS, 0, _CLEAR_OF_THE_EDGES, (0, 0), True, 1, 1, Landmarks(body))


def as_points(rendered: CapsuleVideo) -> Iterator[Person]:
    for points in rendered.points(_SPACING_MM):
        yield Person(points, _SPACING_MM, _CLEAR_OF_THE_EDGES, (0, 0), True, 1)


def postures(people: Iterable[Person], is_flat: bool) -> set[str]:
    reader, shown = PostureReader(is_flat), set()
    for number, person in enumerate(people):
        reader.step(number / RATE_HZ, person)
        shown.add(reader.posture)
    return {str(posture) for posture in shown if posture}


def performances(data: Path, name: str, labels: Iterable[str], held_out: bool) -> list[np.ndarray]:
    return [
        recording.joints_mm[np.abs(recording.times - (label.start + label.end) / 2) <= reach_s]
        for recording in load_skeletons(data / "skeletons", name)
        for label in recording.labels
        if label.label in labels and recording.held_out == held_out
        for reach_s in [(label.end - label.start) / 2 + _MARGIN_S]
    ]


def print_row(data: Path, row: tuple, each: int, held_out: bool) -> None:
    name, labels, wanted, allowed = row
    found = performances(data, name, labels, held_out)
    videos = [
        render(joints, seed) for seed, joints in enumerate(found[:: -(-len(found) // each) or 1])
    ]
    cells = []
    for view, is_flat in ((as_landmarks, True), (as_points, False)):
        shown = [postures(view(one), is_flat) for one in videos]
        right = sum(wanted in words and words <= {wanted, *allowed} for words in shown)
        others = Counter(word for words in shown for word in words - {wanted, *allowed})
        cells.append(
            f"{right} of {len(videos)} | {', '.join(f'{w} {n}' for w, n in others.items())}"
        )
    print(f"| {name}: {', '.join(labels)} | {wanted} | {' | '.join(cells)} |", flush=True)


def print_streams(data: Path) -> None:
    spells, minutes = Counter(), 0.0
    for path in sorted((data / "pose-streams").glob("*.pose.npz")):
        timeline = timeline_of(path)
        minutes += timeline[-1][0] / 60
        spells.update(str(word) for word, _ in groupby(word for _, word in timeline if word))
    print(f"\nSpells in {minutes:.0f} minutes of pose-streams: {dict(spells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--each", type=int, default=12, help="performances a row, at most")
    parser.add_argument("--training-people", action="store_true", help="for choosing settings")
    parser.add_argument("--no-streams", action="store_true")
    given = parser.parse_args()
    print("| Movement | Posture | As landmarks | Others | As depth | Others |\n" + "|---" * 6 + "|")
    for row in ROWS:
        print_row(given.data, row, given.each, not given.training_people)
    if not given.no_streams:
        print_streams(given.data)


if __name__ == "__main__":
    main()
