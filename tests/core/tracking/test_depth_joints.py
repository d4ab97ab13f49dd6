"""Joints in depth, on real clips of held-out people and on a make of body never trained on."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.joints import Finder, moving_hand_errors_mm, real_trials
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Intrinsics, ray_table
from kinetrace.core.landmarks import Joint
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.core.tracking.depth.joints import LANDMARK_ROWS, JointTracker, as_landmarks
from kinetrace.core.tracking.depth.joints.layout import HAND, HEAD, JOINT_COUNT, OTHER_SIDE
from kinetrace.core.tracking.depth.joints.weights import bundled_weights, load_weights, save_weights
from kinetrace.devices import open_source
from kinetrace.devices.simulation.scene.mesh import rotation
from staging import Conditions
from staging.beads import bead_points
from staging.capsules import CapsuleVideo
from staging.paired_clips import paired_clips
from staging.skeletons import ANKLES, HANDS, KNEES, UPPER_BODY

SPACING_MM = 17.0
# An elbow and a hand of the left arm, from between the shoulders: out, up and back.
ARMS = {
    "hanging": ((215, -260, 0), (240, -580, -60)),
    "raised": ((380, -130, -60), (400, 190, -120)),
    "out": ((440, 0, 0), (760, 0, -20)),
    "overhead": ((230, 260, -30), (170, 570, -50)),
    "pushing": ((200, -90, -250), (170, 20, -550)),
    "before the chest": ((240, -240, -90), (40, -120, -300)),
    "before the face": ((190, -130, -230), (50, 160, -250)),
    "across": ((130, -120, -240), (-180, -60, -330)),
}


def posed(left="hanging", right="hanging", size=1.0, turn_deg=0.0):
    sides = []
    for name, outwards in ((left, 1), (right, -1)):
        elbow, hand = np.array(ARMS[name], float)
        arm = [(175, 0, 0), elbow, hand + 0.24 * (elbow - hand), hand]
        leg = [(85, -450, 0), (95, -880, 0), (100, -1290, 20)]
        sides.append(np.array([*arm, *leg]) * (outwards, 1, 1))
    joints = np.vstack([[(0, 240, -10), (0, 70, 0), (0, -400, 0)], *sides])
    return size * joints @ rotation(1, turn_deg).T + (0, 300, 2600)


def follow(poses, girth=1.0, lowest_mm=-np.inf):
    random, tracker = np.random.default_rng(0), JointTracker()
    clouds = (bead_points(pose, girth, SPACING_MM, random) for pose in poses)
    return np.array([tracker.step(c[c[:, 1] > lowest_mm], SPACING_MM, 1 / 15) for c in clouds])


def errors_mm(joints, pose):
    return np.linalg.norm(joints[..., :3] - pose[..., UPPER_BODY, :], axis=-1)


@pytest.mark.parametrize("arm", ARMS)
@pytest.mark.parametrize("size", [1.0, 0.7])
def test_each_arm_is_found_on_its_own_side(arm, size):
    for pose in (posed(left=arm, size=size), posed(right=arm, size=size)):
        joints = follow([pose] * 3, girth=size**0.7)[-1]
        assert errors_mm(joints, pose).max() < 100
        assert joints[HAND : HAND + 2, 3].min() > 0.5


@pytest.mark.parametrize("arm", ["raised", "out", "overhead", "pushing", "before the chest"])
@pytest.mark.parametrize("turn_deg", [0, -40, 40])
def test_both_hands_are_found_on_a_turned_body(arm, turn_deg):
    pose = posed(arm, arm, turn_deg=turn_deg)
    assert errors_mm(follow([pose] * 3)[-1], pose)[HAND : HAND + 2].max() < 100


def test_a_seated_body_keeps_its_knees_for_knees():
    pose = posed("raised")
    pose[KNEES] += (0, 400, -420)
    pose[ANKLES] += (0, 400, -420)
    assert errors_mm(follow([pose] * 3)[-1], pose).max() < 100


def test_a_hand_under_a_desk_is_low_and_unseen():
    pose = posed("raised")
    joints = follow([pose] * 10, lowest_mm=-30)
    assert errors_mm(joints, pose)[:, HAND].max() < 100
    assert joints[:, HAND, 3].min() > 0.5 > joints[:, HAND + 1, 3].max()
    assert joints[:, HAND + 1, 1].max() < -30


@pytest.mark.parametrize("arm", ARMS)
def test_a_still_body_has_still_joints(arm):
    joints = follow([posed(arm)] * 25)[5:, :, :3]
    assert np.linalg.norm(joints - joints.mean(axis=0), axis=2).max() < 35


def test_a_fast_hand_is_followed_without_lag():
    poses = np.linspace(posed("out"), posed("overhead"), 5)
    poses = np.concatenate([poses[:1].repeat(5, axis=0), poses])
    assert errors_mm(follow(poses), poses)[:, HAND].max() < 80


def test_a_mirrored_body_gives_mirrored_joints():
    points = bead_points(posed("across", "overhead"), 1.0, SPACING_MM, np.random.default_rng(0))
    one, other = (JointTracker().step(points * (x, 1, 1), SPACING_MM, 1 / 15) for x in (1, -1))
    np.testing.assert_allclose(other[OTHER_SIDE, :3] * (-1, 1, 1), one[:, :3], atol=40)


@given(st.integers(0, 3000), st.floats(1, 6000), st.floats(0.5, 300), st.floats(0, 10))
def test_any_points_give_finite_joints_or_none(count, spread_mm, spacing_mm, elapsed_s):
    random, tracker = np.random.default_rng(count), JointTracker()
    for _ in range(2):
        joints = tracker.step(random.normal(2000, spread_mm, (count, 3)), spacing_mm, elapsed_s)
        if joints is not None:
            assert np.isfinite(joints).all()
            assert ((joints[:, 3] >= 0) & (joints[:, 3] <= 1)).all()


@pytest.mark.parametrize("distortion", [(), (0.2, -0.1, 0.001, 0.002, 0.0)])
def test_landmarks_fall_on_the_pixels_that_the_joints_came_from(distortion):
    lens = replace(Intrinsics.pinhole(320, 240), distortion=distortion)
    columns, rows = np.random.default_rng(0).integers((20, 20), (300, 220), (JOINT_COUNT, 2)).T
    seen = np.c_[ray_table(lens)[rows, columns] * (1, -1), np.ones(JOINT_COUNT)] * 2000
    level = (rotation(0, 20) @ rotation(2, 5)).astype(np.float32)
    joints = np.c_[seen @ level.T, np.ones(JOINT_COUNT)].astype(np.float32)
    landmarks = as_landmarks(joints, level, lens)
    np.testing.assert_allclose(landmarks.body[LANDMARK_ROWS, :2], np.c_[columns, rows], atol=0.1)
    np.testing.assert_array_equal(landmarks.body_mm[Joint.RIGHT_INDEX], joints[HAND + 1, :3])
    assert np.isnan(landmarks.body[Joint.LEFT_KNEE, :3]).all()
    assert landmarks.body[Joint.LEFT_KNEE, 3] == 0


def test_the_tracker_gives_landmarks_in_a_room_seen_from_above():
    pose = posed(right="raised")
    video = CapsuleVideo(np.tile(pose, (12, 1, 1)), Conditions(fps=15, tilt_deg=15))
    tracker = DepthTracker()
    landmarks = [tracker.step(frame) for frame in video.in_room()][-1].people[0].landmarks
    true_mm = video.joints_mm[-1]
    assert errors_mm(landmarks.body_mm[LANDMARK_ROWS], true_mm).max() < 100
    viewpoint = video.conditions.viewpoint
    true_px = viewpoint.project(true_mm[HANDS] + np.float32([0, viewpoint.height_mm, 0]))
    found_px = landmarks.body[[Joint.LEFT_INDEX, Joint.RIGHT_INDEX]]
    np.testing.assert_allclose(found_px[:, :2], true_px[:, :2], atol=8)


def test_held_out_peoples_moving_hands_are_near_the_kinects(data):
    trials = [real_trials(clip, Finder())[0] for clip in paired_clips(data, {"3", "7"})[::11]]
    errors = moving_hand_errors_mm(trials)
    assert (errors < 100).mean() > 0.8
    assert np.median(errors) < 60


def test_a_ragged_cut_out_waves_its_right_hand_above_its_head(data):
    tracker = DepthTracker()
    with open_source(data / "msr-action3d" / "a01_s02_e01_sdepth.mat") as source:
        bodies = [tracker.step(frame).people[0].landmarks.body_mm for frame in source]
    heights = np.array(bodies)[:, LANDMARK_ROWS, 1]
    above_head = heights[:, HAND : HAND + 2] - heights[:, HEAD, None]
    assert above_head[:, 0].max() < -500
    assert (above_head[:, 1] > 0).mean() > 0.25


def test_weights_survive_their_file_and_other_versions_are_refused(tmp_path):
    weights = bundled_weights()._replace(limbs=bundled_weights().neck)  # The smaller, for speed
    save_weights(weights, tmp_path / "joints.npz")
    for saved, loaded in zip(weights, load_weights(tmp_path / "joints.npz"), strict=True):
        assert all(map(np.array_equal, saved, loaded, strict=True))
    np.savez(tmp_path / "later.npz", version=2)
    with pytest.raises(KinetraceError, match="another version"):
        load_weights(tmp_path / "later.npz")
