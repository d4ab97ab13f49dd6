from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Intrinsics, ray_table
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.simulation.scene.sensor import Surface
from staging import (
    Clip,
    Conditions,
    Visitor,
    empty_room,
    in_playable_order,
    stage,
    stand_about,
)

LENS = Intrinsics.pinhole(320, 240)
QUICK = Conditions(fps=5, margin_s=0.4, pause_s=(0.4, 0.4))


def block_clip(label="swipe_left", column=140):
    """A block for a body, whose arm grows to the picture's left from 1 s to 2 s of 3."""
    frames = []
    for number in range(46):
        depth = np.zeros((240, 320), np.uint16)
        depth[40:210, column : column + 40] = 2850
        depth[70:80, column - 4 * np.clip(number - 15, 0, 15) : column] = 2850
        frames.append(Frame(number / 15, depth, intrinsics=LENS))
    return Clip.from_frames(frames, label, "1")


def points(frame, mask):
    z = frame.depth[mask].astype(float)
    return np.column_stack([ray_table(frame.intrinsics)[mask] * (1, -1) * z[:, None], z])


def last_body(conditions):
    *_, last = stage([block_clip()], conditions).with_masks()
    return points(*last)


@pytest.fixture(scope="module")
def real_clips(data):
    names = [f"a{action}_s1_t1_depth.mat" for action in (1, 24, 25, 26, 27)]
    examples = load_examples([data / "utd-mhad" / name for name in names]).examples
    return [Clip.from_example(example) for example in examples]


def test_a_label_leaves_out_the_still_lead_in_and_tail():
    assert block_clip().action_s == pytest.approx((1, 2), abs=0.1)


def test_labels_follow_speed_and_pauses():
    conditions = Conditions(speed=2, margin_s=1, pause_s=(3, 3))
    recording = stage([block_clip(), block_clip("clap")], conditions)
    spans = [(label.start, label.end) for label in recording.labels]
    np.testing.assert_allclose(spans, [(1.5, 2), (6, 6.5)], atol=0.05)
    assert recording.duration_s == pytest.approx(8)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"distance_mm": 4000, "offset_mm": -700},
        {"body_scale": 0.7},
        {"resolution": (424, 240), "field_of_view_deg": 90},
    ],
)
def test_the_body_stands_on_the_floor_at_its_place_and_size(change):
    conditions = replace(QUICK, **change)
    x, y, z = points(*next(stage([block_clip()], conditions).with_masks())).T
    y += conditions.viewpoint.height_mm
    assert np.median(x) == pytest.approx(conditions.offset_mm, abs=25)
    assert np.median(z) == pytest.approx(conditions.distance_mm, abs=40)
    assert (y.min(), y.max()) == pytest.approx((0, 1690 * conditions.body_scale), abs=45)


def test_a_left_handed_person_is_mirrored_with_their_labels():
    mirrored = replace(QUICK, left_handed=True)
    assert last_body(QUICK)[:, 0].min() < -700
    assert last_body(mirrored)[:, 0].max() > 700
    clips = [block_clip(name) for name in ("swipe_left", "circle_counterclockwise", "clap")]
    names = [label.label for label in stage(clips, mirrored).labels]
    assert names == ["swipe_right", "circle_clockwise", "clap"]


def test_a_turned_body_slants_by_that_angle():
    x, _, z = last_body(replace(QUICK, turn_deg=30)).T
    assert abs(np.degrees(np.arctan(np.polyfit(x, z, 1)[0]))) == pytest.approx(30, abs=5)


def test_clips_rendered_at_other_places_join_without_a_jump():
    recording = stage([block_clip(column=80), block_clip(column=220)], QUICK)
    centres = [np.median(points(*shot)[:, 0]) for shot in recording.with_masks()]
    assert np.abs(np.diff(centres)).max() < 40


def test_frames_repeat_exactly_and_dropped_ones_leave_gaps_in_time():
    conditions = replace(QUICK, fps=60, dropped_share=0.3, resolution=(80, 60))
    recording = stage([block_clip()], conditions)
    frames = list(recording)
    numbers = np.array([frame.time * 60 for frame in frames])
    np.testing.assert_allclose(numbers, numbers.round())
    assert len(frames) / (60 * recording.duration_s) == pytest.approx(0.7, abs=0.08)
    assert all(np.array_equal(a.depth, b.depth) for a, b in zip(frames, recording, strict=True))


def test_the_room_is_empty_before_entering_and_after_leaving():
    recording = stage([block_clip()], replace(QUICK, enters=True, leaves=True))
    seen = np.array([frame.time for frame, mask in recording.with_masks() if mask.any()])
    assert 1.5 < seen[0] < recording.labels[0].start - 1
    assert recording.labels[0].end + 1 < seen[-1] < recording.duration_s - 1.5


@pytest.mark.parametrize("visitor", Visitor)
def test_a_visitor_comes_later_and_only_one_in_front_hides_the_person(visitor):
    recording = stand_about(block_clip(), 8, replace(QUICK, visitor=visitor), restless=False)
    areas = np.array([np.bincount(s.ravel(), minlength=4) for _, s in recording.with_surfaces()])
    assert areas[0, Surface.VISITOR] == 0
    assert areas[:, Surface.VISITOR].max() > 2000
    hidden = areas[:, Surface.PERSON].min() < 0.7 * areas[0, Surface.PERSON]
    assert hidden == (visitor is Visitor.IN_FRONT)


@pytest.mark.parametrize(
    ("change", "least", "most"),
    [({}, 0, 0.005), ({"chair_moves_at_s": 0.2}, 0.01, 0.1), ({"knock_at_s": 0.2}, 0.1, 1)],
)
def test_an_empty_room_changes_only_when_upset(change, least, most):
    first, *_, last = (f.depth.astype(int) for f in empty_room(2, replace(QUICK, **change)))
    changed = (abs(first - last) > 250) & (first > 0) & (last > 0)
    assert least <= changed.mean() <= most + 0.005


def test_the_restless_shift_about():
    recording = stand_about(block_clip(), 90, replace(QUICK, fps=0.5))
    assert np.ptp([np.median(points(*shot)[:, 0]) for shot in recording.with_masks()]) > 150
    assert recording.labels == ()


@pytest.mark.parametrize("seed", range(5))
def test_nobody_stands_up_without_sitting(seed):
    clip = block_clip()
    names = ["stand_up"] * 3 + ["sit_down"] * 2 + ["clap"] * 4
    order = [c.label for c in in_playable_order([replace(clip, label=n) for n in names], seed)]
    assert sorted(order) == sorted(names)
    assert all((a == "sit_down") == (b == "stand_up") for a, b in pairwise(order))


def test_a_clip_without_metric_depth_is_refused():
    with pytest.raises(KinetraceError, match="cannot be staged"):
        Clip.from_frames([Frame(time, np.ones((9, 9), np.uint16)) for time in (0, 1)], "wave")


def test_a_real_person_keeps_their_size_and_never_teleports(real_clips):
    clips = in_playable_order(real_clips, seed=0)
    recording = stage(clips, replace(QUICK, fps=15, pause_s=(0, 0)))
    bodies = [points(*shot) for shot in recording.with_masks()]
    assert np.ptp(bodies[0][:, 1]) == pytest.approx(np.ptp(clips[0].points_mm(0)[:, 1]), abs=70)
    centres = np.array([body.mean(axis=0) for body in bodies])
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1).max() < 130
    assert all(a.end <= b.start for a, b in pairwise(recording.labels))


def test_a_real_person_is_solid_at_a_higher_resolution(real_clips):
    def area(resolution):
        recording = stage(real_clips[:1], replace(QUICK, resolution=resolution))
        return np.mean([mask.mean() for _, mask in islice(recording.with_masks(), 3)])

    assert area((960, 720)) == pytest.approx(area((320, 240)), rel=0.06)
