"""Frames whose background was removed before they reached us, as in the research data sets."""

import numpy as np

from kinetrace.core.tracking.depth.build import is_flat
from kinetrace.core.tracking.depth.heads import find_heads
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.pieces import mask_of, split

MAX_FILLED_SHARE = 0.3
MIN_BODY_SHARE = 0.8
REACH_MM = 1200
BEHIND_MM = 750  # Legs under a bent back, or a hand drawn back to throw
SCRAP_BEHIND_MM = 350  # Low scraps any farther back are a seat or the floor
SCRAP_M2 = 0.03
MAX_BODY_M2 = 1.5
MIN_HEIGHT_MM = 1050
MAX_HEIGHT_MM = 2700


def cut_out_body(cells: np.ndarray, lattice: Lattice) -> np.ndarray | None:
    """The mask of the one thing in an otherwise blank frame; None if there is more, or nothing."""
    filled = cells > 0
    filled_count = np.count_nonzero(filled)
    if filled_count > MAX_FILLED_SHARE * cells.size:
        return None
    labels, pieces = split(cells, filled.view(np.uint8), lattice)
    if not len(pieces):
        return None
    if pieces[0]["cells"] == filled_count:
        return filled
    trunk = pieces[pieces["cells"].argmax()]
    behind = pieces["z"] - trunk["z"]
    is_scrap = (pieces["area_m2"] < SCRAP_M2) & (pieces["y"] < trunk["y"])
    body = pieces[
        (behind < np.where(is_scrap, SCRAP_BEHIND_MM, BEHIND_MM))
        & (np.hypot(behind, pieces["x"] - trunk["x"]) < REACH_MM)
    ]
    if body["cells"].sum() < MIN_BODY_SHARE * filled_count:
        return None
    return mask_of(labels, body)


def is_person(cells: np.ndarray, mask: np.ndarray, lattice: Lattice) -> bool:
    """Whether a cut-out is a body, and not lone furniture within a camera's range."""
    points = lattice.points(cells, mask)
    width, height, _ = np.ptp(points, axis=0)
    if lattice.area_m2(points[:, 2]) > MAX_BODY_M2 or width > height:
        return False
    if MIN_HEIGHT_MM < height < MAX_HEIGHT_MM and not is_flat(points):
        return True
    return len(find_heads(cells * mask, lattice)) > 0
