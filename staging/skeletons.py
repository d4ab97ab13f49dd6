"""Real movement as skeletons: the sets in DATA/skeletons, and who in them is held out."""

import csv
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from kinetrace.core.events import Label

RATE_HZ = 15.0
SETS = ("kinder-gator", "msrc12", "utd-mhad", "kard", "cad60", "reactidle")

HEAD, NECK, PELVIS = 0, 1, 2
# Each pair is the person's left, then their right.
SHOULDERS, ELBOWS, WRISTS, HANDS, HIPS, KNEES, ANKLES = ([n, n + 7] for n in range(3, 10))
OTHER_SIDE = [0, 1, 2, *range(10, 17), *range(3, 10)]
UPPER_BODY = [HEAD, *SHOULDERS, *ELBOWS, *WRISTS, *HANDS, *HIPS]  # As the depth tracker has them

_STEP_MM = 4.0
_UTD_MHAD_HELD_OUT = {"3", "7"}


@dataclass(frozen=True, slots=True, eq=False)
class SkeletonRecording:
    """One continuous recording, at RATE_HZ.

    first: the number of its first frame in the set's own array.
    joints_mm: float32 (frames, 17, 3); x to the picture's right, y up, z away, unmirrored.
    labels: in seconds from its first frame.
    held_out: nothing that ships may be trained or tuned on this person.
    take: the take's number, where the set gives one.
    """

    set_name: str
    person: str
    first: int
    joints_mm: np.ndarray
    labels: tuple[Label, ...]
    held_out: bool
    take: str = ""

    @property
    def times(self) -> np.ndarray:
        return np.arange(len(self.joints_mm)) / RATE_HZ


def load_skeletons(folder: Path, set_name: str) -> list[SkeletonRecording]:
    """A set's recordings, in the order of its array. `folder` is DATA/skeletons."""
    with np.load(folder / f"{set_name}.npz") as file:
        joints_mm = file["steps"].cumsum(2, np.float32).transpose(2, 0, 1) * _STEP_MM
    with (folder / f"{set_name}.csv").open(encoding="utf-8", newline="") as table:
        rows = sorted(csv.DictReader(table), key=_span)
    held_out = held_out_people(set_name, {row["person"].partition("/")[0] for row in rows})
    recordings = []
    for (first, last), group in groupby(rows, _span):
        ranges = list(group)
        person, _, take = ranges[0]["person"].partition("/")
        labels = tuple(
            Label(
                start=(int(row["first"]) - first) / RATE_HZ,
                end=(int(row["last"]) - first) / RATE_HZ,
                label=row["label"],
                subject=person,
            )
            for row in ranges
        )
        joints = np.ascontiguousarray(joints_mm[first : last + 1])
        recordings.append(
            SkeletonRecording(set_name, person, first, joints, labels, person in held_out, take)
        )
    return recordings


def held_out_people(set_name: str, people: set[str]) -> set[str]:
    """Every third person from the second, sorted as text ("10" before "2")."""
    return _UTD_MHAD_HELD_OUT if set_name == "utd-mhad" else set(sorted(people)[1::3])


def mirrored(joints_mm: np.ndarray) -> np.ndarray:
    """Joints (..., 17, 3) doing the same with the other side of the body."""
    return joints_mm[..., OTHER_SIDE, :] * np.array([-1, 1, 1], np.float32)


def joints_at(joints_mm: np.ndarray, time_s: float) -> np.ndarray:
    """The joints (17, 3) at a time, between two frames if need be; the ends are held."""
    last = len(joints_mm) - 1
    before, share = divmod(min(max(time_s * RATE_HZ, 0), last), 1)
    first, second = joints_mm[[int(before), min(int(before) + 1, last)]]
    return first + float(share) * (second - first)


def _span(row: dict[str, str]) -> tuple[int, int]:
    return int(row["recording_first"]), int(row["recording_last"])
