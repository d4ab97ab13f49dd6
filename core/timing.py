"""The rate at which people are sampled, whatever rate the source runs at."""

import math
from collections.abc import Sequence

SAMPLE_S = 1 / 15
MAX_GAP_S = 0.7  # After a longer one, two frames no longer show one movement
_LEAST_INTERVAL_S = 0.0545  # Takes every second frame at 30 fps, and every fourth at 60


def is_due(time: float, last_sample_time: float) -> bool:
    """Whether a frame is the next of about 15 a second."""
    return time - last_sample_time >= _LEAST_INTERVAL_S


def due_indices(times: Sequence[float]) -> list[int]:
    """Which of a file's frames a tracker will look at. The last is there too, to end the time."""
    indices, looked_at = [], -math.inf
    for index, time in enumerate(round(time, 3) for time in times):
        if is_due(time, looked_at) or index == len(times) - 1:
            indices.append(index)
            looked_at = time
    return indices
