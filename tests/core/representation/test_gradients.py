import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from scipy.spatial import ConvexHull

from kinetrace.core.representation.motion import gradients
from kinetrace.core.representation.motion.gradients import CELLS, FACES, motion_histogram, vote
from kinetrace.core.representation.motion.placement import GRID

NORMALS = gradients._NORMALS.T.astype(float)


def plain_hog3d(now, before, rate):
    """Klaeser's voting, written for whole arrays."""
    dy, dx = np.gradient((now + before) / 2, axis=(1, 2))
    weight = np.maximum(np.abs(now - before) - gradients._NOISE, 0) * rate
    weight[:, [0, -1]] = weight[:, :, [0, -1]] = 0
    gradient = np.stack([dx, dy, (now - before) * rate * gradients._TIME_WEIGHT], axis=-1)
    gradient /= np.linalg.norm(gradient, axis=-1, keepdims=True) + 1e-30
    neighbour_cosine = np.sort(NORMALS @ NORMALS[0])[-2]
    votes = np.maximum(gradient @ NORMALS.T - neighbour_cosine, 0)
    votes *= (weight / (votes.sum(axis=-1) + 1e-30))[..., None]
    places = (np.arange(GRID) + 0.5) * CELLS / GRID
    shares = np.maximum(1 - np.abs(places - (np.arange(CELLS)[:, None] + 0.5)), 0)
    return np.einsum("ir,jc,vrcf->vijf", shares, shares, votes, optimize=True), weight.sum()


def blobs(seed):
    noise = np.random.default_rng(seed).normal(size=(3, GRID, GRID))
    return np.clip(6 * gaussian_filter(noise, (0, 2, 2)), 0, 1).astype(np.float32)


def test_the_directions_are_the_faces_of_a_regular_icosahedron():
    cosines = np.sort(NORMALS @ NORMALS.T, axis=1)
    np.testing.assert_allclose(cosines[:, -1], 1, atol=1e-6)
    np.testing.assert_allclose(cosines[:, -4:-1], 0.745356, atol=1e-5)
    assert len(ConvexHull(NORMALS).vertices) == FACES == 20


def test_a_gradient_along_a_normal_votes_for_that_face_alone():
    votes = np.empty(FACES, np.float32)
    for face, normal in enumerate(NORMALS):
        total = vote(*(3 * normal), votes)
        assert votes[face] / total == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(("seed", "rate"), [(0, 1.0), (1, 0.4), (2, 1.2)])
def test_the_histogram_agrees_with_plain_numpy(seed, rate):
    now, before = blobs(seed), blobs(seed + 10)
    histogram, change = motion_histogram(now, before, rate)
    wanted, wanted_change = plain_hog3d(now.astype(float), before.astype(float), rate)
    np.testing.assert_allclose(histogram, wanted.ravel(), rtol=1e-3, atol=1e-3)
    assert change == pytest.approx(wanted_change, rel=1e-4)


def test_a_still_picture_gives_no_votes():
    histogram, change = motion_histogram(blobs(0), blobs(0), 1.0)
    assert change == 0
    assert not histogram.any()
