"""Smoothing, the pointer and taught sliders."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.errors import KinetraceError
from kinetrace.core.models.slider import Slider, pose_features
from kinetrace.core.recognition.pointing import Pointer
from kinetrace.core.smoothing import OneEuroFilter
from tests.app.outputs.people import landmarks


def arm_at(degrees, **more):
    """From hanging down at 0, out to the side, to straight up at 180."""
    turn = math.radians(degrees)
    return pose_features(landmarks((1.3 * math.sin(turn), -1.3 * math.cos(turn)), **more))


@given(st.lists(st.floats(-100, 100), min_size=2, max_size=30), st.floats(0, 5))
def test_the_filter_is_the_papers(positions, beta):
    one_euro, value, speed = OneEuroFilter(1.0, beta), positions[0], 0.0

    def alpha(cutoff_hz):
        return 1 / (1 + 15 / (2 * math.pi * cutoff_hz))

    for number, position in enumerate(positions):
        speed = alpha(1) * 15 * (position - value) + (1 - alpha(1)) * speed
        value += alpha(1 + beta * abs(speed)) * (position - value)
        assert one_euro.step(number / 15, np.array([position])) == pytest.approx([value], abs=1e-6)


def test_a_point_that_was_unknown_comes_back_without_gliding():
    one_euro = OneEuroFilter(0.1, 0)
    rows = [[0, 0], [math.nan, 0], [9, 9]]
    *_, unknown, back = (
        one_euro.step(n / 15, np.array(row)[:, None]) for n, row in enumerate(rows)
    )
    assert math.isnan(unknown[0, 0]) and back[0, 0] == 9 and back[1, 0] < 1


def test_a_trembling_hand_holds_the_pointer_and_clicks_once_but_a_lowered_one_never():
    pointer, tremor = Pointer(dwell_s=1), np.random.default_rng(0).normal(0, 0.01, (150, 2))
    aims = [*np.linspace((0.2, 0.2), (0.6, 0.7), 8), *(tremor + np.array([0.6, 0.7]))]
    aims += [np.array([0.6, -0.1])] * 40 + [np.array([0.6, -0.4])] * 40
    places, clicks = zip(*(pointer.step(n / 15, aim) for n, aim in enumerate(aims)), strict=True)
    assert np.ptp(places[30:158], axis=0).max() < 0.01
    assert places[157] == pytest.approx((0.6, 0.3), abs=0.015)
    assert (sum(clicks), places[-1]) == (1, None)


def test_a_slider_fills_in_between_its_poses_wherever_one_stands_and_whatever_the_other_arm_does():
    slider = Slider.fit(np.array([arm_at(0), arm_at(90), arm_at(180)]), [0, 80, 100])
    elsewhere = {"left": (-1, 0.5), "middle": (100, 300), "width_px": 40}
    values = [slider.read(arm_at(degrees, **elsewhere)) for degrees in range(0, 181, 15)]
    assert values[::3] == pytest.approx([0, 40, 80, 90, 100], abs=7)
    assert values == sorted(values)
    assert slider.read(np.full(24, np.nan)) is None


@pytest.mark.parametrize(("values", "cause"), [((1, 1), "different numbers"), ((0, 1), "the same")])
def test_poses_that_cannot_make_a_slider_are_explained(values, cause):
    with pytest.raises(KinetraceError, match=cause):
        Slider.fit(np.array([arm_at(90), arm_at(91)]), values)
