"""Looking through the whole room for someone to follow, by their motion or their shape."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kinetrace.core.tracking.depth.build import MAX_DISTANCE_MM, WHOLE_M2, is_flat
from kinetrace.core.tracking.depth.heads import find_heads, is_smooth, part_at_heads
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.pieces import centres_of, mask_of, split
from kinetrace.core.tracking.depth.room.parts import IN_LINE_MM
from kinetrace.core.tracking.depth.room.planes import RoomLayout

MIN_MOVING_M2 = 0.006  # Half a hand
BODY_RANGE_M2 = (0.06, 1.7)
TALLER_THAN_A_CHAIR_MM = 1150
LOWEST_HEAD_MM = 700
HIGHEST_REACH_MM = 2700
_STANDING_HEAD_MM = 1350
LYING_LENGTH_MM = 1250
_TRUNK_RADIUS_MM = 400
_HIPS_RADIUS_MM = 260
_BACK_MM = 220  # From the face
_ARM_REACH_MM = 950
_ARMS_M2 = 0.14
_MAX_TRIED_HEADS = 3
_PAIR_M2 = (0.5, 2.8)  # From two children to four adults
_MAX_TRIED_MOVERS = 2
_ABOVE_HEAD_SHARE = 0.12  # Raised arms are less of a body than this; more is furniture
_KNOCK_MM, _KNOCK_SHARE = 300, 0.2  # How far a knock shifts someone, the second by their distance
_SUDDEN_SHARE = 0.85  # Of moving cells: if more changed in one frame, a thing was put there

# Where a body's parts can be, from its head or its trunk.
_HAND_AHEAD_MM, _HAND_ASIDE_MM, _HAND_WIDTH_MM, _HAND_BELOW_HEAD_MM = 700, 450, 350, 550
_HAND_LOWEST_SHARE = 0.7  # Of the body's height, from the top
_LEGS_WIDTH_MM, _FEET_BELOW_HEAD_MM, _TALLEST_MM = 600, 1800, 2000
_TRUNK_BEHIND_HEAD_MM, _ARMS_BELOW_HEAD_MM, _CHEST_BELOW_HEAD_MM = 330, 650, 350
_HIGHEST_WAIST_MM = 1400  # Whatever begins higher up hangs from the ceiling
_CROWN_MM = 100  # Above the head's centre
_NEW_TRUNK_SHARE = 0.75  # With this much of a trunk unlike the room, what is like it is no body
_FURNITURE_BAND_MM, _FURNITURE_M2, _ABOVE_FURNITURE_MM = 60, 0.02, 30  # Just outside the trunk

# What moves without a head must be unlike a pet or a chair.
_PET_HEIGHT_MM, _LYING_TOP_MM = 600, 700
_ENTERING_MM = 900  # A strip this tall is someone at the picture's edge, and no limb
_UPPER_BODY_MM, _CLOSE_UP_MM = 450, 400
_FAR_HEIGHT_SHARE, _FAR_HEIGHT_MM = 0.3, 1000  # More of a body is in view as the distance grows
_FAR_M2_A_MM, _FAR_M2 = 8e-5, 0.2


@dataclass(frozen=True, slots=True)
class Candidate:
    """is_doubtful: its shape is low and ragged, as a plant's behind a chair may be."""

    mask: np.ndarray
    has_head: bool
    moves: bool
    is_doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Clues:
    """Masks of the cells that are not the known room, and of those among them that just moved."""

    changed: np.ndarray
    moving: np.ndarray
    still_s: np.ndarray


class Search:
    """The objects that stand free of the floor, walls and table tops in one frame."""

    def __init__(
        self, cells: np.ndarray, lattice: Lattice, layout: RoomLayout, rotation: np.ndarray
    ) -> None:
        self._lattice, self._floor, self._rotation = lattice, layout.floor, rotation
        free = (cells > 0) & (cells < MAX_DISTANCE_MM) & ~layout.covers(cells, lattice)
        self._cells = cells
        self._labels, self._objects = split(cells, free.view(np.uint8), lattice)
        # Walls stay in the picture as something far, so that seeing past a body still counts.
        self._heads = find_heads(np.where(free | (cells == 0), cells, 3 * MAX_DISTANCE_MM), lattice)

    def has_head_in(self, mask: np.ndarray) -> bool:
        return bool(mask[self._heads["row"] + 1, self._heads["column"]].any())

    def candidates(self, clues: Clues, ignored: np.ndarray) -> list[Candidate]:
        """The likeliest people outside a mask: those who move before those who do not."""
        moving = clues.moving & ~ignored
        found: list[Candidate] = []
        with_head: set[int] = set()
        for label, people in self._abreast.items():
            with_head.add(label)
            masks = [mask & ~ignored for mask in people if ignored[mask].mean() < 0.5]
            found += [Candidate(mask, True, self._moves(mask & moving, clues)) for mask in masks]
        for head in self._heads:
            label = self._labels[head["row"], head["column"]]
            if len(with_head) >= _MAX_TRIED_HEADS:
                break
            if label <= 0 or label in with_head or ignored[head["row"] + 1, head["column"]]:
                continue
            centre = self._rotation @ np.array([head["x"], head["y"], head["z"]], np.float32)
            if self._stands_over_floor(centre[2]) and self._height_mm(centre[1]) < LOWEST_HEAD_MM:
                continue
            whole = (self._labels == label) & ~ignored
            # If the object goes on above the head, the person may lean on it: cut it off closely.
            for limit_mm in (MAX_DISTANCE_MM, head["z"] + _BACK_MM):
                mask = self._body_around(centre, whole & (self._cells < limit_mm), clues)
                if np.count_nonzero(mask[: head["row"]]) < _ABOVE_HEAD_SHARE * np.count_nonzero(
                    mask
                ):
                    break
            else:
                continue
            if self._is_body_sized(mask):
                with_head.add(label)
                mask |= self._loose_parts(mask, centre[1]) & ~ignored
                is_doubtful = not (
                    is_smooth(head) or self._height_mm(centre[1]) > _STANDING_HEAD_MM
                )
                found.append(Candidate(mask, True, self._moves(mask & moving, clues), is_doubtful))
        moving_m2 = np.bincount(
            np.maximum(self._labels[moving], 0),
            np.square(self._cells[moving] * (self._lattice.pitch / 1000)),
        )[1:]
        for index in np.argsort(-moving_m2)[:_MAX_TRIED_MOVERS]:
            if moving_m2[index] > MIN_MOVING_M2 and index + 1 not in with_head:
                whole = self._with_owner(index) & ~ignored
                if mover := self._mover(whole, whole & moving, clues):
                    found.append(mover)
        return sorted(found, key=lambda one: (not one.moves, not one.has_head))

    @cached_property
    def _abreast(self) -> dict[int, list[np.ndarray]]:
        """By label, the objects that are people shoulder to shoulder, which hides heads."""
        cells, lattice, found = self._cells, self._lattice, {}
        area_m2 = self._objects["area_m2"]
        for label in self._objects["label"][(area_m2 > _PAIR_M2[0]) & (area_m2 < _PAIR_M2[1])]:
            parts = part_at_heads(cells, self._labels == label, lattice)
            if len(parts) > 1 and all(len(find_heads(cells * part, lattice)) for part in parts):
                found[int(label)] = parts
        return found

    def again(self, centre_mm: np.ndarray, area_m2: float, taken: np.ndarray) -> np.ndarray | None:
        """After a knock: the free object that is about where and as large as a person was."""
        objects = self._objects[~np.isin(self._objects["label"], self._labels[taken])]
        centres = np.column_stack([objects["x"], objects["y"], objects["z"]])
        misfit = np.linalg.norm(centres - centre_mm, axis=1) / (
            _KNOCK_MM + _KNOCK_SHARE * centre_mm[2]
        )
        misfit += np.abs(np.log(objects["area_m2"] / area_m2))
        if not len(objects) or misfit.min() > 1:
            return None
        return self._labels == objects["label"][misfit.argmin()]

    def _with_owner(self, index: int) -> np.ndarray:
        """An object and, if it is a hand that hides its own arm, the body right behind it."""
        objects, hand = self._objects, self._objects[index]
        chosen = objects["label"] == hand["label"]
        if hand["area_m2"] < BODY_RANGE_M2[0]:
            behind = objects["z"] - hand["z"]
            aside = np.hypot(objects["x"] - hand["x"], 0.5 * (objects["y"] - hand["y"]))
            owners = (
                (objects["area_m2"] > BODY_RANGE_M2[0]) & (behind > 0) & (behind < _HAND_AHEAD_MM)
            )
            if (owners := owners & (aside < _HAND_ASIDE_MM)).any():
                chosen[np.where(owners, aside, np.inf).argmin()] = True
        return mask_of(self._labels, objects["label"][chosen])

    def _loose_parts(self, body: np.ndarray, head_height_mm: float) -> np.ndarray:
        """Hands in front of the chest or the face, and legs that show under a desk."""
        objects = self._objects
        points = self._levelled(body)
        x, y, z = centres_of(objects, self._rotation)
        aside, ahead = points[:, 0].mean() - x, points[:, 2].mean() - z
        width_mm = (objects["right"] - objects["left"]) * self._lattice.pitch * objects["z"]
        left, top, width, height = cv2.boundingRect(body.view(np.uint8))
        is_hand = (
            (objects["area_m2"] < BODY_RANGE_M2[0])
            & (width_mm < _HAND_WIDTH_MM)
            & (ahead > 0)
            & (ahead < _HAND_AHEAD_MM)
            & (y > head_height_mm - _HAND_BELOW_HEAD_MM)
            & (objects["left"] <= left + width)
            & (objects["right"] >= left - 1)
            & (objects["top"] < top + _HAND_LOWEST_SHARE * height)
            & (objects["bottom"] > top)
        )
        is_leg = (
            (objects["top"] >= top + height)
            & (width_mm < _LEGS_WIDTH_MM)
            & (np.hypot(aside, ahead) < IN_LINE_MM)
            & (y > head_height_mm - _FEET_BELOW_HEAD_MM)
        )
        return mask_of(self._labels, objects["label"][is_hand | is_leg])

    def _stands_over_floor(self, distance_mm: float) -> bool:
        """Whether the floor reaches this far. If it does not, it may be a desk in front."""
        return self._floor is not None and distance_mm < self._floor.reach_mm

    def _height_mm(self, y: float) -> float:
        return y + self._floor.distance_mm if self._floor else np.nan

    def _levelled(self, mask: np.ndarray) -> np.ndarray:
        return self._lattice.points(self._cells, mask) @ self._rotation.T

    def _moves(self, moving: np.ndarray, clues: Clues) -> bool:
        """Motion goes on over several frames, unlike a thing that is suddenly there."""
        ages = clues.still_s[moving]
        if self._lattice.area_m2(self._cells[moving]) < MIN_MOVING_M2:
            return False
        return bool(np.unique(ages, return_counts=True)[1].max() < _SUDDEN_SHARE * len(ages))

    def _is_body_sized(self, mask: np.ndarray) -> bool:
        area_m2 = self._lattice.area_m2(self._cells[mask])
        if not BODY_RANGE_M2[0] < area_m2 < BODY_RANGE_M2[1]:
            return False
        if self._floor is None:
            return True
        heights = self._levelled(mask)[:, 1] + self._floor.distance_mm
        return bool(heights.max() < HIGHEST_REACH_MM and heights.min() < _HIGHEST_WAIST_MM)

    def _mover(self, whole: np.ndarray, moving: np.ndarray, clues: Clues) -> Candidate | None:
        """Something that moves and shows no head must be unlike a chair, a pet or a door."""
        if not self._moves(moving, clues):
            return None
        mask = whole & clues.changed
        changed = self._levelled(mask)
        is_small = self._lattice.area_m2(self._cells[mask]) < WHOLE_M2
        is_entering = is_small and np.ptp(changed[:, 1]) > _ENTERING_MM
        if not is_entering:
            # What has moved so far may be only a limb: take what it is attached to as well.
            points, limb = self._levelled(whole), self._levelled(moving).mean(axis=0)
            beside = (
                points[np.abs(points - limb).max(axis=1) < _HAND_AHEAD_MM] if is_small else changed
            )
            is_low = self._stands_over_floor(limb[2]) and self._height_mm(limb[1]) < _PET_HEIGHT_MM
            if (is_small and is_low) or not len(beside):
                return None
            centre = np.median(beside, axis=0)
            centre[1] = beside[:, 1].max() - _CROWN_MM
            mask = self._body_around(centre, whole, clues) | moving
        if not self._is_body_sized(mask):
            return None
        points = self._levelled(mask)
        (width, height, length), away_mm = np.ptp(points, axis=0), points[:, 2].mean()
        if self._stands_over_floor(np.median(points[:, 2])):
            top = self._height_mm(points[:, 1].max())
            lies = top < _LYING_TOP_MM and np.hypot(width, length) > LYING_LENGTH_MM
            fits = lies or (top > TALLER_THAN_A_CHAIR_MM and height > _UPPER_BODY_MM)
        else:
            fits = height > max(_CLOSE_UP_MM, min(_FAR_HEIGHT_SHARE * away_mm, _FAR_HEIGHT_MM))
        fits &= self._lattice.area_m2(points[:, 2]) > min(_FAR_M2, _FAR_M2_A_MM * away_mm)
        return Candidate(mask, False, True) if fits and not is_flat(points) else None

    def _body_around(self, head: np.ndarray, whole: np.ndarray, clues: Clues) -> np.ndarray:
        """Cut from an object the furniture that the body under this head touches."""
        x, y, z = (self._levelled(whole) - head).T
        changed = clues.changed[whole]
        reach = np.hypot(x, z)
        trunk = (np.abs(x) < _TRUNK_RADIUS_MM) & (y > -_TALLEST_MM)
        trunk &= (z > -_HAND_AHEAD_MM) & (z < _TRUNK_BEHIND_HEAD_MM)
        if np.count_nonzero(changed & trunk) > _NEW_TRUNK_SHARE * np.count_nonzero(trunk):
            keep = changed & (reach < 1.2 * _ARM_REACH_MM)
        else:
            arms = ~trunk & (y > -_ARMS_BELOW_HEAD_MM) & (reach < _ARM_REACH_MM)
            if self._lattice.area_m2(self._cells[whole][arms]) > _ARMS_M2:
                arms[:] = False
            # Where furniture runs into the trunk's space from one side, that space is narrower.
            for side in (x, -x):
                in_band = np.abs(side - _TRUNK_RADIUS_MM - _FURNITURE_BAND_MM) < _FURNITURE_BAND_MM
                furniture = ~arms & in_band & (y < -_CHEST_BELOW_HEAD_MM)
                if self._lattice.area_m2(self._cells[whole][furniture]) > _FURNITURE_M2:
                    is_above = y > y[furniture].max() + _ABOVE_FURNITURE_MM
                    trunk &= is_above | ((side < _HIPS_RADIUS_MM) & (z < _BACK_MM))
            keep = trunk | arms | (changed & (reach < _ARM_REACH_MM))
        mask = np.zeros(whole.shape, bool)
        mask[whole] = keep
        labels, pieces = split(self._cells, mask.view(np.uint8), self._lattice)
        return labels == pieces["cells"].argmax() + 1 if len(pieces) else mask
