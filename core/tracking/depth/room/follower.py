"""Whom to follow in a room, for how long, and when to learn the room anew."""

from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.background import Background, Comparison, NoiseLevel
from kinetrace.core.tracking.depth.room.parts import sort_parts
from kinetrace.core.tracking.depth.room.planes import survey
from kinetrace.core.tracking.depth.room.search import (
    BODY_RANGE_M2,
    LYING_LENGTH_MM,
    MIN_MOVING_M2,
    Candidate,
    Clues,
    Search,
)

HIDDEN_S = 1.0  # How long we wait for someone who vanished
COVERED_S = 4.0  # And for someone whom another person hides
REVIEW_EVERY_S = 0.25
SURVEY_EVERY_S = 4.0
MOVING_S = 0.4  # How long a cell counts as moving after its depth changed
IDLE_S = 3.0  # After this long without motion, what we follow may be furniture
_EAGER_S = 0.35  # In a new room, every frame is searched for this long
_WATCH_EVERY_S = 0.06  # Reviews, while nobody is followed
_RECHECK_EVERY_S = 0.7  # Searches, to see that a motionless person still has a person's shape
_CONFIRM_S = 0.9
_TURN_DEGREES = 2.5
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(slots=True)
class _Target:
    """body: their depth in their cells, and 0 elsewhere. Times are the follower's clock."""

    body: np.ndarray
    has_moved: bool
    seen_at: float
    moved_at: float
    head_at: float
    is_confirmed: bool = False  # Its head was seen a second time


class RoomFollower:
    """`track` counts the times that a new person was taken up or the camera's pose changed.

    covered: the person's cells that someone else hides in this frame, if any.
    """

    def __init__(self, cells: np.ndarray, lattice: Lattice) -> None:
        self._lattice = lattice
        self._nothing = np.zeros(lattice.shape, np.float32)
        self._target: _Target | None = None
        self._now = 0.0
        self._noise = NoiseLevel()
        self.track = 0
        self.covered: np.ndarray | None = None
        self._start_over(cells)

    @property
    def is_following(self) -> bool:
        return self._target is not None

    def step(self, cells: np.ndarray, elapsed_s: float) -> np.ndarray | None:
        """The mask of the person's cells."""
        self._now += elapsed_s
        self.covered = None
        comparison = self.background.compare(cells, self.body, elapsed_s)
        if self._is_knocked(comparison):
            return self._recover(cells)
        mask = self._follow(cells, comparison)
        # The slow jobs take turns, so that no frame pays for both.
        if self._survey_at < min(self._now, self._review_at):
            self._survey_again()
        elif self._review_at <= self._now:
            mask = self._review(cells, comparison, mask)
        self.background.learn(cells, self.body, self._rivals)
        return mask

    @property
    def body(self) -> np.ndarray:
        """The person's last known depth in their cells, and 0 elsewhere."""
        return self._target.body if self._target else self._nothing

    def _start_over(self, cells: np.ndarray) -> None:
        self.layout = survey(cells, self._lattice)
        self.rotation = self.layout.rotation()
        self.background = Background(cells, self.layout.floor_band(self._lattice), self._noise)
        self._rivals: np.ndarray | None = None
        self._review_at = self._now
        self._searched_at = self._rivals_seen_at = -np.inf
        self._survey_at = self._now + SURVEY_EVERY_S / 6
        self._still_sightings = self._odd_surveys = 0

    def _follow(self, cells: np.ndarray, comparison: Comparison) -> np.ndarray | None:
        if (target := self._target) is None:
            return None
        parts = sort_parts(
            cells, comparison, target.body, self._rivals, self._lattice, self.rotation
        )
        if parts.rivals is not None:
            self._rivals, self._rivals_seen_at = cells * parts.rivals, self._now
        elif self._now - self._rivals_seen_at > HIDDEN_S:
            self._rivals = None
        # What a passer-by covers is remembered, to know the person by when they show again.
        covered = None
        if parts.rivals is not None:
            # Widened, for the shadow and the ragged edge beside them.
            shade = cv2.dilate(parts.rivals.view(np.uint8), _SQUARE, iterations=3).view(bool)
            covered = shade & (cells < target.body - 150)
        if parts.person is None:
            is_covered = covered is not None and covered.sum() > 0.3 * (target.body > 0).sum()
            if self._now - target.seen_at > (COVERED_S if is_covered else HIDDEN_S):
                self._target = self._rivals = None
            return None
        body = cells * parts.person
        if covered is not None and (covered := covered & ~parts.person).any():
            self.covered = covered
            body += target.body * covered
        target.body = body
        target.seen_at = self._now
        return parts.person

    def _review(
        self, cells: np.ndarray, comparison: Comparison, mask: np.ndarray | None
    ) -> np.ndarray | None:
        """A few times a second: note what moves, and search the room if there is cause."""
        still_s = self.background.still_s
        recent = comparison.changed & (still_s < MOVING_S * self._noise.is_known)
        # Flickering edges are a cell wide, and vanish in an opening.
        moving = cv2.morphologyEx(recent, cv2.MORPH_OPEN, _SQUARE).view(bool)
        clues = Clues(comparison.changed.view(bool), moving, still_s)
        if (target := self._target) is None:
            is_eager = self.background.age_s < _EAGER_S
            self._review_at = self._now + (0 if is_eager else _WATCH_EVERY_S)
            is_due = (
                is_eager
                or self._still_sightings
                or moving.any()
                or self._now - self._searched_at > 2 * REVIEW_EVERY_S
            )
            return self._search(cells, clues, None) if is_due else None
        self._review_at = self._now + REVIEW_EVERY_S
        if mask is None:
            return None
        if self._lattice.area_m2(cells[mask]) > 2 * BODY_RANGE_M2[1]:
            self._target = self._rivals = None
            return None
        if self._lattice.area_m2(cells[mask & moving]) > MIN_MOVING_M2:
            target.has_moved, target.moved_at = True, self._now
        if target.has_moved and self._now - target.moved_at < IDLE_S:
            return mask
        is_due = (moving & ~mask).any() or self._now - self._searched_at > _RECHECK_EVERY_S
        is_due |= not (target.has_moved or target.is_confirmed)
        return self._search(cells, clues, mask) if is_due else mask

    def _search(
        self, cells: np.ndarray, clues: Clues, mask: np.ndarray | None
    ) -> np.ndarray | None:
        """Take up a person if there is none, or if what we follow looks like furniture."""
        is_first, self._searched_at = self._searched_at == -np.inf, self._now
        search = Search(cells, self._lattice, self.layout, self.rotation)
        if (target := self._target) is None or mask is None:
            found = search.best(clues, np.zeros(cells.shape, bool))
            # Noise can make furniture look human once, but hardly again and again.
            self._still_sightings = self._still_sightings + 1 if found else 0
            is_sure = is_first or self._still_sightings >= 3 - (self.background.age_s < _EAGER_S)
            return self._take(found, cells) if found and (found.moves or is_sure) else None
        if search.has_head_in(mask):
            target.head_at, target.is_confirmed = self._now, True
        headless_s = self._now - target.head_at
        if not target.has_moved and headless_s > (IDLE_S if target.is_confirmed else _CONFIRM_S):
            self._target = None
            return None
        if self._may_be_furniture(target, mask, headless_s):
            found = search.best(clues, mask)
            if found and found.moves:
                return self._take(found, cells)
        return mask

    def _may_be_furniture(self, target: _Target, mask: np.ndarray, headless_s: float) -> bool:
        """Someone who stands or lies at full length is a person, however still they keep."""
        width, height, length = np.ptp(
            self._lattice.points(target.body, mask) @ self.rotation.T, axis=0
        )
        if target.has_moved:
            return headless_s > IDLE_S and max(height, np.hypot(width, length)) < LYING_LENGTH_MM
        return headless_s > 2 * _RECHECK_EVERY_S or height < 1400

    def _take(self, found: Candidate, cells: np.ndarray) -> np.ndarray:
        self._target = _Target(cells * found.mask, found.moves, self._now, self._now, self._now)
        # Blank rivals, for one frame, compile their kernel now and not when a visitor walks in.
        self._rivals, self.covered, self._still_sightings = self._nothing, None, 0
        self.background.release(self._target.body)
        self.track += 1
        return found.mask

    def _is_knocked(self, comparison: Comparison) -> bool:
        """People only hide the room. A camera that turns shifts it a little, or sees past it."""
        if not self._noise.is_known:
            return False
        if comparison.shifted_share > 0.12 or comparison.farther_share > 0.15:
            return True
        return not self._target and comparison.nearer_share > 0.5 and self.background.age_s > 1

    def _survey_again(self) -> None:
        """Survey the learned room, which has less noise than a frame and no people in it.

        A new way up is taken only once it has been found three times running, and starts a track.
        """
        fresh = survey(self.background.depth * ~self.background.guessed, self._lattice)
        rotation = fresh.rotation()
        is_turned = rotation[1] @ self.rotation[1] < np.cos(np.radians(_TURN_DEGREES))
        if known := self.layout.floor:
            drop_mm = fresh.floor.distance_mm - known.distance_mm if fresh.floor else -np.inf
            differs = drop_mm > 50 or (is_turned and drop_mm > -300)
        else:
            differs = fresh.floor is not None or (is_turned and bool(fresh.tables or fresh.walls))
        self._odd_surveys = self._odd_surveys + 1 if differs else 0
        self._survey_at = self._now + (REVIEW_EVERY_S if differs else SURVEY_EVERY_S)
        if self._odd_surveys >= 3:
            self.layout, self._odd_surveys = fresh, 0
            self.background.floor_band = fresh.floor_band(self._lattice)
            if is_turned:
                self.rotation = rotation
                self.track += 1

    def _recover(self, cells: np.ndarray) -> np.ndarray | None:
        """Learn the room from this frame, and find in it the person whom we were following."""
        target, self._target = self._target, None
        self._start_over(cells)
        if target is None:
            return None
        centre = self._lattice.points(target.body, target.body > 0).mean(axis=0)
        search = Search(cells, self._lattice, self.layout, self.rotation)
        found = search.again(centre, self._lattice.area_m2(target.body))
        if found is None:
            return None
        return self._take(Candidate(found.mask, False, target.has_moved), cells)
