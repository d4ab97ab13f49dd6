import numpy as np
import pytest

from kinetrace.core.features import FEATURES, contour
from tests.core.representation.bodies import body, raising, sweep, trace


def test_the_three_summaries_of_known_signals():
    wave, whisper = [1, -1, 2, -2], [0.01, -0.01, 0.01, -0.01]
    summaries = contour.summarise(np.array([wave, whisper, [3] * 4]).T, noise=0.1)
    assert pytest.approx(np.array([[1.5, 0.75, 9], [0.01, 0, 0.06], [3, 0, 0]])) == summaries.T


def test_the_same_movement_is_nearer_than_another():
    up, slower, elsewhere, across = (
        FEATURES["contour"](trace(clouds))
        for clouds in (
            raising(),
            raising(22),
            raising(at=(600, 0, 900)),
            sweep((-600, 1100), (600, 1100)),
        )
    )
    distance = np.linalg.norm
    assert distance(up - elsewhere) < distance(up - slower) < distance(up - across)


@pytest.mark.parametrize("count", [1, 5])
def test_stillness_gives_zeros_of_the_usual_size(count):
    vector = contour.describe(trace([body()] * count))
    assert vector.shape == contour.describe(trace(raising())).shape
    np.testing.assert_allclose(vector, 0, atol=1e-3)
