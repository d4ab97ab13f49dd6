"""Compiling the kernels before they are needed: `python -m kinetrace.app.warm_up`.

numba compiles on one thread, so only another process can use a second core. What it compiles
reaches the others through the cache.
"""

import argparse
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import takewhile
from multiprocessing import get_context
from pathlib import Path

from numba.core import event

from kinetrace.core import Recognizer, load_model
from kinetrace.core.frame import Modality
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.representation.sampler import trial_board
from kinetrace.core.tracking.depth.joints import JointTracker

_PERFORMANCE_S = 6.0  # Long enough for one gesture to be named


def warm_up(modality: Modality) -> None:
    """Begins with the trackers, since a program that starts meanwhile begins with the model."""
    from kinetrace.core.training.examples import Example
    from kinetrace.core.training.fitting import train
    from kinetrace.core.training.reading.takes import takes_of
    from kinetrace.devices.simulation import SimulatedSource

    if modality is Modality.DEPTH:
        JointTracker().step(*trial_board(), elapsed_s=0.1)
    source = SimulatedSource() if modality is Modality.DEPTH else SimulatedSource(lens=None)
    frames = [
        frame if frame.depth is None else replace(frame, color=None)
        for frame in takewhile(lambda frame: frame.time < _PERFORMANCE_S, source)
    ]
    list(Recognizer(None, trust_scale=True).events(frames))
    list(Recognizer(load_model(modality=modality), trust_scale=True).events(frames))
    train(takes_of(Example(Path(), lambda: frames, source.labels[:1])), Recipe())


@cache
def share_compiling(modality: Modality) -> None:
    """Should this process have to compile, have another get on with what it will need later."""
    if modality is not Modality.RELATIVE_DEPTH and (os.process_cpu_count() or 1) > 1:
        event.register("numba:compile", _Assistant(modality))


class _Assistant(event.Listener):
    def __init__(self, modality: Modality) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, "--assist", modality]
        self._process: subprocess.Popen[bytes] | None = None

    def on_start(self, _: event.Event) -> None:
        with suppress(OSError):  # Then this process compiles it all
            self._process = self._process or subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # What fails there fails here too, with a message
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def on_end(self, _: event.Event) -> None:
        pass


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assist", type=Modality, help=argparse.SUPPRESS)
    if modality := parser.parse_args().assist:
        threading.Thread(target=_end_with_parent, daemon=True).start()
        warm_up(modality)
        return
    print("Compiling for this computer, once. It takes up to a minute.", file=sys.stderr)
    with ProcessPoolExecutor(min(2, os.process_cpu_count() or 1), get_context("spawn")) as pool:
        list(pool.map(warm_up, (Modality.DEPTH, Modality.COLOR)))


if __name__ == "__main__":
    main()
