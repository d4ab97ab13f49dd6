"""The rules, on a block whose size and place are known exactly."""

import numpy as np
import pytest

from kinetrace.core.events import EVENT_PREFIX
from kinetrace.core.people import Person
from kinetrace.core.recognition.posture.reader import PostureReader
from tests.core.representation.bodies import SPACING_MM, board

STANDING = {"x": 0, "z": 4000, "bottom": 0, "top": 1700, "width": 480}
CAMERA_HEIGHT_MM = 1200
FOCAL_PX = 144

both_kinds = pytest.mark.parametrize("is_flat", [False, True], ids=["depth", "flat"])


def block(x, z, bottom, top, width, legs_visible=True):
    rows, columns = np.ogrid[:120, :160]
    across, up = (columns - 80) * z / FOCAL_PX, CAMERA_HEIGHT_MM - (rows - 60) * z / FOCAL_PX
    mask = (abs(across - x) < width / 2) & (up > bottom) & (up < top)
    points = board(x - width / 2, x + width / 2, bottom, top, z)
    return Person(points, SPACING_MM, mask, (0, 0), legs_visible, 1)


def changes(is_flat, *keyframes, fps=15, start=None, legs_visible=True):
    """The events of a block that stands for a second, then passes through (time, changes)."""
    first = STANDING | (start or {})
    keyframes = [(1, {}), *keyframes]
    times, reader = [time for time, _ in keyframes], PostureReader(is_flat)
    events = []
    for time in np.arange(0, times[-1] + 1.5, 1 / fps):
        shape = {
            name: np.interp(time, times, [changed.get(name, usual) for _, changed in keyframes])
            for name, usual in first.items()
        }
        events.append(reader.step(time, block(**shape, legs_visible=legs_visible)))
    return " ".join(event.label.removeprefix(EVENT_PREFIX) for event in events if event)


@both_kinds
@pytest.mark.parametrize("fps", [5, 10, 15])
@pytest.mark.parametrize(("speed_mm_s", "word"), [(900, "walk"), (1400, "walk"), (2600, "run")])
def test_speed_tells_walking_from_running_at_any_frame_rate(is_flat, fps, speed_mm_s, word):
    read = changes(is_flat, (1 + 3600 / speed_mm_s, {"x": 1800}), fps=fps, start={"x": -1800})
    assert read == f"standing {word} standing"


@both_kinds
@pytest.mark.parametrize(("near", "far"), [(3000, 5500), (5500, 3000)])
def test_walking_away_or_nearer_is_no_squat_and_no_jump(is_flat, near, far):
    assert changes(is_flat, (3.2, {"z": far}), start={"z": near}) == "standing walk standing"


@both_kinds
@pytest.mark.parametrize("down_s", [0.4, 3])
def test_a_deep_squat_lasts_for_as_long_as_it_is_held(is_flat, down_s):
    down = {"top": 900, "width": 560}
    assert changes(is_flat, (1 + down_s, down), (25, down), (26, {})) == "standing squat standing"


@both_kinds
def test_going_down_and_straight_up_again_is_a_squat(is_flat):
    assert (
        changes(is_flat, (1.7, {"top": 1200, "width": 560}), (2.4, {})) == "standing squat standing"
    )


def test_resting_at_a_seats_height_is_sitting_unless_depth_shows_the_body_over_its_feet():
    down = {"top": 1200, "width": 560}
    assert changes(True, (2, down), (9, down)) == "standing sit"
    assert changes(False, (2, down), (9, down)) == "standing squat"


@both_kinds
def test_springing_up_from_the_floor_is_no_jump(is_flat):
    flat, up = {"top": 320, "width": 1700}, {"bottom": 150, "top": 1850}
    read = changes(is_flat, (1.6, flat), (4, flat), (4.4, up), (4.6, {}))
    assert read == "standing lie standing"


def test_someone_found_lying_on_a_bed_is_lying():
    on_a_bed = {"bottom": 500, "top": 800, "width": 1700}
    assert changes(False, start=on_a_bed, legs_visible=False) == "lie"


def test_what_is_left_of_someone_who_leaves_the_picture_is_not_lying():
    trailing_leg = {"x": 2100, "top": 350, "width": 800}
    assert "lie" not in changes(True, (3, {"x": 2000}), (3.1, trailing_leg), (5, trailing_leg))


@both_kinds
def test_a_jump_needs_the_feet_to_leave_the_ground(is_flat):
    up = {"bottom": 220, "top": 1920}
    assert changes(is_flat, (1.25, up), (1.5, {})) == "standing jump standing"
    assert changes(is_flat, (1.25, {"top": 2050}), (1.5, {})) == "standing"
    assert changes(is_flat, (3, up)) == "standing", "stepping up onto something"


@both_kinds
def test_losing_sight_of_the_legs_changes_nothing(is_flat):
    hidden = {"bottom": 800}
    assert changes(is_flat, (1.05, hidden), (3, hidden), (3.05, {})) == "standing"


@both_kinds
def test_an_outline_that_keeps_losing_its_head_neither_runs_nor_jumps(is_flat):
    glitches = [(1 + n / 7.5, {"top": 1150} if n % 2 else {}) for n in range(1, 13)]
    assert not {"run", "jump", "lie"} & set(changes(is_flat, *glitches).split())


@both_kinds
def test_a_fall_ends_in_lie(is_flat):
    assert changes(is_flat, (1.6, {"top": 320, "width": 1700})) == "standing lie"


@both_kinds
def test_someone_found_lying_is_lying(is_flat):
    assert changes(is_flat, start={"top": 320, "width": 1700}) == "lie"


@both_kinds
def test_someone_at_a_desk_may_spread_their_arms_and_duck(is_flat):
    seated = {"bottom": 750, "top": 1300}
    moves = (1.5, {"width": 1500}), (3, {"width": 1500}), (3.5, {"top": 950}), (5, {"top": 950})
    assert changes(is_flat, *moves, start=seated, legs_visible=False) == "standing"


@both_kinds
def test_swaying_and_one_wild_outline_do_not_flicker(is_flat):
    sway = [(1.5 + n * 0.6, {"x": 90 * (-1) ** n}) for n in range(5)]
    wild = [(5 - 1 / 15, {}), (5, {"top": 300, "width": 1500}), (5 + 1 / 15, {})]
    assert changes(is_flat, *sway, *wild) == "standing"
