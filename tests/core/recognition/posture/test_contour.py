import cv2
import numpy as np
import pytest
from skimage.measure import regionprops

from kinetrace.core.representation.contour import contour_of_mask, contour_of_points
from tests.core.representation.bodies import SPACING_MM, board


@pytest.mark.parametrize("angle", [0, 30, 90])
def test_a_masks_measurements_agree_with_scikit_image(angle):
    picture = cv2.ellipse(np.zeros((120, 160), np.uint8), (70, 55), (12, 45), angle, 0, 360, 1, -1)
    [region], contour = regionprops(picture), contour_of_mask(picture > 0)
    assert contour.area == region.area
    assert (-contour.y, contour.x) == pytest.approx(region.centroid)
    assert contour.width**2 / 12 == pytest.approx(region.inertia_tensor[0, 0], abs=0.1)
    assert contour.height == pytest.approx(region.bbox[2] - region.bbox[0], rel=0.13)


def test_a_raised_hand_and_a_stray_point_hardly_move_the_top_and_bottom():
    trunk = board(-200, 200, 0, 1700, 2500)
    more = np.vstack([trunk, board(0, 45, 1700, 2000, 2500), np.float32([[0, -900, 2500]])])
    plain, raised = (contour_of_points(points, SPACING_MM) for points in (trunk, more))
    assert (raised.top, raised.bottom) == pytest.approx((plain.top, plain.bottom), abs=50)


def test_lying_is_wide_in_any_direction():
    across = board(0, 1700, 0, 300, 0)
    aspects = [contour_of_points(p, SPACING_MM).aspect for p in (across, across[:, ::-1].copy())]
    assert aspects == pytest.approx([1700 / 300] * 2, rel=0.05)


def test_an_empty_mask_has_no_contour_and_one_pixel_has_one():
    mask = np.zeros((4, 4), bool)
    assert contour_of_mask(mask) is None
    mask[1, 2] = True
    assert 0 < contour_of_mask(mask).aspect < 2
