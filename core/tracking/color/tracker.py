"""Finds the people in colour video, and keeps each under one number."""

from itertools import count

import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.people import EVERYBODY, Person, Problem, Scene, Scope
from kinetrace.core.tracking.color.change import grown, shrink
from kinetrace.core.tracking.color.identity import Identities
from kinetrace.core.tracking.color.motion_points import SPACING_MM, motion_points
from kinetrace.core.tracking.color.search import Proposal, TileSearch, is_upside_down
from kinetrace.core.tracking.color.track import Aids, Track
from kinetrace.core.tracking.color.video import RecentPictures
from kinetrace.core.tracking.roster import Roster

_POSES_A_SAMPLE = 3  # With their hands, about what one core does in a fifteenth of a second
_SPARE_TRACKS = 2  # For those in doubt or just gone, who must not keep a sixth person out
_IDLE_S = 0.19
_GESTURING_WEIGHT = 4
_EAGER_S, _RETRY_S = 0.3, 0.45
_LEFT_S, _HIDDEN_S, _BEHIND_S = 1.0, 4.0, 10.0
_OUTLINED_S = 120.0  # After that, what lies there without a pose is more likely a coat
# Someone is reported once their pose is this clear: alone, or with a sure face or movement.
_CERTAIN, _LIKELY, _SURE_FACE = 0.72, 0.56, 0.8
_OWN_MOTION_MM = 250.0  # Beyond the reach, for a blurred hand that the pose has missed
_EDGE_SHARE = 0.08
_FOCAL_SIDES = 0.87  # A usual webcam sees 60 degrees across the picture's longer side
_NOBODY = Scene(problem=Problem.NOBODY)


class ColorTracker:
    """Follows the `SourceTracker` protocol, at about 15 frames a second."""

    def __init__(self, aids: Aids | None = None) -> None:
        self._aids = aids or Aids()
        self._identities = Identities(self._aids.clothing)
        self._numbers = count(1)
        self._video: RecentPictures | None = None
        self._tracks: list[Track] = []
        self._scene = _NOBODY
        self._roster = Roster()
        self._is_crowded = False
        self._unwanted: set[int] = set()

    def step(self, frame: Frame, scope: Scope = EVERYBODY) -> Scene:
        assert frame.color is not None
        color = np.ascontiguousarray(frame.color)
        time, picture, video = frame.time, shrink(color), self._video
        if not (video and video.continues_with(time, color)):
            video = self._start_again(time, color, picture)
        elif video.is_repeated(time, picture):
            return self._scene
        video.add(time, color, picture, _reach(video, self._tracks))
        occluded = [track for track in self._tracks if track.is_occluded and track.is_confirmed]
        carried = self._follow(video)
        self._tracks = [track for track in self._tracks if not _has_left(video, track)]
        for candidate in self._search.step(video, self._tracks, _reach(video, self._tracks)):
            self._admit(video, candidate)
        for track in occluded:
            if track.is_seen:
                self._identities.untangle(video, track, self._tracks)
        for track in self._tracks:
            if track.seen_at == time and not occluded:
                track.learn_clothing(video)
            self._finish_sample(video, track, is_carried=track in carried)
        self._scene = self._report(video)
        # Those outside the scope are only kept in sight.
        wanted = self._roster.admit(self._scene, scope, time, frame.size).people
        self._unwanted = {p.track for p in self._scene.people} - {p.track for p in wanted}
        return self._scene

    def _start_again(self, time: float, color: np.ndarray, picture: np.ndarray) -> RecentPictures:
        """People keep their numbers through a camera's stall, but not into another video."""
        old, video = self._video, RecentPictures(color, picture)
        if not (old and old.color.shape == color.shape and 0 < time - old.time <= _HIDDEN_S):
            self._tracks = []
        self._video, self._search = video, TileSearch(video, self._aids)
        return video

    def _follow(self, video: RecentPictures) -> list[Track]:
        """Measure those who have moved, as far as time allows. Returns the rest of them."""
        changed = [track for track in self._tracks if track.has_changed(video)]
        self._is_crowded = len(changed) >= _POSES_A_SAMPLE
        due = [t for t in changed if self._is_due(video.time, t)]
        due.sort(key=lambda t: (t.tried_at - video.time) * (1 + _GESTURING_WEIGHT * t.is_gesturing))
        poses = {track: track.measure(video) for track in due[:_POSES_A_SAMPLE]}
        carried = [track for track in changed if track not in poses]
        for track in carried:
            track.carry(video)
        bodies = {track: track.body for track in self._tracks if track.is_seen}
        for track, pose in poses.items():
            bodies.pop(track, None)
            if track.may_be(video, pose):
                bodies[track] = pose.body
        owners = [t for t in poses if t in bodies and self._identities.owns(video, t, bodies)]
        for track, pose in poses.items():
            if track in owners:
                track.accept(video, pose)
            else:
                track.lose(_reach(video, [t for t in self._tracks if t is not track]))
        return carried

    def _is_due(self, time: float, track: Track) -> bool:
        waited_s = time - track.tried_at
        if not track.is_seen:
            return time - track.seen_at < _EAGER_S or waited_s >= _RETRY_S
        is_idle = track.number in self._unwanted or (self._is_crowded and not track.is_gesturing)
        return waited_s >= _IDLE_S or not is_idle

    def _admit(self, video: RecentPictures, candidate: Proposal) -> None:
        pose = candidate.pose
        has_room = len(self._tracks) < MAX_PEOPLE + _SPARE_TRACKS
        if track := self._identities.returning(video, self._tracks, pose):
            track.accept(video, pose)
        elif has_room and not is_upside_down(pose.next_crop):
            track = Track(next(self._numbers), video, pose, self._aids)
            self._tracks.append(track)
        else:
            return
        track.is_confirmed |= candidate.face_score >= _SURE_FACE and pose.clarity >= _LIKELY

    def _finish_sample(self, video: RecentPictures, track: Track, is_carried: bool) -> None:
        if track.is_seen:
            track.note_motion(video)
            track.is_confirmed = track.is_confirmed or _is_person(video, track)
            is_wanted = track.is_confirmed and track.number not in self._unwanted
            track.finish_sample(video, is_wanted and not is_carried, self._is_crowded)
        elif track.is_confirmed and video.time - track.seen_at < _OUTLINED_S:
            track.outline_against_room(video, _reach(video, self._tracks))

    def _report(self, video: RecentPictures) -> Scene:
        confirmed = [track for track in self._tracks if track.is_confirmed]
        seen = [t for t in confirmed if t.is_seen or t.outlined_at == video.time]
        people = tuple(_person(video, t, [other for other in seen if other is not t]) for t in seen)
        hidden = frozenset(track.number for track in confirmed if track not in seen)
        return Scene(people, hidden, None if people else Problem.NOBODY)


def _has_left(video: RecentPictures, track: Track) -> bool:
    if track.is_seen:
        return False
    unseen_s = video.time - track.outlined_at
    if not track.is_confirmed:
        return unseen_s > _EAGER_S
    if track.is_occluded and track.is_behind(video.people):
        return unseen_s > _BEHIND_S
    return unseen_s > (_LEFT_S if track.is_leaving else _HIDDEN_S)


def _is_person(video: RecentPictures, track: Track) -> bool:
    """Where the pose leaves doubt, movement tells a person from a coat on a chair."""
    moves = track.moved_at == video.time == track.seen_at > track.found_at
    return track.clarity >= (_LIKELY if moves else _CERTAIN)


def _is_at_edge(video: RecentPictures, track: Track) -> bool:
    return not _EDGE_SHARE < track.neck_px[0] / video.color.shape[1] < 1 - _EDGE_SHARE


def _reach(video: RecentPictures, tracks: list[Track]) -> np.ndarray:
    reach = np.zeros(video.shape, bool)
    for track in tracks:
        if track.is_seen:
            reach |= track.reach
    return reach


def _person(video: RecentPictures, track: Track, others: list[Track]) -> Person:
    near_px = min(round(_OWN_MOTION_MM * track.px_per_mm / video.zoom), max(video.shape))
    own = track.reach | (grown(track.reach, near_px) & ~_reach(video, others))
    height, width, _ = video.color.shape
    rows, columns = np.nonzero(track.mask)
    centre_px = track.neck_px
    if len(rows):
        centre_px = (np.array([columns.mean(), rows.mean()]) + 0.5) * video.zoom - 0.5
    return Person(
        motion_points(video, track.body_frame, own),
        SPACING_MM,
        track.mask,
        (float(centre_px[0]), float(centre_px[1])),
        track.body_frame.legs_visible,
        track=track.number,
        number=track.number,
        landmarks=track.landmarks if track.is_seen else None,
        distance_mm=_FOCAL_SIDES * max(height, width) / track.px_per_mm,
        problem=Problem.PARTLY_OUT if _is_at_edge(video, track) else None,
    )
