"""Recognising a person who does not move, by the outline of a head on shoulders."""

import math

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.build import MAX_DISTANCE_MM
from kinetrace.core.tracking.depth.lattice import Lattice, link_mm

_MAX_OUTLINES = 96
_HEAD_WIDTH_MM = (90.0, 280.0)  # A small head can measure a cell too narrow; hair widens one
_SKULL_MM = 125  # From the crown down, the part that counts as head
_CHEST_MM = (330, 680)
_CLOSE_UP_MM = 1000
_MAX_GAP_MM = 130
# These bound the outlines of real people, of many builds, standing and seated.
_FULL_HEAD_MM = 120  # Narrower tops may be a hand
_HEAD_LENGTHS = (0.85, 3.0)  # In head widths, from the crown to where the outline widens
_LONGEST_HEAD_MM = 470
_RAGGED_SHARE = 0.085  # Of the chest's width, from row to row
_CHEST_SHARE = 0.84  # Of the shoulders' width
_ROUNDNESS_MM, _ROUND_MM = 12, 14  # More than noise gives a flat surface
_SHOULDER_HEADS, _SHOULDERS_MM = 1.6, 240  # A child's, or an adult's who has turned
_BROAD_HEADS, _BROAD_MM = 2.1, 420
_NARROW_SIDE_SHARE, _LEAST_CHEST_SHARE = 0.28, 0.68  # Of the shoulders' width
_WIDEST_CHEST_MM, _LEAN_MM = 800, 450
_CLOSE_HEAD_MM, _CLOSE_BULGE_MM, _CLOSE_CHEST_MM = 125, (4, 90), 600
_ABREAST_MM = 520  # One upright body is narrower than this over most of its height
_HEADS_APART_MM = 300
_HALF_M2 = 0.22  # Each of two people who stand abreast shows at least this

# row, column: the crown's cell. x, y, z: the head's centre in the camera's frame. All else is in
# millimetres: widths; a bulge is how much nearer the middle is than the sides; `length` runs from
# the crown to where the outline widens; `narrow_side` from the middle to the nearer shoulder's end;
# `lean` is the chest's depth less the head's; `ragged`, the chest's mean change from row to row.
OUTLINE = np.dtype(
    [("row", np.int64), ("column", np.int64)]
    + [(name, np.float64) for name in ("x", "y", "z", "crown", "head", "head_bulge", "length")]
    + [(name, np.float64) for name in ("shoulders", "narrow_side", "chest", "chest_bulge", "lean")]
    + [("ragged", np.float64)]
)


def outlines(cells: np.ndarray, lattice: Lattice) -> np.ndarray:
    """An OUTLINE for each free-standing top that is as wide as a head and has something below."""
    found = np.zeros(_MAX_OUTLINES, OUTLINE)
    return found[: _scan(cells, lattice.rays, lattice.pitch, found)]


def is_smooth(found: np.ndarray) -> np.ndarray:
    """Whether each OUTLINE goes evenly down from the shoulders, as a trunk does and no plant."""
    chest = found["chest"]
    return (found["ragged"] < _RAGGED_SHARE * chest) & (chest > _CHEST_SHARE * found["shoulders"])


def find_heads(cells: np.ndarray, lattice: Lattice) -> np.ndarray:
    """The OUTLINEs that are human: the clearest first, and of those the nearest."""
    found = outlines(cells, lattice)
    if not len(found):
        return found
    head, shoulders, chest = found["head"], found["shoulders"], found["chest"]
    head_bulge, chest_bulge = found["head_bulge"], found["chest_bulge"]
    on_shoulders = (
        _has_neck(found)
        & (shoulders > np.maximum(_SHOULDER_HEADS * head, _SHOULDERS_MM))
        & (found["narrow_side"] > _NARROW_SIDE_SHARE * shoulders)
        & (chest > _LEAST_CHEST_SHARE * shoulders)
        & (chest < _WIDEST_CHEST_MM)
        & (np.abs(found["lean"]) < _LEAN_MM)
    )
    is_broad = (shoulders > np.maximum(_BROAD_HEADS * head, _BROAD_MM)) & (head > _FULL_HEAD_MM)
    # A picture or a chair's back is flat. Slight figures must be round and smooth, unlike a plant.
    roundness = np.abs(chest_bulge) + np.abs(head_bulge) + np.abs(found["lean"]) / 6
    is_round = chest_bulge + head_bulge > _ROUND_MM
    on_shoulders &= np.where(is_broad, roundness > _ROUNDNESS_MM, is_smooth(found) & is_round)
    # Close up, the shoulders are out of view, but the head's roundness is plain to see.
    close_up = (
        (found["z"] < _CLOSE_UP_MM)
        & (head > np.maximum(_CLOSE_HEAD_MM, 1.5 * found["crown"]))
        & (head_bulge > _CLOSE_BULGE_MM[0])
        & (head_bulge < _CLOSE_BULGE_MM[1])
        & (chest > 0.9 * head)
        & (chest < _CLOSE_CHEST_MM)
    )
    doubt = 2 - on_shoulders.astype(int) - (on_shoulders & is_broad)
    order = np.lexsort((found["z"], doubt))
    return found[order[(on_shoulders | close_up)[order]]]


def part_at_heads(cells: np.ndarray, mask: np.ndarray, lattice: Lattice) -> list[np.ndarray]:
    """A mask for each of the people who stand shoulder to shoulder in this one: mostly itself."""
    widths = np.sort(mask.sum(axis=1))
    widths = widths[widths > 0]
    if not len(widths) or widths[len(widths) // 2] * lattice.pitch * cells[mask][0] < _ABREAST_MM:
        return [mask]
    found = outlines(cells * mask, lattice)
    found = found[(found["head"] > _FULL_HEAD_MM) & _has_neck(found)]
    heads: list[tuple[float, float]] = []
    for x, z in zip(found["x"], found["z"], strict=True):
        if all(math.dist((x, z), other) > _HEADS_APART_MM for other in heads):
            heads.append((x, z))
    if len(heads) < 2:
        return [mask]
    points = lattice.points(cells, mask)
    nearest = np.full(mask.shape, -1)
    nearest[mask] = np.linalg.norm(points[:, None, ::2] - heads, axis=2).argmin(axis=1)
    parts = [nearest == index for index in range(len(heads))]
    return parts if all(lattice.area_m2(cells[part]) > _HALF_M2 for part in parts) else [mask]


def _has_neck(found: np.ndarray) -> np.ndarray:
    shortest, longest = (found["head"] * lengths for lengths in _HEAD_LENGTHS)
    return (found["length"] > shortest) & (found["length"] < np.minimum(longest, _LONGEST_HEAD_MM))


@kernel
def _run_end(line: np.ndarray, start: int, direction: np.int64, link: float, cell_mm: float) -> int:
    """The last cell of the surface that runs sideways from `start`, over small holes."""
    end = start
    for distance in range(1, int(600 / cell_mm) + 2):
        column = start + int(direction) * distance
        if column < 0 or column >= len(line) or abs(column - end) > max(2, 30 / cell_mm):
            break
        if line[column] == 0:
            continue
        if abs(line[column] - line[end]) > link or abs(line[column] - line[start]) > 280:
            break
        end = column
    return end


@kernel
def _scan(cells: np.ndarray, rays: np.ndarray, pitch: float, outlines: np.ndarray) -> int:
    """From every crown, walk down the middle and measure the outline's width on the way."""
    rows, columns = cells.shape
    leftwards, rightwards = np.int64(-1), np.int64(1)  # Literals would compile _run_end twice
    count = 0
    for top in range(1, rows - 4):
        crown_end, above = 0, cells[top - 1]
        for crown in range(1, columns - 1):
            z = cells[top, crown]
            if z == 0 or z > MAX_DISTANCE_MM or crown <= crown_end or count == len(outlines):
                continue
            link, cell_mm = link_mm(z, pitch), z * pitch
            if 0 < above[crown] < z + link:
                continue
            if min(abs(above[crown - 1] - z), abs(above[crown + 1] - z)) < link:
                continue
            crown_end = _run_end(cells[top], crown, rightwards, link, cell_mm)
            middle, head_z, last_z = (crown + crown_end) / 2, z, z
            head = head_bulge = length = shoulders = narrow_side = chest = chest_bulge = 0.0
            head_rows = chest_rows = hidden_sides = 0
            gap_mm = ragged = width = 0.0
            for row in range(top, min(rows, top + int(_CHEST_MM[1] / cell_mm))):
                drop = (row - top + 0.5) * cell_mm
                line, column = cells[row], int(middle + 0.5)
                if abs(line[column] - last_z) > link + 110:
                    # A hole, or a hand or a desk in front, may hide a row; seeing past it may not.
                    if line[column] > last_z:
                        gap_mm += 2 * cell_mm
                    elif drop < _CHEST_MM[0]:
                        gap_mm += cell_mm
                    if gap_mm > _MAX_GAP_MM:
                        break
                    continue
                last_z = line[column]
                left = _run_end(line, column, leftwards, link, cell_mm)
                right = _run_end(line, column, rightwards, link, cell_mm)
                last_width, width = width, (right - left + 1) * cell_mm
                inset = (right - left) // 8
                west, east = line[left + inset], line[right - inset]
                centre = line[(left + right) // 2]
                bulge = (west + east) / 2 - centre if min(west, east, centre) > 0 else 0.0
                if drop < _SKULL_MM:
                    head, middle, head_z = max(head, width), (left + right) / 2, last_z
                    head_bulge += bulge
                    head_rows += 1
                    hidden_sides += left == 0 or 0 < line[left - 1] < line[left]
                    hidden_sides += right == columns - 1 or 0 < line[right + 1] < line[right]
                    if head > _HEAD_WIDTH_MM[1]:
                        break
                    continue
                if head < _HEAD_WIDTH_MM[0]:
                    break
                if length == 0 and width > 1.5 * head:
                    length = drop
                if 1.4 * head < drop < 520 and width > shoulders:
                    shoulders = width
                    narrow_side = (min(middle - left, right - middle) + 0.5) * cell_mm
                if drop > _CHEST_MM[0]:
                    chest += width
                    ragged += abs(width - last_width)
                    chest_bulge += bulge
                    chest_rows += 1
            if chest_rows < 2 or gap_mm > _MAX_GAP_MM or hidden_sides > 0.9 * head_rows:
                continue
            found, ray = outlines[count], rays[top + head_rows - 1, int(middle + 0.5)]
            found.row, found.column, found.crown = top, crown, (crown_end - crown + 1) * cell_mm
            found.x, found.y, found.z = ray[0] * head_z, -ray[1] * head_z, head_z
            found.head, found.head_bulge, found.length = head, head_bulge / head_rows, length
            found.shoulders, found.narrow_side, found.lean = shoulders, narrow_side, last_z - head_z
            found.chest, found.chest_bulge = chest / chest_rows, chest_bulge / chest_rows
            found.ragged = ragged / chest_rows
            count += 1
    return count
