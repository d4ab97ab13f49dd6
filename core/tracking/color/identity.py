"""Which body is whose, when people cross or come back into sight."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from kinetrace.core.tracking.color.anatomy import SAME_BODY_MM, apart_mm, px_per_mm
from kinetrace.core.tracking.color.clothing import clothing_histogram, likeness
from kinetrace.core.tracking.color.networks.pose import Pose
from kinetrace.core.tracking.color.track import Track
from kinetrace.core.tracking.color.video import RecentPictures

_RETURN_MM, _RETURN_MM_S = 600.0, 1000.0
_SAME_CLOTHING, _CLEARLY_MORE_ALIKE = 0.6, 0.15
_GAP_MM = 2000.0  # Weighs as much as wholly different clothes
_JUST_NOW_S = 0.3


class Identities:
    """by_clothing: without it, only place and size tell people apart."""

    def __init__(self, by_clothing: bool) -> None:
        self._by_clothing = by_clothing

    def owns(self, video: RecentPictures, track: Track, bodies: Mapping[Track, np.ndarray]) -> bool:
        """When one person passes behind another, the network sees the nearer one in both crops."""
        body = bodies[track]
        rivals = [t for t, other in bodies.items() if apart_mm(body, other) < SAME_BODY_MM]
        return len(rivals) == 1 or track is max(rivals, key=lambda t: self._fit(video, t, body))

    def returning(self, video: RecentPictures, tracks: Sequence[Track], pose: Pose) -> Track | None:
        """Which of those who are lost has been found again, if any."""
        lost = [t for t in tracks if not t.is_seen and self._may_return(video, t, pose)]
        return max(lost, key=lambda track: self._fit(video, track, pose.body), default=None)

    def untangle(self, video: RecentPictures, emerged: Track, tracks: Sequence[Track]) -> None:
        """Someone has come out from behind another. Their tracks may have changed places there."""
        others = [t for t in tracks if t.is_seen and t.is_confirmed and t is not emerged]
        if not others:
            return
        other = min(others, key=lambda track: apart_mm(track.body, emerged.body))
        kept = sum(self._likeness(video, track, track.body) for track in (emerged, other))
        crossed = self._likeness(video, emerged, other.body)
        crossed += self._likeness(video, other, emerged.body)
        if crossed > kept + _CLEARLY_MORE_ALIKE:
            emerged.number, other.number = other.number, emerged.number
            emerged.clothing, other.clothing = other.clothing, emerged.clothing

    def _may_return(self, video: RecentPictures, track: Track, pose: Pose) -> bool:
        is_outlined = track.outlined_at > max(track.seen_at, video.time - _JUST_NOW_S)
        if is_outlined and (track.mask & pose.mask(video.shape, video.zoom)).any():
            return True
        reach_mm = _RETURN_MM + _RETURN_MM_S * (video.time - track.seen_at)
        is_alike = track.is_occluded or self._likeness(video, track, pose.body) > _SAME_CLOTHING
        return apart_mm(track.body, pose.body) < (reach_mm if is_alike else _RETURN_MM / 2)

    def _fit(self, video: RecentPictures, track: Track, body: np.ndarray) -> float:
        """How well a body suits a track: by its clothing, its size and its place."""
        return (
            self._likeness(video, track, body)
            - abs(math.log(px_per_mm(body) / track.px_per_mm))
            - apart_mm(track.body, body) / _GAP_MM
            + 0.1 * track.is_seen
            + 2 * track.is_confirmed
        )

    def _likeness(self, video: RecentPictures, track: Track, body: np.ndarray) -> float:
        if not self._by_clothing:
            return 1.0
        return likeness(track.clothing, clothing_histogram(video.color, body))
