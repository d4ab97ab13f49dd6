"""Finds one person in colour video, and keeps them."""

import math
from itertools import count, cycle

import cv2
import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.people import Person, Problem, Sighting
from kinetrace.core.timing import MAX_GAP_S, is_due
from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.change import change, compare_lighting, shrink
from kinetrace.core.tracking.color.look import find_outline
from kinetrace.core.tracking.color.region import LiveRegion
from kinetrace.core.tracking.color.relief import SPACING_MM, Relief
from kinetrace.core.tracking.color.tracking.body import Means, grown
from kinetrace.core.tracking.color.tracking.subject import Subject

_SEARCH_S, _SEARCH_STILL_S = 0.25, 1.0
_STIRRING_SHARE = 0.0005  # Of the picture
_REPEATED_S = 0.15
_EDGE_SHARE = 0.08
_NOBODY = Sighting(None, Problem.NOBODY)


class ColorFinder:
    """Follows the `Finder` protocol. The points are a `Relief`, not a measured surface."""

    def __init__(self, means: Means | None = None) -> None:
        self._means = means or Means()
        self._tracks = count(1)
        self._watch: _Watch | None = None
        self._reported: Subject | None = None
        self._track = 0
        self._sighting = _NOBODY

    def step(self, frame: Frame) -> Sighting:
        assert frame.color is not None
        time, picture, watch = frame.time, shrink(frame.color), self._watch
        if not (watch and watch.continues_with(time, picture)):
            watch = self._watch = _Watch(picture, self._means)
        elif time - watch.time < _REPEATED_S and cv2.norm(picture, watch.picture, cv2.NORM_INF) < 2:
            # A slow camera repeats its pictures, which would make every movement stutter.
            return self._sighting
        watch.step(time, frame.color, picture)
        self._sighting = self._report(watch, len(frame.color) / len(picture))
        return self._sighting

    def _report(self, watch: _Watch, zoom: float) -> Sighting:
        subject = watch.subject
        if subject is None or not subject.is_confirmed:
            return _NOBODY
        if subject is not self._reported:
            self._reported, self._track = subject, next(self._tracks)
        body = subject.body
        x_px, y_px = ((body.centre_px + 0.5) * zoom - 0.5).tolist()
        person = Person(
            watch.relief.points_mm(subject.stance),
            SPACING_MM,
            body.mask,
            (x_px, y_px),
            subject.stance.legs_visible,
            self._track,
        )
        is_cut = not _EDGE_SHARE < body.centre_px[0] / body.mask.shape[1] < 1 - _EDGE_SHARE
        return Sighting(person, Problem.PARTLY_OUT if is_cut else None)


class _Watch:
    """One unbroken run of pictures, and whoever is followed in it."""

    def __init__(self, picture: np.ndarray, means: Means) -> None:
        height, width, _ = picture.shape
        self.time, self.picture = -math.inf, picture
        self.subject: Subject | None = None
        self.relief = Relief()
        self._means = means
        self._region = LiveRegion((height, width))
        self._sampled_at = self._searched_at = -math.inf
        self._sample_picture = picture
        self._changed = np.zeros((height, width), bool)
        # Someone small in a cluttered room is found only in a part of the picture.
        parts = [Box.around(x * width, height / 2, height / 8, height) for x in (0.5, 0.25, 0.75)]
        self._places = cycle([Box(0, 0, width, height), *parts])

    def continues_with(self, time: float, picture: np.ndarray) -> bool:
        return picture.shape == self.picture.shape and 0 <= time - self.time <= MAX_GAP_S

    def step(self, time: float, color: np.ndarray, picture: np.ndarray) -> None:
        self.time, self.picture = time, picture
        self.relief.add(time, picture)
        if not is_due(time, self._sampled_at):
            return
        is_first = self._sampled_at == -math.inf
        interval_s, self._sampled_at = min(time - self._sampled_at, MAX_GAP_S), time
        moving = self._find_motion(interval_s)
        if self.subject and not self._follow(self.subject, interval_s, color, moving):
            self.subject = None
        self._search_if_due(color, moving)
        if is_first and not (self.subject and self.subject.is_confirmed):
            self._search(color, next(self._places), moving)

    def _find_motion(self, interval_s: float) -> np.ndarray:
        before, self._sample_picture = self._sample_picture, self.picture
        changed = change(self.picture, before, compare_lighting(self.picture, before)) > 1
        changed = cv2.medianBlur(changed.view(np.uint8), 3).view(bool)
        moving, self._changed = changed & grown(self._changed, 3), changed
        self._region.add(moving, interval_s)
        return moving

    def _follow(
        self, subject: Subject, interval_s: float, color: np.ndarray, moving: np.ndarray
    ) -> bool:
        if not self._changed.any():
            subject.body.rest()
        elif subject.body.follow(self.picture, interval_s, moving):
            subject.note_motion(self.time, moving)
        else:
            return False
        if not subject.wants_look(self.time):
            return True
        return subject.look(self.time, color, self.picture, moving, self._region.box())

    def _search_if_due(self, color: np.ndarray, moving: np.ndarray) -> None:
        held = self.subject if self.subject and self.subject.is_confirmed else None
        waited_s = self.time - self._searched_at
        if waited_s < _SEARCH_S or (held and not held.may_give_way(self.time)):
            return
        elsewhere = moving & ~grown(held.body.mask, 6) if held else moving
        if np.count_nonzero(elsewhere) > _STIRRING_SHARE * moving.size:
            if (waited_s >= _SEARCH_STILL_S or not held) and (region := self._region.box()):
                # What moves may be only a hand.
                near = Box.around(region.centre[0], len(moving) / 2, region.width, len(moving))
                self._search(color, near, elsewhere)
        elif not held and waited_s >= _SEARCH_STILL_S:
            self._search(color, next(self._places), moving)

    def _search(self, color: np.ndarray, near: Box, moving: np.ndarray) -> None:
        self._searched_at = self.time
        rough = find_outline(color, near, grown(moving, 2) + 0.001)
        outline = rough and find_outline(color, rough.box, rough.mask)
        if outline is None:
            return
        found, held = Subject(self.time, color, self.picture, outline, self._means), self.subject
        found.note_motion(self.time, moving)
        if held is None:
            self.subject = found
        elif held.is_confirmed:
            is_other = not (found.body.mask & held.body.mask).any()
            if is_other and found.is_confirmed and found.moved_at > held.moved_at:
                self.subject = found
        elif found.is_confirmed or found.certainty > held.certainty:
            self.subject = found
