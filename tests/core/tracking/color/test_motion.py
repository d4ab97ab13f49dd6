"""The points from which the motion history is made."""

import numpy as np
import pytest

from benchmarks.color_scenes import CONDITIONS, noisy, read, side_by_side, under, waist_up
from kinetrace.core.frame import Frame
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.representation.samples import REST_ENERGY
from kinetrace.core.tracking.color import ColorTracker


@pytest.fixture(scope="module")
def wave(data):
    return read(data / "utd-mhad-rgb/a3_s1_t1_color.mp4")[:24]


def follow(frames):
    tracker = ColorTracker()
    return [tracker.step(frame).people for frame in frames]


def test_a_gesture_lies_at_the_same_place_from_near_and_far(wave):
    def middle_of_motion(frames):
        points = np.vstack([person.points_mm for [person] in follow(frames)])
        return np.average(points[:, :2], axis=0, weights=-points[:, 2])

    assert middle_of_motion(under(waist_up, wave)) == pytest.approx(middle_of_motion(wave), abs=90)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_still_person_is_kept_and_makes_no_motion(wave, condition):
    recognizer = Recognizer(None)
    # Both the exposure and the lamp change within these times.
    still = [Frame(3 + n / 15, color=wave[0].color) for n in range(26)]
    steps = [recognizer.step(frame) for frame in under(CONDITIONS[condition], under(noisy, still))]
    assert {tuple(person.number for person in step.people) for step in steps} == {(1,)}
    assert max(step.energy for step in steps) < REST_ENERGY


def test_repeated_pictures_do_not_make_a_movement_stutter(wave):
    doubled = [Frame(n / 15, color=wave[n // 2 * 2].color) for n in range(8, 24)]
    assert all(person.points_mm[:, 2].min() < 0 for [person] in follow(doubled)[6:])


def test_a_neighbours_wave_is_not_ones_own_motion(iri):
    waving = iri("moving/greeting/s1_4m")[-8:]
    still = [Frame(frame.time, color=waving[0].color) for frame in waving]
    moved = np.zeros(2)
    for people in follow(side_by_side([still, waving], 170)):
        for person in people:
            moved[int(person.centre_px[0] > 170)] += np.count_nonzero(person.points_mm[:, 2])
    assert moved[0] < 0.1 * moved[1]


def test_a_throw_reaches_towards_the_camera_in_the_estimated_views(data):
    frames = read(data / "utd-mhad-rgb/a5_s3_t1_color.mp4")[:32]
    recognizer = Recognizer(None)
    front, side, top = [recognizer.step(frame) for frame in frames][-1].projections > 0
    np.testing.assert_array_equal(side.any(axis=1), front.any(axis=1))
    np.testing.assert_array_equal(top.any(axis=0), front.any(axis=0))
    layers = np.flatnonzero(side.any(axis=0))
    assert 400 < (32 - layers.min()) * 36 < 950
    assert layers.max() < 38
