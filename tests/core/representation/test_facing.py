import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from kinetrace.core.representation.motion_sampler import Moment, MotionSampler
from kinetrace.core.representation.samples import Observation
from kinetrace.core.timing import SAMPLE_S
from tests.core.representation.bodies import SPACING_MM, body


def turned(axis, degrees):
    points = body()
    centre = points.mean(axis=0)
    turn = Rotation.from_euler(axis, degrees, degrees=True)
    return (turn.apply(points - centre) + centre).astype(np.float32)


def last_views(clouds, is_solid):
    surfaces = (
        Observation(n * SAMPLE_S, cloud, SPACING_MM, True) for n, cloud in enumerate(clouds)
    )
    return MotionSampler(is_solid).run(list(map(Moment, surfaces)))[-1].views


@pytest.mark.parametrize(("axis", "degrees"), [("y", 20), ("y", -20), ("x", 20), ("x", -20)])
def test_a_turned_or_tilted_body_looks_more_like_one_that_faces_the_camera(axis, degrees):
    facing = last_views([body()] * 5, False)
    squared, left = (last_views([turned(axis, degrees)] * 5, solid) for solid in (True, False))
    assert np.abs(squared - facing)[0].sum() < 0.6 * np.abs(left - facing)[0].sum()


def test_a_body_that_nearly_faces_the_camera_is_left_alone():
    clouds = [turned("y", 2)] * 5
    np.testing.assert_array_equal(last_views(clouds, True), last_views(clouds, False))


def test_an_actions_own_turn_is_kept():
    clouds = [turned("y", degrees) for degrees in (0, 0, 20, 40, 60)]
    np.testing.assert_array_equal(last_views(clouds, True), last_views(clouds, False))
