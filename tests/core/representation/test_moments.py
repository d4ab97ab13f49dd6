import cv2
import numpy as np
import pytest
from skimage import measure

from kinetrace.core.representation.motion.moments import log_hu_moments


def smears(seed):
    random, images = np.random.default_rng(seed), np.zeros((3, 64, 64), np.uint8)
    for image in images:
        for level in (70, 160, 255):
            start, end = random.integers(12, 52, (2, 2)).tolist()
            cv2.line(image, start, end, level, int(random.integers(2, 7)))
    return images


def by_opencv(image):
    return cv2.HuMoments(cv2.moments(image)).ravel()


def by_scikit_image(image):
    return measure.moments_hu(measure.moments_normalized(measure.moments_central(image)))


@pytest.mark.parametrize("reference", [by_opencv, by_scikit_image])
@pytest.mark.parametrize("seed", range(4))
def test_moments_agree_with_other_libraries(reference, seed):
    images = smears(seed)
    wanted = [np.abs(np.log10(np.abs(reference(image / 255)))) for image in images]
    np.testing.assert_allclose(log_hu_moments(images), wanted, atol=1e-5)


def test_place_turn_and_mirror_do_not_matter():
    images = smears(0)
    for same in (np.roll(images, (5, -4), (1, 2)), np.rot90(images, 1, (1, 2)), images[..., ::-1]):
        np.testing.assert_allclose(log_hu_moments(same.copy()), log_hu_moments(images), atol=1e-5)


def test_empty_single_and_full_pictures_give_finite_moments():
    images = np.zeros((3, 64, 64), np.uint8)
    images[1, 7, 9] = images[2] = 255
    moments = log_hu_moments(images)
    assert np.isfinite(moments).all()
    assert not moments[0].any()
