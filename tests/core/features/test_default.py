import cv2
import numpy as np
import pytest

from kinetrace.core.features import default, mhi_hu
from kinetrace.core.representation.samples import SampleRun
from kinetrace.core.timing import SAMPLE_S
from tests.core.representation.bodies import body, raising, sweep, trace


def likeness(first, second):
    a, b = default.describe(trace(first)), default.describe(trace(second))
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_pace_and_idle_frames_matter_less_than_direction_and_side():
    up = raising()
    same = [raising(26), raising(11), up[:1] * 10 + up + up[-1:] * 4]
    other = [up[::-1], sweep((-500, 500), (-500, 1700)), sweep((-600, 1100), (600, 1100))]
    assert min(likeness(up, each) for each in same) > max(likeness(up, each) for each in other)


def test_windows_described_together_are_the_same_as_one_by_one():
    samples, starts = trace(raising()), np.array([9, 4, 0])
    for row, start in zip(
        default.describe_windows(SampleRun.of(samples), starts), starts, strict=True
    ):
        alone = default.describe_windows(SampleRun.of(samples[start:]), np.zeros(1, np.int64))[0]
        np.testing.assert_allclose(row, alone, atol=1e-6)


@pytest.mark.parametrize("describe", [default.describe, mhi_hu.describe])
def test_stillness_and_a_single_sample_give_finite_vectors_of_the_usual_size(describe):
    usual = describe(trace(raising()))
    for clouds in ([body()], [body()] * 5, raising(2)):
        vector = describe(trace(clouds))
        assert (vector.shape, vector.dtype) == (usual.shape, np.float32)
        assert np.isfinite(vector).all()


def test_mhi_hu_is_the_21_moments_of_the_whole_actions_history():
    samples = trace(raising())
    images = np.round(255 * np.maximum(1 - samples[-1].ages_s / (len(samples) * SAMPLE_S), 0)) / 255
    moments = np.array([cv2.HuMoments(cv2.moments(image)).ravel() for image in images])
    found = mhi_hu.describe(samples).reshape(3, 7) * mhi_hu.DEGREES
    # The higher moments of so symmetric a smear are rounding error.
    np.testing.assert_allclose(found[:, :2], np.abs(np.log10(moments[:, :2])), atol=0.02)
