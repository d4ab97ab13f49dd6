"""`Recognizer.step` on frames that are already in memory. All times are CPU time of all threads."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.window import peak_megabytes
from kinetrace.core import Frame, Intrinsics, Recognizer, load_model
from kinetrace.core.features import FEATURES
from kinetrace.core.recognition.detection import DetectorBank
from kinetrace.core.recognition.posture.reader import PostureReader
from kinetrace.core.recognition.spotting import spotter
from kinetrace.core.representation.motion_sampler import MotionSampler
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.tracking.depth.joints import JointTracker
from kinetrace.core.tracking.tracker import Tracker
from kinetrace.core.training.reading.observations import read_observations
from kinetrace.devices.simulation import SimulatedSource

from . import peers
from .plain import PlainHuMethod
from .report import Comparison, Figure, Stage, duration, faster, relative

FPS = 30
ACTIONS = ("wave", "squat", "swipe_left", "side_kick", "golf_swing", "clap", "two_hand_wave")
RENDERED_FRAMES = 360
TIMED_FRAMES = 1500
WARM_UP_FRAMES = 60
# A Kinect v1, an Azure Kinect's narrow and wide modes, and a RealSense D435.
KINECT, AZURE = Intrinsics.pinhole(640, 480), Intrinsics.pinhole(640, 576, 504)
LARGE_LENSES = (Intrinsics.pinhole(1024, 1024, 504), Intrinsics.pinhole(1280, 720, 640))


def render(lens: Intrinsics | None, count: int = RENDERED_FRAMES) -> list[Frame]:
    """The performer in a furnished room, going from one action to the next without a pause."""
    source = SimulatedSource(lens=lens, color=False)
    for action in ACTIONS:
        source.perform(action)
    return list(islice(source, count))


def looped(frames: Sequence[Frame], count: int) -> Iterator[Frame]:
    """Forwards and backwards in turn, so that nobody jumps, with rising times."""
    for number, frame in zip(range(count), cycle([*frames, *frames[-2:0:-1]])):
        yield replace(frame, time=number / FPS)


def cpu_times(work: Callable, items: Iterable) -> np.ndarray:
    times_s = []
    for item in items:
        began = time.process_time()
        work(item)
        times_s.append(time.process_time() - began)
    return np.array(times_s)


def step_times(frames: Sequence[Frame], count: int = TIMED_FRAMES) -> np.ndarray:
    recognizer = Recognizer(load_model(modality=frames[0].modality))
    return cpu_times(recognizer.step, looped(frames, WARM_UP_FRAMES + count))[WARM_UP_FRAMES:]


def plain_time(frames: Sequence[Frame]) -> float:
    depths = [frame.depth for frame in frames]
    room = next(
        iter(SimulatedSource(lens=frames[0].intrinsics, color=False, body_scale=1e-6))
    ).depth
    method = PlainHuMethod(room, frames[0].intrinsics.fx)
    threads = cv2.getNumThreads()
    cv2.setNumThreads(0)
    with threadpool_limits(1):
        mean_s = cpu_times(method.step, depths)[WARM_UP_FRAMES:].mean()
    cv2.setNumThreads(threads)
    return mean_s


def beside_peers(_: Path) -> Iterator[Comparison]:
    means_s = {}
    for lens in (KINECT, AZURE, *LARGE_LENSES):
        frames, name = render(lens), f"`step`, {lens.width}x{lens.height}"
        times_s = step_times(frames)
        means_s[lens] = mean_s = times_s.mean()
        if lens in LARGE_LENSES:
            yield relative(name, mean_s, "Our 640x480", means_s[KINECT])
        else:
            yield faster(name, mean_s, "Plain Hu method", plain_time(frames))
            yield relative(f"{name}, 99th percentile", np.quantile(times_s, 0.99), "Mean", mean_s)
    pose = peers.ask("mediapipe", pictures=np.array([frame.color for frame in render(None, 165)]))
    peer = f"MediaPipe Pose (a pose in {pose['found']:.0%} of frames)"
    yield faster("`step`, 640x480", means_s[KINECT], peer, pose["cpu_s"])


def breakdown(_: Path) -> Iterator[Stage]:
    stages = {
        "Finding the person": (Tracker, "step"),
        "Of that, their joints": (JointTracker, "step"),
        "Views, motion history and HOG3D": (MotionSampler, "run"),
        "Features of the windows": (spotter, "describe_for_spotting"),
        "The spotter's ELM": (spotter.Spotter, "_score"),
        "The landmarks' detectors": (DetectorBank, "step"),
        "Posture": (PostureReader, "step"),
    }
    frames, recognizer = render(KINECT), Recognizer(load_model())
    stream, spent_s = looped(frames, WARM_UP_FRAMES + TIMED_FRAMES), Counter()
    cpu_times(recognizer.step, islice(stream, WARM_UP_FRAMES))

    def timed(name: str, function: Callable) -> Callable:
        def call(*arguments: object) -> object:
            began = time.process_time()
            result = function(*arguments)
            spent_s[name] += (time.process_time() - began) / TIMED_FRAMES
            return result

        return call

    with ExitStack() as patches:
        for name, place in stages.items():
            patches.enter_context(mock.patch.object(*place, timed(name, getattr(*place))))
        whole_s = cpu_times(recognizer.step, stream).mean()
    times_s = {name: spent_s[name] for name in stages} | {
        "Deciding, and all else": whole_s - spent_s.total() + spent_s["Of that, their joints"],
        "**The whole step**": whole_s,
        "Merely reading the frame from memory": cpu_times(lambda f: f.depth.max(), frames).mean(),
    }
    for name, seconds in times_s.items():
        yield Stage(name, duration(seconds), f"{seconds / whole_s:.0%}")


def hour(_: Path) -> Iterator[Comparison]:
    """The first and the last five minutes are compared, after a minute to settle."""
    frames, recognizer = render(AZURE, 150), Recognizer(load_model())
    stream, minutes = looped(frames, 61 * 60 * FPS), []
    for _minute in range(61):
        mean_s = cpu_times(recognizer.step, islice(stream, 60 * FPS)).mean()
        minutes.append((mean_s, peak_megabytes()))
    means_s, peaks_mb = np.array(minutes[1:]).T
    path = "An hour of 640x576"
    yield relative(
        f"{path}, `step` at the end", means_s[-5:].mean(), "At the start", means_s[:5].mean()
    )
    yield Comparison(
        f"{path}, peak memory at the end, with the looped frames",
        f"{peaks_mb[-1]:.0f} MB",
        f"At the start: {peaks_mb[4]:.0f} MB",
        f"{peaks_mb[-1] / peaks_mb[4]:.2f}x",
    )


def features(_: Path) -> Iterator[Figure]:
    observed = read_observations(render(KINECT, 2 * FPS), lambda _: True)
    samples = sample_all(observed.people[0], observed.modality)
    for name, describe in FEATURES.items():
        median_s = np.median(cpu_times(describe, [samples] * 11))
        yield Figure(f"Features `{name}` of a 2 s action", duration(median_s))
