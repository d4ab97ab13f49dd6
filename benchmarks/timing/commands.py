"""Whole commands in fresh processes, start-up included, beside merely decoding their files."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.seeking import make_recording

from .report import Comparison, Figure, duration, relative

SHORT_MINUTES = 0.2


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def cost_of(*arguments: str | Path) -> Cost:
    command, began = (
        [sys.executable, "-m", "benchmarks.timing.costed", *arguments],
        time.perf_counter(),
    )
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr[-600:])
    return Cost(time.perf_counter() - began, *json.loads(done.stdout.splitlines()[-1]))


def beside_decoding(path: str, cost: Cost, decoding: Cost) -> Comparison:
    row = relative(path, cost.wall_s, "Decoding alone", decoding.wall_s)
    return row._replace(ratio=f"{row.ratio} ({cost.cpu_s / decoding.cpu_s:.2f}x the CPU time)")


def recognize(_: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        files = [make_recording(Path(folder), times * SHORT_MINUTES) for times in (1, 10)]
        cost_of("recognize", files[0], "--seconds", "1")  # Fills the cache of compiled kernels
        short, long = (cost_of("recognize", file) for file in files)
        decoding = cost_of("decode-file", files[1])
    path = f"`recognize` on {10 * SHORT_MINUTES:g} minutes of 640x576"
    yield beside_decoding(path, long, decoding)
    yield relative(path, long.wall_s, "A tenth of it", short.wall_s)
    yield Comparison(
        f"{path}: peak memory",
        f"{long.peak_mb:.0f} MB",
        f"A tenth of it: {short.peak_mb:.0f} MB",
        f"{long.peak_mb / short.peak_mb:.2f}x",
    )


def train_and_evaluate(data: Path) -> Iterator[Comparison]:
    folder = (data / "msr-action3d").resolve()
    odd, even = (sorted(folder.glob(f"*_s?[{digits}]_*")) for digits in ("13579", "02468"))
    if not (odd and even):
        raise RuntimeError(f"{folder} lacks MSR Action3D's clips. Give its parent as DATA.")
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.npz")
        for path, arguments, clips in (
            ("`train --no-score`, people 1, 3, 5, 7, 9", ("train", "--no-score", "-o", model), odd),
            ("`train` with its scores", ("train", "-o", model), odd),
            ("`evaluate --model`, the others", ("evaluate", "--model", model), even),
            ("`evaluate --protocol`", ("evaluate", "--protocol", "cross-subject"), [folder]),
        ):
            cost, decoding = cost_of(*arguments, *clips), cost_of("decode-set", *clips)
            yield beside_decoding(f"MSR Action3D: {path}", cost, decoding)


def help_text(_: Path) -> Iterator[Figure]:
    times_s = []
    for _run in range(7):
        began = time.perf_counter()
        subprocess.check_output([sys.executable, "-m", "kinetrace.app", "--help"])
        times_s.append(time.perf_counter() - began)
    yield Figure("`--help`", duration(sorted(times_s)[len(times_s) // 2]))
