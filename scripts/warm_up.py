"""Compile the kernels now, so that the first start does not. Run it with the project's Python."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import takewhile
from multiprocessing import get_context

from kinetrace.core import Recognizer, load_model
from kinetrace.devices.simulation import SimulatedSource

PERFORMANCE_S = 6.0  # Long enough for one gesture to be named


def recognize(source: SimulatedSource) -> None:
    recognizer = Recognizer(load_model(modality=source.modality), trust_scale=True)
    for frame in takewhile(lambda frame: frame.time < PERFORMANCE_S, source):
        recognizer.step(frame)
    recognizer.finish()


def in_depth() -> None:
    recognize(SimulatedSource())


def in_color() -> None:
    recognize(SimulatedSource(lens=None))


def main() -> None:
    print("Compiling for this computer, once. It takes about a minute.", file=sys.stderr)
    # numba compiles on one thread, so only processes can use a second core.
    with ProcessPoolExecutor(min(2, os.process_cpu_count() or 1), get_context("spawn")) as pool:
        for job in [pool.submit(job) for job in (in_depth, in_color)]:
            job.result()


if __name__ == "__main__":
    main()
