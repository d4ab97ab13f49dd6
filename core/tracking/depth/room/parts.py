"""Which of a frame's changed cells are the person who was there a frame ago."""

import math
from dataclasses import dataclass

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.lattice import Lattice, link_mm
from kinetrace.core.tracking.depth.pieces import Piece, centres_of, mask_of, split
from kinetrace.core.tracking.depth.room.background import STEP_MM, Comparison

MIN_TRUNK_M2 = 0.035
LIMB_M2 = 0.13  # A loose piece any larger is another body, unless it is in line with the trunk
REACH_MM = 1150
IN_LINE_MM = 300
_PERSON, _RIVAL, _UNDECIDED = 1, 2, 3
_RIVAL_PART_M2 = 0.005


@dataclass(frozen=True, slots=True)
class Parts:
    """Masks of the person (None if they are not there) and of other large things that move."""

    person: np.ndarray | None
    rivals: np.ndarray | None


def sort_parts(
    cells: np.ndarray,
    comparison: Comparison,
    body: np.ndarray,
    rivals: np.ndarray | None,
    lattice: Lattice,
    rotation: np.ndarray,
) -> Parts:
    """body, rivals: their depths when last seen, and 0 elsewhere."""
    kinds = comparison.changed
    if rivals is not None:
        kinds = kinds.copy()
        _mark_rivals(cells, body, rivals, lattice.pitch, kinds)
        kinds[kinds == _UNDECIDED] = _PERSON
    labels, pieces = split(cells, kinds, lattice, comparison.marks)
    if not len(pieces):
        return Parts(None, None)
    area, is_rival = pieces["area_m2"], pieces["kind"] == _RIVAL
    kept, stirred, _ = pieces["shares"].T
    if len(pieces) == 1 and kept[0] > 0 and area[0] > MIN_TRUNK_M2 and not is_rival[0]:
        return Parts(labels == 1, None)
    # When a person parts from a chair, they are the piece that moves, or else the higher one.
    claim = kept * area * ~is_rival * (1 + np.minimum(4 * stirred, 1.5))
    claim *= 1 + 0.5 * (pieces["top"] <= pieces["top"][claim >= 0.3 * claim.max()].min())
    index = int(claim.argmax())
    if claim[index] == 0:
        index = _nearest(pieces, ~is_rival & (area > LIMB_M2), body, lattice)
    own = np.zeros(len(pieces), bool)
    if index >= 0 and area[index] > MIN_TRUNK_M2:
        own = _attached(pieces, index, lattice, rotation)
        if rivals is not None:
            # With someone else about, what shows behind the person is more likely them.
            own &= (pieces["z"] < pieces["z"][index] + 350) | (kept > 0.7)
        own[index] = True
    others = ~own & (area > np.where(is_rival, _RIVAL_PART_M2, LIMB_M2)) & (stirred > 0.1)
    return Parts(
        mask_of(labels, pieces[own]) if own.any() else None,
        mask_of(labels, pieces[others]) if others.any() else None,
    )


def _nearest(pieces: np.ndarray, eligible: np.ndarray, body: np.ndarray, lattice: Lattice) -> int:
    """After dropped frames or a passer-by, the person is a step away from where they were."""
    x, _, z = lattice.points(body, body > 0).mean(axis=0)
    distance = np.where(eligible, np.hypot(pieces["x"] - x, pieces["z"] - z), np.inf)
    return int(distance.argmin()) if distance.min() < 500 else -1


def _attached(pieces: np.ndarray, index: int, lattice: Lattice, rotation: np.ndarray) -> np.ndarray:
    """Which pieces are parts of the body that a depth jump, holes or furniture cut off."""
    # There are only a few, for which plain numbers are far quicker than arrays.
    listed = [Piece(*fields) for fields in pieces.tolist()]
    trunk, centres = listed[index], centres_of(pieces, rotation)
    offsets = (centres - centres[:, index, None]).T.tolist()
    return np.array(
        [
            _belongs(piece, trunk, lattice.pitch, *offset)
            for piece, offset in zip(listed, offsets, strict=True)
        ]
    )


def _belongs(
    piece: Piece, trunk: Piece, pitch: float, aside: float, above: float, behind: float
) -> bool:
    kept, stirred, unproven = piece.shares.tolist()
    cell_mm = pitch * trunk.z
    gap_mm = cell_mm * max(
        piece.left - trunk.right,
        trunk.left - piece.right,
        piece.top - trunk.bottom,
        trunk.top - piece.bottom,
    )
    distance, is_small = math.hypot(behind, aside), piece.area_m2 < LIMB_M2
    # A chest that leans over the legs parts from them. Unlike a second person, it ends in mid-air.
    upper, lower, lean = (piece, trunk, -behind) if above > 0 else (trunk, piece, behind)
    is_stacked = min(lower.top - upper.top, lower.bottom - upper.bottom) * cell_mm > 250
    is_stacked &= gap_mm < 150 and distance < 500 and lean > -150
    if is_stacked and stirred > 0.2 and (kept > 0.3 or piece.kind == _RIVAL):
        return True
    # What turns up behind the person where the room was never seen is the room.
    if unproven > 0.5 and behind > 100 and kept < 0.5:
        return False
    in_line = distance < IN_LINE_MM and gap_mm < 800 and abs(above) > 300
    in_line &= piece.area_m2 > 0.01 and (stirred > 0.2 or kept > 0.5)
    if piece.kind == _RIVAL:
        return in_line and piece.area_m2 < trunk.area_m2 and piece.top > trunk.bottom
    is_limb = is_small and distance < REACH_MM and behind < 750
    is_limb &= gap_mm < 250 if stirred > 0.2 else gap_mm < 60 and kept > 0.5
    was_body = kept > 0.5 and stirred > 0.1 and abs(aside) < 350 and distance < 750
    was_body &= is_small or behind < 350 or above < -200
    return is_limb or was_body or in_line


@kernel
def _mark_rivals(
    cells: np.ndarray, body: np.ndarray, rivals: np.ndarray, pitch: float, kinds: np.ndarray
) -> None:
    """Give each changed cell to whoever was nearer to it, or else to whom it is joined."""
    rows, columns = cells.shape
    for row in range(rows):
        for column in range(columns):
            if kinds[row, column] == 0:
                continue
            z = cells[row, column]
            to_body = to_rival = 2.0 * STEP_MM**2
            for down in (0, -2, 2):
                for across in (0, -2, 2, -5, 5):
                    r = min(max(row + down, 0), rows - 1)
                    c = min(max(column + across, 0), columns - 1)
                    sideways = (down * down + across * across) * (z * pitch) ** 2
                    to_body = min(to_body, sideways + (body[r, c] - z) ** 2)
                    to_rival = min(to_rival, sideways + (rivals[r, c] - z) ** 2)
            if to_rival < to_body:
                kinds[row, column] = _RIVAL
            elif to_body > STEP_MM**2:
                kinds[row, column] = _UNDECIDED
    for sweep in range(4):
        for i in range(1, rows - 1):
            row = rows - 1 - i if sweep % 2 else i
            for j in range(1, columns - 1):
                column = columns - 1 - j if sweep % 3 else j
                if kinds[row, column] != _UNDECIDED:
                    continue
                z = cells[row, column]
                for at in (
                    (row - 1, column),
                    (row, column - 1),
                    (row + 1, column),
                    (row, column + 1),
                ):
                    if 0 < kinds[at] < _UNDECIDED and abs(cells[at] - z) < link_mm(z, pitch):
                        kinds[row, column] = kinds[at]
