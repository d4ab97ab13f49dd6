"""The cells of a front map that are put to a forest, and the questions that it asks of them.

A question is the difference in depth between two cells, as in Shotton and others, "Real-time
human pose recognition in parts from single depth images" (2011). Here it may also be asked
beside an origin on the body, or be about the cell's place from that origin. Cells left of the
origin are asked in a mirror, so both sides of the body share one model.
"""

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.joints.front import (
    BLANK,
    CELL_COUNT,
    CELL_MM,
    LEVEL_MM,
    SIDE,
    USED,
)

# A probe is a row of int16. First come three cells beside which a question may be asked.
OWN_CELL, MIDWAY_CELL, ORIGIN_CELL = 0, 1, 2
HANDEDNESS = 3  # 1, or -1 in the mirror
# Then the terms that a question may add: nothing, or the cell's place from the origin.
NO_TERM, OUTWARDS, DOWNWARDS, BACKWARDS, DISTANCE = 4, 5, 6, 7, 8
TURN = 9  # Picks the tree
PROBE_SIZE = 10

_TURNS = 12  # Shared evenly by two, three or four trees
_FEW_PROBES = (
    340  # A body as small as this is probed in every cell, at no more than an adult's cost
)
_TRUNK_PITCH = 3  # Cells between the probes that look for the neck
_TRUNK_ROWS = 60  # The neck is nearer than this to the top of a raised hand
_BELOW_NECK_ROWS = 42  # A hanging hand ends above this


@kernel
def trunk_probes(front: np.ndarray, corner: np.ndarray) -> np.ndarray:
    """A few probes, whose origin is the top of the body's middle."""
    return _probes(front, corner, (0, USED // 2, BLANK // 2), _TRUNK_ROWS, _TRUNK_PITCH, 0)


@kernel
def limb_probes(front: np.ndarray, corner: np.ndarray, neck_mm: np.ndarray) -> np.ndarray:
    """Every other cell down to the hanging hands, with the neck as the origin."""
    row = min(max(round((corner[1] - neck_mm[1]) / CELL_MM), 0), USED - 1)
    column = min(max(round((neck_mm[0] - corner[0]) / CELL_MM), 0), USED - 1)
    level = min(max(round((neck_mm[2] - corner[2]) / LEVEL_MM), 0), BLANK)
    origin, rows = (row, column, level), min(row + _BELOW_NECK_ROWS, USED)
    probes = _probes(front, corner, origin, rows, 2, 1)
    return probes if len(probes) > _FEW_PROBES else _probes(front, corner, origin, rows, 1, 0)


@kernel
def _probes(
    front: np.ndarray,
    corner: np.ndarray,
    origin: tuple[int, int, int],
    rows: int,
    pitch: int,
    is_chequered: int,
) -> np.ndarray:
    origin_row, origin_column, origin_level = origin
    # The lattice is fixed to the room, so that a still body is probed in the same places.
    row_phase, column_phase = round(corner[1] / CELL_MM), -round(corner[0] / CELL_MM)
    probes = np.empty((rows * (USED // pitch + 1), PROBE_SIZE), np.int16)
    count = 0
    for row in range(rows):
        if not is_chequered and (row - row_phase) % pitch:
            continue
        for column in range((column_phase + is_chequered * (row - row_phase)) % pitch, USED, pitch):
            level = np.int64(front[np.uint32(row * SIDE + column)])
            if level == BLANK:
                continue
            across, down, back = column - origin_column, row - origin_row, level - origin_level
            probe = probes[count]
            probe[OWN_CELL] = row * SIDE + column
            probe[MIDWAY_CELL] = (row + origin_row) // 2 * SIDE + origin_column + int(across / 2)
            probe[ORIGIN_CELL] = origin_row * SIDE + origin_column
            probe[HANDEDNESS] = 1 if across >= 0 else -1
            probe[NO_TERM], probe[OUTWARDS], probe[DOWNWARDS] = 0, abs(across), down
            probe[BACKWARDS] = back
            probe[DISTANCE] = np.sqrt(across**2 + down**2 + (back * LEVEL_MM / CELL_MM) ** 2)
            probe[TURN] = (row - row_phase + 2 * ((column - column_phase) // pitch)) % _TURNS
            count += 1
    return probes[:count]


@kernel
def answer(front: np.ndarray, probes: np.ndarray, probe: int, question: np.void) -> int:
    """The number that a question gives for one of the probes."""
    cell, handedness = probes[probe, question["anchor"]], probes[probe, HANDEDNESS]
    first = cell + question["first_down"] * SIDE + question["first_out"] * handedness
    second = cell + question["second_down"] * SIDE + question["second_out"] * handedness
    difference = np.int64(front[first & (CELL_COUNT - 1)]) - front[second & (CELL_COUNT - 1)]
    return difference + probes[probe, question["term"]]
