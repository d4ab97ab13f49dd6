"""How near the joints that are found in depth come to the true ones, and what they cost.

    python -m benchmarks.joints DATA [--only real|drawn|still] [--weights FILE]

Only people who were held out of training are scored.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from kinetrace.core.frame import Frame
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.core.tracking.depth.joints import JointTracker
from kinetrace.core.tracking.depth.joints.layout import ELBOW, HAND, HEAD, JOINT_COUNT, SHOULDER
from kinetrace.core.tracking.depth.joints.weights import Weights, load_weights
from staging import Conditions
from staging.beads import bead_points
from staging.capsules import CapsuleVideo
from staging.paired_clips import SKELETON_LEAD_S, PairedClip, paired_clips
from staging.skeletons import (
    RATE_HZ,
    SHOULDERS,
    UPPER_BODY,
    SkeletonRecording,
    load_skeletons,
)

NEAR_MM = 100.0
MOVING_MM_S = 300.0
_DRAWN_RECORDINGS, _DRAWN_FRAMES = 40, 60
_STILL_FRAMES = 45
_DEPTH_RATE_HZ = 30.0
_HAND_GESTURES = {
    *("swipe_left", "swipe_right", "wave", "clap", "push", "knock"),
    *("circle_clockwise", "circle_counterclockwise", "draw_x", "draw_triangle"),
}

type Cloud = tuple[np.ndarray, float]  # Points, and their spacing
type Trial = tuple[np.ndarray, np.ndarray]  # Found and true joints (frames, JOINT_COUNT, 3)


class Finder:
    """Runs a new `JointTracker` through each sequence, and times it."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights
        self.costs_s: list[float] = []

    def __call__(self, clouds: Iterable[Cloud], rate_hz: float = RATE_HZ) -> np.ndarray:
        tracker, found = JointTracker(self._weights), []
        for points_mm, spacing_mm in clouds:
            started = time.process_time()
            joints = tracker.step(points_mm, spacing_mm, 1 / rate_hz)
            self.costs_s.append(time.process_time() - started)
            found.append(np.full((JOINT_COUNT, 3), np.nan) if joints is None else joints[:, :3])
        return np.array(found)


def moving_hand_errors_mm(trials: Iterable[Trial]) -> np.ndarray:
    """NaN where no joints were found, which counts as a miss."""
    errors = []
    for found, true in trials:
        hands = np.s_[:, HAND : HAND + 2]
        speeds = np.linalg.norm(np.gradient(true[hands], axis=0), axis=2) * RATE_HZ
        errors.append(np.linalg.norm((found - true)[hands], axis=2)[speeds > MOVING_MM_S])
    return np.concatenate(errors)


def real_trials(clip: PairedClip, find: Finder) -> tuple[Trial, Trial, Trial]:
    """Against the Kinect's skeleton: the found joints, the same with no delay of the skeleton,
    and the body's points that are nearest to it, which no joints on the surface could beat."""
    times, people = zip(*clip.tracked(), strict=True)
    found = find([(person.points_mm, person.spacing_mm) for person in people], _DEPTH_RATE_HZ)
    sampled = clip.skeleton.times[clip.skeleton.times + SKELETON_LEAD_S < times[-1] + 1e-3]
    true = clip.skeleton.joints_mm[: len(sampled), UPPER_BODY]
    aligned, unaligned = (np.searchsorted(times, sampled + s - 1e-3) for s in (SKELETON_LEAD_S, 0))
    nearest = [
        people[frame].points_mm[cdist(joints, people[frame].points_mm).argmin(axis=1)]
        for frame, joints in zip(aligned, true, strict=True)
    ]
    return (found[aligned], true), (found[unaligned], true), (np.array(nearest), true)


def _row(name: str, trials: Sequence[Trial]) -> None:
    moving = moving_hand_errors_mm(trials)
    is_near = np.concatenate([np.linalg.norm(a - b, axis=2) < NEAR_MM for a, b in trials])
    shares = [is_near[:, joint : joint + 2].mean() for joint in (HAND, ELBOW, SHOULDER)]
    cells = " | ".join(f"{share:.1%}" for share in [*shares, is_near[:, HEAD].mean()])
    near = (moving < NEAR_MM).mean()
    print(f"| {name} | {len(moving)} | {near:.1%} | {np.nanmedian(moving):.0f} mm | {cells} |")


def _real(data: Path, find: Finder) -> None:
    groups, actions = defaultdict(list), defaultdict(list)
    for clip in paired_clips(data, {"3", "7"}):
        trial, unaligned, nearest = real_trials(clip, find)
        action = clip.skeleton.labels[0].label
        groups["all 27 actions"].append(trial)
        groups[f"person {clip.skeleton.person}"].append(trial)
        groups["hand gestures" if action in _HAND_GESTURES else "the other actions"].append(trial)
        groups["skeleton not delayed"].append(unaligned)
        groups["the nearest point to the skeleton"].append(nearest)
        actions[action].append(trial)
    for name, trials in [*sorted(groups.items()), *sorted(actions.items())]:
        _row(f"UTD-MHAD, {name}", trials)


def _clouds(video: CapsuleVideo) -> Iterator[Cloud]:
    return ((points, 16.0) for points in video.points(16.0))


def _waist_up(video: CapsuleVideo) -> Iterator[Cloud]:
    desk_mm = video.joints_mm[0, SHOULDERS, 1].mean() - 400
    return ((points[points[:, 1] > desk_mm], spacing) for points, spacing in _clouds(video))


def _beads(video: CapsuleVideo) -> Iterator[Cloud]:
    random = np.random.default_rng(video.seed)
    girth = random.uniform(0.8, 1.15)
    return ((bead_points(joints, girth, 18.0, random), 18.0) for joints in video.joints_mm)


def _tracked(frames: Iterable[Frame]) -> Iterator[Cloud]:
    tracker = DepthTracker()
    for frame in frames:
        people = tracker.step(frame).people
        yield (people[0].points_mm, people[0].spacing_mm) if people else (np.zeros((0, 3)), 0.0)


def _in_room(video: CapsuleVideo) -> Iterator[Cloud]:
    return _tracked(video.in_room())


def _drawn(recordings: Sequence[SkeletonRecording], find: Finder) -> None:
    usual = Conditions(fps=RATE_HZ)
    rows: list[tuple[str, str, Conditions, Callable[[CapsuleVideo], Iterator[Cloud]]]] = [
        ("Adults", "adult", usual, _clouds),
        ("Children", "child", usual, _clouds),
        ("Turned 45 degrees left", "", replace(usual, turn_deg=-45), _clouds),
        ("Turned 45 degrees right", "", replace(usual, turn_deg=45), _clouds),
        ("From 25 degrees above", "", replace(usual, tilt_deg=25), _clouds),
        ("Waist up, at 1.3 m", "", replace(usual, distance_mm=1300), _waist_up),
        ("Balls and rods, a make never trained on", "", usual, _beads),
        ("In a room, 160x120", "", replace(usual, resolution=(160, 120)), _in_room),
        ("In a room, 640x576", "", replace(usual, resolution=(640, 576)), _in_room),
    ]
    for name, age, conditions, clouds in rows:
        chosen = _spread([each for each in recordings if each.person.startswith(age)])
        videos = [
            CapsuleVideo(each.joints_mm[:_DRAWN_FRAMES], conditions, seed)
            for seed, each in enumerate(chosen)
        ]
        _row(name, [(find(clouds(video)), video.joints_mm[:, UPPER_BODY]) for video in videos])


def _still(recordings: Sequence[SkeletonRecording], find: Finder) -> None:
    """Poses from the middle of movements, frozen, with fresh noise in each frame."""
    steps = []
    for seed, each in enumerate(_spread(recordings)):
        pose = each.joints_mm[len(each.joints_mm) // 2]
        found = find(_clouds(CapsuleVideo(np.tile(pose, (_STILL_FRAMES, 1, 1)), seed=seed)))
        steps.append(np.linalg.norm(np.diff(found[:, HAND : HAND + 2], axis=0), axis=2))
    print(
        f"\nA still hand moves by {np.nanmedian(steps):.1f} mm a frame (median), and by more than "
        f"{NEAR_MM:.0f} mm in {(np.array(steps) > NEAR_MM).mean():.2%} of frames."
    )


def _spread(recordings: Sequence[SkeletonRecording]) -> list[SkeletonRecording]:
    return [recordings[n * len(recordings) // _DRAWN_RECORDINGS] for n in range(_DRAWN_RECORDINGS)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of skeletons and utd-mhad")
    parser.add_argument("--only", choices=("real", "drawn", "still"))
    parser.add_argument("--weights", type=Path, help="in place of the bundled ones")
    options = parser.parse_args()
    find = Finder(options.weights and load_weights(options.weights))
    everyone = load_skeletons(options.data / "skeletons", "kinder-gator")
    recordings = [each for each in everyone if each.held_out]
    print("| Test | Moving hands | Within 10 cm | Median | Any hand | Elbow | Shoulder | Head |")
    print("|---" * 8 + "|")
    if options.only in (None, "real"):
        _real(options.data, find)
    if options.only in (None, "drawn"):
        _drawn(recordings, find)
    if options.only in (None, "still"):
        _still(recordings, find)
    usual_ms, worst_ms = np.percentile(find.costs_s, (50, 99)) * 1000
    print(f"\nA step takes {usual_ms:.2f} ms (median), and {worst_ms:.2f} ms (99th percentile).")


if __name__ == "__main__":
    main()
