"""Frames whose background was removed before they reached us, as in the research data sets."""

import math
from dataclasses import dataclass

import numpy as np

from kinetrace.core.tracking.depth.build import LIMB_M2, MIN_TRUNK_M2, WHOLE_M2, is_flat
from kinetrace.core.tracking.depth.heads import find_heads, part_at_heads
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.owners import share_out
from kinetrace.core.tracking.depth.pieces import mask_of, split
from kinetrace.core.tracking.depth.targets import SIDE_CELLS, Target, Targets

UNLEVELLED = np.eye(3, dtype=np.float32)
FILLED_SHARE_EACH = 0.3  # Of the picture, at most, for each person in it
MAX_FILLED_SHARE = 0.7
MIN_BODY_SHARE = 0.8
REACH_MM = 1200
BEHIND_MM = 750  # Legs under a bent back, or a hand drawn back to throw
SCRAP_BEHIND_MM = 350  # Low scraps any farther back are a seat or the floor
SCRAP_M2 = 0.03
MAX_BODY_M2 = 1.5
MIN_HEIGHT_MM = 1050
MAX_HEIGHT_MM = 2700
_TRUST_S = 3.0  # Something in the frame must look like a person this often
_APART_MM = 380  # From a trunk, to a piece that may be someone else
_NEW_SHARE = 0.15  # Of a piece: with more of it in cells that were blank at first, it has moved
_PARTING_EVERY_S = 0.25


@dataclass(frozen=True, slots=True)
class _Group:
    """A trunk with its loose parts, and the pieces beside it that are other people or may be."""

    body: np.ndarray
    strangers: np.ndarray
    explained_cells: int


class CutOutTracker:
    """Keeps `targets` up to date, from a frame in which `cut_out_people` found these masks."""

    def __init__(
        self, cells: np.ndarray, masks: list[np.ndarray], lattice: Lattice, targets: Targets
    ) -> None:
        self._lattice, self._targets = lattice, targets
        self._was_blank = (cells == 0).view(np.uint8) << 1
        self._unchecked_s = self._unparted_s = 0.0
        targets.drop_all()
        for mask in masks:
            targets.take(cells, mask)

    def step(self, cells: np.ndarray, elapsed_s: float) -> bool:
        """False once the frames show more than people, or none."""
        targets, filled = self._targets, cells > 0
        filled_count = np.count_nonzero(filled)
        if not targets.followed or filled_count > MAX_FILLED_SHARE * cells.size:
            return False
        labels, groups = self._sort(cells, filled)
        if self._take_arrivals(cells, labels, groups):
            labels, groups = self._sort(cells, filled)
        shown = [group for group in groups if group]
        people = len(shown) + sum(len(group.strangers) for group in shown)
        explained = sum(group.explained_cells for group in shown)
        # Among several, someone who comes out from behind another is nobody's for a moment.
        if not _is_explained(cells, explained * len(groups), people):
            return False
        masks = [mask_of(labels, group.body["label"]) if group else None for group in groups]
        targets.update(cells, masks, elapsed_s)
        self._unparted_s += elapsed_s
        if self._unparted_s > _PARTING_EVERY_S:
            self._unparted_s = 0.0
            for target in targets.seen:
                if len(parts := part_at_heads(cells, target.body > 0, self._lattice)) > 1:
                    targets.divide(target, cells, parts)
        self._unchecked_s += elapsed_s
        if self._unchecked_s > _TRUST_S / 3 and any(
            mask is not None and is_person(cells, mask, self._lattice) for mask in masks
        ):
            self._unchecked_s = 0.0
        return self._unchecked_s < _TRUST_S

    def _sort(
        self, cells: np.ndarray, filled: np.ndarray
    ) -> tuple[np.ndarray, list[_Group | None]]:
        followed, lattice = self._targets.followed, self._lattice
        labels, pieces = share_out(
            cells, filled.view(np.uint8), self._was_blank, followed, None, lattice, UNLEVELLED
        )
        if len(followed) == 1:
            return labels, [_group_of_only(followed[0], cells, labels, pieces, lattice)]
        groups = []
        for kind, target in enumerate(followed, 1):
            own = pieces[pieces["kind"] == kind]
            trunk = _trunk(own, target)
            groups.append(None if trunk is None else _group(cells, labels, own, trunk, lattice))
        return labels, groups

    def _take_arrivals(
        self, cells: np.ndarray, labels: np.ndarray, groups: list[_Group | None]
    ) -> bool:
        """A tall thing may be a plant, so it must also have a head or have moved."""
        count, lattice = len(self._targets.followed), self._lattice
        for piece in (piece for group in groups if group for piece in group.strangers):
            mask = labels == piece["label"]
            has_moved = piece["stirred"] > _NEW_SHARE
            parts = part_at_heads(cells, mask, lattice)
            if len(parts) > 1 or (
                is_person(cells, mask, lattice) and (has_moved or _has_head(cells, mask, lattice))
            ):
                for part in parts:
                    self._targets.take(cells, part)
        return len(self._targets.followed) > count


def cut_out_people(cells: np.ndarray, lattice: Lattice) -> list[np.ndarray]:
    """A mask for each person in an otherwise blank frame; none if there is more in it."""
    filled = cells > 0
    if np.count_nonzero(filled) > MAX_FILLED_SHARE * cells.size:
        return []
    labels, pieces = split(cells, filled.view(np.uint8), lattice)
    if not len(pieces):
        return []
    group = _group(cells, labels, pieces, int(pieces["cells"].argmax()), lattice)
    masks = part_at_heads(cells, mask_of(labels, group.body["label"]), lattice)
    for label in group.strangers["label"]:
        parts = part_at_heads(cells, labels == label, lattice)
        masks += parts if len(parts) > 1 or _has_head(cells, parts[0], lattice) else []
    people = max(len(masks), 1 + len(group.strangers))
    if _is_explained(cells, group.explained_cells, people) and is_person(cells, masks[0], lattice):
        return masks
    return []


def is_person(cells: np.ndarray, mask: np.ndarray, lattice: Lattice) -> bool:
    """Whether a cut-out is a body, and not lone furniture within a camera's range."""
    points = lattice.points(cells, mask)
    width, height, _ = np.ptp(points, axis=0)
    if lattice.area_m2(points[:, 2]) > MAX_BODY_M2 or width > height:
        return False
    if MIN_HEIGHT_MM < height < MAX_HEIGHT_MM and not is_flat(points):
        return True
    return _has_head(cells, mask, lattice)


def _has_head(cells: np.ndarray, mask: np.ndarray, lattice: Lattice) -> bool:
    return len(find_heads(cells * mask, lattice)) > 0


def _is_explained(cells: np.ndarray, explained_cells: int, people: int) -> bool:
    filled_count = np.count_nonzero(cells)
    is_sparse = filled_count <= FILLED_SHARE_EACH * people * cells.size
    return bool(is_sparse and explained_cells >= MIN_BODY_SHARE * filled_count)


def _group_of_only(
    target: Target, cells: np.ndarray, labels: np.ndarray, pieces: np.ndarray, lattice: Lattice
) -> _Group | None:
    """The only person is the largest piece, wherever it is, unless that is a newcomer."""
    if not len(pieces):
        return None
    largest = int(pieces["cells"].argmax())
    group = _group(cells, labels, pieces, largest, lattice)
    people = [largest, *(group.strangers["label"] - 1)]
    own = min(people, key=lambda n: target.apart_mm(np.array([pieces[n][axis] for axis in "xyz"])))
    return group if own == largest else _group(cells, labels, pieces, own, lattice)


def _trunk(pieces: np.ndarray, target: Target) -> int | None:
    """The piece that continues most of the target, or else the largest within reach."""
    aside, behind = pieces["x"] - target.centre[0], pieces["z"] - target.centre[2]
    is_near = (np.abs(aside) < REACH_MM) & (np.abs(behind) < BEHIND_MM)
    least_m2 = np.where(target.is_shaded | (pieces["kept"] > 0), MIN_TRUNK_M2, LIMB_M2)
    claim = (pieces["kept"] + 0.1) * pieces["area_m2"]
    claim *= is_near & (pieces["area_m2"] > least_m2)
    return int(claim.argmax()) if claim.any() else None


def _group(
    cells: np.ndarray, labels: np.ndarray, pieces: np.ndarray, index: int, lattice: Lattice
) -> _Group:
    trunk = pieces[index]
    if len(pieces) == 1:
        return _Group(pieces, pieces[:0], int(trunk["cells"]))
    behind = pieces["z"] - trunk["z"]
    distance = np.hypot(behind, pieces["x"] - trunk["x"])
    is_scrap = (pieces["area_m2"] < SCRAP_M2) & (pieces["y"] < trunk["y"])
    is_body = (behind < np.where(is_scrap, SCRAP_BEHIND_MM, BEHIND_MM)) & (distance < REACH_MM)
    is_explained = is_body.copy()
    strangers: list[int] = []
    for n in np.argsort(-pieces["cells"]).tolist():
        piece = pieces[n]
        places = [(pieces[m]["x"], pieces[m]["z"]) for m in (index, *strangers)]
        if piece["area_m2"] < MIN_TRUNK_M2:
            continue
        if any(math.dist((piece["x"], piece["z"]), place) < _APART_MM for place in places):
            continue
        if _is_stranger(piece, trunk, cells, labels, lattice):
            strangers.append(n)
            from_it = np.hypot(pieces["z"] - piece["z"], pieces["x"] - piece["x"])
            is_body &= distance < from_it
            is_explained |= from_it < REACH_MM
    return _Group(pieces[is_body], pieces[strangers], int(pieces["cells"][is_explained].sum()))


def _is_stranger(
    piece: np.void, trunk: np.void, cells: np.ndarray, labels: np.ndarray, lattice: Lattice
) -> bool:
    """Whether a piece is someone else, or the first of them to show at the picture's side."""
    height_mm = (piece["bottom"] - piece["top"]) * lattice.pitch * piece["z"]
    at_side = piece["left"] < SIDE_CELLS or piece["right"] >= cells.shape[1] - SIDE_CELLS
    if at_side and height_mm > MIN_HEIGHT_MM / 2 and abs(piece["x"] - trunk["x"]) > BEHIND_MM:
        return True
    if piece["area_m2"] < LIMB_M2:
        return False
    mask = labels == piece["label"]
    # Legs behind a bent back are tall too, but in line with it, and a post may halve a body.
    least_aside_mm = _APART_MM if piece["area_m2"] > WHOLE_M2 else BEHIND_MM
    if abs(piece["x"] - trunk["x"]) > least_aside_mm or abs(piece["z"] - trunk["z"]) > REACH_MM:
        return is_person(cells, mask, lattice) or len(part_at_heads(cells, mask, lattice)) > 1
    return _has_head(cells, mask, lattice) and _has_head(cells, labels == trunk["label"], lattice)
