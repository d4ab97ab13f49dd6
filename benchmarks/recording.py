"""Record 640x576 depth with 720p colour at 30 fps while recognising, and count lost frames.

    python -m benchmarks.recording [--seconds 300] [--folder DIR]

A stand-in for an Azure Kinect loops five seconds of the simulated performer. It runs in a driver's
process, decodes JPEG colour as the real driver does, and loses frames that are not collected in
time. From there on all is the product's own path. The file takes about 300 MB a minute. The exit
status is 1 if any frame is missing from it.
"""

import argparse
import os
import pickle
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.devices import SourceOptions, open_source
from kinetrace.devices.cameras.camera import Camera
from kinetrace.devices.cameras.driver import Device, Shot
from kinetrace.devices.cameras.drivers import k4a
from kinetrace.devices.capture import Capture, CaptureState
from kinetrace.devices.recorder import Recorder

FPS = 30
LOOP_FRAMES = 5 * FPS
CAMERA_QUEUE_FRAMES = 4  # How many it holds for a late reader before it drops the oldest


def render_loop():
    with open_source("simulated") as performer:
        return [
            (frame, cv2.imencode(".jpg", cv2.resize(frame.color, (1280, 720))[..., ::-1])[1])
            for frame in islice(performer, LOOP_FRAMES)
        ]


def find():
    return [Device(0, "Stand-in")]


def stream(loop_path, *_):
    loop = pickle.loads(loop_path.read_bytes())
    began, number = time.perf_counter(), 0
    while True:
        time.sleep(max(began + number / FPS - time.perf_counter(), 0))
        missed = max(int((time.perf_counter() - began) * FPS) - number - CAMERA_QUEUE_FRAMES, 0)
        number += missed
        frame, jpeg = loop[number % LOOP_FRAMES]
        depth = frame.depth.copy()
        depth[0, 0] = number % LOOP_FRAMES  # So that the file can be checked
        shot = SimpleNamespace(depth=depth, color=jpeg, depth_timestamp_usec=number * 1e6 / FPS)
        yield Shot(k4a.frame_of(shot, frame.intrinsics, beside=None), missed)
        number += 1


def stream_color(loop_path, *_):
    """The same as from a webcam, at 640x480."""
    for shot in stream(loop_path):
        color = cv2.resize(shot.frame.color, (640, 480))
        yield Shot(Frame(shot.frame.time, color=color), shot.missed)


def record_while_recognising(driver, recognizer, path, seconds):
    capture = Capture(partial(Camera, "stand-in", driver, 0, "", SourceOptions()))
    delays, event_count, now = [], 0, 0.0
    with Recorder(path) as recorder:
        capture.recorder = recorder
        capture.start()
        while now < seconds and not recorder.error:
            if capture.status.state is CaptureState.FAILED:
                sys.exit(capture.status.message)
            if captured := capture.newest(0.5):
                event_count += len(recognizer.step(captured.frame).events)
                delays.append(time.perf_counter() - captured.arrived)
                now = captured.frame.time
        capture.stop()
    median_ms, slow_ms = np.percentile(delays, (50, 99)) * 1000
    print(
        f"Recognised {len(delays)} frames, skipped {capture.status.dropped}, {event_count} events"
    )
    print(f"From arrival to result: median {median_ms:.1f} ms, 99th percentile {slow_ms:.1f} ms")
    return recorder


def count_intact(path, loop):
    """How many frames of the file have their colour, and their depth bit for bit."""
    with open_source(path) as recording:
        return sum(
            frame.color is not None
            and np.array_equal(frame.depth.flat[1:], loop[frame.depth[0, 0]][0].depth.flat[1:])
            for frame in recording
        )


def main():
    from kinetrace.core import Recognizer, load_model

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--folder", help="where the temporary recording goes")
    arguments = parser.parse_args()

    loop, model = render_loop(), load_model()
    compiling = Recognizer(model)
    for frame, _ in loop:
        compiling.step(frame)

    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        loop_path, path = Path(folder, "loop.pickle"), Path(folder, "take.mkv")
        loop_path.write_bytes(pickle.dumps(loop))
        # The driver's process has no `__main__` of ours.
        module = import_module("benchmarks.recording")
        driver = replace(k4a.DRIVER, find=module.find, stream=partial(module.stream, loop_path))
        cpu_before = sum(os.times()[:4])
        recorder = record_while_recognising(driver, Recognizer(model), path, arguments.seconds)
        cores = (sum(os.times()[:4]) - cpu_before) / recorder.duration_s
        megabytes_a_minute = path.stat().st_size / 1e6 / recorder.duration_s * 60
        print(
            f"Used {cores:.2f} of {os.cpu_count()} cores, and {megabytes_a_minute:.0f} MB a minute"
        )
        taken, intact = round(recorder.duration_s * FPS) + 1, count_intact(path, loop)

    print(f"Of {taken} frames, {intact} are intact in the file; {recorder.frames_dropped} dropped")
    return recorder.error or int(intact != taken)


if __name__ == "__main__":
    sys.exit(main())
