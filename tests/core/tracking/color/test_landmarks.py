"""What the body, hands and head say."""

import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from benchmarks.color_scenes import read
from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import Joint
from kinetrace.core.tracking.color import ColorTracker
from kinetrace.core.tracking.color.networks import face, runtime
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.pose import detect_people, find_pose


def landmarks_of(frames):
    tracker = ColorTracker()
    return [tracker.step(frame).people[0].landmarks for frame in frames]


def after_a_pause(picture, changed):
    """The landmarks just before and after a still person's picture changes."""
    frames = [Frame(n / 5, color=each) for n, each in enumerate([picture] * 3 + [changed])]
    return landmarks_of(frames)[-2:]


@given(st.floats(-3, 3), st.floats(40, 200), st.integers(8, 56), st.integers(8, 56))
def test_a_point_of_a_patch_leads_back_to_what_it_shows(angle, side, column, row):
    places = np.mgrid[:300, :300][::-1].transpose(1, 2, 0).astype(np.float32)
    crop = Crop(150, 140, side, angle)
    point = crop.to_picture(np.array([[column, row]], np.float32), 64)[0]
    assert crop.cut(places, 64)[row, column] == pytest.approx(point, abs=0.05)


def test_leaving_out_the_mask_changes_no_other_output():
    patch = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    whole = runtime.run("pose_landmark_full", patch, (0, 1, 2, 3, 4))
    pruned = runtime.run("pose_landmark_full", patch, (0, 1, 3))
    for kept, n in zip(pruned, (0, 1, 3), strict=True):
        np.testing.assert_allclose(kept, whole[n], atol=1e-4)


def test_the_networks_print_nothing_and_leave_standard_error_open():
    program = """
import sys, numpy
from kinetrace.core.tracking.color.networks.runtime import run
run("face_landmark", numpy.zeros((192, 192, 3), "uint8"), (0, 1))
print("after", end="", file=sys.stderr)"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("", "after")


def test_the_pose_is_mediapipes_own(iri):
    # The shoulders, elbows and wrists by mediapipe 0.10.21's Pose(static_image_mode=True).
    expected = [
        [352.4, 192.5],
        [294.5, 196.7],
        [372.7, 222.6],
        [269.9, 231.9],
        [355.9, 193.1],
        [289.7, 197.1],
    ]
    picture = iri("held/stop/s5_4m")[-1].color
    crop = detect_people(picture, Crop(320, 240, 640))[0].crop
    np.testing.assert_allclose(find_pose(picture, crop).body[11:17, :2], expected, atol=1)
    np.testing.assert_allclose(
        find_pose(picture, crop, mirrored=True).body[11:17, :2], expected, atol=7
    )


@pytest.mark.parametrize("name", ["s1_1m", "s1_4m"])
def test_a_raised_hand_is_the_persons_own_left_or_right(iri, name):
    frame = iri(f"held/stop/{name}")[-1]
    for picture in (frame.color, frame.color[:, ::-1]):
        [seen] = landmarks_of([replace(frame, color=picture)])
        left, right = ~np.isnan(seen.hands[:, 0, 0])
        wrist = seen.hands[int(right), 0]
        assert left != right
        # They face the camera, so their right hand is on the picture's left.
        assert right == (wrist[0] < seen.body[Joint.NOSE, 0])
        assert seen.hands[int(right), 12, 1] < wrist[1]


def test_hanging_hands_and_a_far_face_are_left_out(iri):
    [seen] = landmarks_of(iri("held/static/s3_6m")[:1])
    assert seen.hands is None
    assert seen.head_degrees is None


def test_left_and_right_stay_put_on_a_masked_face(iri):
    bodies = np.array([seen.body for seen in landmarks_of(iri("held/random/s7_4m")[14:])])
    assert (bodies[:, Joint.LEFT_SHOULDER, 0] > bodies[:, Joint.RIGHT_SHOULDER, 0]).all()


def test_one_finger_that_moves_is_seen(iri):
    picture = iri("held/stop/s1_1m")[-1].color
    hands = landmarks_of([Frame(0, color=picture)])[0].hands
    side = int(np.isnan(hands[0, 0, 0]))
    places = np.mgrid[:480, :640][::-1].transpose(1, 2, 0).astype(np.float32)
    tip, knuckle = hands[side, [8, 6], :2]
    nearness = np.exp(-((places - tip) ** 2).sum(axis=2, keepdims=True) / 120)
    bent = cv2.remap(picture, places + nearness * 0.6 * (tip - knuckle), None, cv2.INTER_LINEAR)
    before, after = after_a_pause(picture, bent)
    steps = np.linalg.norm(after.hands[side, :, :2] - before.hands[side, :, :2], axis=1)
    assert steps.argmax() == 8
    assert steps[8] > 2


def test_a_small_tilt_of_the_head_is_seen(data):
    picture = read(data / "everyday/signs/no.mp4", end_s=0.01)[0].color
    x, y = landmarks_of([Frame(0, color=picture)])[0].body[9:11, :2].mean(axis=0).tolist()
    turned = cv2.warpAffine(picture, cv2.getRotationMatrix2D((x, y), -5, 1), (640, 480))
    tilted, head = picture.copy(), np.s_[: round(y) + 25, round(x) - 60 : round(x) + 60]
    tilted[head] = turned[head]
    before, after = after_a_pause(picture, tilted)
    assert after.head_degrees - before.head_degrees == pytest.approx((0, 0, 5), abs=2.5)


@given(st.floats(-60, 60), st.floats(-50, 50), st.floats(-50, 50))
def test_the_heads_angles_are_those_by_which_the_mesh_was_turned(yaw, pitch, roll):
    mesh = np.zeros((468, 3))
    mesh[face._LEFT, 0], mesh[face._UNDER_NOSE, 1] = 60, 40
    turn = Rotation.from_euler("YXZ", (-yaw, -pitch, roll), degrees=True)
    assert face.head_degrees(turn.apply(mesh)) == pytest.approx((yaw, pitch, roll), abs=0.01)
    nose_x, nose_y, _ = turn.apply((0, 0, -1))
    assert nose_x * yaw >= -1e-9
    assert nose_y * pitch <= 1e-9
