"""Depth motion trace images (DMTI), and pooling a picture into cells."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.representation.samples import Sample

_PARTS = 3
NOISE = 0.04  # Of a view's brightness, between two samples


def trace_images(samples: Sequence[Sample]) -> np.ndarray:
    """float32 (12, 64, 64): the three views' traces of the whole action, then of each third.

    He et al. (2020) do not define the image, and say only that it holds "local motion and global
    motion". We read a trace as the sum of a view's absolute changes, global as the whole action,
    and local as soft thirds of its motion. The square root keeps a brief passage visible beside
    a place where the body lingers.
    """
    changes = np.array([np.abs(sample.views - sample.views_before) for sample in samples])
    changes = np.maximum(changes - np.float32(NOISE), 0).reshape(len(samples), -1)
    motion = np.sqrt(changes.sum(axis=1))
    places = (np.cumsum(motion) - motion / 2) / max(motion.sum(), 1e-9) * _PARTS - 0.5
    thirds = np.maximum(1 - np.abs(places - np.arange(_PARTS)[:, None]), 0)
    weights = np.vstack([np.ones(len(samples)), thirds]).astype(np.float32)
    return np.sqrt(weights @ changes).reshape(-1, GRID, GRID)


@cache
def cell_weights(cells: int, side: int) -> np.ndarray:
    """(cells, side): each pixel's share in the two cells whose centres are nearest."""
    places = (np.arange(side) + 0.5) * cells / side - 0.5
    return np.maximum(1 - np.abs(places - np.arange(cells)[:, None]), 0).astype(np.float32)


def root_normalised(blocks: np.ndarray) -> np.ndarray:
    """Square roots, with the same length for each block (the first axis) and 1 for all."""
    flat = np.maximum(blocks.reshape(len(blocks), -1), 0)
    totals = flat.sum(axis=1, keepdims=True) * len(blocks)
    return np.sqrt(flat / np.maximum(totals, 1e-12)).astype(np.float32).ravel()
