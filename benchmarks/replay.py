"""Time the Replay screen on a long recording with thousands of labels.

    python -m benchmarks.replay [--minutes 30] [--folder DIR]

The recording repeats four seconds of the simulated performer: 640x576 depth with colour at 30 fps,
about 200 MB a minute. Every time runs from the command to the repainted screen, while the
background analysis is running. Exports are timed afterwards. No window appears.
"""

import argparse
import gc
import os
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.seeking import LOOP_S, make_recording
from kinetrace.app.exports.tables import export_elan, export_labels
from kinetrace.app.exports.video import export_video
from kinetrace.app.project import Project
from kinetrace.app.window.replay import ReplayScreen
from kinetrace.app.window.replay.exports.annotation import annotated_pictures
from kinetrace.app.window.shell.application import start_qt
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.events import Label
from kinetrace.core.labels import labels_path, write_labels
from kinetrace.devices.files import open_file
from kinetrace.devices.simulation import ROUTINE

LABEL_EVERY_S = 0.6
REPEATS = 50


def seconds_until(act, is_done=lambda: True):
    began = time.perf_counter()
    act()
    while not is_done():
        QApplication.processEvents()
        time.sleep(0.001)
    QApplication.processEvents()
    return time.perf_counter() - began


def in_words(seconds):
    return f"median {1000 * np.median(seconds):.0f} ms, worst {1000 * max(seconds):.0f} ms"


def time_screen(screen, path):
    review, player, timeline = screen.review, screen.review.player, screen.timeline
    random = np.random.default_rng(0)
    opening_s = seconds_until(lambda: screen.open(path, 0), lambda: player.is_settled)
    yield f"opening with {len(review.labels):,} labels", f"{1000 * opening_s:.0f} ms"
    seconds_until(lambda: None, lambda: review.analysed_s > LOOP_S or review.analysis.is_done)
    began, analysed_s = time.perf_counter(), review.analysis.reached_s

    def seek():
        player.seek(random.uniform(0, player.duration_s))

    def edit():
        review.select(review.labels[random.integers(len(review.labels))])
        screen.labelling.nudge(1)

    def zoom():
        timeline.show_span(0, player.duration_s * random.uniform(0.01, 1))

    for name, act in (
        ("a seek", seek),
        ("a step back", lambda: player.step(-1)),
        ("editing and saving a label", edit),
        ("zooming", zoom),
    ):
        yield (
            name,
            in_words([seconds_until(act, lambda: player.is_settled) for _ in range(REPEATS)]),
        )
    pace = (review.analysis.reached_s - analysed_s) / (time.perf_counter() - began)
    yield "the analysis meanwhile", f"{pace:.1f} times the speed of playback"


def time_exports(path, analysis, labels):
    table_s = seconds_until(lambda: export_labels(path.with_name("labels.csv"), path, labels))
    elan_s = seconds_until(lambda: export_elan(path.with_name("labels.eaf"), path, labels, ()))
    yield "exporting the labels", f"CSV {1000 * table_s:.0f} ms, ELAN {1000 * elan_s:.0f} ms"
    pictures = annotated_pictures(islice(open_file(path), 30 * LOOP_S), analysis, labels)
    video_s = seconds_until(lambda: export_video(path.with_name("video.mp4"), path, pictures, 30))
    yield "exporting an annotated video", f"{30 * LOOP_S / video_s:.0f} frames a second"


def measure(folder, minutes):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = start_qt()
    path = make_recording(folder, minutes)
    starts = np.arange(0, minutes * 60 - LOOP_S, LABEL_EVERY_S)
    labels = [Label(s, s + 0.4, ROUTINE[i % len(ROUTINE)]) for i, s in enumerate(starts)]
    write_labels(labels_path(path), labels)
    gc.disable()  # As in the application, Qt objects must not be collected on other threads
    screen = ReplayScreen(Workspace(Project(folder)))
    screen.resize(1280, 640)
    screen.show()
    figures = dict(time_screen(screen, path))
    analysis = screen.review.analysis
    screen.finish()
    figures.update(time_exports(path, analysis, labels))
    application.quit()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--folder", type=Path, help="where the recording is put for the while")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        for name, figure in measure(Path(folder), options.minutes).items():
            print(f"{name}: {figure}")


if __name__ == "__main__":
    main()
