import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.landmarks import Joint, Landmarks
from kinetrace.core.representation.landmarks import layout
from kinetrace.core.representation.landmarks.poses import PoseNormaliser, resampled
from tests.core.stick_figures import WAVE, figure


@pytest.fixture(scope="module")
def track():
    return figure([WAVE], seed=1)[0]


def test_a_hand_is_placed_from_between_the_shoulders_in_their_width():
    body = np.full((33, 4), np.nan, np.float32)
    body[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]] = (350, 200, 0, 1), (250, 200, 0, 1)
    body[Joint.RIGHT_WRIST] = 220, 150, 0, 1
    pose = PoseNormaliser().step(Landmarks(body))
    assert pose[layout.RIGHT : layout.RIGHT + 3] == pytest.approx([-0.8, 0.5, 0])
    assert pose[layout.LEFT : layout.LEFT + 6] == pytest.approx(layout.AT_REST)
    assert pose[layout.FACING] == 1


@given(st.floats(0.15, 8), st.floats(-900, 900), st.floats(-900, 900))
def test_size_and_place_in_the_picture_do_not_matter(track, zoom, x, y):
    bodies = track.bodies * (zoom, zoom, zoom, 1) + (x, y, 0, 0)
    moved = track._replace(bodies=bodies, hands=track.hands * zoom + (x, y, 0))
    np.testing.assert_allclose(moved.poses(), track.poses(), atol=0.003)


def test_mirrored_poses_are_those_of_the_mirror_image(track):
    other_side = [0, 4, 5, 6, 1, 2, 3, 8, 7, 10, 9, *np.arange(11, 33).reshape(-1, 2)[:, ::-1].flat]
    image = track._replace(
        bodies=track.bodies[:, other_side] * (-1, 1, 1, 1), hands=track.hands[:, ::-1] * (-1, 1, 1)
    )
    np.testing.assert_allclose(image.poses(), layout.mirrored(track.poses()), atol=1e-4)


@pytest.mark.parametrize("value", [np.nan, np.inf, 0])
def test_a_body_without_shoulders_gives_no_pose(value):
    assert PoseNormaliser().step(Landmarks(np.full((33, 4), value, np.float32))) is None


@given(st.integers(0, 1000))
def test_features_are_finite_whatever_is_unknown(track, seed):
    rng, bodies, hands = np.random.default_rng(seed), track.bodies.copy(), track.hands.copy()
    bodies[:, 13:][rng.random(bodies[:, 13:].shape[:2]) < rng.random()] = np.nan
    bodies[rng.random(len(bodies)) < 0.3, :11] = np.nan
    hands[rng.random(hands.shape[:2]) < 0.5] = np.nan
    poses = track._replace(bodies=bodies, hands=hands).poses()
    for part in BodyPart:
        assert np.isfinite(describe_moments(part, poses, np.arange(len(poses)))).all()


def test_features_never_look_ahead(track):
    poses, moments = track.poses(), np.array([30])
    for part in BodyPart:
        whole, so_far = (describe_moments(part, each, moments) for each in (poses, poses[:31]))
        np.testing.assert_array_equal(whole, so_far)


@given(st.integers(0, 1000))
def test_resampling_agrees_with_numpy(seed):
    rng = np.random.default_rng(seed)
    times, values = np.cumsum(rng.uniform(0.01, 1, 9)), rng.random((9, 1), np.float32)
    wanted = np.sort(rng.uniform(-1, 7, 20))
    found = resampled(times, values, wanted)[:, 0]
    np.testing.assert_allclose(found, np.interp(wanted, times, values[:, 0]), atol=1e-5)
