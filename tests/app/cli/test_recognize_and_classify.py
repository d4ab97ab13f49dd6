import csv
import shutil

import numpy as np
import pytest

from tests.app.cli.commands import run
from tests.core.performances import GESTURES, events_of, exam, taught_model


def recognize(files, *arguments):
    return run("recognize", "--model", files.model, "--format", "jsonl", *arguments)


def labels_of(result):
    return tuple(row["label"] for row in result.rows)


def test_recognize_prints_the_events_of_the_python_interface(files):
    result = recognize(files, files.recording)
    assert (result.code, result.err, labels_of(result)) == (0, "", GESTURES)
    for row, event in zip(result.rows, events_of(taught_model(), exam().frames), strict=True):
        assert list(row) == ["source", "label", "start", "end", "at", "score", "person"]
        wanted = [str(files.recording), event.label, event.start, event.end, event.at, event.score]
        assert list(row.values()) == pytest.approx([*wanted, 1], abs=0.001)


def test_text_and_csv_hold_the_same_event(files):
    arguments = ("recognize", files.recording, "-m", files.model, "--seconds", 4.5)
    [line] = run(*arguments).out.splitlines()
    [row] = csv.DictReader(run(*arguments, "--format", "CSV").out.splitlines())
    assert (row["source"], row["label"]) == (str(files.recording), "flap")
    assert row["source"] in line and "flap" in line


def test_a_label_can_be_switched_off(files):
    assert labels_of(recognize(files, files.recording, "--without", "jog")) == ("flap", "salute")
    assert recognize(files, files.recording, "--without", "jgo").is_refusal('"jgo"', "salute")


def test_postures_are_added_beside_the_gestures(files):
    labels = labels_of(recognize(files, files.recording, "--postures"))
    assert labels[:2] == ("posture:standing", "flap")
    assert tuple(label for label in labels if not label.startswith("posture:")) == GESTURES


def test_the_simulated_performer_is_marked_as_such(files):
    result = recognize(files, "simulated", "--seconds", 0.2)
    assert result.code == 0
    assert "simulated performer" in result.err


def test_classify_gives_one_label_for_each_clip_in_order(files):
    result = run("classify", *files.clips, "-m", files.model, "--format", "jsonl")
    assert (result.code, labels_of(result)) == (0, GESTURES)
    assert [row["source"] for row in result.rows] == list(map(str, files.clips))
    assert list(result.rows[0]) == ["source", "label", "score"]


def test_classify_names_even_a_clip_of_something_untaught(files, data):
    result = run("classify", data / "utd-mhad/a27_s3_t1_depth.mat", "-m", files.model)
    assert result.code == 0
    assert any(label in result.out for label in GESTURES)


def test_a_clip_under_another_name_gives_the_same_answer(data, tmp_path):
    squat = data / "utd-mhad/a27_s3_t1_depth.mat"
    names = ("a1_s1_t1_depth.mat", "a01_s01_e01_sdepth.mat", "挥手 clap.MAT")
    copies = [shutil.copy(squat, tmp_path / name) for name in names]
    rows = run("classify", squat, *copies, "--format", "jsonl").rows
    assert [(row["label"], row["score"]) for row in rows] == [("squat", rows[0]["score"])] * 4


@pytest.mark.parametrize("command", ["recognize", "classify"])
def test_one_bad_file_does_not_stop_a_batch(files, tmp_path, command):
    bad = tmp_path / "bad.mkv"
    bad.write_bytes(files.recording.read_bytes()[:40])
    result = run(
        command, files.clips[0], bad, files.clips[2], "-m", files.model, "--format", "jsonl"
    )
    assert (result.code, labels_of(result)) == (1, ("flap", "salute"))
    [message] = result.err.splitlines()
    assert str(bad) in message


@pytest.mark.parametrize("command", ["recognize", "classify"])
def test_a_source_that_does_not_suit_is_explained(files, command):
    assert run(command, files.webcam, "-m", files.model).is_refusal(files.webcam, "colour", "depth")
    scaled = run(command, files.clips[0], "-m", files.model, "--depth-scale", 10)
    assert scaled.is_refusal(files.clips[0], "--depth-scale")


@pytest.mark.parametrize("command", ["recognize", "classify"])
def test_a_recording_given_as_the_model_is_explained(files, command):
    result = run(command, files.clips[0], "-m", files.recording, "--format", "csv")
    assert result.is_refusal(files.recording, "not a Kinetrace model")


@pytest.mark.parametrize("option", ["--sensitivity", "--jitter", "--motion-threshold", "--seconds"])
@pytest.mark.parametrize("value", ["-1", "nan"])
def test_an_impossible_number_is_refused(files, option, value):
    result = recognize(files, files.clips[0], option, value)
    assert result.code != 0
    assert option in result.err


def test_a_file_in_which_nobody_is_found_says_what_to_check(files, tmp_path):
    np.save(tmp_path / "wall.npy", np.full((20, 120, 160), 3000, np.uint16))
    result = recognize(files, tmp_path / "wall.npy")
    assert (result.code, result.out) == (0, "")
    assert "wall.npy: Nobody" in result.err and "--depth-scale" in result.err


def test_a_colour_clip_reads_the_same_under_any_name_and_in_a_labels_folder(data, tmp_path):
    clip = data / "utd-mhad-rgb/a1_s1_t1_color.mp4"
    (tmp_path / "swipe_left").mkdir()
    copies = [shutil.copy(clip, tmp_path / "swipe_left" / name) for name in (clip.name, "b.mp4")]
    for stated, label in ((["--mirrored"], "swipe_left"), ([], "swipe_right")):
        named = run("classify", *copies, *stated, "-m", "bundled", "--format", "jsonl")
        assert labels_of(named) == (label, label)
        [report] = run("evaluate", tmp_path, *stated, "-m", "bundled", "--json").rows
        assert report["accuracy"] == (label == "swipe_left")
