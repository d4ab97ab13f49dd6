import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import cv2
import pytest

from kinetrace.app import window
from kinetrace.app.cli import COMMAND_NAMES
from kinetrace.app.cli.arguments import expand_wildcards, with_command
from kinetrace.devices.cameras import CAMERA_KINDS
from tests.app.cli.commands import Result, run
from tests.core.performances import GESTURES, LENS, exam


@pytest.mark.parametrize(
    ("arguments", "source", "model"),
    [
        ((), None, None),
        (("take.mkv",), "take.mkv", None),
        (("webcam:1", "--model", "mine.npz"), "webcam:1", Path("mine.npz")),
        (("--model", "mine.npz", "train"), "train", Path("mine.npz")),
    ],
)
def test_without_a_command_the_window_opens(monkeypatch, arguments, source, model):
    opened = []
    monkeypatch.setattr(window, "run", lambda *given: opened.append(given[:2]) or 7)
    assert run(*arguments).code == 7
    assert opened == [(source, model)]


def test_a_missing_file_opens_no_window(tmp_path):
    assert run(tmp_path / "gone.mkv").is_refusal(tmp_path / "gone.mkv")


def test_help_names_every_command():
    assert all(name in run("--help").out for name in COMMAND_NAMES)


def test_a_commands_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "kinetrace.app", "train", "--help"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert not imported & {"numpy", "numba", "cv2", "av", "scipy", "PySide6"}


def test_the_version_is_the_packages():
    assert run("--version").out == f"kinetrace {version('kinetrace')}\n"


def test_info_describes_a_recording_with_its_labels(files):
    result = run("info", files.recording)
    assert result.code == 0
    for fact in (f"{LENS.width}x{LENS.height}", str(len(exam().frames)), "salute (1)"):
        assert fact in result.out


def test_info_describes_a_model_and_a_folder_of_clips(files):
    [model], [folder] = (run("info", p, "--json").rows for p in (files.model, files.clips_folder))
    assert ", ".join(GESTURES) in model["Labels"]
    assert (folder["Files"], folder["Takes"]) == ("3", "3")


def test_info_describes_a_data_set(data):
    [facts] = run("info", data / "utd-mhad", "--json").rows
    assert (facts["Files"], facts["People"]) == ("324", "4: 1, 3, 5, 7")


@pytest.mark.parametrize("command", ["recognize", "classify", "train", "evaluate", "info"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("missing.mkv", None),
        ("empty.mkv", b""),
        ("text.mat", b"hello\n" * 100),
        ("notes.txt", b"hello"),
        ("zip.npz", b"PK\x03\x04"),
        ("alone.labels.csv", b"start,end,label\n1,2,wave\n"),
        ("x" * 300 + ".mkv", None),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_message_that_names_it(files, tmp_path, command, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    more = {"train": ("-o", tmp_path / "model.npz"), "info": ()}.get(command, ("-m", files.model))
    assert run(command, tmp_path / name, *more).is_refusal(name.split(".")[0])


@pytest.mark.parametrize(
    ("typed", "meant"), [("recognise", "recognize"), ("Train", "train"), ("device", "devices")]
)
def test_a_mistyped_command_is_told_the_right_one(typed, meant):
    assert run(typed, "take.mkv", "--format", "csv").is_refusal(typed, f"'{meant}'")


def test_an_option_before_its_command_is_explained():
    assert run("--model", "a.npz", "recognize", "take.mkv").is_refusal("'recognize' first")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_info_does_not_wait_on_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert run("info", tmp_path / "pipe").is_refusal(tmp_path / "pipe")


def test_a_source_is_never_taken_for_a_mistyped_command(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("records").mkdir()
    for source in (*CAMERA_KINDS, "simulated", "records"):
        assert with_command([source], COMMAND_NAMES) == ["window", source]


def test_help_is_also_a_word():
    assert run("help") == run("--help")
    assert run("help", "train") == run("train", "--help")


def test_wildcards_are_expanded_as_a_shell_would(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("[b]2.mkv", "[b]1.mkv", "b3.mkv"):
        Path(name).touch()
    typed = ["classify", "[b]*.mkv", "*.mat", "[b]3.mkv"]
    assert expand_wildcards(typed) == ["classify", "[b]1.mkv", "[b]2.mkv", "*.mat", "[b]3.mkv"]


def test_a_closed_pipe_ends_a_command_in_silence(files):
    with _started("info", files.webcam, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_results_that_cannot_be_written_get_one_message(files):
    with (
        Path("/dev/full").open("w") as full,
        _started("info", files.webcam, stdout=full) as process,
    ):
        [message] = process.stderr
        assert "No space left" in message and process.wait() == 1


@pytest.mark.skipif(sys.platform == "win32", reason="closes streams through a POSIX shell")
def test_closed_streams_get_one_message_or_do_no_harm(files, tmp_path):
    def closing(streams, *arguments):
        command = ["sh", "-c", f'"$@" {streams}', "sh", sys.executable, "-m", "kinetrace.app"]
        ended = subprocess.run([*command, *arguments], capture_output=True, text=True)
        return Result(ended.returncode, ended.stdout, ended.stderr)

    assert closing(">&-", "recognize", files.webcam).is_refusal("Standard output is closed")
    assert closing("2>&-", "info", tmp_path / "missing.mkv") == (1, "", "")
    copy = tmp_path / "copy.mkv"
    assert closing("<&- >&- 2>&-", "record", files.webcam, "-o", copy).code == 0
    assert run("info", copy).code == 0


LIBRARY_USER = """
import os, sys, warnings, cv2, numpy, scipy.linalg, threadpoolctl
from kinetrace.core import Recognizer, load_model
from kinetrace.devices import open_source

def settings():
    pools = {pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
    return pools, cv2.getNumThreads(), dict(os.environ), numpy.geterr(), sys.getswitchinterval()

cv2.setNumThreads(3)
before = settings()
with open_source(sys.argv[1]) as source:
    list(Recognizer(load_model(modality=source.modality)).events(source))
assert settings() == before, (settings(), before)
"""


def test_only_the_program_switches_opencvs_threads_off(files):
    subprocess.run([sys.executable, "-c", LIBRARY_USER, files.webcam], check=True)
    cv2.setNumThreads(3)
    run("info", files.webcam)
    assert cv2.getNumThreads() == 1


BUSY_ON_EVERY_CORE = """
import signal, threading
from kinetrace.app.cli import main
from kinetrace.core.training.reading import takes

def endless(*_):
    print(flush=True)
    threading.Event().wait()

takes.takes_of = endless
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_does_not_wait_for_a_long_file(files, tmp_path):
    arguments = ("train", files.recording, "-o", tmp_path / "model.npz")
    with _started(*arguments, start=("-c", BUSY_ON_EVERY_CORE), stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, "")
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())


def _started(*arguments, stdout, start=("-m", "kinetrace.app")):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = [sys.executable, *start, *arguments]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=buffered)
