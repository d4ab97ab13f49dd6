"""The few stretches, ending now, that may be an action, and their description for the spotter."""

import math
from typing import NamedTuple

import numpy as np

from kinetrace.core.features import default
from kinetrace.core.jit import kernel
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.samples import REST_ENERGY, SampleRun

LONGEST_S = 6.5
# One window starts in each band between these ages, at the band's stillest moment.
_BANDS_S = np.array([0.45, 0.9, 1.4, 2.0, 2.8, 4.0, LONGEST_S])
_IDLE_S = 0.35  # After so long at rest, no action has just finished
_LONGEST_HOLD_S = 1.6  # A longer pause parts two actions
_LEAST_MOTION = 0.45  # Summed energy: a twitch has less
_REST_SHARE = 0.08  # Of the recent peak energy
_LOUD_FOR_S = 3.0  # How long a body sways after a large movement
_POSE_CELLS = 8
_POSE_SIZE = 3 * _POSE_CELLS**2
_POSE_WEIGHT = 0.6  # Beside the HOG3D's length of 1
_END_SIGNS = 5
SIZE = default.SIZE + _POSE_SIZE + _END_SIGNS


class Windows(NamedTuple):
    """Indices into a run of samples: where each window starts, latest first; the last to move."""

    starts: np.ndarray
    last_moving: int


def find_windows(times: np.ndarray, energy: np.ndarray) -> Windows:
    """There are none while nothing moves, so that a still room costs no classification."""
    return Windows(*_find_windows(times, energy))


@kernel
def _find_windows(times: np.ndarray, energy: np.ndarray) -> tuple[np.ndarray, int]:
    now = times[-1]
    # The swaying after a large movement is rest, though a small gesture may be no stronger.
    rest = REST_ENERGY
    for sample in range(len(times)):
        if now - times[sample] < _LOUD_FOR_S:
            rest = max(rest, min(_REST_SHARE * energy[sample], 3 * REST_ENERGY))
    last = len(times) - 1
    while last > 0 and energy[last] <= rest:
        last -= 1
    starts = np.empty(len(_BANDS_S), np.int64)
    if now - times[last] > _IDLE_S:
        return starts[:0], last

    first = last
    for sample in range(last, -1, -1):
        if now - times[sample] > LONGEST_S or times[first] - times[sample] > _LONGEST_HOLD_S:
            break
        if energy[sample] > rest:
            first = sample

    count = 0
    for band in range(len(_BANDS_S) - 1):
        start, lowest = -1, np.inf
        for sample in range(first, last):
            if _BANDS_S[band] <= now - times[sample] < _BANDS_S[band + 1]:
                level = energy[sample - 1] + energy[sample] if sample > first else 0.0
                if level < lowest:
                    start, lowest = sample, level
        if start < 0:
            continue
        while energy[start] <= rest:
            start += 1
        motion = 0.0
        for sample in range(start, last + 1):
            motion += energy[sample]
        if motion >= _LEAST_MOTION and (count == 0 or start < starts[count - 1]):
            starts[count] = start
            count += 1
    return starts[:count], last


def describe_for_spotting(run: SampleRun, starts: np.ndarray) -> np.ndarray:
    """The default features of each window, and the signs of whether its movement is over."""
    rows, last = np.zeros((len(starts), SIZE), np.float32), run.samples[-1]
    rows[:, : default.SIZE] = default.describe_windows(run, starts)
    for row, start in zip(rows, starts.tolist(), strict=True):
        first, signs = run.samples[start], row[default.SIZE :]
        _signs(first.views_before, last.views, run.energy[start:], last.time - first.time, signs)
    return rows


@kernel
def _signs(
    first_views: np.ndarray,
    last_views: np.ndarray,
    energy: np.ndarray,
    duration_s: float,
    signs: np.ndarray,
) -> None:
    """How the pose differs from the one that the window began in, and how the motion ends."""
    block = GRID // _POSE_CELLS
    line = np.empty(GRID, np.float32)
    difference = 0.0
    for band in range(3 * _POSE_CELLS):
        line[:] = 0
        view, top = band // _POSE_CELLS, band % _POSE_CELLS * block
        for row in range(top, top + block):
            last, first = last_views[view, row], first_views[view, row]
            for column in range(GRID):
                line[column] += last[column] - first[column]
        for cell in range(_POSE_CELLS):
            change = 0.0
            for column in range(cell * block, (cell + 1) * block):
                change += line[column] / block**2
            signs[band * _POSE_CELLS + cell] = change
            difference += change * change
    difference = math.sqrt(difference)
    for n in range(_POSE_SIZE):
        signs[n] *= _POSE_WEIGHT / (difference + 0.4)

    mean = recent = 0.0
    for sample in range(len(energy)):
        mean += energy[sample] / len(energy)
        if sample >= len(energy) - 3:
            recent += energy[sample] / 3
    signs[_POSE_SIZE] = 0.2 * math.log(duration_s + 0.3)
    signs[_POSE_SIZE + 1] = 0.1 * math.log(mean + 0.05)
    signs[_POSE_SIZE + 2] = 0.4 * energy[-1] / (energy[-1] + mean)
    signs[_POSE_SIZE + 3] = 0.4 * recent / (recent + mean)
    signs[_POSE_SIZE + 4] = 0.6 * difference / (difference + 0.4)
