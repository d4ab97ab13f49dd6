"""Frames that no working camera would deliver."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.people import Problem
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.devices.simulation import SimulatedSource

LENS = Intrinsics.pinhole(320, 288, 252)


@pytest.fixture(scope="module")
def frames():
    return list(islice(SimulatedSource(lens=LENS, color=False), 70))


@pytest.mark.parametrize("value", [0, 65535, 40, 300, 2000])
@pytest.mark.parametrize("start", [0, 10])
def test_a_spell_of_even_frames_shows_nobody_and_is_got_over(frames, value, start):
    tracker = DepthTracker()
    for number, frame in enumerate(frames):
        if start <= number < start + 10:
            scene = tracker.step(replace(frame, depth=np.full_like(frame.depth, value)))
            assert not scene.people
            assert scene.problem == (Problem.TOO_CLOSE if value == 300 else Problem.NOBODY)
        else:
            scene = tracker.step(frame)
        assert scene.scale_doubt is None
    assert 0.4 < len(scene.people[0].points_mm) * scene.people[0].spacing_mm ** 2 / 1e6 < 0.9


@pytest.mark.parametrize("lens", [LENS, Intrinsics.pinhole(640, 576, 504)])
def test_a_change_of_size_starts_a_new_track_of_the_same_body(frames, lens):
    tracker = DepthTracker()
    before = tracker.step(frames[0]).people[0]
    larger = frames[1].depth.repeat(2, 0).repeat(2, 1)
    after = tracker.step(Frame(frames[1].time, larger, intrinsics=lens)).people[0]
    assert after.track != before.track
    np.testing.assert_allclose(after.points_mm.mean(0), before.points_mm.mean(0), atol=40)


@pytest.mark.parametrize(
    "time_of", [lambda _: 0.0, lambda n: -n / 30, lambda n: n * 1e6, lambda _: np.nan]
)
def test_odd_times_do_not_lose_the_person(frames, time_of):
    tracker = DepthTracker()
    people = [tracker.step(replace(one, time=time_of(n))).people[0] for n, one in enumerate(frames)]
    assert len({person.track for person in people}) == 1


@given(
    size=st.tuples(st.integers(1, 300), st.integers(1, 300)),
    block_px=st.sampled_from([1, 5, 30]),
    highest=st.sampled_from([2, 900, 4000, 65535]),
    hole_share=st.sampled_from([0, 0.3, 0.9]),
    seed=st.integers(0, 1000),
)
def test_noise_of_any_size_gives_finite_points_or_nobody(size, block_px, highest, hole_share, seed):
    random, tracker = np.random.default_rng(seed), DepthTracker()
    for number in range(8):
        blocks = random.integers(0, highest, size, endpoint=True) * (
            random.random(size) >= hole_share
        )
        depth = blocks[np.ix_(*(np.arange(side) // block_px for side in size))].astype(np.uint16)
        scene = tracker.step(Frame(number / 10, depth, intrinsics=Intrinsics.pinhole(*size[::-1])))
        assert scene.problem or scene.people
        assert all(np.isfinite(person.points_mm).all() for person in scene.people)
