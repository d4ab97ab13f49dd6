"""Where the cube of space around the body stands, and how large it is."""

import math

import numpy as np

from kinetrace.core.jit import kernel

GRID = 64
TYPICAL_HEIGHT_MM = 1620.0  # Of an adult, from the feet to just below the crown
_HEIGHT_A_SPREAD = 10.5  # Of someone who stands
_CUBE_HEIGHTS = 1.42
_CENTRE_BELOW_HEAD = 0.37  # In body heights; leaves room for a raised arm
_HEAD_AREA_MM2 = 8000.0  # More than a hand, less than a head
_HEAD_REACH_MM = 160.0
_ENOUGH_POINTS = 900
_FOLLOW_S = 0.25
_RESIZE_MOVING_S = 8.0
_MOVE_AT_CELLS = 0.6

# The body's followed place and size; and the grid's centre, with the side of one of its cells.
PLACEMENT_STATE = dict.fromkeys(("x_mm", "z_mm", "head_mm", "height_mm"), 0.0)
PLACEMENT_STATE |= dict.fromkeys(("cube_x_mm", "cube_y_mm", "cube_z_mm", "cell_mm"), 0.0)


@kernel
def measure_body(
    points_mm: np.ndarray, spacing_mm: float
) -> tuple[float, float, float, float, float]:
    """The body's centre x and z, its spread about that, and the levels of its head and feet."""
    stride = 1 + len(points_mm) // _ENOUGH_POINTS
    point_area_mm2 = stride * spacing_mm**2
    x, z, low, high, count = 0.0, 0.0, np.inf, -np.inf, 0
    for n in range(0, len(points_mm), stride):
        x, z, count = x + points_mm[n, 0], z + points_mm[n, 2], count + 1
        low, high = min(low, points_mm[n, 1]), max(high, points_mm[n, 1])
    x, z = x / count, z / count

    bins = 256
    bin_mm = (high - low + 1) / bins
    everywhere = np.zeros(bins)
    central = np.zeros(bins)
    squares = 0.0
    for n in range(0, len(points_mm), stride):
        level = int((points_mm[n, 1] - low) / bin_mm)
        squares += (points_mm[n, 0] - x) ** 2 + (points_mm[n, 2] - z) ** 2
        everywhere[level] += point_area_mm2
        if abs(points_mm[n, 0] - x) < _HEAD_REACH_MM:
            central[level] += point_area_mm2

    # Areas rather than extremes, which a stray point or a raised hand would move.
    head, area = bins - 1, central[bins - 1]
    while area < _HEAD_AREA_MM2 and head > bins // 2:
        head -= 1
        area += central[head]
    feet, area = 0, everywhere[0]
    while area < _HEAD_AREA_MM2 / 4 and feet < bins // 2 - 1:
        feet += 1
        area += everywhere[feet]
    return x, z, math.sqrt(squares / count), low + head * bin_mm, low + feet * bin_mm


@kernel
def place_cube(
    state: np.record,
    points_mm: np.ndarray,
    spacing_mm: float,
    legs_visible: bool,
    interval_s: float,
    at_rest: bool,
) -> bool:
    """Keep the cube on the body, so that place and size do not matter. True if it has moved.

    It follows the body across the floor all the time, but takes its level and size from the body
    at rest: a squat must look like a squat, not like a shrinking person.
    """
    x, z, spread, head, feet = measure_body(points_mm, spacing_mm)
    # A child is short and slight. An adult who sits or lies is short and spread out.
    least = min(max(_HEIGHT_A_SPREAD * spread, 900.0), TYPICAL_HEIGHT_MM)
    height = min(max(head - feet, least), 2200.0) if legs_visible else TYPICAL_HEIGHT_MM
    follow = 1 - math.exp(-interval_s / _FOLLOW_S)
    resize = follow if at_rest else 1 - math.exp(-interval_s / _RESIZE_MOVING_S)
    if state.cell_mm == 0:
        follow = resize = 1.0
    state.x_mm += follow * (x - state.x_mm)
    state.z_mm += follow * (z - state.z_mm)
    state.head_mm += resize * (head - state.head_mm)
    state.height_mm += resize * (height - state.height_mm)

    y_mm = state.head_mm - _CENTRE_BELOW_HEAD * state.height_mm
    cell_mm = _CUBE_HEIGHTS * state.height_mm / GRID
    over_floor_mm = math.hypot(state.x_mm - state.cube_x_mm, state.z_mm - state.cube_z_mm)
    shift_mm = math.hypot(over_floor_mm, y_mm - state.cube_y_mm)
    if shift_mm + abs(cell_mm - state.cell_mm) * GRID / 2 <= _MOVE_AT_CELLS * cell_mm:
        return False
    state.cube_x_mm, state.cube_y_mm, state.cube_z_mm = state.x_mm, y_mm, state.z_mm
    state.cell_mm = cell_mm
    return True
