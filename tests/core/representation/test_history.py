import numpy as np
import pytest

from kinetrace.core.representation.motion.history import (
    NEVER_S,
    advance,
    around,
    empty_history,
    fade,
    moved_voxels,
)
from kinetrace.core.representation.motion.placement import GRID


def projections_of(volume):
    """Of a (row, column, layer) volume: from the front, the side, and above with near below."""
    return np.array([volume.max(axis=2), volume.max(axis=1), volume.max(axis=0).T[::-1]])


@pytest.mark.parametrize("seed", range(3))
def test_the_projections_are_those_of_a_full_volume(seed):
    random, decay_s = np.random.default_rng(seed), 1.5
    history, volume = empty_history(), np.zeros((GRID, GRID, GRID))
    for _ in range(40):
        interval_s = random.uniform(0.03, 0.2)
        voxels = random.integers(0, GRID, (random.integers(0, 80), 3)).astype(np.int32)
        x, z = random.integers(-6, 7, 2).tolist()
        advance(history, interval_s, voxels, x, z)

        volume = np.maximum(volume - interval_s / decay_s, 0)
        for column, row, layer in voxels + np.array([x, 0, z]):
            if 0 <= column < GRID and 0 <= layer < GRID:
                volume[row, column, layer] = 1
        wanted = 255 * projections_of(volume)
        np.testing.assert_allclose(fade(history, decay_s), wanted, atol=0.51)


@pytest.mark.parametrize("offset", [(3, 0), (0, -4), (-5, 6)])
def test_motion_stays_where_it_happened_when_the_volume_moves(offset):
    voxels = np.random.default_rng(0).integers(10, GRID - 10, (50, 3)).astype(np.int32)
    moved, fresh = empty_history(), empty_history()
    advance(moved, 0.1, voxels, *offset)
    advance(fresh, 0.1, voxels, 0, 0)
    np.testing.assert_array_equal(around(moved, *offset), fresh)


def test_a_move_past_the_whole_volume_empties_it():
    history = empty_history()
    advance(history, 0.1, np.full((1, 3), 30, np.int32), 0, 0)
    assert (around(history, 3 * GRID, -3 * GRID) == NEVER_S).all()


def patch(depth_cells):
    """One front cell at this depth, or a hole for None."""
    cover, depth = np.zeros((2, GRID, GRID), np.float32)
    if depth_cells is not None:
        cover[20, 10], depth[20, 10] = 1, depth_cells
    return np.zeros((3, GRID, GRID), np.float32), cover, depth


@pytest.mark.parametrize(
    ("earlier", "before", "now", "layers"),
    [
        pytest.param(30, 30, 30, [], id="still"),
        pytest.param(30, 30, 31, [], id="under the threshold"),
        pytest.param(30, 30, 22, [22], id="a hand arrives in front"),
        pytest.param(22, 22, 30, [22], id="a hand leaves"),
        pytest.param(None, None, 25, [25], id="a hand arrives beside the body"),
        pytest.param(30, 30, None, [], id="a hole opens"),
        pytest.param(30, None, 30, [], id="a hole closes"),
        pytest.param(30, 22, 30, [], id="the end of a spike"),
    ],
)
def test_the_three_frame_difference(earlier, before, now, layers):
    voxels = moved_voxels(patch(now), patch(before), patch(earlier), 2.0)
    assert voxels.tolist() == [[10, 20, layer] for layer in layers]
