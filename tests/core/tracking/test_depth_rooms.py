"""The tracker in generated rooms, where every pixel's owner is known."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.finding import SCENARIOS, USUAL, Score, acting, beside, clip
from kinetrace.core.people import Problem
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.devices import open_source
from kinetrace.devices.simulation.performer.figure import Figure
from kinetrace.devices.simulation.performer.pose import STANDING
from staging import Clip, Visitor, empty_room, stage, stand_about

pytestmark = pytest.mark.usefixtures("data")


def follow(frames):
    tracker = DepthTracker()
    return [tracker.step(frame) for frame in frames]


@pytest.mark.parametrize("name", [name for name in SCENARIOS if not name.startswith("empty")])
def test_the_person_alone_is_followed(name):
    score = Score()
    scenes = score.add(SCENARIOS[name](5).with_masks())
    assert np.mean(score.found) > 0.97
    assert np.mean(score.overlaps) > 0.9
    assert name == "visitor in front" or not any(score.false)
    assert len({person.number for scene in scenes for person in scene.people}) == 1 + (
        name.startswith("visitor")
    )
    assert (score.tracks[0] > 1) == (name == "camera knocked")


@pytest.mark.parametrize("seed", range(6))
def test_an_empty_room_holds_nobody(seed):
    conditions = replace(USUAL, chair_moves_at_s=0.5, knock_at_s=2.5, tilt_deg=3 * seed)
    for scene in follow(empty_room(4, conditions, seed)):
        assert (scene.people, scene.problem) == ((), Problem.NOBODY)
        assert scene.scale_doubt is None


@pytest.mark.parametrize("tilt_deg", [-20, 20])
def test_points_are_level_and_steady(tilt_deg):
    def outline(tilt_deg):
        conditions = replace(USUAL, tilt_deg=tilt_deg, distance_mm=2400, camera_height_mm=None)
        people = [one.people[0] for one in follow(stand_about(clip(1, 0), 3, conditions, 0, False))]
        assert len({(person.track, person.legs_visible) for person in people}) == 1
        assert all(11 < person.spacing_mm < 24 for person in people)
        points = people[-1].points_mm
        return np.degrees(np.arctan(np.polyfit(points[:, 1], points[:, 2], 1)[0]))

    assert outline(tilt_deg) == pytest.approx(outline(0), abs=3)


@pytest.mark.parametrize("seed", range(4))
def test_the_floor_is_no_part_of_someone_seen_from_ankle_height(seed):
    score = Score()
    score.add(stand_about(clip(1, 0), 1, replace(USUAL, tilt_deg=-15), seed, False).with_masks())
    assert min(score.overlaps) > 0.96


@pytest.mark.parametrize(
    ("name", "visible"),
    [("waist up", False), ("behind a desk", False), ("seated at first", True), ("jumping", True)],
)
def test_legs_are_judged_steadily(name, visible):
    people = [person for scene in follow(SCENARIOS[name](1)) for person in scene.people]
    assert {person.legs_visible for person in people} == {visible}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({}, None),
        ({"distance_mm": 1400, "camera_height_mm": 1400}, Problem.PARTLY_OUT),
        ({"offset_mm": 1380}, Problem.PARTLY_OUT),
        ({"distance_mm": 700, "camera_height_mm": 1480}, Problem.TOO_CLOSE),
    ],
)
def test_problems_are_named(changes, problem):
    recording = stand_about(clip(1, 0), 1, replace(USUAL, **changes), restless=False)
    assert follow(recording)[-1].people[0].problem == problem


def test_a_passer_by_does_not_eat_into_the_points():
    conditions = replace(USUAL, visitor=Visitor.IN_FRONT)
    scenes = follow(stand_about(clip(1, 0), 9, conditions, 0, False))
    seen = [person for scene in scenes for person in scene.people if person.number == 1]
    assert min(person.mask.sum() for person in seen) < 0.4 * seen[0].mask.sum()
    assert min(len(person.points_mm) for person in seen) > 0.85 * len(seen[0].points_mm)


def msr_clip(data, name):
    with open_source(data / f"msr-action3d/{name}_sdepth.mat") as source:
        return Clip.from_frames(list(source), name)


@pytest.mark.parametrize("take", [2, 3])
def test_a_chest_that_swings_over_the_legs_is_not_taken_for_a_passer_by(data, take):
    golf_swing = msr_clip(data, f"a19_s01_e0{take}")
    score = Score()
    score.add(stage([golf_swing], replace(USUAL, distance_mm=3000), take).with_masks())
    assert all(score.found)
    assert min(score.overlaps) > 0.8


@pytest.mark.parametrize("person", [1, 3, 5, 9])
def test_a_small_body_is_found_before_it_moves(data, person):
    wave = msr_clip(data, f"a01_s0{person}_e01")
    recording = stand_about(wave, 1.5, replace(USUAL, body_scale=0.7), person, restless=False)
    assert follow(recording)[-1].people[0]


def test_a_bust_that_is_taken_for_a_person_keeps_nobody_out():
    bust = Figure().posed(dict(STANDING)).moved((950, -550, 500))
    score = Score()
    score.add(beside(lambda _: bust, acting(enters=True, wall_gap_mm=1800))(1).with_masks())
    assert all(score.found[8:])


def test_a_noisy_stereo_camera_is_not_taken_for_a_knocked_one():
    random = np.random.default_rng(0)

    def wobbled(frame):
        blotches = cv2.GaussianBlur(random.standard_normal(frame.depth.shape), (0, 0), 3)
        z = frame.depth.astype(float)
        return replace(frame, depth=(z + blotches / blotches.std() * 4e-6 * z**2).astype("u2"))

    score = Score()
    score.add((wobbled(frame), mask) for frame, mask in acting(enters=True)(0).with_masks())
    assert np.mean(score.found) > 0.97
    assert score.tracks == [1]
