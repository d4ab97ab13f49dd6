"""Who is found, and under which number."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.color_scenes import CONDITIONS, looped, noisy, passer_by, read, side_by_side, under
from kinetrace.core.frame import Frame
from kinetrace.core.people import EVERYBODY, Problem, Scope, Zone
from kinetrace.core.tracking.color import Aids, ColorTracker
from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.networks import runtime


def follow(frames, aids=None, scope=EVERYBODY):
    tracker = ColorTracker(aids)
    return [tracker.step(frame, scope) for frame in frames]


def numbers(scenes):
    return [[person.number for person in scene.people] for scene in scenes]


def held(picture, seconds):
    return [Frame(n / 10, color=picture) for n in range(round(10 * seconds))]


@pytest.fixture
def runs(monkeypatch):
    """Grows by one whenever a network runs."""
    calls, run = [], runtime._Interpreter.run
    monkeypatch.setattr(runtime._Interpreter, "run", lambda *given: calls.append(1) or run(*given))
    return calls


@pytest.mark.parametrize(
    ("name", "start_s", "legs_visible"),
    [
        ("everyday/desk.mp4", 0, False),
        ("everyday/home-3-15.mp4", 0, False),
        ("everyday/home-1-16.mp4", 0, False),
        ("everyday/walking.mp4", 0, True),
        ("iri-gestures/held/left/s9_6m.mp4", 0, None),
        ("iri-gestures/held/right/s1_6m.mp4", 0, True),
        ("iri-gestures/moving/slowdown/s1_1m.mp4", 0.9, False),
        ("everyday/visitors.mp4", 12, False),
    ],
)
def test_one_person_is_found_in_a_first_frame(data, name, start_s, legs_visible):
    [scene] = follow(read(data / name, start_s, start_s + 0.1)[:1])
    [person] = scene.people
    assert legs_visible in (None, person.legs_visible)


def test_the_mask_and_distance_fit_the_person(data):
    [scene] = follow(read(data / "utd-mhad-rgb/a3_s1_t1_color.mp4", end_s=0.01))
    assert Box.of(scene.people[0].mask) == pytest.approx((70, 34, 91, 114), abs=4)
    assert 2400 < scene.people[0].distance_mm < 3400  # The depth clip has them at 2.9 m


def test_legs_and_furniture_are_not_further_people(iri):
    for name in ("held/static/s7_4m", "held/right/s1_6m"):
        assert numbers(follow(held(iri(name)[2].color, 1.6))) == [[1]] * 16


def test_nobody_is_found_at_an_empty_desk(data):
    desk = cv2.imread(str(min((data / "formats/tum/rgb").iterdir())))[..., ::-1].copy()
    assert not any(numbers(follow(under(CONDITIONS["lamp switched"], held(desk, 6)))))


def test_a_visit_ends_and_the_next_has_a_new_number(data):
    scenes = follow(read(data / "everyday/visitors.mp4", 18, 24))
    assert numbers(scenes[:12]) == [[1]] * 12
    assert all(not scene.people and not scene.hidden for scene in scenes[30:44])
    assert numbers(scenes[-4:]) == [[2]] * 4


def test_a_runner_is_followed_across_and_let_go(data):
    scenes = follow(read(data / "kth/person07_running_d3_uncomp.avi", end_s=2.8)[::2])
    assert numbers(scenes[7:17]) == [[1]] * 10
    assert scenes[7].people[0].centre_px[0] - scenes[16].people[0].centre_px[0] > 60
    assert not any(numbers(scenes[23:]))


def test_movement_finds_someone_without_the_face_detector(data):
    frames = read(data / "everyday/walking.mp4", end_s=1.4)[::2]
    assert numbers(follow(frames, Aids(face=False)))[-3:] == [[1]] * 3


@pytest.mark.parametrize("name", ["subject1-fall-13", "subject3-fall-19"])
def test_the_mask_follows_a_fall_to_the_floor(data, name):
    scenes = follow(read(data / f"gmdcsa24/{name}.mp4", end_s=4)[::3])
    assert all({p.number for p in scene.people} | scene.hidden == {1} for scene in scenes)
    assert Box.of(scenes[0].people[0].mask).top < 20
    assert Box.of(scenes[-1].people[0].mask).top > 65


@pytest.fixture
def four(iri):
    return side_by_side([iri(f"moving/greeting/s{n}_4m")[-6:] for n in (1, 3, 5, 7)], 180)


def test_four_people_side_by_side_keep_their_places(four):
    places = [{p.number: p.centre_px[0] // 180 for p in scene.people} for scene in follow(four)]
    assert sorted(places[1].values()) == [0, 1, 2, 3]
    assert places[1:] == places[1:2] * 5


def test_those_outside_the_scope_cost_less(four, runs):
    follow(four)
    everybody = len(runs)
    follow(four, scope=Scope(zone=Zone(right=0.25)))
    assert len(runs) - everybody < 0.8 * everybody


def test_someone_who_is_passed_in_front_is_hidden_and_keeps_their_number(iri):
    passing = passer_by(iri("held/static/s5_4m")[0].color, 200)
    scenes = follow(under(passing, looped(iri("held/static/s7_4m"), 2.3, 10)))
    before, after = (
        [p.number for p in sorted(scene.people, key=lambda p: p.centre_px)]
        for scene in (scenes[3], scenes[-1])
    )
    assert sorted(before) == [1, 2]
    assert after == before[::-1]
    assert any(scene.hidden for scene in scenes)


def test_a_still_person_needs_hardly_any_network(iri, runs):
    tracker = ColorTracker()
    for frame in under(noisy, held(iri("held/static/s5_1m")[0].color, 5)):
        if frame.time == 2:
            runs.clear()
        assert len(tracker.step(frame).people) == 1
    assert len(runs) <= 4


def test_a_stall_keeps_a_number_and_another_video_does_not(iri):
    picture = iri("held/static/s5_1m")[0].color
    frames = [Frame(time, color=picture) for time in (0, 1, 9)]
    frames.append(Frame(9.1, color=picture[:, 80:]))
    assert numbers(follow(frames)) == [[1], [1], [2], [3]]


@pytest.mark.parametrize("size", [(1, 1), (2, 700), (481, 3), (33, 900), (97, 131), (720, 1280)])
def test_black_white_and_noise_of_any_size_show_nobody(size):
    tracker, rng = ColorTracker(), np.random.default_rng(0)
    for n, (low, high) in enumerate([(0, 1), (255, 256), (0, 256), (0, 256), (0, 256)]):
        picture = rng.integers(low, high, (*size, 3), dtype=np.uint8)
        assert tracker.step(Frame(n * 0.3, color=picture)).problem is Problem.NOBODY


def test_a_large_picture_gives_the_same_landmarks_larger(iri):
    frame = iri("held/stop/s5_4m")[-1]
    large = replace(frame, color=cv2.resize(frame.color, None, fx=3, fy=3))
    small, big = (follow([each])[0].people[0].landmarks.body[11:17, :2] for each in (frame, large))
    assert np.abs(big / 3 - small).mean() < 2


def test_trackers_on_two_threads_do_not_disturb_each_other(iri):
    def bodies(frames):
        return [scene.people[0].landmarks.body for scene in follow(frames)]

    clips = [iri(f"moving/greeting/{name}")[-4:] for name in ("s1_1m", "s3_4m")]
    with ThreadPoolExecutor(2) as pool:
        np.testing.assert_array_equal(list(pool.map(bodies, clips)), [*map(bodies, clips)])
