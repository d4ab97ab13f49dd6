import numpy as np
import pytest

from kinetrace.core.features.windows import LONGEST_S, find_windows
from kinetrace.core.representation.segments import propose_segments, trim_to_motion


def energy_of(*bursts, duration_s=20, fps=15):
    """Times and energy with these (start, end, level) bursts over a little noise."""
    times = np.arange(0, duration_s, 1 / fps)
    energy = np.full(len(times), 0.02)
    for start, end, level in bursts:
        energy[(times >= start) & (times <= end)] = level
    return times, energy


@pytest.mark.parametrize("fps", [8, 15, 30])
def test_movements_between_pauses_are_proposed(fps):
    held_in_the_middle, twitch = [(8, 9, 1), (9.4, 10, 1)], (15, 15.05, 1)
    segments = propose_segments(*energy_of((2, 4, 1), *held_in_the_middle, twitch, fps=fps))
    np.testing.assert_allclose(segments, [(2, 4), (8, 10)], atol=0.2)


def test_a_take_is_trimmed_to_its_action_without_a_stray_shuffle():
    span = trim_to_motion(*energy_of((1, 1.4, 0.3), (5, 8, 2)))
    assert span == pytest.approx((5, 8), abs=0.15)


@pytest.mark.parametrize("curve", [([], []), ([0.0], [5.0]), energy_of()])
def test_without_motion_there_is_no_segment(curve):
    assert propose_segments(*curve) == []
    assert trim_to_motion(*curve) is None


def test_there_is_no_window_while_nothing_moves():
    assert not len(find_windows(*energy_of()).starts)
    assert not len(find_windows(*energy_of((10, 12, 1))).starts)


@pytest.mark.parametrize("length_s", [0.8, 1.7, 3, 5])
def test_one_window_starts_with_the_movement(length_s):
    times, energy = energy_of((20 - length_s, 20, 1))
    assert times[find_windows(times, energy).starts].min() == pytest.approx(20 - length_s, abs=0.1)


def test_endless_motion_has_windows_of_bounded_length():
    times, energy = energy_of((0, 20, 1))
    assert times[-1] - times[find_windows(times, energy).starts].min() <= LONGEST_S
