import shutil
import subprocess

import pytest

from kinetrace.devices.datasets import load_examples


@pytest.fixture
def convert(require):
    require(shutil.which("ffmpeg"), "ffmpeg")
    return lambda source, target, *how: subprocess.run(
        ["ffmpeg", "-v", "error", "-i", source, "-preset", "ultrafast", *how, target], check=True
    )


@pytest.fixture
def claps(data, tmp_path):
    """One instructed person's real repeats, which are as alike as takes get."""
    (folder := tmp_path / "clap").mkdir()
    clips = sorted((data / "utd-mhad-rgb").glob("a4_s1_*"))
    return [shutil.copy(clip, folder / f"{number}.mp4") for number, clip in enumerate(clips)]


def test_copies_and_conversions_count_once_and_repeats_all_count(claps, convert, tmp_path):
    folder = claps[0].parent
    shutil.copy(claps[0], folder / "x1.mp4")
    convert(claps[1], folder / "x2.mkv", "-vf", "scale=320:-2,hflip", "-crf", "30")
    convert(claps[2], folder / "x3.mov", "-r", "30", "-vf", "scale=320:-2")
    dataset = load_examples([tmp_path], cache=tmp_path / ".cache")
    assert [example.path for example in dataset.examples] == claps
    for number, note in enumerate(dataset.notes):
        assert f"x{number + 1}." in note and note.endswith(f"{number}.mp4.")
    assert load_examples([tmp_path], cache=tmp_path / ".cache").notes == dataset.notes


def test_files_that_share_a_labels_file_are_one_recording(claps):
    folder = claps[0].parent
    (folder / "0.avi").write_bytes(b"a conversion that failed")
    shutil.copy(claps[0], folder / "other.mp4")
    (folder / "0.labels.csv").write_text("start,end,label\n0,1,clap\n")
    (folder / "other.labels.csv").write_text("start,end,label\n0.1,1,clap\n1.2,1.5,rest\n")
    [example] = load_examples([folder]).examples
    assert example.path == claps[0]
    assert [(label.start, label.label) for label in example.labels] == [(0, "clap"), (1.2, "rest")]
