"""A take's poses played again and again, with the moments at which a detector should answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.core.events import GestureKind
from kinetrace.core.features.landmarks.spans import HISTORY
from kinetrace.core.representation.landmarks.layout import GAZE, TRAVEL
from kinetrace.core.training.augmentation.poses import vary_poses
from kinetrace.core.training.reading.excursions import Excursion, PoseTrack

# In samples after a pose has settled or a repetition has begun. Both fire within a second.
WAIT = {GestureKind.HELD: 7, GestureKind.REPEATED: 8}
_UNSURE = 4  # Samples before a gesture has shown, in which either answer will do
_FADING = 8  # And after
_BLEND = 5
_NEAR_MISS_SHARE = 0.3
_SLIGHT = 0.3  # Of a gesture's size: this much of it is a twitch
_STRENGTH = 1.3  # Of the variation: more than the bundled gestures get, since the takes are few


@dataclass(frozen=True, slots=True, eq=False)
class MarkedTake:
    """One take as a detector learns from it.

    wanted: for each of the track's poses, 1 where it should answer and NaN where it may.
    group: takes of one group are held out together.
    excursion: None for a take that only shows what is not a gesture.
    """

    label: str
    group: int
    track: PoseTrack
    wanted: np.ndarray
    kind: GestureKind = GestureKind.ONE_OFF
    excursion: Excursion | None = None


def wanted_of(track: PoseTrack, excursion: Excursion, kind: GestureKind) -> np.ndarray:
    if kind is GestureKind.ONE_OFF:
        first, last = excursion.shown + 1, excursion.shown + 4
    else:
        first = min(excursion.settled + WAIT[kind], max(excursion.leaves - 2, excursion.settled))
        last = excursion.leaves
    wanted = np.zeros(len(track.poses), np.float32)
    wanted[max(first - _UNSURE, 0) : last + _FADING] = np.nan
    wanted[min(first, len(wanted) - 1) : last + 1] = 1
    return wanted


def replays(
    shown: MarkedTake, others: Sequence[PoseTrack], count: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Varied poses, and what is wanted at each. They begin after a rest, or after another take."""
    track = shown.track
    for _ in range(count):
        order, wanted = _order(shown, rng)
        poses = track.poses[order]
        if shown.excursion and rng.random() < _NEAR_MISS_SHARE:
            yield _varied(*_near_miss(shown, shown.excursion, rng), rng)
        chance = rng.random()
        if chance < 0.4:
            before = track.poses[max(track.lead - HISTORY, 0) : track.lead + 1]
        elif chance < 0.65:
            before = poses[:1]
        else:
            other = others[int(rng.integers(len(others)))]
            before = other.poses[other.lead : other.tail + 1][-HISTORY:]
        poses = _joined(before, poses, int(rng.integers(12)) * (chance >= 0.4))
        unasked = np.full(len(poses) - len(wanted), np.nan, np.float32)
        yield _varied(poses, np.r_[unasked, wanted], rng)


def _order(shown: MarkedTake, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Indices into the track. A gesture that lasts is drawn out, and comes to an end."""
    track, excursion = shown.track, shown.excursion
    order = np.arange(track.lead, track.tail + 1)
    if excursion is None or shown.kind is GestureKind.ONE_OFF:
        wanted = shown.wanted[order]
        # Where the recording stops short, its last pose is held.
        return np.pad(order, (0, 3), "edge"), np.pad(
            wanted, (0, 3), constant_values=np.nan if wanted[-1] else 0
        )
    settled, leaves = excursion.settled, excursion.leaves
    lasting = np.arange(settled, leaves + 1)
    if shown.kind is GestureKind.HELD:
        loop = np.r_[lasting[::-1], lasting]
    else:
        loop = np.arange(_like_the_last(track.poses, settled, leaves) + 1, leaves + 1)
    more = np.resize(loop, rng.integers(1, HISTORY))
    after = np.arange(leaves + 1, track.tail + 1)
    if len(after) < _FADING and shown.kind is GestureKind.HELD:
        after = np.arange(settled, track.lead - 1, -1)
    begun = np.arange(track.lead, leaves + 1)
    fading = np.where(np.arange(len(after)) < _FADING, np.nan, 0)
    wanted = np.r_[shown.wanted[begun], np.ones(len(more)), fading].astype(np.float32)
    return np.r_[begun, more, after], wanted


def _like_the_last(poses: np.ndarray, first: int, last: int) -> int:
    """An earlier index from which the movement goes on as it would from `last`."""
    earlier = np.arange(max(first, 1), max(last - 4, first + 1, 2))
    offsets = np.nan_to_num([poses[earlier - ago] - poses[last - ago] for ago in (0, 1)])
    offsets[..., TRAVEL:GAZE] = 0
    return min(int(earlier[np.square(offsets).sum(axis=(0, 2)).argmin()]), last - 1)


def _near_miss(
    shown: MarkedTake, excursion: Excursion, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The gesture only hinted at, or begun and then given up or frozen."""
    track = shown.track
    rest = track.poses[max(track.lead, excursion.begin - 2)]
    stop = excursion.settled
    if shown.kind is GestureKind.ONE_OFF:
        stop = excursion.begin + int(rng.uniform(0.1, 0.4) * (excursion.shown - excursion.begin))
    begun = np.arange(track.lead, stop + 1)
    has_rest = excursion.settled - track.lead > 3
    if rng.random() < 0.4 and (has_rest or shown.kind is not GestureKind.HELD):
        whole = track.poses[track.lead : track.tail + 1]
        poses = np.where(np.isnan(rest), whole, rest + rng.uniform(0, _SLIGHT) * (whole - rest))
    elif shown.kind is GestureKind.HELD:
        poses = track.poses[np.r_[begun, begun[::-1]]]
        return poses, np.full(len(poses), 0 if has_rest else np.nan, np.float32)
    else:
        poses = track.poses[np.r_[begun, np.full(rng.integers(40), stop), begun[::-1]]]
    return poses, np.zeros(len(poses), np.float32)


def _joined(before: np.ndarray, poses: np.ndarray, pause: int) -> np.ndarray:
    before = before.copy()
    before[:, TRAVEL:GAZE] += poses[0, TRAVEL:GAZE] - before[-1, TRAVEL:GAZE]
    shares = np.minimum(np.arange(1, pause + _BLEND) / _BLEND, 1)[:, None]
    bridge = before[-1] + shares * (poses[0] - before[-1])
    is_same = np.array_equal(before[-1], poses[0], equal_nan=True)
    return np.vstack([before, bridge[: pause if is_same else None], poses], dtype=np.float32)


def _varied(
    poses: np.ndarray, wanted: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    varied, places = vary_poses(np.asarray(poses, np.float32), rng, _STRENGTH)
    return varied, wanted[np.rint(places).astype(int)]
