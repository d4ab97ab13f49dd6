"""The repeating part of a take, such as one swing of a wave."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinetrace.core.representation.samples import Sample

_SHORTEST_SAMPLES = 4
_MOST_MISMATCH = 0.64


class Cycle(NamedTuple):
    """Playing `start_s` to `end_s` again continues the movement.

    is_spare: the rest of the take goes through the same poses, so it is whole without this part.
    """

    start_s: float
    end_s: float
    is_spare: bool


def find_cycle(samples: Sequence[Sample]) -> Cycle | None:
    """The two moments of an action that are alike in pose and direction of movement, if any are."""
    if len(samples) < 2 * _SHORTEST_SAMPLES:
        return None
    poses = np.array([sample.views[:, ::2, ::2].ravel() for sample in samples])
    moves = np.sqrt(np.array([sample.histogram for sample in samples]))
    moves /= np.linalg.norm(moves, axis=1, keepdims=True) + 1e-9
    products = np.einsum("in,jn->ij", poses, poses)
    lengths = products.diagonal()
    distance = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * products, 0))
    # How far the body strays from each pose before each later one.
    excursion = np.maximum.accumulate(np.triu(distance), axis=1)
    mismatch = distance / (excursion + 1e-6) + 1 - np.einsum("in,jn->ij", moves, moves)

    passed = np.cumsum([sample.energy for sample in samples])
    passed /= passed[-1] + 1e-9
    inner = (passed > 0.08) & (passed < 0.92)
    allowed = np.triu(inner[:, None] & inner, _SHORTEST_SAMPLES) & (passed - passed[:, None] > 0.15)
    mismatch[~allowed] = np.inf
    first, last = divmod(int(mismatch.argmin()), len(samples))
    if mismatch[first, last] > _MOST_MISMATCH:
        return None
    novelty = np.delete(distance[first:last], np.s_[first:last], axis=1).min(axis=1).max()
    return Cycle(
        samples[first].time, samples[last].time, bool(novelty < 0.45 * excursion[first, last])
    )
