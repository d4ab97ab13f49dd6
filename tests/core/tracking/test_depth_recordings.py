"""The tracker on real recordings, at their right scale and at wrong ones."""

from dataclasses import replace

import numpy as np
import pytest

from kinetrace.core.people import Problem
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.devices import open_source
from kinetrace.devices.source import SourceOptions

CLIP = "utd-mhad/a18_s1_t1_depth.mat"
FALL = "ur-fall/fall-01-cam0-d"


@pytest.fixture
def read(data):
    def frames(name):
        options = (
            SourceOptions(depth_scale=6000 / 65535, fps=15) if name == FALL else SourceOptions()
        )
        with open_source(data / name, options) as source:
            return list(source)

    return frames


def follow(frames):
    tracker = DepthTracker()
    return [tracker.step(frame) for frame in frames]


def area_m2(person):
    return len(person.points_mm) * person.spacing_mm**2 / 1e6


@pytest.mark.parametrize(
    "name",
    [
        CLIP,
        "utd-mhad/a24_s1_t1_depth.mat",
        "msr-action3d/a13_s01_e01_sdepth.mat",
        "msr-action3d/a14_s05_e01_sdepth.mat",
        "msr-action3d/a18_s07_e01_sdepth.mat",
    ],
)
def test_a_cut_out_person_is_taken_whole_from_the_first_frame(read, name):
    frames = read(name)
    scenes = follow(frames)
    for frame, scene in zip(frames, scenes, strict=True):
        z = frame.depth[frame.depth > 0]
        true_m2 = z.size * (z.mean() / frame.intrinsics.fx) ** 2 / 1e6
        assert area_m2(scene.people[0]) == pytest.approx(true_m2, rel=0.12)
        assert scene.people[0].legs_visible
        assert scene.scale_doubt is None
    assert len({scene.people[0].track for scene in scenes}) == 1


def test_a_scrap_of_wall_is_not_part_of_a_cut_out(read):
    frame = read(CLIP)[0]
    depth = frame.depth.copy()
    depth[60:80, 200:220] = 3900
    clean, dirty = follow([frame])[0], follow([replace(frame, depth=depth)])[0]
    np.testing.assert_array_equal(dirty.people[0].points_mm, clean.people[0].points_mm)


def test_a_small_hole_in_the_chest_changes_no_point(read):
    frame = read(CLIP)[0]
    clean = follow([frame])[0].people[0]
    x, y = (round(value) for value in clean.centre_px)
    depth = frame.depth.copy()
    depth[y - 20 : y - 17, x : x + 3] = 0
    holed = follow([replace(frame, depth=depth)])[0].people[0]
    np.testing.assert_allclose(holed.points_mm, clean.points_mm, atol=25)


@pytest.mark.parametrize("first", [0, 2, 10, 25])
def test_the_person_alone_is_found_in_a_real_room(read, first):
    people = [scene.people[0] for scene in follow(read(FALL)[first:])[4:]]
    assert len({person.track for person in people}) == 1
    for person in people:
        width, height, length = np.ptp(person.points_mm, axis=0)
        assert 0.3 < area_m2(person) < 0.9
        assert width < 1250 and length < 1250 and 800 < height < 1950
    assert people[-1].points_mm[:, 2].mean() < people[0].points_mm[:, 2].mean() - 500


def test_a_seated_person_is_found_close_up_with_their_hand(read):
    for scene in follow(read("formats/fakenect")):
        z = scene.people[0].points_mm[:, 2]
        assert z.max() < 1100
        assert (z < 680).mean() > 0.1 and (z > 740).mean() > 0.4
        assert not scene.people[0].legs_visible


@pytest.mark.parametrize("name", ["formats/tum", "formats/azure-kinect/recording.mkv"])
def test_real_scenes_without_people_hold_nobody(read, name):
    for scene in follow(read(name)):
        assert (scene.people, scene.problem) == ((), Problem.NOBODY)
        assert scene.scale_doubt is None


@pytest.mark.parametrize("name", [CLIP, FALL])
@pytest.mark.parametrize("unit_mm", [0.125, 0.2, 5, 10, 1000])
def test_a_wrong_scale_is_doubted_and_the_right_one_suggested(read, name, unit_mm):
    frames = read(name)[10:13]
    scaled = [replace(frame, depth=np.rint(frame.depth / unit_mm).astype("u2")) for frame in frames]
    doubt = follow(scaled)[-1].scale_doubt
    assert "its depth scale" in doubt
    assert f" {unit_mm:g} looks likely" in doubt


@pytest.mark.parametrize("unit_mm", [0.2, 5])
def test_a_wrong_scale_is_doubted_close_up(read, unit_mm):
    frames = read("formats/fakenect")
    scaled = [replace(frame, depth=np.rint(frame.depth / unit_mm).astype("u2")) for frame in frames]
    assert "its depth scale" in follow(scaled)[-1].scale_doubt
