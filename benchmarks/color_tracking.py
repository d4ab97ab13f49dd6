"""Finding and keeping people in colour video.

python -m benchmarks.color_tracking DATA [--rows found hands visits ...]
"""

import argparse
import math
from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import groupby, permutations
from pathlib import Path

import cv2
import numpy as np

from benchmarks.color_scenes import CONDITIONS, looped, passer_by, read, side_by_side, under
from benchmarks.timing import peers
from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import SHOULDERS
from kinetrace.core.people import EVERYBODY, Scene, Scope, Zone
from kinetrace.core.timing import due_indices
from kinetrace.core.tracking.color import Aids, ColorTracker
from kinetrace.core.tracking.color.anatomy import middle, px_per_mm
from kinetrace.core.tracking.color.networks import face, pose
from kinetrace.core.tracking.color.networks.crop import Crop

PEOPLE, DISTANCES_M = (1, 3, 5, 7, 9), (1, 4, 6)
NOBODY_WANTED = Scope(zone=Zone(near_m=100))  # So that all are measured five times a second


def samples(path: Path, start_s: float = 0.0, end_s: float = math.inf) -> list[Frame]:
    frames = read(path, start_s, end_s)
    return [frames[n] for n in due_indices([frame.time for frame in frames])]


def follow(
    frames: Iterable[Frame], aids: Aids | None = None, scope: Scope = EVERYBODY
) -> list[Scene]:
    tracker = ColorTracker(aids)
    return [tracker.step(frame, scope) for frame in frames]


def summary(clips: Sequence[Sequence[Scene]]) -> str:
    numbers = [{person.number for scene in clip for person in scene.people} for clip in clips]
    seen = [any(p.landmarks for p in scene.people) for clip in clips for scene in clip]
    return (
        f"{len(clips)} clips, found in {sum(map(bool, numbers))}, "
        f"in the first frame in {sum(bool(clip[0].people) for clip in clips)}; "
        f"landmarks in {np.mean(seen):.1%} of samples; "
        f"a second number in {sum(len(each) > 1 for each in numbers)}"
    )


def found(data: Path) -> None:
    """Every clip that shows one person."""
    groups = {f"IRI at {m} m": f"iri-gestures/*/*/*_{m}m.mp4" for m in DISTANCES_M}
    for name, pattern in {**groups, "Everyday": "everyday/**/*.mp4"}.items():
        paths = [path for path in sorted(data.glob(pattern)) if path.stem != "visitors"]
        print(f"{name}: {summary([follow(samples(path)) for path in paths])}")


def hands(data: Path) -> None:
    """Whether IRI's raised hands, open palms and thumbs up have their fingers at the clip's end."""
    for m in DISTANCES_M:
        patterns = (
            f"iri-gestures/held/{label}/*_{m}m.mp4" for label in ("attention", "stop", "yes")
        )
        ends = [follow(samples(path)[-15:])[-1] for each in patterns for path in data.glob(each)]
        seen = [any(p.landmarks and p.landmarks.hands is not None for p in e.people) for e in ends]
        print(f"{m} m: {sum(seen)} of {len(seen)}")


def visits(data: Path) -> None:
    """Three people in turn, from behind: who is in view or hidden, from when."""
    frames = samples(data / "everyday/visitors.mp4")
    present = [sorted({p.number for p in each.people} | each.hidden) for each in follow(frames)]
    for numbers, run in groupby(zip(present, frames, strict=True), key=lambda pair: pair[0]):
        print(f"{next(run)[1].time:5.1f} s {numbers}")


def conditions(data: Path) -> None:
    """IRI's waves, altered, and side by side."""
    waves = {
        (person, m): samples(data / f"iri-gestures/moving/greeting/s{person}_{m}m.mp4")
        for person in PEOPLE
        for m in DISTANCES_M
    }
    for name in ("dim and noisy", "swaying camera", "television"):
        print(f"{name}: {summary([follow(under(CONDITIONS[name], w)) for w in waves.values()])}")
    for count in (2, 4):
        right = 0
        for m, width_px in zip(DISTANCES_M, (400, 200, 160), strict=True):
            for first in range(len(PEOPLE)):
                group = [waves[person, m] for person in (PEOPLE * 2)[first : first + count]]
                scenes = follow(side_by_side(group, width_px))
                places = {(p.number, p.centre_px[0] // width_px) for s in scenes for p in s.people}
                right += len(places) == len({place for _, place in places}) == count
        print(f"{count} side by side: one lasting number each in {right} of {len(waves)}")


def aids(data: Path) -> None:
    """Each aid switched off in turn."""
    walks = [samples(data / "everyday/walking.mp4")]
    walks += [samples(path, end_s=5) for path in sorted(data.glob("kth/*.avi"))]
    truths = [_necks(follow(frames)) for frames in walks]
    still = [samples(data / f"iri-gestures/held/static/s{n}_4m.mp4") for n in PEOPLE[:4]]
    for off in (None, *(field.name for field in fields(Aids))):
        chosen = Aids(**{off: False} if off else {})
        at_once = sum(bool(follow(clip[:1], chosen)[0].people) for clip in still)
        necks = [_necks(follow(frames, chosen, NOBODY_WANTED)) for frames in walks]
        gaps = np.concatenate(
            [
                np.linalg.norm(ours[:, :2] - truth[:, :2], axis=1)[known] / truth[known, 2]
                for ours, truth in zip(necks, truths, strict=True)
                for known in [~np.isnan(truth[:, 0])]
            ]
        )
        line = (
            f"without {off}: still people found {at_once} of {len(still)}; walkers kept in "
            f"{np.mean(~np.isnan(gaps)):.0%} of samples, {np.nanmean(gaps):.0f} mm off"
        )
        if off in (None, "clothing"):
            kept = [_crossing_is_right(*pair, chosen) for pair in permutations(still, 2)]
            line += f"; numbers kept in {sum(kept)} of {len(kept)} crossings"
        print(line, flush=True)


def mediapipe(data: Path) -> None:
    """The last frame of IRI's open palms and thumbs up, beside MediaPipe's own landmarks."""
    paths = sorted([*data.glob("iri-gestures/held/stop/*"), *data.glob("iri-gestures/held/yes/*")])
    frames = [read(path)[-1] for path in paths]
    theirs = peers.ask(
        "mediapipe", "mediapipe_landmarks.py", pictures=np.array([f.color for f in frames])
    )
    gaps: dict[str, list[float]] = {
        "same crop, px": [],
        "body, px": [],
        "hand, px": [],
        "head, °": [],
    }
    for n, frame in enumerate(frames):
        assert frame.color is not None
        people = follow([frame])[0].people
        if not (people and (ours := people[0].landmarks)):
            continue
        for body in theirs["bodies"][n]:
            crop = pose.detect_people(frame.color, Crop(320, 240, 640))[0].crop
            gaps["same crop, px"].append(_gap(pose.find_pose(frame.color, crop).body[:25], body))
            gaps["body, px"].append(_gap(ours.body[:25], body))
        for hand in () if ours.hands is None else ours.hands:
            gap = min((_gap(hand, other) for other in theirs["hands"][n]), default=math.nan)
            gaps["hand, px"] += [gap] if gap < 150 * px_per_mm(ours.body) else []  # The same hand
        for mesh in theirs["faces"][n] if ours.head_degrees is not None else ():
            turn = np.abs(face.head_degrees(np.array(mesh)) - ours.head_degrees)
            gaps["head, °"].append(float(turn.mean()))
    for name, each in gaps.items():
        print(f"{name}: median {np.median(each):.1f}, most {max(each):.1f}, of {len(each)}")


def _gap(ours: np.ndarray, theirs: list[list[float]]) -> float:
    return float(np.linalg.norm(ours[:, :2] - np.array(theirs)[: len(ours), :2], axis=1).mean())


def _necks(scenes: Sequence[Scene]) -> np.ndarray:
    """For each sample x, y and pixels a millimetre, or NaN."""
    necks = np.full((len(scenes), 3), np.nan)
    for neck, scene in zip(necks, scenes, strict=True):
        if scene.people and (seen := scene.people[0].landmarks):
            neck[:] = (*middle(seen.body, SHOULDERS), px_per_mm(seen.body))
    return necks


def _crossing_is_right(behind: Sequence[Frame], passing: Sequence[Frame], chosen: Aids) -> bool:
    assert passing[0].color is not None
    scenes = follow(under(passer_by(passing[0].color, 160), looped(behind, 2.9, 10)), chosen)
    before, after = (
        [person.number for person in sorted(scene.people, key=lambda person: person.centre_px)]
        for scene in (scenes[4], scenes[-1])
    )
    return len(before) == 2 and after == before[::-1]


def main() -> None:
    rows = {row.__name__: row for row in (found, hands, visits, conditions, aids, mediapipe)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    for row in arguments.rows:
        print(f"\n{rows[row].__doc__}")
        rows[row](arguments.data)


if __name__ == "__main__":
    main()
