"""Where and when to look for people who are not yet followed."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from kinetrace.core.tracking.color.anatomy import EARS, EYES, apart_mm, middle
from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.pose import Pose, detect_people, find_pose
from kinetrace.core.tracking.color.region import LiveRegion
from kinetrace.core.tracking.color.track import Aids, Track
from kinetrace.core.tracking.color.video import Video

SAME_BODY_MM = 170.0
PRESENT = 0.5
_LEAST_SIDE_PX = 32
_SMALL_TILE, _MOST_TILES_ACROSS, _TILE_STEP = 0.6, 6, 0.75
_IDLE_S = 2.0
_SOONEST_S, _LATEST_S, _BACK_OFF = 0.19, 1.5, 1.3
_STIRRING_SHARE = 0.0005  # Of the picture
_SETTLED, _MOST_PASSES = 0.15, 3
_REGION_MARGIN = 1.4


class Candidate(NamedTuple):
    """face_score: the detector's, or 0 for someone who was found by their movement alone."""

    pose: Pose
    face_score: float


class Search:
    """Looks everywhere at the start, then where something moves, and now and then elsewhere."""

    def __init__(self, video: Video, aids: Aids) -> None:
        self._aids = aids
        self._unseen = tiles(*video.color.shape[1::-1])
        self._tiles = cycle(list(self._unseen))
        self._region = LiveRegion(video.shape)
        self._searched_at = self._stirred_at = -math.inf
        self._wait_s = _SOONEST_S

    def step(
        self, video: Video, tracks: Sequence[Track], people: np.ndarray
    ) -> Iterator[Candidate]:
        """The caller adds each candidate to `tracks`, if it wants them, before it asks for more.

        people: bool, on and around everybody who is known.
        """
        if min(video.color.shape[:2]) < _LEAST_SIDE_PX:
            return
        is_first, waited_s = self._searched_at == -math.inf, video.time - self._searched_at
        moving = video.moving & ~people
        stirs = np.count_nonzero(moving) > _STIRRING_SHARE * moving.size
        if video.time - self._stirred_at > _LATEST_S:
            self._wait_s = _SOONEST_S
        if stirs:
            self._stirred_at = video.time
        self._region.add(moving, video.interval_s)
        if stirs and waited_s >= self._wait_s and self._aids.moving_region:
            # A curtain or a television never stops, so each search waits longer than the last.
            self._searched_at, self._wait_s = video.time, min(self._wait_s * _BACK_OFF, _LATEST_S)
            if box := self._region.box():
                yield from self._near_motion(video, box, tracks)
        elif self._unseen:
            self._searched_at = video.time
            yield from self._by_faces(video, self._unseen.pop(0), tracks)
            while is_first and self._unseen and not any(track.is_confirmed for track in tracks):
                yield from self._by_faces(video, self._unseen.pop(0), tracks)
        elif waited_s >= _IDLE_S:
            self._searched_at = video.time
            yield from self._by_faces(video, next(self._tiles), tracks)

    def hurry(self) -> None:
        """Someone has been lost, and may be close by."""
        self._wait_s = _SOONEST_S

    def _near_motion(self, video: Video, box: Box, tracks: Sequence[Track]) -> Iterator[Candidate]:
        x, y = (video.zoom * along for along in box.centre)
        height, width, _ = video.color.shape
        extent = video.zoom * max(box.width, box.height)
        # What moves may be only a hand.
        side = min(max(2 * extent, _SMALL_TILE * min(height, width)), max(height, width))
        around = Crop(_within(x, side, width), _within(y, side, height), side)
        found = False
        for candidate in self._by_faces(video, around, tracks):
            found = True
            yield candidate
        if not found and video.zoom * box.height > _LEAST_SIDE_PX:
            crop = Crop(x, y, _REGION_MARGIN * video.zoom * box.height)
            if pose := _settled_pose(video, crop, tracks):
                yield Candidate(pose, 0.0)

    def _by_faces(self, video: Video, tile: Crop, tracks: Sequence[Track]) -> Iterator[Candidate]:
        for detection in detect_people(video.color, tile) if self._aids.face else ():
            heads = ((middle(t.body, EYES) + middle(t.body, EARS)) / 2 for t in tracks if t.is_seen)
            if any(
                math.dist(head, detection.face_px) < 0.7 * detection.face_side_px for head in heads
            ):
                continue
            if pose := _settled_pose(video, detection.crop, tracks):
                yield Candidate(pose, detection.score)


def tiles(width: int, height: int) -> list[Crop]:
    """The whole picture, and then ever smaller overlapping squares, in which far faces show."""
    longest, shortest = max(width, height), min(width, height)
    crops = [Crop(width / 2, height / 2, longest)]
    for wanted in (shortest, _SMALL_TILE * shortest):
        side = max(wanted, longest / _MOST_TILES_ACROSS)
        if side < 0.7 * crops[-1].side:
            crops += [Crop(x, y, side) for y in _spread(side, height) for x in _spread(side, width)]
    return crops


def _spread(side: float, length: int) -> list[float]:
    if side >= length:
        return [length / 2]
    count = math.ceil((length - side) / (_TILE_STEP * side)) + 1
    return np.linspace(side / 2, length - side / 2, count).tolist()


def _within(centre: float, side: float, length: int) -> float:
    return length / 2 if side >= length else min(max(centre, side / 2), length - side / 2)


def _settled_pose(video: Video, crop: Crop, tracks: Sequence[Track]) -> Pose | None:
    """A real body leads the network back to the crop that it was given. Furniture seldom does."""
    for n in range(_MOST_PASSES):
        pose = find_pose(video.color, crop, with_mask=n > 0)
        is_known = any(t.is_seen and apart_mm(t.body, pose.body) < SAME_BODY_MM for t in tracks)
        if pose.presence < PRESENT or is_known:
            return None
        if n > 0 and crop.distance(pose.next_crop) < _SETTLED:
            return pose
        crop = pose.next_crop
    return None
