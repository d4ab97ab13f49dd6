"""Time a project of many takes in the window, and Replay's kept analysis.

    python -m benchmarks.project [--takes 2000] [--seconds 30]

The takes are links to one recording of the simulated performer, 640x576 depth at 30 fps, each
with a labels file of its own. Times are the process's CPU time. No window appears.
"""

import argparse
import gc
import os
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QApplication

from kinetrace.app.curation import edits
from kinetrace.app.project import Project
from kinetrace.app.review.analysis import Analysis
from kinetrace.app.window.replay import ReplayScreen
from kinetrace.app.window.shell.application import start_qt
from kinetrace.app.window.train import TrainScreen
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.models.file import load_model
from kinetrace.core.progress import quietly
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.simulation import SimulatedSource
from kinetrace.devices.source import SourceOptions


def cpu_s(act):
    began = time.process_time()
    act()
    QApplication.processEvents()
    return time.process_time() - began


def time_project(project, recording, takes):
    project.folder.mkdir()
    for number in range(takes):
        (project.folder / f"take-{number}.mkv").hardlink_to(recording)
        row = f"0.5,2.5,gesture {number % 20},person {number % 31}"
        (project.folder / f"take-{number}.labels.csv").write_text(f"start,end,label,subject\n{row}")
    workspace = Workspace(project)
    train, replay = TrainScreen(workspace), ReplayScreen(workspace)
    yield "opening it in Train", cpu_s(train.show)
    train.hide()
    yield "then showing it in Replay", cpu_s(replay.show)
    yield "listing it again after an edit", cpu_s(replay.recordings.refresh)
    yield "a search", cpu_s(lambda: replay.recordings.search.setText("person 7"))
    yield (
        "renaming a gesture, in the background",
        cpu_s(lambda: edits.carry_out(project, edits.rename_gesture(project, "gesture 1", "x"))),
    )
    replay.finish()


def time_analysis(recording, cache):
    model, file = load_model(), FileFrames(recording, SourceOptions(color=False))
    warm, first, again = (
        Analysis(file, lambda _: model, Tuning(), one) for one in (None, cache, cache)
    )
    warm.run(quietly)  # Loads the kernels
    began = time.perf_counter()
    yield f"analysing {file.duration_s:.0f} s of depth", cpu_s(lambda: first.run(quietly))
    yield "the same by the clock", time.perf_counter() - began
    yield "opening that analysis again", cpu_s(lambda: again.run(quietly))
    again.tuning = replace(again.tuning, sensitivity=0.8)
    yield "a new sensitivity", cpu_s(lambda: (again.events, again.step_at(1)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--takes", type=int, default=2000)
    parser.add_argument("--seconds", type=int, default=30)
    options = parser.parse_args()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    start_qt()
    gc.disable()  # As in the application
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Recorder(folder / "take.mkv") as recorder:
            for frame in islice(SimulatedSource(color=False), 30 * options.seconds):
                recorder.write(frame)
        for figures in (
            time_project(Project(folder / "project"), recorder.path, options.takes),
            time_analysis(recorder.path, folder / "cache"),
        ):
            for what, seconds in figures:
                print(f"{what}: {1000 * seconds:.0f} ms", flush=True)


if __name__ == "__main__":
    main()
