from dataclasses import astuple
from functools import partial
from itertools import cycle

import numpy as np
import pytest

from kinetrace.core.frame import Modality
from kinetrace.core.representation.motion.history import fade
from kinetrace.core.representation.motion.placement import GRID, PLACEMENT_STATE, place_cube
from kinetrace.core.representation.sampler import Sampler
from kinetrace.core.representation.samples import REST_ENERGY, Observation
from kinetrace.core.timing import is_due
from tests.core.representation.bodies import SPACING_MM, board, body, raising, trace


def history(samples):
    return fade(samples[-1].ages_s, 2.0)


def test_a_still_body_has_no_energy_and_no_history():
    samples = trace([body((500, 900))] * 10)
    assert max(sample.energy for sample in samples) == 0
    assert not history(samples).any()


def test_the_history_shows_where_and_when_a_hand_moved():
    samples = trace(raising())
    assert min(sample.energy for sample in samples[1:]) > REST_ENERGY
    front, side, top = history(samples)
    half = GRID // 2
    assert not front[:, :half].any(), "the hand is on the picture's right"
    assert not side[:, half:].any(), "nearer is on the left"
    assert not top[:half].any(), "nearer is at the bottom"
    levels = front.max(axis=1)
    assert (np.diff(levels[levels > 0].astype(int)) <= 0).all(), "the newest motion is highest"


def test_moving_the_anchor_paints_no_motion():
    samples = trace([body()] * 10, anchor_moves_at={3, 6})
    assert not history(samples).any()
    assert max(sample.energy for sample in samples) == 0


def test_samples_do_not_depend_on_the_place_in_the_dead_band():
    step = [body((500, 500), (x, 0, 0)) for x in np.linspace(0, 200, 8)]
    clouds = step + step[-1:] * 12 + raising(at=(200, 0, 0))
    for held, moved in zip(trace(clouds), trace(clouds, anchor_moves_at={15}), strict=True):
        np.testing.assert_array_equal(held.histogram, moved.histogram)
        # The history's volume moves by whole cells, so the two may lie a cell apart.
        assert np.count_nonzero(held.ages_s < 2) == np.count_nonzero(moved.ages_s < 2)


@pytest.mark.parametrize("at", [(900, 0, 0), (-400, -700, 1500)])
def test_the_place_in_the_room_does_not_matter(at):
    here, there = trace(raising()), trace(raising(at=at))
    np.testing.assert_allclose(there[-1].views, here[-1].views, atol=0.02)
    assert np.mean(history(there) != history(here)) < 0.002


def cell_mm(cloud):
    state = np.zeros(1, [(name, float) for name in PLACEMENT_STATE])[0]
    place_cube(state, cloud, SPACING_MM, True, 0.1, True)
    return state["cell_mm"]


@pytest.mark.parametrize("seed", range(3))
def test_many_observations_at_once_give_the_samples_of_one_at_a_time(seed):
    random = np.random.default_rng(seed)
    times = np.cumsum(random.choice([0.02, 0.07, 0.1, 1.0], 300, p=[0.1, 0.7, 0.195, 0.005]))
    walk = np.cumsum(random.normal(0, 15, (300, 3)), axis=0).astype(np.float32)
    seen = [
        Observation(time, cloud + step, SPACING_MM, True, centre_px=(step[0], 0))
        for time, step, cloud in zip(times, walk, cycle(raising()))
    ]
    singly = map(partial(Sampler(Modality.DEPTH).step, jitter_radius_px=40), seen)
    for one, other in zip(filter(None, singly), Sampler(Modality.DEPTH).run(seen, 40), strict=True):
        np.testing.assert_equal(astuple(one), astuple(other))


def test_the_cube_shrinks_with_a_child_but_not_with_someone_seated():
    adult = body()
    seated = np.concatenate([board(-200, 200, 450, 1200, 2500), board(-200, 200, 0, 450, 2080)])
    assert cell_mm(0.7 * adult) / cell_mm(adult) == pytest.approx(0.7, abs=0.03)
    assert cell_mm(seated) / cell_mm(adult) == pytest.approx(1, abs=0.03)


def test_holes_are_not_motion():
    whole, random = body(), np.random.default_rng(0)
    clouds = [whole] * 3
    for centre in random.uniform((-150, 200), (150, 1400), (8, 2)):
        clouds += [whole[np.linalg.norm(whole[:, :2] - centre, axis=1) > 50], whole, whole]
    samples = trace(clouds)
    assert not history(samples).any()
    assert max(sample.energy for sample in samples) < REST_ENERGY


def test_the_threshold_sets_how_far_a_surface_must_move():
    flat = body()
    pushed = flat.copy()
    pushed[(np.abs(flat[:, 0]) < 100) & (np.abs(flat[:, 1] - 1100) < 100), 2] -= 100
    assert history(trace([flat, flat, pushed], threshold_mm=60)).any()
    assert not history(trace([flat, flat, pushed], threshold_mm=140)).any()


@pytest.mark.parametrize("fps", [15, 24, 25, 30, 60])
def test_samples_come_at_about_the_same_rate_from_any_source(fps):
    samples = [0.0]
    for time in np.round(np.arange(10 * fps) / fps, 3):
        if is_due(time, samples[-1]):
            samples.append(time)
    assert 115 <= len(samples) <= 155
