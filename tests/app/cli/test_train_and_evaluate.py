import csv
import errno
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kinetrace.app.reports.stored import report_path
from kinetrace.core.models.file import load_model, save_model
from tests.app.cli.commands import record, record_clips, renamed, run
from tests.core.performances import GESTURES, QUICK, exam, lesson, taught_model

# In the same order as the gestures that they rename.
ODD_NAMES = dict(zip(GESTURES, ('<b>"x"</b>, [/red] ../y', "=1+1", "挥手 a/b c*"), strict=True))
NODES = ("--hidden-nodes", QUICK.hidden_nodes)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The lesson under odd labels, beside a file that is broken, saved over an older model."""
    folder = tmp_path_factory.mktemp("lessons")
    record(folder / "good.mkv", lesson().frames, renamed(lesson().labels, ODD_NAMES))
    (folder / "broken.mkv").write_bytes(b"not a video")
    shutil.copy(folder / "good.labels.csv", folder / "broken.labels.csv")
    model = tmp_path_factory.mktemp("output") / "my model.npz"
    save_model(taught_model(), model)
    return SimpleNamespace(model=model, result=run("train", folder, "-o", model, *NODES))


def test_training_goes_on_past_a_bad_file_and_says_so(trained):
    assert trained.result.code == 1
    assert "broken.mkv" in trained.result.err
    assert "takes from one recording are not independent" in trained.result.out


def test_the_model_that_training_replaces_is_kept(trained):
    previous = trained.model.with_name("my model.previous.npz")
    assert load_model(previous).labels == GESTURES != load_model(trained.model).labels
    assert str(previous) in trained.result.err
    assert set(trained.model.parent.iterdir()) == {
        trained.model,
        previous,
        report_path(trained.model),
    }


def test_bad_paths_and_labels_files_do_not_stop_the_others(files, tmp_path):
    for name, row in (("good", "0.5,1.5,flap"), ("typo", "one,2,flap")):
        shutil.copy(files.clips[0], tmp_path / f"{name}.mkv")
        (tmp_path / f"{name}.labels.csv").write_text(f"start,end,label\n{row}\n")
    result = run("evaluate", tmp_path / "gone.mkv", tmp_path, "-m", files.model, "--json")
    gone, typo = result.err.splitlines()
    assert "gone.mkv" in gone and "typo.labels.csv, line 2" in typo
    assert (result.code, result.rows[0]["clips"]) == (1, 1)


def test_a_bad_first_clip_does_not_stop_the_bundled_model(files, tmp_path):
    (tmp_path / "flap").mkdir()
    (tmp_path / "flap/1.mkv").touch()
    shutil.copy(files.clips[0], tmp_path / "flap/2.mkv")
    result = run("evaluate", tmp_path, "-m", "bundled", "--json")
    assert (result.code, result.rows[0]["clips"], result.err.count("1.mkv")) == (1, 1, 1)


def test_the_same_takes_and_seed_give_the_same_weights(trained):
    [made], [known] = load_model(trained.model).vocabularies, taught_model().vocabularies
    np.testing.assert_equal(made.classifier.arrays(), known.classifier.arrays())
    np.testing.assert_equal(made.spotter.arrays(), known.spotter.arrays())


def test_odd_labels_stay_text(trained, files):
    names, arguments = list(ODD_NAMES.values()), ("classify", *files.clips, "-m", trained.model)
    assert [row["label"] for row in run(*arguments, "--format", "jsonl").rows] == names
    cells = [
        row["label"] for row in csv.DictReader(run(*arguments, "--format", "csv").out.split("\n"))
    ]
    assert cells == [names[0], "'=1+1", names[2]]
    for text in (run(*arguments).out, run("info", trained.model).out):
        assert all(name in text for name in names)


def test_training_never_replaces_a_recording(files, tmp_path):
    precious = shutil.copy(files.recording, tmp_path / "take.mkv")
    assert run("train", files.recording, "-o", precious).is_refusal(precious, "not a model")
    assert precious.read_bytes() == files.recording.read_bytes()


def test_a_failed_training_keeps_the_old_model(files, tmp_path):
    still = record(tmp_path / "clips/statue/1.mkv", exam().frames[:15])
    model = shutil.copy(files.model, tmp_path / "model.npz")
    assert run("train", tmp_path / "clips", "-o", model).is_refusal(still, "nothing moves")
    assert model.read_bytes() == files.model.read_bytes()


def test_a_failed_save_keeps_the_model_and_the_one_before(files, tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    model = shutil.copy(files.model, tmp_path / "model.npz")
    (previous := tmp_path / "model.previous.npz").touch()
    monkeypatch.setattr("kinetrace.app.teaching.training.train", lambda *_: taught_model())
    monkeypatch.setattr("os.fsync", full_disk)
    assert run("train", files.clips_folder, "-o", model).is_refusal(model, "No space left")
    assert (model.read_bytes(), previous.read_bytes()) == (files.model.read_bytes(), b"")


def test_clips_in_which_nobody_is_found_count_as_wrong_and_are_listed(files, tmp_path):
    folder = shutil.copytree(files.clips_folder, tmp_path / "clips")
    frames = [replace(frame, depth=frame.depth * 0) for frame in exam().frames[:10]]
    empty = record(folder / "flap/empty.mkv", frames)
    [report] = run("evaluate", folder, "-m", files.model, "--json").rows
    assert (report["accuracy"], report["nobody_found"]) == (0.75, [str(empty)])
    result = run("evaluate", folder, "--protocol", "test-one", *NODES)
    assert "Accuracy 0.00% on 1 clips" in result.out and str(empty) in result.out


def test_mistakes_in_training_are_explained(files, tmp_path):
    output = ("-o", tmp_path / "model.npz")
    assert run("train", files.recording, "-o", tmp_path / "no/model.npz").is_refusal("folder")
    assert run("train", files.clips[0], *output).is_refusal(files.clips[0], "label")
    assert run("train", tmp_path, *output).is_refusal(tmp_path)
    for option, choice in (("--features", "contour"), ("--classifier", "elm")):
        assert run("train", files.recording, *output, option, "x").is_refusal(option, choice)
    assert not list(tmp_path.iterdir())


def test_a_model_is_scored_on_clips(files):
    [report] = run("evaluate", files.clips_folder, "--model", files.model, "--json").rows
    assert (report["accuracy"], report["clips"], report["labels"]) == (1, 3, list(GESTURES))
    assert report["confusion"] == np.eye(3).tolist()


def test_a_recording_is_scored_by_events_and_mistakes_are_listed(files, tmp_path):
    wrong = renamed(exam().labels, {"flap": "flap", "jog": "jog", "salute": "flap"})
    arguments = ("evaluate", record(tmp_path / "a.mkv", exam().frames, wrong), "-m", files.model)
    [report] = run(*arguments, "--json").rows
    assert [report[name] for name in ("accuracy", "precision", "recall", "f1")] == [2 / 3] * 4
    assert report["confusion"] == [[1, 0, 1], [0, 1, 0], [0, 0, 0]]
    assert "flap taken for salute: 1" in run(*arguments).out


def test_a_protocol_tests_only_what_it_did_not_train_on(tmp_path):
    record_clips(tmp_path, lesson())
    [report] = run("evaluate", tmp_path, "--protocol", "test-one", "--json", *NODES).rows
    assert (report["accuracy"], report["clips"]) == (1, 6)


def test_a_subset_is_scored_across_real_people(data):
    clips = sorted((data / "msr-action3d").glob("a0[126]_s0[1-3]_e01*"))
    arguments = ("--protocol", "cross-subject", "--subset", "as1", "--json", *NODES)
    [report] = run("evaluate", *clips, *arguments).rows
    assert (report["clips"], report["labels"]) == (2, ["high_throw", "horizontal_wave"])


def test_a_movement_that_both_sets_hold_is_scored_under_the_models_name(data):
    clips = sorted((data / "msr-action3d").glob("a0[19]_s02_e01*"))
    [report] = run("evaluate", *clips, "--model", "bundled", "--json").rows
    assert report["labels"] == ["circle_clockwise", "wave"]
    assert report["confusion"] == [[1, 0], [0, 1]]


def test_a_subset_with_none_of_the_given_clips_is_explained(data):
    clip = data / "msr-action3d/a01_s02_e01_sdepth.mat"
    assert run("evaluate", clip, "--model", "bundled", "--subset", "AS1").is_refusal("AS1")


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (("--model", "bundled", "--protocol", "30-70"), "not both"),
        (("--protocol", "best"), "cross-subject"),
        (("--protocol", "cross-subject"), "two people"),
        (("--protocol", "test-two"), "nothing to train or to test"),
        (("--protocol", "30-70", "--subset", "AS1"), "no subset"),
        (("--model", "bundled", "--features", "mhi-hu"), "its own features"),
        (("--model", "missing.npz"), "missing.npz"),
    ],
)
def test_mistakes_in_evaluating_are_explained(files, arguments, word):
    assert run("evaluate", files.clips_folder, *arguments).is_refusal(word)
