"""Which way a person's head is turned, wherever the face is large enough."""

import math

import numpy as np

from kinetrace.core.tracking.color.anatomy import EARS, EYES, MOUTH, is_inside, middle
from kinetrace.core.tracking.color.gate import Gate
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.face import crop_around_face, find_face, head_degrees
from kinetrace.core.tracking.color.video import RecentPictures

_FACE_MM, _LEAST_FACE_PX = 150.0, 34.0
_ROUGH_CROP_MM = 290.0
_PRESENT = 0.5
_WITHIN_REACH, _WELL_CENTRED = 0.25, 0.08  # In sides of the crop
_GATE_SIZE, _LEAST_CHANGED_PX = 64, 4
_RETRY_S = 0.3


class Head:
    def __init__(self) -> None:
        self._degrees: np.ndarray | None = None
        self._crop: Crop | None = None
        self._gate: Gate | None = None
        self._centre_px = np.zeros(2)
        self._missed_at = -math.inf

    def step(self, video: RecentPictures, body: np.ndarray, px_per_mm: float) -> np.ndarray | None:
        """As in `Landmarks.head_degrees`."""
        time, color = video.time, video.color
        centre = (middle(body, EYES) + middle(body, MOUTH)) / 2
        if _FACE_MM * px_per_mm < _LEAST_FACE_PX or not is_inside(centre, color.shape):
            self._degrees = self._crop = self._gate = None
            return None
        if time - self._missed_at < _RETRY_S or (
            self._gate and self._gate.changed_pixels(video) < _LEAST_CHANGED_PX
        ):
            return self._degrees
        crop, was_seen = self._crop, self._crop is not None
        if crop is None or math.dist(crop[:2], centre) > _WITHIN_REACH * crop.side:
            across = body[EARS[0], :2] - body[EARS[1], :2]
            up = np.array([across[1], -abs(across[0])])
            crop = Crop.upright(centre, up, _ROUGH_CROP_MM * px_per_mm)
        elif math.dist(centre, self._centre_px) > _WELL_CENTRED * crop.side:
            crop = crop.moved(centre - self._centre_px)
        self._centre_px = centre
        face = find_face(color, crop)
        better = crop_around_face(face.points)
        # The angles lean with the crop, so a badly placed one would show as a nod.
        if face.presence >= _PRESENT and better.distance(crop) > _WELL_CENTRED:
            face = find_face(color, crop := better)
        if face.presence >= _PRESENT:
            self._degrees, self._crop = head_degrees(face.points), crop_around_face(face.points)
        else:
            self._degrees = self._crop = None
            self._missed_at = -math.inf if was_seen else time
        self._gate = Gate(video, crop, _GATE_SIZE)
        return self._degrees
