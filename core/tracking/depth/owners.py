"""Whose each piece of a frame is, when several were there a frame ago."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.build import MIN_TRUNK_M2, STEP_MM
from kinetrace.core.tracking.depth.lattice import Lattice, link_mm
from kinetrace.core.tracking.depth.pieces import split
from kinetrace.core.tracking.depth.targets import Target

_UNDECIDED = 255
_KEPT_SHARE = 0.15  # A piece with less of anybody's last surface in it has come from elsewhere
_HOLDING_SHARE = 0.25  # Of all that continues someone: with this much in a piece, they are in it
_CORE_MM = 170  # This near to the middle of a trunk there is nobody else
_UNSEEN_TRAVEL = 0.3  # Sideways distance counts this little for one who may pass behind another
_NO_CORE = (0.0, 0.0, -1e6)


def share_out(
    cells: np.ndarray,
    changed: np.ndarray,
    marks: np.ndarray,
    targets: Sequence[Target],
    rivals: np.ndarray | None,
    lattice: Lattice,
    rotation: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Split the changed cells as `split` does. A piece's kind is its target's place, from 1.

    rivals: the last depth of whatever else moves. Its pieces' kind follows the targets'.
    A piece's `kept` is the share of its cells that continue its owner.
    """
    if len(targets) == 1 and rivals is None:
        return split(cells, changed, lattice, marks)
    bodies = np.array([target.body for target in targets] + ([] if rivals is None else [rivals]))
    cores = np.array([_NO_CORE] * len(bodies))
    if len(targets) == 1:
        kinds = changed * np.uint8(_UNDECIDED)
        _decide(
            cells,
            changed.astype(np.int16),
            np.ones((2, 2), bool),
            kinds,
            bodies,
            cores,
            True,
            lattice.rays,
            lattice.pitch,
            rotation,
        )
        kinds[kinds == _UNDECIDED] = 1
        return split(cells, kinds, lattice, marks)

    # A whole piece goes to whoever most of it continues, which mends any slip once people part.
    labels, pieces = split(cells, changed, lattice, marks)
    votes = _votes(cells, labels, len(pieces), bodies)
    votes_m2 = votes * (pieces["area_m2"] / pieces["cells"])[:, None]
    holders = (votes_m2 > MIN_TRUNK_M2) & (votes >= _HOLDING_SHARE * votes.sum(axis=0))
    if (is_shared := holders.sum(axis=1) > 1).any():
        owners = np.r_[0, np.where(is_shared, _UNDECIDED, votes.argmax(axis=1) + 1), 0]
        kinds = owners.astype(np.uint8)[labels]
        for index, target in enumerate(targets):
            cores[index] = rotation @ target.centre if target.mask is not None else _NO_CORE
        _decide(
            cells,
            labels,
            np.vstack([holders[:1], holders]),
            kinds,
            bodies,
            cores,
            rivals is not None,
            lattice.rays,
            lattice.pitch,
            rotation,
        )
        labels, pieces = split(cells, kinds, lattice, marks)
        votes = _votes(cells, labels, len(pieces), bodies)
    if not len(pieces):
        return labels, pieces
    owners = votes.argmax(axis=1)
    if is_shared.any():
        owners = np.where(pieces["kind"] == _UNDECIDED, owners, pieces["kind"] - 1)
    is_loose = votes.max(axis=1) < _KEPT_SHARE * pieces["cells"]
    if is_loose.any():
        travel = np.ones(len(bodies))
        travel[: len(targets)] = [_UNSEEN_TRAVEL if one.is_shaded else 1 for one in targets]
        owners[is_loose] = _nearest_bodies(pieces[is_loose], bodies, travel, lattice.rays)
    pieces["kind"] = owners + 1
    pieces["kept"] = votes[np.arange(len(pieces)), owners] / pieces["cells"]
    return labels, pieces


@kernel
def _votes(cells: np.ndarray, labels: np.ndarray, count: int, bodies: np.ndarray) -> np.ndarray:
    """For each piece and each body, the cells in which that body was the nearest in depth."""
    votes = np.zeros((count, len(bodies)), np.int64)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            if labels[row, column] <= 0:
                continue
            least, owner = np.float32(STEP_MM), -1
            for index in range(len(bodies)):
                step = abs(bodies[index, row, column] - cells[row, column])
                if step < least:
                    least, owner = step, index
            if owner >= 0:
                votes[labels[row, column] - 1, owner] += 1
    return votes


@kernel
def _nearest_bodies(
    pieces: np.ndarray, bodies: np.ndarray, travel: np.ndarray, rays: np.ndarray
) -> np.ndarray:
    """For each piece, the body whose surface came nearest to its centre."""
    nearest, least = np.zeros(len(pieces), np.int64), np.full(len(pieces), 1e30)
    for index in range(len(bodies)):
        for row in range(0, bodies.shape[1], 2):
            for column in range(0, bodies.shape[2], 2):
                z = bodies[index, row, column]
                if z == 0:
                    continue
                x, y = z * rays[row, column, 0], -z * rays[row, column, 1]
                for n in range(len(pieces)):
                    piece = pieces[n]
                    across = ((piece.x - x) ** 2 + (piece.y - y) ** 2) * travel[index] ** 2
                    if across + (piece.z - z) ** 2 < least[n]:
                        nearest[n], least[n] = index, across + (piece.z - z) ** 2
    return nearest


@kernel
def _decide(
    cells: np.ndarray,
    labels: np.ndarray,
    holders: np.ndarray,
    kinds: np.ndarray,
    bodies: np.ndarray,
    cores: np.ndarray,
    has_rivals: bool,
    rays: np.ndarray,
    pitch: float,
    rotation: np.ndarray,
) -> None:
    """Give each undecided cell to one of its label's holders.

    That is the one in whose trunk it lies, or who was nearest to it, or else to whom it is joined.
    """
    rows, columns = cells.shape
    for row in range(rows):
        for column in range(columns):
            if kinds[row, column] != _UNDECIDED:
                continue
            z = cells[row, column]
            x, y = z * rays[row, column, 0], -z * rays[row, column, 1]
            aside = rotation[0, 0] * x + rotation[0, 1] * y + rotation[0, 2] * z
            away = rotation[2, 0] * x + rotation[2, 1] * y + rotation[2, 2] * z
            least, owner, core_count, core_owner = 2.0 * STEP_MM**2, -1, 0, 0
            for index in range(len(bodies)):
                if not holders[labels[row, column], index]:
                    continue
                if (aside - cores[index, 0]) ** 2 + (away - cores[index, 2]) ** 2 < _CORE_MM**2:
                    core_count, core_owner = core_count + 1, index
                for down in (0, -2, 2):
                    for across in (0, -2, 2, -5, 5):
                        r = min(max(row + down, 0), rows - 1)
                        c = min(max(column + across, 0), columns - 1)
                        sideways = (down * down + across * across) * (z * pitch) ** 2
                        squared = sideways + (bodies[index, r, c] - z) ** 2
                        if squared < least:
                            least, owner = squared, index
            # Rivals, who walk, are allowed a longer step.
            is_rival = has_rivals and owner == len(bodies) - 1
            if core_count == 1:
                kinds[row, column] = core_owner + 1
            elif is_rival or least <= STEP_MM**2:
                kinds[row, column] = owner + 1
    _spread(cells, kinds, pitch)


@kernel
def _spread(cells: np.ndarray, kinds: np.ndarray, pitch: float) -> None:
    rows, columns = cells.shape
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
