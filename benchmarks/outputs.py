"""Measure what reaches other programs, for docs/results.md and docs/speed.md.

    python -m benchmarks.outputs DATA [PART...]

PART is visits, delay, pointer, slider or endurance. Linux only: it reads /proc.
"""

import argparse
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
from pythonosc.osc_message import OscMessage
from scipy.stats import spearmanr

from benchmarks.endurance import endurance
from kinetrace.app.outputs import Dispatcher, OscSender, OscTarget
from kinetrace.core import Recognizer, load_model
from kinetrace.core.frame import Frame
from kinetrace.core.models.slider import Slider, pose_features, typical_pose
from kinetrace.core.recognition.pointing import Pointer
from kinetrace.core.recognition.steps import PersonStep, Step
from kinetrace.core.recognition.values import ValueReader
from kinetrace.devices import open_source
from kinetrace.devices.capture import Capture, CaptureState
from staging import Conditions, walker
from staging.capsules import CapsuleVideo
from staging.skeletons import WRISTS, load_skeletons

FROZEN_S = 3


class Listener:
    """A receiver on loopback, which notes when each message arrives."""

    def __init__(self) -> None:
        self.heard: list[tuple[float, OscMessage]] = []
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.sender = OscSender(OscTarget(port=self._socket.getsockname()[1]))
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        while datagram := self._socket.recv(65536):
            self.heard.append((time.perf_counter(), OscMessage(datagram)))


def visits(data: Path) -> None:
    there_and_back = [(0, -2600, 0), (3, 0, 0), (6, 0, 0), (9, 2600, 0), (11, 2600, 0)]
    path = [
        (11 * n + t, x * (-1) ** n, z) for n in range(3) for t, x, z in there_and_back[bool(n) :]
    ]
    with open_source(data / "everyday" / "visitors.mp4") as video:
        for name, frames in (("visitors.mp4", video), ("depth", walker(path, Conditions(fps=15)))):
            listener, recognizer = Listener(), Recognizer(None)
            with Dispatcher() as dispatcher:
                dispatcher.connect("OSC", listener.sender)
                for frame in frames:
                    dispatcher.step(recognizer.step(frame))
            time.sleep(0.2)
            ends = [m for _, m in listener.heard if m.address.endswith(("enter", "leave"))]
            print(f"{name}, 3 visits:", *(f"{m.address[11:]} {m.params[0]}," for m in ends))


def delay(data: Path) -> None:
    """From a frame's arrival to its hand's at the receiver, with the bundled model recognising."""
    for name in ("simulated", str(data / "iri-gestures/moving/greeting/s1_4m.mp4")):
        with open_source(name) as source:
            model = load_model(modality=source.modality)
            warm = Recognizer(model)
            for frame, _ in zip(source, range(45), strict=False):
                warm.step(frame)
        listener, recognizer, capture = (
            Listener(),
            Recognizer(model),
            Capture(lambda n=name: open_source(n)),
        )
        arrivals, costs_ms = [], []
        with Dispatcher() as dispatcher:
            dispatcher.sends_values = True
            dispatcher.connect("OSC", listener.sender)
            capture.start()
            people = None
            while len(arrivals) < 300 and capture.status.state is not CaptureState.ENDED:
                if captured := capture.newest(0.2):
                    began = time.thread_time()
                    dispatcher.step(step := recognizer.step(captured.frame))
                    if step.people is not people and step.sighting.person:
                        arrivals.append(captured.arrived)
                        costs_ms.append(1000 * (time.thread_time() - began))
                    people = step.people
            capture.stop()
        time.sleep(0.2)
        sample, delays_ms = -1, []
        for moment, message in listener.heard:
            sample += message.address.endswith("1/position")
            if message.address.endswith("1/right_hand"):
                delays_ms.append(1000 * (moment - arrivals[sample]))
        for what, values in (("by the clock", delays_ms), ("of processor time", costs_ms)):
            median, worst = np.percentile(values, (50, 95))
            print(
                f"{Path(name).name}: {median:.1f} ms {what}, 95% within {worst:.1f} ({len(values)})"
            )


def tracked(frames: Iterable[Frame]) -> list[tuple[Step, PersonStep]]:
    """Each sample of the person in control."""
    recognizer, people, found = Recognizer(None), None, []
    for frame in frames:
        step = recognizer.step(frame)
        if step.people is not people and step.sighting.person and step.sighting.person.landmarks:
            found += [(step, each) for each in step.people if each.in_control]
        people = step.people
    return found


def frames_of(path: Path) -> list[Frame]:
    with open_source(path) as source:
        return list(source)


def pointer(data: Path) -> None:
    """How far it strays while people hold a hand up, and then under the sensor's noise alone."""
    strays: dict[str, list[float]] = defaultdict(list)
    random = np.random.default_rng(0)
    for metres, pose in product((1, 4), ("stop", "yes")):
        for path in sorted((data / "iri-gestures/held" / pose).glob(f"*_{metres}m.mp4")):
            frames = frames_of(path)
            end_s, last = frames[-1].time, frames[-1].color
            for number in range(1, 15 * FROZEN_S):
                noisy = (last + random.normal(0, 4, last.shape)).clip(0, 255).astype(np.uint8)
                frames.append(Frame(end_s + number / 15, color=noisy))
            steps = tracked(frames)
            strays[f"colour at {metres} m, held"] += _stray(steps, end_s - 1, end_s)
            strays[f"colour at {metres} m, frozen"] += _stray(steps, end_s + 1, end_s + FROZEN_S)
    for seed, recording in enumerate(load_skeletons(data / "skeletons", "utd-mhad")):
        if (
            recording.held_out
            and recording.take == "1"
            and recording.labels[0].label in ("wave", "push")
        ):
            joints = recording.joints_mm
            top = int(joints[:, WRISTS, 1].max(axis=1).argmax())
            frozen = np.concatenate([joints[:top], joints[[top] * 15 * FROZEN_S]])
            steps = tracked(CapsuleVideo(frozen, Conditions(fps=15), seed).in_room())
            strays["depth, frozen"] += _stray(steps, top / 15 + 1, top / 15 + FROZEN_S)
    for name, shares in strays.items():
        print(
            f"{name}: {sum(share <= 0.01 for share in shares)} of {len(shares)} within 1%;", end=" "
        )
        print(f"median {np.median(shares):.1%}, worst {max(shares):.1%}", flush=True)


def _stray(steps: list[tuple[Step, PersonStep]], start_s: float, end_s: float) -> list[float]:
    """The farthest from its median, for the higher hand. Nothing if no hand is seen throughout."""
    reader, rows = ValueReader(), []
    for step, each in steps:
        reader.step(step.time, each, step.size)
        rows.append([reader.aims.get(hand, (np.nan,) * 2) for hand in ("left_hand", "right_hand")])
    times, both = np.array([step.time for step, _ in steps]), np.array(rows).reshape(-1, 2, 2)
    held = (times >= start_s) & (times <= end_s)
    if not held.any() or np.isnan(heights := both[held, :, 1].min(axis=0)).all():
        return []
    aims = both[:, np.nanargmax(heights)]
    aims += 0.5 - np.median(aims[held], axis=0)  # In the middle, where no edge can hold it still
    follower = Pointer()
    places = [
        follower.step(moment, aim if np.isfinite(aim).all() else None)[0] or (0, 1)
        for moment, aim in zip(times, aims, strict=True)
    ]
    return [np.abs((kept := np.array(places)[held]) - np.median(kept, axis=0)).max()]


def slider(data: Path) -> None:
    """One person teaches "arm down" as 0 and "hand raised" as 1. The others raise the same arm."""
    clips = []
    for path in sorted((data / "iri-gestures/held/attention").glob("*_4m.mp4")):
        poses = np.array(
            [pose_features(each.person.landmarks) for _, each in tracked(frames_of(path))]
        )
        heights = -poses[:, [5, 7]]  # Of the left and the right wrist
        side = int(np.ptp(heights, axis=0).argmax())
        clips.append((side, poses, heights[:, side]))
    rows = []
    for side, taught, _ in clips:
        fitted = Slider.fit(np.array([typical_pose(taught[:5]), typical_pose(taught[-5:])]), [0, 1])
        for other_side, poses, heights in clips:
            if poses is not taught and other_side == side:
                values = np.array([fitted.read(pose) for pose in poses], float)
                moving = (heights > heights.min() + 0.2) & (heights < heights.max() - 0.2)
                order = spearmanr(values[moving], heights[moving], nan_policy="omit").statistic
                rows.append((np.nanmedian(values[:5]), np.nanmedian(values[-5:]), order))
    print(f"{len(rows)} pairs. Down, raised, and rank correlation with the wrist's height:")
    print(*np.nanpercentile(rows, (0, 50, 100), axis=0).T.round(2), "(least, median, greatest)")


PARTS = {part.__name__: part for part in (visits, delay, pointer, slider, endurance)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("parts", nargs="*", choices=list(PARTS), metavar="PART")
    arguments = parser.parse_args()
    for chosen in arguments.parts or PARTS:
        PARTS[chosen](arguments.data)
