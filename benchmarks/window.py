"""Measure the live window: start-up, dropped frames, CPU share, frame-to-screen delay and memory.

    python -m benchmarks.window [--seconds 30]

Each column is a fresh process that runs the product's own window, on your display or under
`xvfb-run`. "camera" is recording.py's stand-in for an Azure Kinect (640x576 depth and 720p colour
at 30 fps) in a driver's process, whose CPU time is not counted; "webcam" is its colour alone, at
640x480. "simulated" includes rendering the performer.
Memory needs Linux or macOS.
"""

import argparse
import json
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

SETTLE_S = 2.0
HEARTBEAT_MS = 100


class Probe:
    """Watches a main window from inside its process, then prints its figures and closes it."""

    def __init__(self, window, launched, seconds):
        from PySide6.QtCore import QTimer

        self.window, self.live = window, window.workspace.live
        self.launched, self.seconds = launched, seconds
        self.figures = {}
        self.delays_s = []
        self.measured = self.began = None
        self.last_beat, self.longest_stall_s = None, 0.0
        # A timer of no length fires once the repaint is done and handed to the display.
        self.after_drawing = QTimer(window, interval=0, singleShot=True, timeout=self.on_drawn)
        self.heartbeat = QTimer(window, interval=HEARTBEAT_MS, timeout=self.on_beat)
        self.heartbeat.start()

    def on_beat(self):
        now = time.perf_counter()
        if self.last_beat:
            stall_s = now - self.last_beat - HEARTBEAT_MS / 1000
            self.longest_stall_s = max(self.longest_stall_s, stall_s)
        self.last_beat = now
        if self.live.status.state.name == "FAILED":
            print(self.live.status.message, file=sys.stderr)
            self.window.quit()

    def on_drawn(self):
        now, shown = time.perf_counter(), self.live.shown
        self.figures.setdefault("window up (s)", time.time() - self.launched)
        if shown is None or shown is self.measured:
            return
        self.measured = shown
        self.figures.setdefault("first frame (s)", time.time() - self.launched)
        if self.live.status.state.name != "RUNNING":
            return
        ready_s = self.figures.setdefault("recognising (s)", time.time() - self.launched)
        if time.time() - self.launched < ready_s + SETTLE_S:
            return
        self.began = self.began or (now, time.process_time(), self.live.dropped)
        self.delays_s.append(now - shown.arrived)
        if now - self.began[0] >= self.seconds:
            self.report(now)

    def report(self, now):
        began, cpu_s, dropped = self.began
        delays_s = sorted(self.delays_s)
        self.figures |= {
            "longest stall (s)": self.longest_stall_s,
            "frames drawn a second": (len(delays_s) - 1) / (now - began),
            "frames dropped": self.live.dropped - dropped,
            "share of one core": (time.process_time() - cpu_s) / (now - began),
            "frame to screen, median (ms)": 1000 * delays_s[len(delays_s) // 2],
            "frame to screen, 95% (ms)": 1000 * delays_s[int(0.95 * len(delays_s))],
            "peak memory (MB)": peak_megabytes(),
        }
        print(json.dumps(self.figures), flush=True)
        self.window.quit()


def peak_megabytes():
    if sys.platform == "win32":
        return float("nan")
    if sys.platform == "linux":  # ru_maxrss would include the parent's, from before the exec
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def open_stand_in(folder, is_webcam):
    from dataclasses import replace
    from functools import partial

    from benchmarks import recording
    from kinetrace.devices.cameras.camera import Camera
    from kinetrace.devices.cameras.drivers import k4a, webcam

    stream = partial(
        recording.stream_color if is_webcam else recording.stream, folder / "loop.pickle"
    )
    driver = replace((webcam if is_webcam else k4a).DRIVER, find=recording.find, stream=stream)
    return lambda name, options: Camera("stand-in", driver, 0, "", options)


def run_window(source, folder, launched, seconds):
    from kinetrace.app.window import run, session
    from kinetrace.app.window.widgets.live_picture import LivePicture
    from kinetrace.devices.source import SourceOptions

    probes, draw = {}, LivePicture.draw

    def watched_draw(picture, painter):
        draw(picture, painter)
        if not probes:
            probes[source] = Probe(picture.window(), launched, seconds)
        probes[source].after_drawing.start()

    LivePicture.draw = watched_draw
    if source != "simulated":
        session.open_source = open_stand_in(folder, source == "webcam")
    with (
        mock.patch("platformdirs.user_config_path", return_value=folder),
        mock.patch("platformdirs.user_documents_path", return_value=folder),
    ):
        return run("k4a" if source == "camera" else source, None, SourceOptions())


def measure(source, folder, seconds):
    command = [sys.executable, "-m", "benchmarks.window", "--seconds", str(seconds)]
    command += ["--child", source, str(folder), str(time.time())]
    output = subprocess.check_output(command)
    return json.loads(output) if output else sys.exit(f"The window on {source} did not run.")


def measure_all(seconds):
    from benchmarks.recording import render_loop

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "loop.pickle").write_bytes(pickle.dumps(render_loop()))
        measure("simulated", folder, 1)  # Fills the cache of compiled kernels
        return {name: measure(name, folder, seconds) for name in ("camera", "webcam", "simulated")}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        source, folder, launched = arguments.child
        return run_window(source, Path(folder), float(launched), arguments.seconds)

    runs = measure_all(arguments.seconds)
    print(f"{'':30}", *(f"{name:>12}" for name in runs))
    for figure in runs["camera"]:
        print(f"{figure:30}", *(f"{figures[figure]:12.2f}" for figures in runs.values()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
