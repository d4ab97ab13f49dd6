from itertools import islice

import cv2
import numpy as np
import pytest

from benchmarks.color_scenes import CONDITIONS, noisy, under, waist_up
from kinetrace.core.frame import Frame
from kinetrace.core.people import Problem
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.representation.samples import REST_ENERGY
from kinetrace.core.tracking.color import ColorTracker
from kinetrace.core.tracking.color.box import Box
from kinetrace.devices import open_source


def read(path, count=None):
    with open_source(path) as source:
        return list(islice(source, count))


def follow(frames):
    tracker = ColorTracker()
    return [next(iter(tracker.step(frame).people), None) for frame in frames]


def held(picture, seconds):
    return [Frame(n / 15, color=picture) for n in range(round(15 * seconds))]


@pytest.fixture(scope="module")
def wave(data):
    return read(data / "utd-mhad-rgb/a3_s1_t1_color.mp4")


def test_a_face_confirms_someone_in_the_first_frame(wave):
    [person] = follow(wave[:1])
    assert Box.of(person.mask) == pytest.approx((70, 34, 91, 114), abs=4)
    assert person.legs_visible


def test_someone_seated_close_is_kept_and_has_no_legs(data):
    people = follow(read(data / "formats/chalearn/00001.M.avi", 80))
    assert {(person.track, person.legs_visible) for person in people} == {(1, False)}


def test_a_gesture_lies_at_the_same_place_from_near_and_far(wave):
    def middle_of_motion(frames):
        points = np.vstack([person.points_mm for person in follow(frames)])
        return np.average(points[:, :2], axis=0, weights=-points[:, 2])

    assert middle_of_motion(under(waist_up, wave)) == pytest.approx(middle_of_motion(wave), abs=90)


@pytest.mark.parametrize("name", ["subject1-fall-13"])
def test_the_outline_follows_a_fall_to_the_floor(data, name):
    people = follow(read(data / f"gmdcsa24/{name}.mp4"))
    assert {person.track for person in people} == {1}
    assert Box.of(people[0].mask).top < 20
    assert Box.of(people[-1].mask).top > 65


def test_a_runner_is_followed_across_and_let_go(data):
    people = follow(read(data / "kth/person07_running_d3_uncomp.avi", 70))
    assert all(people[14:34])
    assert people[14].centre_px[0] - people[33].centre_px[0] > 60
    assert not any(people[46:])


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_still_person_is_kept_and_makes_no_motion(wave, condition):
    recognizer = Recognizer(None)
    frames = under(CONDITIONS[condition], under(noisy, held(wave[0].color, 5.5)))
    steps = [recognizer.step(frame) for frame in frames]
    assert {step.sighting.person.track for step in steps} == {1}
    assert max(step.energy for step in steps) < REST_ENERGY


def test_nobody_is_found_at_an_empty_desk(data):
    desk = cv2.imread(str(min((data / "formats/tum/rgb").iterdir())))[..., ::-1].copy()
    assert not any(follow(under(CONDITIONS["lamp switched"], held(desk, 6))))


def test_repeated_pictures_do_not_make_a_movement_stutter(wave):
    doubled = [Frame(n / 15, color=wave[n // 2 * 2].color) for n in range(24)]
    assert all(person.points_mm[:, 2].min() < 0 for person in follow(doubled)[12:])


def test_a_gap_or_a_new_size_starts_a_new_track(wave):
    picture = wave[0].color
    frames = [Frame(0, color=picture), Frame(5, color=picture), Frame(5.1, color=picture[:, 80:])]
    assert [person.track for person in follow(frames)] == [1, 2, 3]


@pytest.mark.parametrize("size", [(1, 1), (2, 700), (481, 3), (97, 131), (720, 1280)])
def test_black_white_and_noise_of_any_size_show_nobody(size):
    tracker, rng = ColorTracker(), np.random.default_rng(0)
    for n, (low, high) in enumerate([(0, 1), (255, 256), (0, 256), (0, 256), (0, 256)]):
        picture = rng.integers(low, high, (*size, 3), dtype=np.uint8)
        assert tracker.step(Frame(n * 0.3, color=picture)).problem is Problem.NOBODY
