"""Stretches of motion, from the energy alone."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.representation.samples import REST_ENERGY

_PAUSE_S = 0.9  # People hold an arm out for nearly this long in the middle of a gesture
_SHORTEST_S = 0.2
_STRAY_SHARE = 0.1


def _runs(times: np.ndarray, energy: np.ndarray) -> list[np.ndarray]:
    moving = np.flatnonzero(energy > min(max(REST_ENERGY, 0.06 * energy.max(initial=0)), 0.1))
    runs = np.split(moving, np.flatnonzero(np.diff(times[moving]) > _PAUSE_S) + 1)
    return [
        run
        for run in runs
        if len(run)
        and times[run[-1]] - times[run[0]] >= _SHORTEST_S
        and energy[run].max() > 1.3 * REST_ENERGY
    ]


def propose_segments(
    times: Sequence[float] | np.ndarray, energy: Sequence[float] | np.ndarray
) -> list[tuple[float, float]]:
    """The (start, end) in seconds of each movement that stands between pauses."""
    times = np.asarray(times, float)
    runs = _runs(times, np.asarray(energy, float))
    return [(float(times[max(run[0] - 1, 0)]), float(times[run[-1]])) for run in runs]


def motion_span(times: np.ndarray, energy: np.ndarray) -> tuple[int, int] | None:
    """The first and last index of the action in one take, without stray twitches around it."""
    runs = _runs(times, energy)
    if not runs:
        return None
    largest = max(energy[run].sum() for run in runs)
    moving = np.concatenate([run for run in runs if energy[run].sum() >= _STRAY_SHARE * largest])
    # The swaying before and after a violent action is small beside it.
    clear = moving[energy[moving] > 0.1 * np.percentile(energy[moving], 90)]
    return int(clear[0]), int(clear[-1])


def without_strays(energy: np.ndarray) -> slice:
    """An action without the twitches that a moment of rest separates from its two ends."""
    passed = np.cumsum(energy) / (energy.sum() + 1e-9)
    quiet = energy <= max(REST_ENERGY, 0.1 * float(np.sort(energy)[len(energy) * 9 // 10]))
    before = np.flatnonzero(quiet & (passed < 0.12))
    after = np.flatnonzero(quiet & (passed > 0.94))
    first = min(int(before[-1]) + 1, len(energy) - 1) if len(before) else 0
    return slice(first, max(int(after[0]), first + 1) if len(after) else None)


def trim_to_motion(
    times: Sequence[float] | np.ndarray, energy: Sequence[float] | np.ndarray
) -> tuple[float, float] | None:
    """The (start, end) in seconds of the action in one take; None if nothing moves."""
    span = motion_span(np.asarray(times, float), np.asarray(energy, float))
    return span and (float(times[max(span[0] - 1, 0)]), float(times[span[1]]))
