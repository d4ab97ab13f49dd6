"""Where and when to look for people who are not yet followed."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, cycle
from typing import NamedTuple

import cv2
import numpy as np

from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.tracking.color.anatomy import SAME_BODY_MM, apart_mm
from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.change import grown
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.pose import Pose, detect_people, find_pose
from kinetrace.core.tracking.color.region import LiveRegion
from kinetrace.core.tracking.color.track import CLEAR, PRESENT, Aids, Track
from kinetrace.core.tracking.color.video import RecentPictures

_LEAST_SIDE_PX = 32
_SMALL_TILE, _MOST_TILES_ACROSS, _TILE_STEP = 0.6, 6, 0.75
_IDLE_S = 3.0
# For new motion in an empty room and beside people, and for motion that has been searched before
_SOON_S, _LATER_S, _AGAIN_S = 0.19, 0.45, 1.5
_REMEMBERED_S = 10.0
_STIRRING_SHARE = 0.0005  # Of the picture
_ONE_THING_PX = 8  # Motion that lies closer together than twice this is one thing's
_SETTLED, _MOST_PASSES = 0.15, 3
_HOPELESS = 0.36  # The clarity of a first pass
_REGION_MARGIN = 1.4
_UPRIGHT = math.radians(100)
_TURNS = (0.0, math.pi, math.pi / 2, -math.pi / 2, 0.0)
_MOSTLY = 0.6


class Proposal(NamedTuple):
    """face_score: the detector's, or 0 for someone who was found by their movement alone."""

    pose: Pose
    face_score: float


class TileSearch:
    """Looks everywhere at the start, then where something moves, and now and then elsewhere."""

    def __init__(self, video: RecentPictures, aids: Aids) -> None:
        self._aids = aids
        self._unseen = tiles(*video.color.shape[1::-1])
        self._tiles = cycle(list(self._unseen))
        self._turns = count()
        self._region = LiveRegion(video.shape)
        self._searched_at = -math.inf
        self._motion_searched_at = np.full(video.shape, -np.inf)

    def step(
        self, video: RecentPictures, tracks: Sequence[Track], people: np.ndarray
    ) -> Iterator[Proposal]:
        """The caller adds each candidate to `tracks`, if it wants them, before it asks for more.

        people: bool, on and around everybody who is known.
        """
        shortest = min(video.color.shape[:2])
        if shortest < _LEAST_SIDE_PX:
            return
        is_first, waited_s = self._searched_at == -math.inf, video.time - self._searched_at
        moving = video.moving & ~people
        self._region.add(moving, video.interval_s)
        lost = [track for track in tracks if track.is_confirmed and not track.is_seen]
        is_empty = not any(track.is_seen and track.is_confirmed for track in tracks)
        if box := self._motion_to_search(video, moving, waited_s, is_empty):
            found = self._near_motion(video, box, tracks)
        elif self._unseen and (self._unseen[0].side >= shortest or waited_s >= _SOON_S):
            found = self._by_faces(video, self._unseen.pop(0), tracks)
        elif lost and waited_s >= _LATER_S:
            # The detector knows upright people best, and they may be lying down by now.
            turn = next(self._turns)
            last = lost[turn % len(lost)].crop
            tile = _tile_at(video, last.x, last.y, last.side)
            found = self._by_faces(video, tile._replace(angle=_TURNS[turn % len(_TURNS)]), tracks)
        elif waited_s >= _IDLE_S:
            found = self._by_faces(video, next(self._tiles), tracks)
        else:
            return
        self._searched_at = video.time
        yield from found
        while is_first and self._unseen and not any(track.is_confirmed for track in tracks):
            yield from self._by_faces(video, self._unseen.pop(0), tracks)

    def _motion_to_search(
        self, video: RecentPictures, moving: np.ndarray, waited_s: float, is_empty: bool
    ) -> Box | None:
        """A curtain or a television never stops, so what has been searched before must wait."""
        least = _STIRRING_SHARE * moving.size
        is_due = waited_s >= (_SOON_S if is_empty else _LATER_S)
        if not (self._aids.moving_region and is_due and np.count_nonzero(moving) > least):
            return None
        ages_s = (video.time - self._motion_searched_at[moving]).clip(max=_REMEMBERED_S)
        if np.count_nonzero(ages_s == _REMEMBERED_S) <= least and waited_s < _AGAIN_S:
            return None
        _, things = cv2.connectedComponents(grown(moving, _ONE_THING_PX).view(np.uint8))
        thing = things == np.bincount(things[moving], ages_s**2 + 1e-3).argmax()
        self._motion_searched_at[thing & grown(moving, 2)] = video.time
        return self._region.box(thing)

    def _near_motion(
        self, video: RecentPictures, box: Box, tracks: Sequence[Track]
    ) -> Iterator[Proposal]:
        x, y = (video.zoom * along for along in box.centre)
        # What moves may be only a hand.
        around = _tile_at(video, x, y, 2 * video.zoom * max(box.width, box.height))
        found = False
        for candidate in self._by_faces(video, around, tracks):
            found = True
            yield candidate
        if not found and box.height > max(box.width, _LEAST_SIDE_PX / video.zoom):
            crop = Crop(x, y, _REGION_MARGIN * video.zoom * box.height)
            if pose := _settled_pose(video, _without_known(video, tracks), crop, tracks):
                yield Proposal(pose, 0.0)

    def _by_faces(
        self, video: RecentPictures, tile: Crop, tracks: Sequence[Track]
    ) -> Iterator[Proposal]:
        """The detector was trained on single people, so those who are known are painted out."""
        for _ in range(MAX_PEOPLE if self._aids.face else 0):
            known = len([track for track in tracks if track.is_seen])
            color = _without_known(video, tracks)
            for detection in detect_people(color, tile):
                if pose := _settled_pose(video, color, detection.crop, tracks):
                    yield Proposal(pose, detection.score)
            if len([track for track in tracks if track.is_seen]) == known:
                return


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


def _tile_at(video: RecentPictures, x: float, y: float, side: float) -> Crop:
    """As near as a tile comes to this square, without leaving the picture."""
    height, width, _ = video.color.shape
    side = min(max(side, _SMALL_TILE * min(height, width)), max(height, width))
    x, y = (
        length / 2 if side >= length else min(max(centre, side / 2), length - side / 2)
        for centre, length in ((x, width), (y, height))
    )
    return Crop(x, y, side)


def is_upside_down(crop: Crop) -> bool:
    return abs(math.remainder(crop.angle, math.tau)) > _UPRIGHT


def _without_known(video: RecentPictures, tracks: Sequence[Track]) -> np.ndarray:
    known = np.zeros(video.shape, bool)
    for track in tracks:
        known |= track.mask & track.is_seen
    return video.without(grown(known, 1))


def _settled_pose(
    video: RecentPictures, color: np.ndarray, crop: Crop, tracks: Sequence[Track]
) -> Pose | None:
    """A clear, new body, once the network's crop has come to rest on it."""
    # The network takes a pair of legs for someone upside down. Only a fall makes that likely.
    may_have_fallen = any(t.is_confirmed and not (t.is_seen or t.is_occluded) for t in tracks)
    for n in range(_MOST_PASSES):
        if is_upside_down(crop) and not may_have_fallen:
            return None
        pose = find_pose(color, crop, with_mask=n > 0)
        is_known = any(t.is_seen and apart_mm(t.body, pose.body) < SAME_BODY_MM for t in tracks)
        if pose.presence < PRESENT or pose.clarity < (CLEAR if n else _HOPELESS) or is_known:
            return None
        if n > 0 and crop.distance(pose.next_crop) < _SETTLED:
            return None if _is_part_of_someone(video, pose, tracks) else pose
        crop = pose.next_crop
    return None


def _is_part_of_someone(video: RecentPictures, pose: Pose, tracks: Sequence[Track]) -> bool:
    """As a face on a shirt is."""
    mask = pose.mask(video.shape, video.zoom)
    shared = (np.count_nonzero(mask & t.mask) for t in tracks if t.is_seen and t.is_confirmed)
    return bool(max(shared, default=0) >= _MOSTLY * np.count_nonzero(mask))
