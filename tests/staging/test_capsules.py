import numpy as np
import pytest

from staging import Conditions
from staging.capsules import CapsuleVideo
from staging.skeletons import HANDS, HEAD, SHOULDERS, held_out_people, load_skeletons


@pytest.fixture(scope="module")
def wave(data):
    recordings = load_skeletons(data / "skeletons", "kinder-gator")
    return next(each for each in recordings if each.labels[0].label == "wave_your_hand")


def test_every_third_person_is_held_out_in_text_order():
    assert held_out_people("kard", {"1", "10", "2", "3", "4"}) == {"10", "4"}


def test_recordings_cover_the_set_and_know_their_takes(data):
    recordings = load_skeletons(data / "skeletons", "utd-mhad")
    assert sum(len(each.joints_mm) for each in recordings) == 11068
    assert {each.person for each in recordings if each.held_out} == {"3", "7"}
    assert len({(each.person, each.take, each.labels[0].label) for each in recordings}) == 324


def test_points_lie_on_the_near_side_of_the_joints(wave):
    video = CapsuleVideo(wave.joints_mm[::20], Conditions(tilt_deg=20, offset_mm=500), seed=1)
    for points, joints in zip(video.points(), video.joints_mm, strict=True):
        for joint in joints[HANDS]:
            assert np.linalg.norm(points - joint, axis=1).min() < 70
        face = points[np.linalg.norm(points - joints[HEAD], axis=1) < 130]
        assert face[:, 2].mean() < joints[HEAD, 2] - 20


def test_a_left_handed_body_raises_the_other_hand(wave):
    right, left = (
        CapsuleVideo(wave.joints_mm, Conditions(left_handed=flag)).joints_mm
        for flag in (False, True)
    )
    np.testing.assert_allclose(left[:, HANDS, 1], right[:, HANDS[::-1], 1], atol=0.1)
    assert (left[:, SHOULDERS[0], 0] > left[:, SHOULDERS[1], 0]).all()


def test_the_room_shows_the_same_body_as_the_cut_out(wave):
    video = CapsuleVideo(wave.joints_mm[30:33])
    for alone, (_, mask) in zip(video.cut_out(), video.in_room().with_masks(), strict=True):
        body = alone.depth > 0
        assert (body & mask).sum() > 0.85 * (body | mask).sum()
