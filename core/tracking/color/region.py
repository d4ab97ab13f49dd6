"""The moving region of the HOG3D and ELM paper: three-frame differences, summed over two spans."""

from collections import deque

import numpy as np

from kinetrace.core.tracking.color.box import Box

WINDOW = 11
_SHARE_OF_PEAK = 0.1  # The paper binarises each sum, but does not say where
_MEMORY_S = 3.0


def moving_regions(pictures: np.ndarray) -> list[Box | None]:
    """For each of a clip's (frames, height, width) grey pictures, the box of what moves in it.

    d(t) = (|I(t) - I(t-1)| + |I(t+1) - I(t)|) / 2 is summed over the whole clip, and over the 11
    frames around t. The region is where the boxes of the two overlap; None if nothing moves.
    """
    steps = np.abs(np.diff(np.asarray(pictures, np.float32), axis=0))
    changes = np.zeros(np.shape(pictures), np.float32)
    changes[1:-1] = (steps[:-1] + steps[1:]) / 2
    accumulated, reach = changes.sum(axis=0), WINDOW // 2
    return [
        _region(accumulated, changes[max(0, t - reach) : t + reach + 1].sum(axis=0))
        for t in range(len(changes))
    ]


class LiveRegion:
    """The same for a stream: the window ends now, and the accumulated map slowly forgets."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._steps: deque[np.ndarray] = deque(maxlen=WINDOW + 1)
        self._accumulated = np.zeros(shape, np.float32)

    def add(self, step: np.ndarray, interval_s: float) -> None:
        """`step` is |I(t) - I(t-1)| with the noise taken out."""
        self._steps.append(step)
        self._accumulated *= np.float32(np.exp(-interval_s / _MEMORY_S))
        self._accumulated += step

    def box(self, within: np.ndarray | bool = True) -> Box | None:
        """within: bool, the part of the picture to consider, when several things move."""
        if len(self._steps) < 2:
            return None
        # Each step but the outer two belongs to two three-frame differences.
        window = np.sum(self._steps, axis=0, dtype=np.float32)
        window -= (self._steps[0].astype(np.float32) + self._steps[-1]) / 2
        return _region(self._accumulated * within, window * within)


def _region(accumulated: np.ndarray, window: np.ndarray) -> Box | None:
    whole, recent = (Box.of(sums > _SHARE_OF_PEAK * sums.max()) for sums in (accumulated, window))
    return whole and recent and whole.overlap(recent)
