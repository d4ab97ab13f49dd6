"""The places on which many votes agree, by mean-shift."""

import numpy as np

from kinetrace.core.jit import kernel

_RADIUS_MM = 110.0
_SHIFTS = 3
_SPARE_SEEDS = 2  # The surest single vote need not be in the largest crowd
_NEGLIGIBLE_SHARE = 0.03  # Of the best mode's weight


@kernel
def find_modes(ballots: np.ndarray, count: int, modes: np.ndarray) -> None:
    """Fill `modes` (n, 4) with x, y, z and weight, heaviest first; weight 0 where there is none.

    The first `count` of the ballots (4, room) are counted, and their weights are used up.
    """
    xs, ys, zs, weights = ballots[0, :count], ballots[1, :count], ballots[2, :count], ballots[3]
    weights = weights[:count]
    single = np.float32  # Doubles would halve the speed
    modes[:] = 0
    for _ in range(len(modes) + _SPARE_SEEDS if count else 0):
        seed = weights.argmax()
        x, y, z, total = xs[seed], ys[seed], zs[seed], single(0)
        if weights[seed] == 0:
            break
        for _ in range(_SHIFTS):
            total = x_sum = y_sum = z_sum = single(0)
            for i in range(len(weights)):
                dx, dy, dz = xs[i] - x, ys[i] - y, zs[i] - z
                nearness = single(1) - (dx * dx + dy * dy + dz * dz) * single(_RADIUS_MM**-2)
                weight = weights[i] * (nearness if nearness > 0 else single(0))
                total += weight
                x_sum += weight * dx
                y_sum += weight * dy
                z_sum += weight * dz
            x, y, z = x + x_sum / total, y + y_sum / total, z + z_sum / total
        left, weights[seed] = single(0), 0
        for i in range(len(weights)):
            dx, dy, dz = xs[i] - x, ys[i] - y, zs[i] - z
            weights[i] *= single(dx * dx + dy * dy + dz * dz > single(_RADIUS_MM**2))
            left += weights[i]
        _insert(modes, (x, y, z, total))
        if left < _NEGLIGIBLE_SHARE * modes[0, 3] or left < modes[-1, 3]:
            break


@kernel
def _insert(modes: np.ndarray, mode: tuple[np.float32, ...]) -> None:
    rank = len(modes)
    while rank and modes[rank - 1, 3] < mode[3]:
        rank -= 1
    for column in range(4 if rank < len(modes) else 0):
        for later in range(len(modes) - 1, rank, -1):
            modes[later, column] = modes[later - 1, column]
        modes[rank, column] = mode[column]
