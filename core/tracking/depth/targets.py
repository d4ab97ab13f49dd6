"""The people who are being followed, those who were a moment ago, and their numbers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import cv2
import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.build import LIMB_M2, REACH_MM, TRUNKS_APART_MM
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.passing import Passing

HIDDEN_S = 1.0  # How long the last sight of someone is good for finding them again
COVERED_S = 10.0  # And of someone whom another person hides
RETURN_S = 3.0  # How long their number waits for them, unless they went out at the picture's side
_RETURN_MM, _RETURN_MM_S = 700.0, 700.0  # How far off they may then turn up
_IN_FRONT_MM = 150  # Nearer than someone by this much hides them
_COVERED_SHARE = 0.3
_SHADE = np.ones((7, 7), np.uint8)  # Widens a body by its shadow and its ragged edge
_HELD_REACH_MM = 600  # From what still shows; covered cells any farther have been left behind
_WALKING_MM_S = 400  # Sway and gestures move a body's centre more slowly
_SMOOTHING_S = 0.3
_SWAY_MM = 6.0  # Breathing moves a body's centre by more than this, and noise a chair's by less
_ONE_BODY_S = 1.0
SIDE_CELLS = 3  # A body this near to the picture's side may be coming or going
_FAR = np.float32(1e6)


@dataclass(slots=True, eq=False)
class Target:
    """One person. Places are in the camera's frame, and times on the clock of `Targets`.

    body: their depth in their cells when last seen, covered ones included, and 0 elsewhere.
    mask: the cells that show them in this frame; None if none does.
    covered: their cells that someone else hides in this frame, if any.
    box: of `body`: left, top, width and height in cells.
    placed_at: when they were last seen, or known to be behind someone.
    is_shaded, is_crowded: someone nearer, or anyone at all, is right beside them in the picture.
    """

    number: int
    track: int
    body: np.ndarray
    mask: np.ndarray | None
    centre: np.ndarray
    area_m2: float
    box: tuple[int, int, int, int]
    seen_at: float
    placed_at: float
    swayed_at: float
    moved_at: float
    head_at: float
    has_moved: bool = False
    is_confirmed: bool = False  # Its head was seen a second time
    covered: np.ndarray | None = None
    is_shaded: bool = False
    is_crowded: bool = False
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(3))
    drift: np.ndarray = field(default_factory=lambda: np.zeros(3))  # Since `swayed_at`
    doubted_s: float = 0.0

    def apart_mm(self, place: np.ndarray) -> float:
        """The distance over the floor."""
        return math.hypot(place[0] - self.centre[0], place[2] - self.centre[2])

    @property
    def memory_s(self) -> float:
        left, _, width, _ = self.box
        at_side = left < SIDE_CELLS or left + width > self.body.shape[1] - SIDE_CELLS
        return HIDDEN_S if at_side else RETURN_S


class Targets:
    """`serials` gives out numbers and tracks alike."""

    def __init__(self, lattice: Lattice, serials: Iterator[int]) -> None:
        self.followed: list[Target] = []
        self.now = 0.0
        self.serials = serials
        self._lattice = lattice
        self._lost: dict[Target, float] = {}  # With the time until which their number waits
        self._passing = Passing[Target]()
        self._nothing = np.zeros(lattice.shape, np.float32)

    @property
    def seen(self) -> list[Target]:
        return [target for target in self.followed if target.mask is not None]

    @property
    def numbers(self) -> set[int]:
        """Of everybody who has not left, seen or not."""
        return {target.number for target in (*self.followed, *self._lost)}

    def bodies(self) -> np.ndarray:
        """Everybody's last known depth, the farthest where they overlap, and 0 elsewhere."""
        bodies = self._nothing
        for index, target in enumerate(self.followed):
            bodies = np.maximum(bodies, target.body) if index else target.body
        return bodies

    def advance(self, elapsed_s: float) -> None:
        self.now += elapsed_s
        self._lost = {target: until for target, until in self._lost.items() if self.now <= until}

    def wait(self, blank_s: float) -> None:
        """Frames have been blank for this long. Whoever shows after too long is somebody new."""
        self._lost = {t: until for t, until in self._lost.items() if self.now + blank_s <= until}
        for target in self.followed:
            target.mask = None
            if blank_s > target.memory_s:
                target.number = next(self.serials)

    def take(self, cells: np.ndarray, mask: np.ndarray, has_moved: bool = False) -> Target:
        """Start a track, under the number of someone who went out of sight there, if any did."""
        body, now, track = masked(cells, mask), self.now, next(self.serials)
        centre, area_m2, box = measure(body, self._lattice)
        earlier = self._missing_at(centre)
        if earlier:
            self.drop(earlier, memory_s=0)
        number = earlier.number if earlier else track
        target = Target(number, track, body, mask, centre, area_m2, box, now, now, now, now, now)
        target.has_moved = has_moved
        self.followed.append(target)
        return target

    def divide(self, target: Target, cells: np.ndarray, masks: Sequence[np.ndarray]) -> None:
        """What was followed as one is several people. The one in the middle keeps the number."""
        places = [measure(masked(cells, mask), self._lattice)[0] for mask in masks]
        order = np.argsort([target.apart_mm(place) for place in places])
        self.drop(target, memory_s=0)
        parts = [self.take(cells, masks[index], target.has_moved) for index in order]
        parts[0].number = target.number

    def drop(self, target: Target, memory_s: float | None = None) -> None:
        """Stop following. The number waits for `memory_s`, from when they were last placed."""
        if target in self.followed:
            self.followed.remove(target)
        self._lost.pop(target, None)
        until = target.placed_at + (target.memory_s if memory_s is None else memory_s)
        if until > self.now:
            self._lost[target] = until

    def drop_all(self) -> None:
        for target in self.followed.copy():
            self.drop(target)

    def update(
        self,
        cells: np.ndarray,
        masks: Sequence[np.ndarray | None],
        elapsed_s: float,
        rivals: np.ndarray | None = None,
    ) -> None:
        """Take in each followed person's cells, and those of other things that may hide them."""
        shown = [mask for mask in masks if mask is not None]
        everybody = np.logical_or.reduce(shown) if len(masks) > 1 and shown else None
        shade = None if rivals is None else cv2.dilate(rivals.view(np.uint8), _SHADE).view(bool)
        for target, mask in zip(self.followed.copy(), masks, strict=True):
            shaded = self._shaded_by_people(target, cells, everybody, mask)
            if shade is not None:
                shaded = shade if shaded is None else shade | shaded
            covered = None if shaded is None else shaded & (cells < target.body - _IN_FRONT_MM)
            target.mask, target.covered = mask, None
            if mask is not None:
                self._see(target, cells, mask, covered)
                continue
            covered_share = 0 if covered is None else covered.sum() / (target.body > 0).sum()
            unseen_s = self.now - target.seen_at
            if unseen_s < COVERED_S and (target.is_shaded or covered_share > _COVERED_SHARE):
                target.placed_at = self.now
            elif unseen_s > HIDDEN_S:
                self.drop(target)
        for one, other in self._passing.bounced(self.followed, self.now):
            one.number, other.number = other.number, one.number
            one.track, other.track = next(self.serials), next(self.serials)
        self._drop_doubles(elapsed_s)

    def _shaded_by_people(
        self,
        target: Target,
        cells: np.ndarray,
        everybody: np.ndarray | None,
        own: np.ndarray | None,
    ) -> np.ndarray | None:
        """The target's cells that are at or beside someone nearer, if any. Sets its two flags."""
        target.is_crowded = target.is_shaded = False
        if everybody is None:
            return None
        left, top, width, height = target.box
        reach = len(_SHADE)
        box = np.s_[
            max(top - reach, 0) : top + height + reach, max(left - reach, 0) : left + width + reach
        ]
        others = everybody[box] if own is None else everybody[box] & ~own[box]
        if not others.any():
            return None
        body, nearest = target.body[box], cv2.erode(np.where(others, cells[box], _FAR), _SHADE)
        shaded = np.zeros(cells.shape, bool)
        shaded[box] = nearest < body - _IN_FRONT_MM
        target.is_crowded = bool(((nearest < _FAR) & (body > 0)).any())
        target.is_shaded = bool(shaded.any())
        return shaded if target.is_shaded else None

    def _see(
        self, target: Target, cells: np.ndarray, mask: np.ndarray, covered: np.ndarray | None
    ) -> None:
        body = masked(cells, mask)
        centre, area_m2, box = measure(body, self._lattice)
        # What a passer-by covers is remembered, to know the person by when they show again.
        if covered is not None:
            covered = covered & ~mask
            if target.is_shaded:
                # Someone who moves on behind another must not leave their outline there.
                aside_mm = np.abs(self._lattice.rays[..., 0] * target.body - centre[0])
                covered &= aside_mm < _HELD_REACH_MM
                covered &= np.hypot(*target.velocity[::2]) < _WALKING_MM_S
            if covered.any():
                target.covered = covered
                body += target.body * covered
                centre, area_m2, box = measure(body, self._lattice)
        interval_s = max(self.now - target.seen_at, 1e-3)
        share = 1 - math.exp(-interval_s / _SMOOTHING_S)
        target.velocity += share * ((centre - target.centre) / interval_s - target.velocity)
        target.drift += target.velocity * interval_s
        if target.drift @ target.drift > _SWAY_MM**2:
            target.drift, target.swayed_at = np.zeros(3), self.now
        target.body, target.centre, target.area_m2, target.box = body, centre, area_m2, box
        target.seen_at = target.placed_at = self.now

    def _missing_at(self, place: np.ndarray) -> Target | None:
        """Of those out of sight who can have got here, the one who was heading nearest."""
        misses = {}
        for target in (*self._lost, *self.followed):
            if target.mask is not None and target not in self._lost:
                continue
            gone_s = min(self.now - target.seen_at, RETURN_S)
            miss_mm = target.apart_mm(place - target.velocity * gone_s)
            if min(miss_mm, target.apart_mm(place)) < _RETURN_MM + _RETURN_MM_S * gone_s:
                misses[target] = miss_mm
        return min(misses, key=misses.__getitem__, default=None)

    def _drop_doubles(self, elapsed_s: float) -> None:
        """Someone who vanishes while touching another may leave their track on that one's arm."""
        seen, doubted = self.seen, set()
        for pair in combinations(seen, 2):
            lesser, greater = sorted(pair, key=lambda target: target.area_m2)
            apart_mm = greater.apart_mm(lesser.centre)
            is_limb = lesser.area_m2 < LIMB_M2 and apart_mm < REACH_MM and not lesser.is_shaded
            if apart_mm < TRUNKS_APART_MM or (is_limb and lesser.memory_s == RETURN_S):
                doubted.add(lesser)
        for target in seen:
            target.doubted_s = target.doubted_s + elapsed_s if target in doubted else 0.0
            if target.doubted_s > _ONE_BODY_S:
                self.drop(target, COVERED_S)


def masked(cells: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`cells * mask`, in a third of the time."""
    return cv2.copyTo(cells, mask.view(np.uint8))


def measure(
    body: np.ndarray, lattice: Lattice
) -> tuple[np.ndarray, float, tuple[int, int, int, int]]:
    """The centre, the area in square metres and the box of the cells that are not 0."""
    left, top, width, height = cv2.boundingRect((body > 0).view(np.uint8))
    x, y, z, squares = _moments(body, lattice.rays, left, top, width, height)
    return np.array([x, y, z]), squares * lattice.pitch**2 * 1e-6, (left, top, width, height)


@kernel
def _moments(
    body: np.ndarray, rays: np.ndarray, left: int, top: int, width: int, height: int
) -> tuple[float, float, float, float]:
    x = y = z = squares = count = 0.0
    for row in range(top, top + height):
        for column in range(left, left + width):
            depth = body[row, column]
            x, y, z = x + depth * rays[row, column, 0], y - depth * rays[row, column, 1], z + depth
            squares, count = squares + depth * depth, count + (depth > 0)
    count = max(count, 1.0)
    return x / count, y / count, z / count, squares
