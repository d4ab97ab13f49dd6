"""Which of a frame's changed cells are each of the people who were there a frame ago."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.core.tracking.depth.build import LIMB_M2, MIN_TRUNK_M2, REACH_MM
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.owners import share_out
from kinetrace.core.tracking.depth.pieces import Piece, mask_of
from kinetrace.core.tracking.depth.room.background import Comparison
from kinetrace.core.tracking.depth.targets import Target

IN_LINE_MM = 300
_RIVAL_PART_M2 = 0.005
_STEP_AWAY_MM = 500  # After dropped frames, a person is within this of where they were
_PAST_ANOTHER_MM = 1100  # And after passing behind someone
_FLANKS_MM = 750  # Between the two sides of one body that show on either side of another
_BACK_MM = 350  # From a trunk's front

# Shares of a piece's cells: those that continue the person, and those whose depth changed lately.
_PARTLY, _MOSTLY, _SURELY = 0.3, 0.5, 0.7
_ASTIR, _LIVELY = 0.1, 0.2  # Noise stirs less of a chair than this
# A piece's claim to be the trunk grows as it moves, up to a limit, and if it is the highest.
_MOTION_GAIN, _MOTION_BONUS, _HEIGHT_BONUS = 4, 1.5, 0.5
# A leaning chest and the legs: how far their ends are offset, and their gap, distance and lean.
_STACKED_MM, _STACKED_GAP_MM, _STACKED_APART_MM, _BACKWARD_LEAN_MM = 250, 150, 500, 150
_DESK_GAP_MM, _IN_LINE_M2 = 800, 0.01  # Legs show this far under a chest that a desk cuts off
_LIMB_GAP_MM, _STILL_LIMB_GAP_MM = 250, 60  # A hand that hides its own arm
_DRAWN_BACK_MM = 750  # A hand before a throw, or the legs under a bent back
_BEHIND_SURFACE_MM, _LOWER_MM = 100, 200


@dataclass(frozen=True, slots=True)
class Parts:
    """Masks of each target (None if they are not there) and of other large things that move."""

    people: list[np.ndarray | None]
    rivals: np.ndarray | None


def sort_parts(
    cells: np.ndarray,
    comparison: Comparison,
    targets: Sequence[Target],
    rivals: np.ndarray | None,
    lattice: Lattice,
    rotation: np.ndarray,
) -> Parts:
    """rivals: their depth when last seen, and 0 elsewhere."""
    labels, pieces = share_out(
        cells, comparison.changed, comparison.marks, targets, rivals, lattice, rotation
    )
    # There are only a few, for which plain numbers are far quicker than arrays.
    left, rival_kind = [Piece(*fields) for fields in pieces.tolist()], len(targets) + 1
    people = []
    for kind, target in enumerate(targets, 1):
        offered = [piece for piece in left if piece.kind in (kind, rival_kind)]
        own = _body(offered, rival_kind, target, lattice, rotation)
        if rivals is not None:
            # With someone else about, what shows behind the person is more likely them.
            own = [piece for piece in own if piece.z < own[0].z + _BACK_MM or piece.kept > _SURELY]
        taken = {piece.label for piece in own}
        left = [piece for piece in left if piece.label not in taken]
        people.append(mask_of(labels, taken) if taken else None)
    others = [
        piece.label
        for piece in left
        if piece.area_m2 > (_RIVAL_PART_M2 if piece.kind == rival_kind else LIMB_M2)
        and piece.stirred > _ASTIR
    ]
    return Parts(people, mask_of(labels, others) if others else None)


def _body(
    pieces: list[Piece], rival_kind: int, target: Target, lattice: Lattice, rotation: np.ndarray
) -> list[Piece]:
    """The target's trunk, then what depth jumps, holes or furniture cut off."""
    trunk = _trunk(pieces, rival_kind, target)
    if trunk is None:
        return []
    own, axes = [trunk], rotation.tolist()
    for piece in pieces:
        if piece is trunk:
            continue
        offset = piece.x - trunk.x, piece.y - trunk.y, piece.z - trunk.z
        aside, above, behind = (math.sumprod(axis, offset) for axis in axes)
        is_rival = piece.kind == rival_kind
        is_flank = target.is_shaded and abs(aside) < _FLANKS_MM and abs(behind) < IN_LINE_MM
        is_flank &= not is_rival and (piece.stirred > _LIVELY or piece.kept > _MOSTLY)
        if is_flank or _belongs(piece, is_rival, trunk, lattice.pitch, aside, above, behind):
            own.append(piece)
    return own


def _trunk(pieces: list[Piece], rival_kind: int, target: Target) -> Piece | None:
    own = [piece for piece in pieces if piece.kind != rival_kind]
    # When a person parts from a chair, they are the piece that moves, or else the higher one.
    claims = {
        piece: piece.kept * piece.area_m2 * (1 + min(_MOTION_GAIN * piece.stirred, _MOTION_BONUS))
        for piece in own
        if piece.kept > 0
    }
    if claims:
        least = _PARTLY * max(claims.values())
        top = min(piece.top for piece, claim in claims.items() if claim >= least)
        best = max(claims, key=lambda one: claims[one] * (1 + _HEIGHT_BONUS * (one.top <= top)))
        if best.area_m2 > MIN_TRUNK_M2:
            return best
        if len(pieces) == 1 or not target.is_shaded:
            return None
    travel = _STEP_AWAY_MM / _PAST_ANOTHER_MM if target.is_shaded else 1
    distances = {
        piece: math.hypot(travel * (piece.x - target.centre[0]), piece.z - target.centre[2])
        for piece in own
        if piece.area_m2 > (MIN_TRUNK_M2 if target.is_shaded else LIMB_M2)
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest and distances[nearest] < _STEP_AWAY_MM else None


def _belongs(
    piece: Piece,
    is_rival: bool,
    trunk: Piece,
    pitch: float,
    aside: float,
    above: float,
    behind: float,
) -> bool:
    kept, stirred, unproven = piece.kept, piece.stirred, piece.unproven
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
    is_stacked = min(lower.top - upper.top, lower.bottom - upper.bottom) * cell_mm > _STACKED_MM
    is_stacked &= gap_mm < _STACKED_GAP_MM and distance < _STACKED_APART_MM
    is_stacked &= lean > -_BACKWARD_LEAN_MM
    if is_stacked and stirred > _LIVELY and (kept > _PARTLY or is_rival):
        return True
    # What turns up behind the person where the room was never seen is the room.
    if unproven > _MOSTLY and behind > _BEHIND_SURFACE_MM and kept < _MOSTLY:
        return False
    in_line = distance < IN_LINE_MM and gap_mm < _DESK_GAP_MM and abs(above) > IN_LINE_MM
    in_line &= piece.area_m2 > _IN_LINE_M2 and (stirred > _LIVELY or kept > _MOSTLY)
    if is_rival:
        return in_line and piece.area_m2 < trunk.area_m2 and piece.top > trunk.bottom
    is_resting = gap_mm < _STILL_LIMB_GAP_MM and kept > _MOSTLY
    is_limb = is_small and distance < REACH_MM and behind < _DRAWN_BACK_MM
    is_limb &= gap_mm < _LIMB_GAP_MM if stirred > _LIVELY else is_resting
    was_body = kept > _MOSTLY and stirred > _ASTIR
    was_body &= abs(aside) < _BACK_MM and distance < _DRAWN_BACK_MM
    was_body &= is_small or behind < _BACK_MM or above < -_LOWER_MM
    return is_limb or was_body or in_line
