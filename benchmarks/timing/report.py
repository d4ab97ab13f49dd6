"""The rows that the parts give, and their tables."""

import os
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple


class Comparison(NamedTuple):
    """A measurement beside another."""

    path: str
    measured: str
    against: str
    ratio: str


class Growth(NamedTuple):
    """A job at its usual size, and at a larger one."""

    job: str
    times: str
    ratio: str
    memory: str


class Stage(NamedTuple):
    """A part of one frame's time."""

    name: str
    time: str
    share: str


class Figure(NamedTuple):
    """A measurement by itself."""

    path: str
    measured: str


_HEADINGS = {
    Comparison: ("Path", "Kinetrace", "Against", "Ratio"),
    Growth: ("Usual: larger", "CPU time", "Ratio", "Peak memory"),
    Stage: ("One 640x480 frame", "CPU time", "Share"),
    Figure: ("Other paths", "Measured"),
}


def duration(seconds: float) -> str:
    """Three significant digits."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def faster(path: str, ours_s: float, peer: str, peer_s: float) -> Comparison:
    against = f"{peer}: {duration(peer_s)}"
    return Comparison(path, duration(ours_s), against, f"{peer_s / ours_s:.1f}x faster")


def relative(path: str, ours_s: float, base: str, base_s: float) -> Comparison:
    against = f"{base}: {duration(base_s)}"
    return Comparison(path, duration(ours_s), against, f"{ours_s / base_s:.2f}x")


def markdown(rows: Sequence[tuple]) -> str:
    tables = []
    for kind, headings in _HEADINGS.items():
        if body := [row for row in rows if isinstance(row, kind)]:
            lines = [headings, ["---"] * len(headings), *body]
            tables.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return "\n\n".join(tables)


def hardware() -> str:
    processor, facts = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    if facts.exists() and "model name" in (text := facts.read_text()):
        processor = text.split("model name")[1].splitlines()[0].strip("\t :")
    memory_gb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "numba", "opencv-python-headless")
    )
    return (
        f"{processor}, {os.cpu_count()} cores, {memory_gb:.0f} GB; {platform.system()}, "
        f"Python {platform.python_version()}, {libraries}."
    )
