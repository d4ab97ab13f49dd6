"""The people of a landmark file, who were tracked when it was written."""

import math
from itertools import count

import cv2
import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import HIPS, SHOULDERS, VISIBLE, Joint, Landmarks
from kinetrace.core.people import NO_POINTS, Person, Scene, Scope

_MASK_WIDTH = 80
_GONE_S = 2.0  # A file without numbers may show another person after a longer absence


class PoseTracker:
    """Follows the `SourceTracker` protocol. Its people have landmarks and no points."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._known: dict[int, tuple[int, float]] = {}  # Number and last time, by the file's number

    def step(self, frame: Frame, scope: Scope) -> Scene:
        assert frame.poses is not None
        known = self._known = {
            key: entry for key, entry in self._known.items() if 0 <= frame.time - entry[1] < _GONE_S
        }
        people = []
        for key, landmarks in frame.poses.people.items():
            if np.isfinite(landmarks.body[SHOULDERS, :2]).all():
                number = known[key][0] if key in known else next(self._numbers)
                known[key] = number, frame.time
                people.append(_person(number, landmarks, frame.size))
        hidden = frozenset(number for number, time in known.values() if time != frame.time)
        return Scene(tuple(people), hidden)


def _person(number: int, landmarks: Landmarks, size: tuple[int, int]) -> Person:
    body, (width, height) = landmarks.body, size
    is_seen = (body[:, 3] > VISIBLE) & np.isfinite(body[:, :2]).all(axis=1)
    is_seen[SHOULDERS] = True
    points = body[:, :2].clip(0, size)
    mask = np.zeros((min(math.ceil(_MASK_WIDTH * height / width), height), _MASK_WIDTH), np.uint8)
    outline = cv2.convexHull((points[is_seen] * (_MASK_WIDTH / width)).astype(np.int32))
    cv2.fillConvexPoly(mask, outline, 1)
    trunk = [joint for joint in SHOULDERS + HIPS if is_seen[joint]]
    x_px, y_px = points[trunk].mean(axis=0).tolist()
    legs_visible = bool(is_seen[[Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]].any())
    return Person(NO_POINTS, 0.0, mask.view(bool), (x_px, y_px), legs_visible, 0, number, landmarks)
