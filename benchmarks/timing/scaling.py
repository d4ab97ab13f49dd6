"""Each job at its usual size and at ten times that, in fresh processes."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.window import peak_megabytes
from kinetrace.core import Intrinsics, Recognizer, load_model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.simulation import SimulatedSource

from .report import Growth, duration
from .steps import FPS, looped, render

USUAL_TAKES, USUAL_LABELS = 30, 10

type Work = Callable[[], object]


def training(data: Path, takes: int = 1, labels: int = 1, people: int = 1) -> Work:
    """Real takes, used again under other names. A label has three takes or more."""
    clips = sorted((data / "msr-action3d").glob("a??_s0[15]_*"))[:USUAL_TAKES]
    real = read_takes(load_examples(clips).examples)
    train(real[:6], Recipe())  # Loads the kernels
    copies = islice(cycle(real), USUAL_TAKES * max(takes, labels, people))
    named = [
        replace(take, label=f"{n // 3 % (USUAL_LABELS * labels)}", subject=f"{n // 30 % people}")
        for n, take in enumerate(copies)
    ]
    return partial(train, named, Recipe())


def streaming(_: Path, length: int = 1, pixels: int = 1) -> Work:
    side = pixels**0.5
    frames = render(Intrinsics.pinhole(round(320 * side), round(240 * side)), 3 * FPS)
    list(Recognizer(load_model()).events(frames))
    return partial(sum, (1 for _ in Recognizer(load_model()).events(looped(frames, 1800 * length))))


def crowd(_: Path, people: int = 1) -> Work:
    """The guests have all come in after 20 s."""
    source, recognizer = SimulatedSource(color=False, performers=people), Recognizer(load_model())
    stream = iter(source)
    for frame in islice(stream, 20 * FPS):
        recognizer.step(frame)
    frames = list(islice(stream, 5 * FPS))
    return lambda: [recognizer.step(frame).events for frame in frames]


JOBS = {
    "Training on 30 takes: 300": (training, "takes", 10),
    "Of 10 labels: 100, in 300 takes": (training, "labels", 10),
    "By one person: ten, in 300 takes": (training, "people", 10),
    "Recognising a minute: ten": (streaming, "length", 10),
    "At 320x240: 1012x759": (streaming, "pixels", 10),
    "One person in view: six": (crowd, "people", 6),
}


def growth(data: Path) -> Iterator[Growth]:
    usual: dict[Callable, tuple[float, float]] = {}
    for name, (job, _, factor) in JOBS.items():
        usual[job] = small_s, small_mb = usual.get(job) or _cost(data, name, 1)
        large_s, large_mb = _cost(data, name, factor)
        times = f"{duration(small_s)}; {duration(large_s)}"
        yield Growth(name, times, f"{large_s / small_s:.1f}x", f"{small_mb:.0f}; {large_mb:.0f} MB")


def _cost(data: Path, name: str, factor: int) -> tuple[float, float]:
    command = [sys.executable, "-m", __name__, data, name, str(factor)]
    cpu_s, peak_mb = map(float, subprocess.check_output(command).split())
    return cpu_s, peak_mb


if __name__ == "__main__":
    prepare, size, _ = JOBS[sys.argv[2]]
    work = prepare(Path(sys.argv[1]), **{size: int(sys.argv[3])})
    began = time.process_time()
    work()
    print(time.process_time() - began, peak_megabytes())
