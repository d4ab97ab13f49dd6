"""Whom to follow in a room, for how long, and when to learn the room anew."""

from collections.abc import Callable
from functools import cache, partial

import cv2
import numpy as np

from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.tracking.depth.heads import part_at_heads
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.arrivals import STILL_SIGHTINGS, Arrivals
from kinetrace.core.tracking.depth.room.background import Background, Comparison, NoiseLevel
from kinetrace.core.tracking.depth.room.parts import sort_parts
from kinetrace.core.tracking.depth.room.planes import survey
from kinetrace.core.tracking.depth.room.search import (
    BODY_RANGE_M2,
    LYING_LENGTH_MM,
    MIN_MOVING_M2,
    Clues,
    Search,
)
from kinetrace.core.tracking.depth.targets import HIDDEN_S, Target, Targets

REVIEW_EVERY_S = 0.25
SURVEY_EVERY_S = 4.0
MOVING_S = 0.4  # How long a cell counts as moving after its depth changed
IDLE_S = 3.0  # After this long without motion, what we follow may be furniture
_LIFELESS_S = 5.0  # Longer than a breath
_EAGER_S = 0.35  # In a new room, every frame is searched for this long
_WATCH_EVERY_S = 0.06  # Reviews, while nobody is followed
_RECHECK_EVERY_S = 0.7  # Searches, to see that a motionless person still has a person's shape
_SCOUT_EVERY_S = 2.0  # Searches for further people, while nothing moves
_CONFIRM_S = 0.9
_TURN_DEGREES = 2.5
_SURVEYS_RUNNING = 3
_LOWER_FLOOR_MM, _TABLE_MM = 50, 300  # A floor found lower is the true one; much higher, a table
# Shares of the picture that no person changes in these ways, but a knock does.
_SHIFTED_SHARE, _FARTHER_SHARE, _NEARER_SHARE = 0.12, 0.15, 0.5
# People outside a zone are followed too, so that they are not taken for those inside.
_MAX_TARGETS = 2 * MAX_PEOPLE
_SQUARE = np.ones((3, 3), np.uint8)


class RoomTracker:
    """Keeps `targets` up to date with the people who stand out from a learned room."""

    def __init__(self, cells: np.ndarray, lattice: Lattice, targets: Targets) -> None:
        self._lattice, self._targets = lattice, targets
        self._nothing = np.zeros(lattice.shape, np.float32)
        self._now = 0.0
        self._noise = NoiseLevel()
        self._start_over(cells)

    def step(self, cells: np.ndarray, elapsed_s: float) -> None:
        self._now += elapsed_s
        comparison = self.background.compare(cells, self._targets.bodies(), elapsed_s)
        if self._is_knocked(comparison):
            self._recover(cells)
            return
        if self._targets.followed:
            self._follow(cells, comparison, elapsed_s)
        # The slow jobs take turns, so that no frame pays for both.
        if self._survey_at < min(self._now, self._review_at):
            self._survey_again()
        elif self._review_at <= self._now or self.background.age_s < _EAGER_S:
            self._review(cells, comparison)
        self.background.learn(cells, self._targets.bodies(), self._rivals)

    def _start_over(self, cells: np.ndarray) -> None:
        self.layout = survey(cells, self._lattice)
        self.rotation = self.layout.rotation()
        self.background = Background(cells, self.layout.floor_band(self._lattice), self._noise)
        self._rivals: np.ndarray | None = None
        self._arrivals = Arrivals(self._lattice)
        self._review_at = self._now
        self._searched_at = self._scouted_at = self._rivals_seen_at = -np.inf
        self._survey_at = self._now + SURVEY_EVERY_S / 6
        self._still_sightings = self._odd_surveys = 0

    def _follow(self, cells: np.ndarray, comparison: Comparison, elapsed_s: float) -> None:
        targets = self._targets
        parts = sort_parts(
            cells, comparison, targets.followed, self._rivals, self._lattice, self.rotation
        )
        if parts.rivals is not None:
            self._rivals, self._rivals_seen_at = cells * parts.rivals, self._now
        elif self._now - self._rivals_seen_at > HIDDEN_S:
            self._rivals = None
        targets.update(cells, parts.people, elapsed_s, parts.rivals)
        if not targets.followed:
            self._rivals = None

    def _review(self, cells: np.ndarray, comparison: Comparison) -> None:
        """A few times a second: note what moves, and search the room if there is cause."""
        still_s = self.background.still_s
        recent = comparison.changed & (still_s < MOVING_S * self._noise.is_known)
        # Flickering edges are a cell wide, and vanish in an opening.
        moving = cv2.morphologyEx(recent, cv2.MORPH_OPEN, _SQUARE).view(bool)
        clues = Clues(comparison.changed.view(bool), moving, still_s)
        search = cache(partial(Search, cells, self._lattice, self.layout, self.rotation))
        if not self._targets.followed:
            self._watch(cells, clues, search)
            return
        if self._review_at <= self._now:
            self._review_at = self._now + REVIEW_EVERY_S
            is_due = self._now - self._searched_at > _RECHECK_EVERY_S
            is_due |= (moving & (self._targets.bodies() == 0)).any()
            for target in self._targets.seen:
                self._examine(target, cells, moving, search, is_due)
        if self._targets.followed:
            self._scout(cells, clues, search)
        else:
            self._rivals = None

    def _watch(self, cells: np.ndarray, clues: Clues, search: Callable[[], Search]) -> None:
        """Take up the first person."""
        is_eager = self.background.age_s < _EAGER_S
        self._review_at = self._now + (0 if is_eager else _WATCH_EVERY_S)
        is_due = is_eager or self._now - self._searched_at > 2 * REVIEW_EVERY_S
        if not (is_due or self._still_sightings or clues.moving.any()):
            return
        is_first, self._searched_at = self._searched_at == -np.inf, self._now
        found = search().candidates(clues, np.zeros(cells.shape, bool))
        self._still_sightings = self._still_sightings + 1 if found else 0
        if found and (
            found[0].moves or is_first or self._still_sightings >= STILL_SIGHTINGS - is_eager
        ):
            self._take(cells, found[0].mask, found[0].moves)

    def _scout(self, cells: np.ndarray, clues: Clues, search: Callable[[], Search]) -> None:
        """Take up further people."""
        seen, taken = self._targets.seen, np.zeros(cells.shape, bool)
        for target in seen:
            taken |= target.mask
        # The room that somebody uncovers for the first time seems to move.
        moving = clues.moving & ~taken & ~self.background.guessed
        is_due = self._arrivals.is_expecting or self.background.age_s < _EAGER_S
        is_due |= self._now - self._scouted_at > _SCOUT_EVERY_S
        is_due |= self._lattice.area_m2(cells[moving]) > MIN_MOVING_M2
        if not is_due or len(self._targets.followed) >= _MAX_TARGETS:
            return
        self._scouted_at = self._now
        found = search().candidates(Clues(clues.changed, moving, clues.still_s), taken)
        for arrival in self._arrivals.confirm(found, cells, search(), seen):
            if (mask := arrival.mask & ~taken).any():
                taken |= mask
                self._take(cells, mask, arrival.moves)

    def _examine(
        self,
        target: Target,
        cells: np.ndarray,
        moving: np.ndarray,
        search: Callable[[], Search],
        is_due: bool,
    ) -> None:
        """Let go of what turns out to be no person, and part what turns out to be several."""
        targets, mask, now = self._targets, target.mask, self._targets.now
        assert mask is not None
        if len(parts := part_at_heads(cells, mask, self._lattice)) > 1:
            targets.divide(target, cells, parts)
            return
        if self._lattice.area_m2(cells[mask]) > 2 * BODY_RANGE_M2[1]:
            targets.drop(target)
            return
        if self._lattice.area_m2(cells[mask & moving]) > MIN_MOVING_M2:
            target.has_moved, target.moved_at = True, now
        if target.has_moved and now - target.moved_at < IDLE_S:
            return
        if not is_due and (target.has_moved or target.is_confirmed):
            return
        self._searched_at = self._now
        # Another person right beside them spoils the outline of a head on shoulders.
        if target.is_crowded or search().has_head_in(mask):
            target.head_at, target.is_confirmed = now, True
        headless_s = now - target.head_at
        if not target.has_moved and headless_s > (IDLE_S if target.is_confirmed else _CONFIRM_S):
            targets.drop(target, None if target.is_confirmed else 0)
        elif self._is_furniture(target, mask, headless_s):
            targets.drop(target, memory_s=0)

    def _is_furniture(self, target: Target, mask: np.ndarray, headless_s: float) -> bool:
        """A chair that a person left their track on. Only somebody else's presence shows that up.

        Whoever has a head, breathes, or stands or lies at full length is a person, however idle.
        """
        is_lifeless = headless_s > IDLE_S and self._targets.now - target.swayed_at > _LIFELESS_S
        others = [other for other in self._targets.followed if other is not target]
        if not (is_lifeless and any(other.has_moved for other in others)):
            return False
        width, height, length = np.ptp(
            self._lattice.points(target.body, mask) @ self.rotation.T, axis=0
        )
        return bool(max(height, np.hypot(width, length)) < LYING_LENGTH_MM)

    def _take(self, cells: np.ndarray, mask: np.ndarray, has_moved: bool) -> None:
        target = self._targets.take(cells, mask, has_moved)
        # Blank rivals, for one frame, compile their kernel now and not when a visitor walks in.
        self._rivals, self._still_sightings = self._nothing, 0
        self.background.release(target.body, self._targets.bodies())

    def _is_knocked(self, comparison: Comparison) -> bool:
        """People only hide the room. A camera that turns shifts it a little, or sees past it."""
        if not self._noise.is_known:
            return False
        if comparison.shifted_share > _SHIFTED_SHARE or comparison.farther_share > _FARTHER_SHARE:
            return True
        is_covered = comparison.nearer_share > _NEARER_SHARE and self.background.age_s > 1
        return is_covered and not self._targets.followed

    def _survey_again(self) -> None:
        """Survey the learned room, which has less noise than a frame and no people in it.

        A new way up is taken only once it has been found three times running. It starts tracks.
        """
        fresh = survey(self.background.depth * ~self.background.guessed, self._lattice)
        rotation = fresh.rotation()
        is_turned = rotation[1] @ self.rotation[1] < np.cos(np.radians(_TURN_DEGREES))
        if known := self.layout.floor:
            drop_mm = fresh.floor.distance_mm - known.distance_mm if fresh.floor else -np.inf
            differs = drop_mm > _LOWER_FLOOR_MM or (is_turned and drop_mm > -_TABLE_MM)
        else:
            differs = fresh.floor is not None or (is_turned and bool(fresh.tables or fresh.walls))
        self._odd_surveys = self._odd_surveys + 1 if differs else 0
        self._survey_at = self._now + (REVIEW_EVERY_S if differs else SURVEY_EVERY_S)
        if self._odd_surveys >= _SURVEYS_RUNNING:
            self.layout, self._odd_surveys = fresh, 0
            self.background.floor_band = fresh.floor_band(self._lattice)
            if is_turned:
                self.rotation = rotation
                for target in self._targets.followed:
                    target.track = next(self._targets.serials)

    def _recover(self, cells: np.ndarray) -> None:
        """Learn the room from this frame, and find in it the people whom we were following."""
        people = self._targets.followed.copy()
        self._targets.drop_all()
        self._start_over(cells)
        if not people:
            return
        search = Search(cells, self._lattice, self.layout, self.rotation)
        taken = np.zeros(cells.shape, bool)
        for person in people:
            mask = search.again(person.centre, person.area_m2, taken)
            if mask is not None:
                taken |= mask
                self._take(cells, mask, person.has_moved)
