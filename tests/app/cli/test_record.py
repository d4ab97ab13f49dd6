import signal
import subprocess
import sys

import numpy as np
import pytest

from kinetrace.devices import open_source
from tests.app.cli.commands import run
from tests.devices.cameras.rig import PATIENCE_S, Bench, is_running, until

COMMAND = [sys.executable, "-c", "from kinetrace.app.cli import main; main()"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals")


def read(path):
    with open_source(path) as source:
        return list(source)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "[b]take.mkv"


@pytest.mark.parametrize("sample", ["azure-kinect/recording.mkv", "tum"])
def test_converting_keeps_every_frame_bit_for_bit(data, output, sample):
    result = run("record", data / "formats" / sample, "-o", output)
    assert (result.code, result.out) == (0, "")
    assert str(output) in result.err and "0 dropped" in result.err
    for copy, original in zip(read(output), read(data / "formats" / sample), strict=True):
        np.testing.assert_array_equal(copy.depth, original.depth)
        assert copy.intrinsics == original.intrinsics
        assert copy.time == pytest.approx(original.time, abs=0.0005)
        assert copy.color.shape == original.color.shape


def test_seconds_count_in_the_source_s_time_and_nothing_is_overwritten(output):
    assert run("record", "simulated", "-o", output, "--seconds", 0.2).code == 0
    again = run("record", "simulated", "-o", output, "--seconds", 1)
    assert again.is_refusal("already exists")
    assert len(read(output)) == 6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["absent.mkv"], "absent.mkv"), (["simulated", "--seconds=0"], "than 0")],
)
def test_a_mistake_gets_a_message_and_leaves_no_file(output, arguments, cause):
    result = run("record", *arguments, "-o", output)
    assert result.is_refusal(cause)
    assert not output.exists()


@on_linux
@pytest.mark.parametrize(("stop", "fault"), [("SIGINT", "holds the GIL"), ("SIGTERM", None)])
def test_a_signal_finishes_the_file_even_if_the_driver_hangs(
    tmp_path, monkeypatch, output, stop, fault
):
    bench = Bench(tmp_path, monkeypatch)
    command = [*COMMAND, "record", "k4a", "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as user:
        try:
            until(lambda: output.exists() and output.stat().st_size > 10_000)
            bench.set(fault=fault)
            until(lambda: not fault or bench.pids("hanging"))
            user.send_signal(getattr(signal, stop))
            _, messages = user.communicate(timeout=PATIENCE_S)
        finally:
            user.kill()
    assert user.returncode == 0
    assert f" {len(read(output))} frames" in messages
    assert not any(map(is_running, bench.pids("start")))


@on_linux
def test_a_timed_recording_ends_although_its_camera_is_gone(tmp_path, monkeypatch, output):
    bench = Bench(tmp_path, monkeypatch)
    command = [*COMMAND, "record", "k4a", "-o", output, "--seconds", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as user:
        try:
            until(lambda: output.exists() and output.stat().st_size)
            bench.set(fault="unplugged")
            _, messages = user.communicate(timeout=PATIENCE_S)
        finally:
            user.kill()
    assert "Waiting for k4a:0" in messages and read(output)
