import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.tracking.color.body_frame import BodyFrame
from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.change import change, compare_lighting, shrink
from kinetrace.core.tracking.color.meanshift import Appearance, mean_shift
from kinetrace.core.tracking.color.motion_points import Warp, motion_points
from kinetrace.core.tracking.color.region import LiveRegion, moving_regions
from kinetrace.core.tracking.color.video import RecentPictures

BODY = BodyFrame(80, 30, 21, True)


def texture(seed=0):
    return np.random.default_rng(seed).integers(90, 130, (120, 160, 3), dtype=np.uint8)


def with_block(picture, left, level, top=40):
    picture = picture.copy()
    picture[top : top + 20, left : left + 10] = level
    return picture


def points_of(pictures):
    video = RecentPictures(pictures[0], pictures[0])
    for n, picture in enumerate(pictures):
        video.add(n / 15, picture, picture, np.zeros(video.shape, bool))
    return motion_points(video, BODY, np.ones(video.shape, bool))


def raised(pictures):
    points = points_of(pictures)
    return points[points[:, 2] < 0]


def test_the_moving_region_covers_eleven_frames_of_travel():
    clip = np.array([with_block(texture(), 10 + 3 * t, 250)[..., 0] for t in range(40)])
    # Eleven three-frame differences around frame 20 reach from frame 14 to frame 26.
    assert moving_regions(clip)[20] == Box(10 + 3 * 14, 40, 20 + 3 * 26, 60)
    assert moving_regions(clip[:1].repeat(5, axis=0)) == [None] * 5


def test_the_live_region_forgets_motion_that_has_left_its_window():
    region, step = LiveRegion((120, 160)), np.zeros((120, 160), bool)
    for left in [10] * 12 + [100] * 12:
        region.add(with_block(step, left, True), 1 / 15)
    assert region.box() == Box(100, 40, 110, 60)


@given(st.floats(0.3, 1.8), st.floats(0.8, 1.05))
def test_exposure_and_white_balance_hide_no_change_and_make_none(gain, tint):
    before = texture()
    now = np.clip(with_block(before, 60, 10) * (gain * tint, gain, gain), 0, 255).astype(np.uint8)
    assert Box.of(change(now, before, compare_lighting(now, before)) > 1) == Box(60, 40, 70, 60)


@pytest.mark.parametrize(
    ("size", "small"), [((480, 640), (120, 160)), ((1080, 1920), (135, 240)), ((3, 5), (3, 5))]
)
def test_any_frame_shrinks_to_a_similar_size(size, small):
    assert shrink(np.zeros((*size, 3), np.uint8)).shape == (*small, 3)


def test_a_light_arm_and_a_dark_one_raise_the_same_places():
    wall = np.full((120, 160, 3), 128, np.uint8)
    dark, light = (raised([with_block(wall, x, level) for x in (40, 52, 64)]) for level in (8, 248))
    assert len(dark) > 100
    np.testing.assert_allclose(dark[:, :2], light[:, :2])
    assert dark[:, 0].mean() == pytest.approx((68.5 - 80) * 21, abs=15)


def test_a_cut_raises_nothing():
    before, after = with_block(texture(), 60, 250), with_block(texture(), 75, 250)
    assert len(raised([before, before, after])) == len(raised([before, after, after])) == 0


def test_a_warp_moves_the_gesture_and_not_the_figure():
    points = points_of([with_block(texture(), left, 250) for left in (30, 35, 40)])
    warped = Warp(np.array([[1.0, 0, 0], [0, 1, -5]]), 2.0).apply(points)
    np.testing.assert_array_equal(warped[warped[:, 2] == 0], points[points[:, 2] == 0])
    expected = points[points[:, 2] < 0] * (1, 1, 2) + (0, 120, 0)
    np.testing.assert_allclose(warped[warped[:, 2] < 0], expected)


def test_edges_find_plain_clothes_that_colour_cannot():
    room = (
        np.random.default_rng(0).choice(np.array([97, 126], np.uint8), (120, 160, 1)).repeat(3, 2)
    )
    mask = with_block(np.zeros((120, 160), bool), 60, True)
    appearance = Appearance(with_block(room, 60, 110), mask, Box.of(mask))
    likeness = appearance.likeness(with_block(room, 66, 110))
    found = mean_shift(likeness, np.array([64.5, 49.5]), (13.0, 23.0))
    assert found == pytest.approx((70.5, 49.5), abs=2)
