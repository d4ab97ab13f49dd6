import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.features import FEATURES, hog3d, log_gabor
from kinetrace.core.features.dmti_mshog import multi_scale_hog
from kinetrace.core.features.traces import trace_images
from kinetrace.core.models.methods import in_pieces
from kinetrace.core.representation.motion.gradients import FACES, vote
from kinetrace.core.representation.sampler import trial_samples
from tests.core.performances import lesson_takes

PAPERS = ["hog3d", "dmti-mshog", "log-gabor"]


@pytest.mark.parametrize("name", PAPERS)
def test_each_take_is_most_like_another_of_its_gesture(name):
    takes = [take for take in lesson_takes() if not take.is_presumed]
    rows = np.array([FEATURES[name](take.action_samples()) for take in takes])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-3)
    nearest = (rows @ rows.T - 2 * np.eye(len(rows))).argmax(axis=1)
    assert [takes[index].label for index in nearest] == [take.label for take in takes]


@pytest.mark.parametrize("name", FEATURES)
@pytest.mark.parametrize("count", [1, 2, 5])
def test_the_shortest_actions_can_be_described_whole_and_in_pieces(name, count):
    samples, size = trial_samples(), len(FEATURES[name](trial_samples()))
    for action in (samples[:count], samples[-count:]):  # The first sample shows no motion
        vector = in_pieces(FEATURES[name], 6)(action)
        assert (vector.shape, vector.dtype) == ((6 * size,), np.float32)
        assert np.isfinite(vector).all()


def test_local_traces_follow_the_motion_and_the_global_one_holds_them_all():
    whole, *thirds = trace_images(lesson_takes()[0].action_samples()).reshape(4, 3, 64, 64)
    assert not np.allclose(thirds[0], thirds[2])
    assert (np.square(thirds).sum(axis=0) <= np.square(whole) + 1e-4).all()
    assert not trace_images(trial_samples()[:1]).any()


@pytest.mark.parametrize("index", range(18))
def test_a_ramp_votes_for_the_bin_of_its_direction_at_every_scale(index):
    rows, columns = np.indices((64, 64))
    angle = 2 * np.pi * index / 18
    ramp = (np.cos(angle) * columns - np.sin(angle) * rows).astype(np.float32)
    cells = multi_scale_hog(ramp[None]).reshape(-1, 18)
    assert len(cells) == 4 + 16 + 36
    assert np.square(cells[:, index]).sum() == pytest.approx(1, abs=1e-3)


def test_log_gabor_filters_have_no_dc_and_are_two_octaves_wide():
    bank = log_gabor.filter_bank()
    assert not bank[:, 0, 0].any()
    gains, frequencies = bank[log_gabor.ORIENTATIONS, 0, 1:32], np.arange(1, 32)
    peak = gains.argmax()
    assert 64 / frequencies[peak] == pytest.approx(3 * 2.6, abs=0.3)
    low = np.interp(0.5, gains[: peak + 1], frequencies[: peak + 1])
    high = np.interp(0.5, gains[peak:][::-1], frequencies[peak:][::-1])
    assert np.log2(high / low) == pytest.approx(2, abs=0.1)


@given(st.integers(1, 3), st.integers(1, 3), st.integers(0, 50))
def test_hog3d_from_integral_videos_equals_plain_means_of_sub_blocks(cells, stages, seed):
    shape = (stages, 3, 2, cells, 3, 2, cells, 3, 1, 3)
    blocks = np.random.default_rng(seed).normal(size=shape).astype(np.float32)
    expected, votes = np.zeros((stages, cells, cells, FACES)), np.empty(FACES, np.float32)
    means = blocks.mean(axis=(2, 5, 8), dtype=float)
    for t, k, y, j, x, i in np.ndindex(means.shape[:-1]):
        total = vote(*means[t, k, y, j, x, i], votes)
        expected[t, y, x] += np.linalg.norm(means[t, k, y, j, x, i]) * votes / total
    sums = hog3d.integral_video(blocks.reshape(6 * stages, 6 * cells, 3 * cells, 3))
    assert hog3d.cell_histograms(sums, cells, stages) == pytest.approx(expected, abs=1e-3)
