import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.representation.motion.jitter import DEBOUNCE_S, JitterFilter, jitter_radius_px

HOME, AWAY = (0.0, 0.0), (80.0, 0.0)


def anchors(centres, fps=30):
    jitter = JitterFilter()
    return [jitter.step(n / fps, centre, 50) for n, centre in enumerate(centres)]


@pytest.mark.parametrize(
    ("shape", "radius_px"), [((900, 1200), 100), ((1200, 900), 100), ((480, 640, 3), 53.33)]
)
def test_the_radius_scales_with_the_frame(shape, radius_px):
    assert jitter_radius_px(100, shape) == pytest.approx(radius_px, abs=0.01)


@given(st.lists(st.tuples(st.floats(-35, 35), st.floats(-35, 35)), max_size=60))
def test_the_anchor_holds_inside_the_dead_band(centres):
    assert set(anchors([HOME, *centres])) == {HOME}


def test_brief_excursions_do_not_add_up():
    assert set(anchors([HOME, AWAY, AWAY] * 30)) == {HOME}


@pytest.mark.parametrize("fps", [10, 30, 60])
def test_the_anchor_follows_after_the_same_time_at_any_frame_rate(fps):
    followed_s = (anchors([HOME] + [AWAY] * fps, fps).index(AWAY) - 1) / fps
    assert DEBOUNCE_S - 1e-9 <= followed_s <= DEBOUNCE_S + 1 / fps + 1e-9
