"""Someone who is followed: when to look at them again, and whether they are a person at all."""

import numpy as np

from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.look import Outline, face_of, find_outline
from kinetrace.core.tracking.color.networks import Face
from kinetrace.core.tracking.color.stance import measure_stance
from kinetrace.core.tracking.color.tracking.body import Body, Means, grown, liking

_LOOK_TRAVELLING_S, _LOOK_S, _LOOK_SETTLED_S = 0.25, 1.0, 3.0
_FACE_S = 2.9
_TRAVELLING_SHARE = 0.2
_RESTING_SHARE = 0.02
_RESTED_S = 0.4
_LEAST_CERTAINTY, _SURE = 0.85, 0.9
_IDLE_S, _IDLE_WITH_FACE_S = 2.0, 20.0
_NEARER_OR_FARTHER = 1.4  # In area
_UNSEEN_S = 2.0
_UNSEEN_AGAINST_ROOM_S = 120.0


class Subject:
    """They count as a person once a face, or a clear outline that moves, has confirmed it."""

    def __init__(
        self, time: float, color: np.ndarray, picture: np.ndarray, outline: Outline, means: Means
    ) -> None:
        self.body = Body(picture, outline, means)
        face = face_of(color, outline) if means.face else None
        self.stance = measure_stance(outline.mask, outline.box, face)
        self._face_seen_at = time if face else -np.inf
        self._area_at_face_px = np.count_nonzero(outline.mask)
        self.moved_at = -np.inf
        self._means = means
        self.certainty = outline.certainty
        self._looked_at = self._seen_at = self._face_sought_at = time

    @property
    def has_face(self) -> bool:
        return self._face_seen_at > -np.inf

    @property
    def is_confirmed(self) -> bool:
        return self.has_face or (self.certainty > _LEAST_CERTAINTY and self.moved_at > -np.inf)

    def may_give_way(self, time: float) -> bool:
        """To someone else who moves. What keeps still may be a poster, or a chair that was left."""
        shows_face = time - self._face_seen_at < 3 * _FACE_S
        return time - self.moved_at > (_IDLE_WITH_FACE_S if shows_face else _IDLE_S)

    def note_motion(self, time: float, moving: np.ndarray) -> None:
        mask = self.body.mask
        if np.count_nonzero(moving & grown(mask, 2)) > _RESTING_SHARE * np.count_nonzero(mask):
            self.moved_at = time

    def wants_look(self, time: float) -> bool:
        waited_s = time - self._looked_at
        if waited_s < _LOOK_S:
            return waited_s >= _LOOK_TRAVELLING_S and self.body.changed_share > _TRAVELLING_SHARE
        is_settled = self._seen_at - self.moved_at > _LOOK_SETTLED_S and self.has_face
        return waited_s >= _LOOK_SETTLED_S or not is_settled

    def look(
        self,
        time: float,
        color: np.ndarray,
        picture: np.ndarray,
        moving: np.ndarray,
        region: Box | None,
    ) -> bool:
        """Renew the outline and the stance. False once they are lost."""
        body, interval_s = self.body, time - self._looked_at
        self._looked_at = time
        near = body.box.joined(region) if region and body.box.overlap(region) else body.box
        outline = find_outline(color, near, liking(body.mask, moving))
        mask = face = None
        if outline:
            face = self._face_if_due(time, color, outline)
            self.certainty = max(self.certainty, outline.certainty)
            mask = outline.mask if face else body.without_room(picture, outline)
        # The network often misses someone who lies on the floor, or sees only a part of them.
        is_sure = outline and mask is not None and (face or outline.certainty > _SURE)
        if not is_sure and (unlike_room := body.against_room(picture)) is not None:
            body.settle(picture, unlike_room)
            return time - self._seen_at < _UNSEEN_AGAINST_ROOM_S
        if mask is None:
            body.settle(picture, body.mask)
            return time - self._seen_at < _UNSEEN_S
        self._seen_at = time
        body.settle(picture, mask)
        measured = measure_stance(mask, body.box, face)
        if self.has_face and not (face or measured.legs_visible):
            # Shoulders are a poor measure beside the last face.
            measured = self.stance._replace(x_px=measured.x_px)
        self.stance = self.stance.towards(measured, interval_s, time - self.moved_at > _RESTED_S)
        return True

    def _face_if_due(self, time: float, color: np.ndarray, outline: Outline) -> Face | None:
        area_px = np.count_nonzero(outline.mask)
        same_size = 1 / _NEARER_OR_FARTHER < area_px / self._area_at_face_px < _NEARER_OR_FARTHER
        if not self._means.face or time - self._face_sought_at < (
            _FACE_S if same_size else _LOOK_S
        ):
            return None
        self._face_sought_at = time
        if face := face_of(color, outline):
            self._face_seen_at, self._area_at_face_px = time, area_px
        return face
