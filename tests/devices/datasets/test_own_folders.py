from itertools import product

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.devices import SourceOptions, open_source
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.manifest import Manifest
from tests.devices.files.makers import (
    color_clip,
    depth_clip,
    write_msr_bin,
    write_pictures,
    write_video,
)


def clip(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_video(
        path, np.random.default_rng(list(str(path.name).encode())).permutation(depth_clip(25))
    )


def labelled(path, rows="0.2,0.8,wave,ann\n", suffix=".labels.csv"):
    clip(path).with_suffix(suffix).write_text(f"start,end,label,subject\n{rows}")
    return path


def test_a_project_folder(tmp_path):
    labelled(tmp_path / "a.mkv")
    labelled(tmp_path / "b.MKV", suffix=".labels.CSV")
    labelled(tmp_path / "day 2/c.mkv")
    labelled(tmp_path / ".trash/old.mkv")
    labelled(tmp_path / "blank.mkv", rows="")
    labelled(tmp_path / "gone.mkv").unlink()
    clip(tmp_path / "new.mkv")
    clip(tmp_path / "exports/video.mkv")
    for other in ("model.npz", "bindings.json", "._a.mkv"):
        (tmp_path / other).touch()
    dataset = load_examples([tmp_path])
    assert [example.path.name for example in dataset.examples] == ["a.mkv", "b.MKV", "c.mkv"]
    assert dataset.examples[0].labels == (Label(0.2, 0.8, "wave", "ann"),)
    left_out = ("gone.labels.csv", "blank.mkv", "exports", "new.mkv")
    assert all(name in note for name, note in zip(left_out, dataset.notes, strict=True))


def test_a_recording_by_either_of_its_files(tmp_path):
    path = labelled(tmp_path / "take.1.mkv")
    (example,) = load_examples([path, tmp_path / "take.1.labels.csv"]).examples
    assert len(list(example.read())) == len(list(example.read())) == 25


def test_labels_past_the_end_are_refused(tmp_path):
    with pytest.raises(KinetraceError, match=r"a\.labels\.csv"):
        load_examples([labelled(tmp_path / "a.mkv", rows="30,40,wave,\n")])


def test_one_folder_for_each_label(tmp_path):
    clip(tmp_path / "wave/1.mkv")
    clip(tmp_path / "wave/later/2.mkv")
    write_msr_bin(tmp_path / "wave/a10_s04_e02_sdepth.bin", depth_clip())
    write_pictures(tmp_path / "wave", color_clip(1), "thumbnail.jpg")
    write_pictures(write_pictures(tmp_path / "挥手 =1/take", depth_clip()), color_clip(), "c{}.jpg")
    write_pictures(tmp_path / "Nothing", depth_clip())
    for litter in ("README.md", "wave/Thumbs.db", "wave/._1.mkv", "wave/notes.txt"):
        (tmp_path / litter).write_text("litter")
    dataset = load_examples([tmp_path], SourceOptions(fps=10))
    found = [
        (one.path.name, one.labels[0].label, one.labels[0].subject) for one in dataset.examples
    ]
    assert found == [
        ("Nothing", "nothing", ""),
        ("1.mkv", "wave", ""),
        ("a10_s04_e02_sdepth.bin", "wave", "4"),
        ("2.mkv", "wave", ""),
        ("take", "挥手 =1", ""),
    ]
    assert not dataset.notes
    for example in dataset.examples:
        frame = list(example.read())[1]
        assert example.is_trimmed and frame.color is None and frame.time == 0.1


def test_a_bad_file_is_kept_to_be_reported_when_read(tmp_path):
    labelled(tmp_path / "project/a.mkv").write_bytes(b"")
    clip(tmp_path / "clips/wave/a.mkv").rename(tmp_path / "clips/wave/a.xyz").write_bytes(b"junk")
    examples = load_examples([tmp_path / "project", tmp_path / "clips"]).examples
    assert len(examples) == 2
    for example in examples:
        with pytest.raises(KinetraceError, match=example.path.name):
            list(example.read())


@pytest.mark.parametrize(
    ("name", "message"),
    [("a/b.mkv", r"b\.labels\.csv"), ("a", "no labelled data"), ("missing", "no such file")],
)
def test_data_without_labels(tmp_path, name, message):
    clip(tmp_path / "a/b.mkv")
    with pytest.raises(KinetraceError, match=message):
        load_examples([tmp_path / name])


def test_posture_labels_and_gestures_that_the_project_leaves_out_are_not_examples(tmp_path):
    labelled(tmp_path / "a.mkv", "0,0.2,posture:walk,\n0.2,0.5,wave,\n0.5,0.8,clap,\n")
    labelled(tmp_path / "b.mkv", "0,0.2,posture:lie,\n")
    manifest = Manifest(tmp_path, left_out=frozenset({"clap"}))
    manifest.path.write_bytes(manifest.contents())
    dataset = load_examples([tmp_path])
    assert [example.labels for example in dataset.examples] == [(Label(0.2, 0.5, "wave"),)]
    assert len(dataset.notes) == 3


def test_a_file_is_read_as_its_project_says_wherever_that_is_moved(tmp_path):
    path = labelled(tmp_path / "old/day/a.mkv")
    manifest = Manifest(tmp_path / "old").stating({path: SourceOptions(fps=10)})
    manifest.path.write_bytes(manifest.contents())
    project = (tmp_path / "old").rename(tmp_path / "new")
    for given, period_s in ((SourceOptions(), 0.1), (SourceOptions(fps=20), 0.05)):
        [example] = load_examples([project], given).examples
        assert list(example.read())[1].time == period_s
    with open_source(project / "day/a.mkv") as source:
        assert source.times[1] == 0.1
    (project / manifest.path.name).write_text('{"version": 1, "read_as": {"a": {"fps": "x"}}}')
    with pytest.raises(KinetraceError, match="of a: fps must be a number"):
        load_examples([project])


@pytest.mark.parametrize(
    ("layout", "names", "people"),
    [
        ("{label}/{name}_4m.mkv", ("S01", "s12"), ["s1", "s12"]),
        ("{label}/{label}-{name}-take2.mkv", ("Anna", "bo"), ["anna", "bo"]),
        ("{label}/{name}/1.mkv", ("Anna", "Bo"), ["Anna", "Bo"]),
        ("{name}/{label}/1.mkv", ("Anna", "Bo"), ["Anna", "Bo"]),
        ("{name}/{label}/1.mkv", ("P01", "P02"), ["P01", "P02"]),
        ("{label}/{name}/1.mkv", ("day 1", "day 2"), ["", ""]),
        ("{label}/{name}_1.mkv", ("left", "right"), ["", ""]),
        ("{label}/{name}.mkv", ("IMG_0001", "VID_720p"), ["", ""]),
    ],
)
def test_people_come_from_evident_names_alone(tmp_path, layout, names, people):
    for label, name in product(("clap", "wave"), names):
        path = tmp_path / layout.format(label=label, name=name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    found = [one.labels[0] for one in load_examples([tmp_path]).examples]
    assert sorted((one.label, one.subject) for one in found) == list(
        product(("clap", "wave"), people)
    )


def test_the_user_can_say_where_the_person_stands_in_a_name(tmp_path):
    for name in ("s1-07-a.mkv", "s1-08-a.mkv"):
        clip(tmp_path / "wave" / name)
    for rule, people in (("*-{person}-*", ["07", "08"]), ("labels", ["", ""])):
        examples = load_examples([tmp_path], person_from=rule).examples
        assert [one.labels[0].subject for one in examples] == people
    for rule in ("x{person}", "name", "folder"):
        with pytest.raises(KinetraceError, match=rule):
            load_examples([tmp_path], person_from=rule)


def test_one_person_under_two_spellings_is_one_person(tmp_path):
    for name, person in zip("abcde", ("Anna", "anna.", "P01", "p1", "P10"), strict=True):
        labelled(tmp_path / f"{name}.mkv", f"0.2,0.8,wave,{person}\n")
    people = [one.labels[0].subject for one in load_examples([tmp_path]).examples]
    assert people == ["Anna", "Anna", "P01", "P01", "P10"]
