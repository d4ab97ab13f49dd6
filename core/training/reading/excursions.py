"""What a take's landmarks show: which part of the body departs from rest, when, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kinetrace.core.events import GestureKind, Label
from kinetrace.core.features.landmarks import BodyPart
from kinetrace.core.frame import Modality
from kinetrace.core.people import NO_POINTS
from kinetrace.core.representation.landmarks.layout import (
    FINGERS,
    FINGERTIPS,
    GAZE,
    HAND,
    LEFT,
    POINTING,
    RIGHT,
    SIZE,
)
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.representation.samples import Observation, even_poses
from kinetrace.core.timing import SAMPLE_S

_HANGING_Y = -1.45
# The least departure that is more than a still person's: in body units, radians and palm lengths.
_LEAST = {BodyPart.ARMS: 0.16, BodyPart.HEAD: 0.09, BodyPart.FINGERS: 0.22}
_CLEAR_ARM = 0.45  # An arm that moves so far is the gesture, whatever head and fingers do meanwhile
_LIFTED_Y = -0.7
_HELD_SAMPLES = 14
_HELD_SPREAD = 0.1  # Of the departure
_REPEATED_TURNS = 4


@dataclass(frozen=True, slots=True, eq=False)
class PoseTrack:
    """A take's poses, evenly sampled from `from_s`, with what came before and after.

    first, last: the label's own indices. lead, tail: as far around them as no other label reaches.
    """

    poses: np.ndarray
    from_s: float
    lead: int
    first: int
    last: int
    tail: int

    @classmethod
    def of(
        cls, observations: Sequence[Observation], label: Label, free_s: tuple[float, float]
    ) -> Self | None:
        """None unless the observations have landmarks during the label."""
        bare = (replace(each, points_mm=NO_POINTS, track=0) for each in observations)
        samples = sample_all(bare, Modality.COLOR)
        if sum(label.start <= sample.time <= label.end for sample in samples) < 2:
            return None
        poses = even_poses(samples)
        from_s = samples[-1].time - (len(poses) - 1) * SAMPLE_S
        times = np.array([free_s[0], label.start, label.end, free_s[1]])
        indices = np.rint((times - from_s) / SAMPLE_S).clip(0, len(poses) - 1).astype(int)
        return cls(poses, from_s, *indices.tolist())

    def time_of(self, index: int) -> float:
        return self.from_s + index * SAMPLE_S


@dataclass(frozen=True, slots=True)
class Excursion:
    """One part's departure from rest. Indices are into the track's poses.

    size: in multiples of the least that counts.
    begin, end: of the whole movement.
    settled, leaves: of the stretch in which it stays away from rest.
    shown: by when nearly all of the movement has been made.
    """

    size: float
    is_left: bool
    is_two_sided: bool
    kind: GestureKind
    begin: int
    end: int
    settled: int
    leaves: int
    shown: int


def find_excursion(track: PoseTrack, part: BodyPart) -> Excursion:
    sides = [_signal(track.poses, part, side) for side in (LEFT, RIGHT)]
    during = slice(track.first, track.last + 1)
    rest_from = max(track.lead, track.first - 10)
    rests = [np.median(side[rest_from : rest_from + 4], axis=0) for side in sides]
    aways = [
        np.linalg.norm(side[during] - rest, axis=1) for side, rest in zip(sides, rests, strict=True)
    ]
    left, right = (_peak(away) for away in aways)
    size = max(left, right) / _LEAST[part]
    if part is BodyPart.ARMS and size * _LEAST[part] < _CLEAR_ARM:
        # The label may cover nothing but the pose, or the waving, itself.
        heights = [np.median(side[during, 1]) for side in sides]
        if max(heights) > _LIFTED_Y:
            aways = [side[during, 1] - _HANGING_Y for side in sides]
            left, right = heights[0] - _HANGING_Y, heights[1] - _HANGING_Y
    is_two_sided = part is not BodyPart.HEAD and min(left, right) > 0.65 * max(left, right)
    is_left = bool(left > right and not is_two_sided and part is not BodyPart.HEAD)
    signal, away = sides[not is_left][during], aways[not is_left]
    if is_two_sided:
        signal = np.hstack([side[during] for side in sides]) / 2**0.5

    steps = np.linalg.norm(np.diff(signal, axis=0, prepend=signal[:1]), axis=1)
    way = np.cumsum(np.maximum(steps - 0.15 * _peak(steps), 0) + 1e-9)
    begin, shown, end = np.searchsorted(way, np.array([0.02, 0.85, 0.98]) * way[-1]).tolist()
    settled, leaves = _longest_run(away > 0.55 * _peak(away))
    kind = GestureKind.ONE_OFF
    if turns := _turns(signal, away, part):
        kind, (settled, leaves) = GestureKind.REPEATED, turns
    elif stay := _stay(signal, settled, leaves, _peak(away)):
        kind, (settled, leaves) = GestureKind.HELD, stay
    if kind is not GestureKind.ONE_OFF:
        begin, end = min(begin, settled), max(end, leaves)
    indices = (track.first + n for n in (max(begin - 1, 0), end, settled, leaves, shown))
    return Excursion(size, is_left, is_two_sided, kind, *indices)


def is_clear_arm(tracks: Sequence[PoseTrack]) -> bool:
    return _size(tracks, BodyPart.ARMS) * _LEAST[BodyPart.ARMS] >= _CLEAR_ARM


def _size(tracks: Sequence[PoseTrack], part: BodyPart) -> float:
    return float(np.median([find_excursion(track, part).size for track in tracks]))


def moving_part(tracks: Sequence[PoseTrack]) -> BodyPart | None:
    """Where these takes of one gesture depart from rest; None if nowhere."""
    if is_clear_arm(tracks):
        return BodyPart.ARMS
    sizes = {part: _size(tracks, part) for part in BodyPart}
    part = max(sizes, key=sizes.__getitem__)
    if sizes[part] >= 1:
        return part
    heights = [
        np.median(
            track.poses[track.first : track.last + 1, [LEFT + HAND + 1, RIGHT + HAND + 1]], 0
        ).max()
        for track in tracks
    ]
    return BodyPart.ARMS if np.median(heights) > _LIFTED_Y else None


def _signal(poses: np.ndarray, part: BodyPart, side: int) -> np.ndarray:
    """The columns that show the part, with gaps bridged and jitter smoothed."""
    if part is BodyPart.ARMS:
        columns = poses[:, side + HAND : side + HAND + 3].copy()
        lifted = np.clip(2 * (columns[:, 1] - _HANGING_Y), 0.3, 1)
        columns[:, 2] *= 0.5 * lifted
        columns[:, 1] = np.maximum(columns[:, 1], _HANGING_Y)
    elif part is BodyPart.HEAD:
        columns = poses[:, GAZE:SIZE] * np.float32(0.8)
    else:
        fingertips = 4 * poses[:, side + FINGERTIPS : side + FINGERS]
        columns = np.hstack([fingertips, poses[:, side + FINGERS : side + POINTING]])
    indices = np.arange(len(poses))
    for column in columns.T:
        known = np.isfinite(column)
        column[:] = np.interp(indices, indices[known], column[known]) if known.any() else 0
    padded = np.pad(columns, ((1, 1), (0, 0)), "edge")
    return (padded[:-2] + 3 * columns + padded[2:]) / 5


def _peak(values: np.ndarray) -> float:
    """The largest, but for a glitch."""
    return float(np.sort(values)[-min(2, len(values))])


def _longest_run(is_true: np.ndarray) -> tuple[int, int]:
    runs = np.flatnonzero(np.diff(is_true, prepend=False, append=False)).reshape(-1, 2)
    begin, end = runs[np.diff(runs).argmax()].tolist() if len(runs) else (0, 1)
    return begin, end - 1


def _turns(signal: np.ndarray, away: np.ndarray, part: BodyPart) -> tuple[int, int] | None:
    """From the first to the last turning point of a movement that goes to and fro."""
    begin, *_, end = np.flatnonzero(away >= 0.6 * _peak(away))[[0, -1]].tolist()
    inner = signal[begin + 2 : end]
    if len(inner) < 10:
        return None
    if part is BodyPart.ARMS:  # A colour picture's z wobbles by itself
        inner = np.delete(inner, np.s_[2::3], axis=1)
    steps = np.diff(inner, axis=0)
    bends = np.diff(steps, axis=0).clip(*np.percentile(np.diff(steps, axis=0), (8, 92), axis=0))
    line = inner @ np.linalg.svd(bends - bends.mean(axis=0), full_matrices=False)[2][0]
    swing = max(0.25 * _LEAST[part], 0.25 * float(np.ptp(np.percentile(line, (15, 85)))))
    points, extreme, sense = [], 0, 0.0
    for n, value in enumerate(line.tolist()):
        if sense * (value - line[extreme]) > 0:
            extreme = n
        elif abs(value - line[extreme]) > swing:
            points += [extreme] if sense else []
            extreme, sense = n, np.sign(value - line[extreme])
    is_steady = len(points) >= _REPEATED_TURNS and np.diff(points).max() < 14
    return (begin + points[0], min(begin + points[-1] + 6, end)) if is_steady else None


def _stay(signal: np.ndarray, begin: int, end: int, peak: float) -> tuple[int, int] | None:
    """The stretch in which the part keeps still, away from rest, if that is long enough."""
    stretch = signal[begin : end + 1]
    offsets = np.linalg.norm(stretch - np.median(stretch, axis=0), axis=1)
    is_still = np.convolve(offsets < 2 * _HELD_SPREAD * peak, np.ones(3))[1:-1] >= 2
    first, last = _longest_run(is_still)
    # A take that ends in the pose would have gone on.
    needed = _HELD_SAMPLES * (0.55 if begin + last >= len(signal) - 2 else 1)
    return (begin + first, begin + last) if last - first >= needed and peak > 0 else None
