"""The window, through the scripts that measure each of its screens."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import window

from .report import Figure

LIVE_S = 10
RECORDING_MINUTES = 5


def live(_: Path) -> Iterator[Figure]:
    for source, run in window.measure_all(LIVE_S).items():
        yield Figure(
            f"Window, {source}",
            f"{run['frames dropped']} frames dropped; {run['share of one core']:.0%} of a core; "
            f"95% on screen in {run['frame to screen, 95% (ms)']:.0f} ms; "
            f"first frame after {run['first frame (s)']:.1f} s; {run['peak memory (MB)']:.0f} MB",
        )


def seek(_: Path) -> Iterator[Figure]:
    from benchmarks import seeking

    with tempfile.TemporaryDirectory() as folder:
        figures = seeking.measure(seeking.make_recording(Path(folder), RECORDING_MINUTES))
    for name, figure in figures.items():
        yield Figure(f"A {RECORDING_MINUTES}-minute recording: {name}", figure)


def replay_and_export(_: Path) -> Iterator[Figure]:
    from benchmarks import replay

    with tempfile.TemporaryDirectory() as folder:
        for name, figure in replay.measure(Path(folder), RECORDING_MINUTES).items():
            yield Figure(f"Replay of {RECORDING_MINUTES} minutes: {name}", figure)


def teach(_: Path) -> Iterator[Figure]:
    command = [sys.executable, "-m", "benchmarks.teaching", "speed"]
    for line in subprocess.check_output(command, text=True).splitlines():
        name, figure = line.split(": ")
        yield Figure(f"Teaching ten gestures of three takes, {name}", figure)
