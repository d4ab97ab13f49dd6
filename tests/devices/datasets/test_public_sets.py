from collections import Counter

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.datasets.utkinect import read_ranges
from tests.devices.files.makers import (
    bar_column,
    color_clip,
    depth_clip,
    read,
    write_pictures,
    write_utkinect_sequence,
)


def facts(dataset, name):
    (example,) = (one for one in dataset.examples if one.path.name == name)
    assert example.is_trimmed
    return example.labels[0].label, example.labels[0].subject, example.take_number


def test_msr_action3d_follows_the_protocol(data):
    dataset = load_examples([data / "msr-action3d"])
    odd_people = Counter(int(one.labels[0].subject) % 2 for one in dataset.examples)
    assert (odd_people[1], odd_people[0], len(dataset.notes)) == (284, 273, 1)
    assert facts(dataset, "a20_s10_e02_sdepth.mat") == ("pick_up_and_throw", "10", 2)
    assert [len(labels) for labels in dataset.subsets.values()] == [8, 8, 8]
    assert dataset.subsets["AS1"] & dataset.subsets["AS3"] == {"high_throw", "tennis_serve"} | {
        "pick_up_and_throw"
    }


def test_gesture3d_without_its_empty_clips(data):
    dataset = load_examples([data / "msr-gesture3d"])
    assert len(dataset.examples) == 333
    assert facts(dataset, "sub_depth_01_36.mat") == ("milk", "1", 3)
    assert facts(dataset, "sub_depth_03_04.mat") == ("j", "3", 1)


def test_utd_mhad_colour_is_unmirrored(data):
    dataset = load_examples([data / "utd-mhad-rgb"])
    assert len(dataset.examples) == 80
    assert facts(dataset, "a2_s7_t1_color.mp4") == ("swipe_right", "7", 1)
    example = dataset.examples[0]
    assert np.array_equal(next(iter(example.read())).color, read(example.path)[0].color[:, ::-1])


def test_several_sets_and_some_files_count_each_clip_once(data):
    some = sorted((data / "msr-action3d").glob("a02_s03_*"))
    dataset = load_examples([data / "utd-mhad", *some, data / "utd-mhad/a1_s1_t1_depth.mat"])
    assert (dataset.name, len(dataset.examples)) == ("UTD-MHAD + MSR Action3D", 324 + 2)
    assert facts(dataset, "a27_s5_t3_depth.mat") == ("squat", "5", 3)


def test_a_download_with_its_clips_one_folder_down(tmp_path):
    for folder, kind in (("Depth", "depth"), ("Skeleton", "skeleton")):
        (tmp_path / folder).mkdir()
        for action in range(1, 28):
            (tmp_path / folder / f"a{action}_s1_t1_{kind}.mat").touch()
    dataset = load_examples([tmp_path])
    assert (dataset.name, len(dataset.examples)) == ("UTD-MHAD", 27)


def test_utkinect_label_file(data):
    ranges, notes = read_ranges(data / "formats/utkinect/actionLabel.txt")
    assert (len(ranges), sum(map(len, ranges.values()))) == (20, 199)
    assert ("push", 3556, 3622) in ranges["s03_e01"]
    assert notes == ["s10_e02: carry has no range in actionLabel.txt."]
    with pytest.raises(KinetraceError, match="depth archive"):
        load_examples([data / "formats/utkinect"])


@pytest.mark.parametrize("given", [".", "depth", "depth/s02_e01"])
def test_utkinect(tmp_path, given):
    sequence = write_utkinect_sequence(
        tmp_path / "depth/s02_e01", depth_clip(4), [90, 96, 120, 150]
    )
    write_pictures(tmp_path / "RGB/s02_e01", color_clip(2), "colorImg{}.jpg", [90, 96])
    (tmp_path / "actionLabel.txt").write_text(
        "s01_e01\nwalk: 1 2\ns02_e01\nsitDown: 120 150 \ncarry:  NaN NaN\nwalk: 96 105\n"
    )
    (example,) = load_examples([tmp_path / given]).examples
    spans = [(one.start, one.end, one.label, one.subject) for one in example.labels]
    assert spans == [(0.2, 0.5, "walk", "2"), (1, 2, "sit_down", "2")]
    frames = list(example.read())
    assert [frame.time for frame in frames] == pytest.approx([0, 0.2, 1, 2])
    assert np.array_equal([frame.depth for frame in frames], depth_clip(4))
    assert bar_column(read(sequence)[1]) == 1


def test_g3d(tmp_path):
    points = (("PunchRight", 40), ("Defend", 58))
    rows = "".join(f"<ActionPoint><A>{name}</A><F>{at}</F></ActionPoint>" for name, at in points)
    for number in (22, 43, 234):
        folder = tmp_path / f"Fighting/KinectOutput{number}/Depth"
        write_pictures(folder, depth_clip(3) << 3 | 2, "Depth {}.png", [10, 11, 100 + number])
        (tmp_path / f"ActionPoints{number}.xml").write_text(f"<Points>{rows}</Points>")
    examples = load_examples([tmp_path]).examples
    assert [example.labels[0].subject for example in examples] == ["1", "2", "10"]
    punch, defend = examples[0].labels
    assert (punch.label, defend.label) == ("punch_right", "defend")
    assert (punch.start, punch.end, defend.start, defend.end) == pytest.approx((0.5, 1.3, 1.3, 2.1))
    assert np.array_equal([frame.depth for frame in examples[0].read()], depth_clip(3)[:, :, ::-1])
    assert len(load_examples([tmp_path / "Fighting/KinectOutput43"]).examples) == 1
    (tmp_path / "ActionPoints22.xml").write_text("<Points><ActionPoint/></Points>")
    with pytest.raises(KinetraceError, match="ActionPoints22"):
        load_examples([tmp_path])
