"""Measure what reaches other programs, for docs/installations.md.

    python -m benchmarks.outputs [PART...] [--data DATA]

PART is visits, delay, pointer, slider or endurance. Linux only: it reads /proc.
"""

import argparse
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from pythonosc.osc_message import OscMessage
from scipy.stats import spearmanr

from benchmarks.endurance import endurance
from kinetrace.app.outputs import Dispatcher, OscSender, OscTarget
from kinetrace.core import Recognizer, load_model
from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import Joint
from kinetrace.core.models.slider import Slider, pose_features, typical_pose
from kinetrace.core.recognition.pointing import Pointer
from kinetrace.core.recognition.steps import PersonStep, Step
from kinetrace.core.recognition.values import ValueReader
from kinetrace.devices import open_source
from kinetrace.devices.capture import Capture, CaptureState
from staging import Conditions, walker

WRISTS = {"left_hand": Joint.LEFT_WRIST, "right_hand": Joint.RIGHT_WRIST}
STILL_S = 1.0
STILL_WITHIN = 0.01  # Of the screen: how far a still hand's own line of travel goes in that time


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


def samples(frames: Iterable[Frame]) -> Iterator[tuple[Step, PersonStep]]:
    recognizer, people = Recognizer(None), None
    for frame in frames:
        step = recognizer.step(frame)
        if step.people is not people:
            yield from (
                (step, each) for each in step.people if each.in_control and not each.is_hidden
            )
        people = step.people


@cache
def tracked(path: Path) -> list[tuple[Step, PersonStep]]:
    with open_source(path) as source:
        return [(step, each) for step, each in samples(source) if each.person.landmarks]


def pointer(data: Path) -> None:
    """In each second in which a raised hand goes nowhere, how far the pointer strays."""
    held = data / "iri-gestures" / "held"
    sets = {
        f"colour at {m} m": [
            p for pose in ("attention", "stop") for p in held.glob(f"{pose}/*_{m}m.mp4")
        ]
        for m in (1, 4)
    }
    sets["landmark streams"] = sorted((data / "pose-streams").glob("p*-01.pose.npz"))
    sets["depth"] = sorted((data / "utd-mhad").glob("a6_*_t1_depth.mat"))
    for name, paths in sets.items():
        strays = np.array([each for path in paths for each in _strays(tracked(path))]).reshape(
            -1, 2
        )
        if len(strays):
            raw, steady = 100 * np.percentile(strays, (50, 95), axis=0).T
            print(
                f"{name}, {len(strays)} still s: {(strays[:, 1] <= 0.01).mean():.0%} within 1%; "
                f"median {steady[0]:.2f}%, 95th percentile {steady[1]:.2f}% "
                f"(before the pointer's own filter {raw[0]:.2f}%, {raw[1]:.2f}%)"
            )


def _strays(steps: list[tuple[Step, PersonStep]]) -> Iterator[tuple[float, float]]:
    for hand in WRISTS:
        reader, follower, rows = ValueReader(), Pointer(), []
        for step, each in steps:
            reader.step(step.time, each, step.size)
            aim = reader.aims.get(hand)
            place, _ = follower.step(step.time, aim)
            is_on_screen = place and aim is not None and ((aim > 0) & (aim < 1)).all()
            rows.append((step.time, *((*aim, *place) if is_on_screen else [np.nan] * 4)))
        table, free_at = np.array(rows).reshape(-1, 5), -np.inf
        for start in table[:, 0]:
            part = table[(table[:, 0] >= start) & (table[:, 0] <= start + STILL_S)]
            if start < free_at or len(part) < 8 or np.isnan(part).any():
                continue
            slopes = np.polyfit(part[:, 0], part[:, 1:3], 1)[0]
            if np.linalg.norm(slopes) * STILL_S <= STILL_WITHIN:
                free_at = start + STILL_S
                away = np.abs(part[:, 1:] - np.median(part[:, 1:], axis=0))
                yield away[:, :2].max(), away[:, 2:].max()


def slider(data: Path) -> None:
    """One person teaches "arm down" as 0 and "hand raised" as 1. The others raise the same arm."""
    clips = []
    for path in sorted((data / "iri-gestures/held/attention").glob("*_4m.mp4")):
        poses = np.array([pose_features(each.person.landmarks) for _, each in tracked(path)])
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
    parser.add_argument("parts", nargs="*", choices=list(PARTS), metavar="PART")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    for chosen in arguments.parts or PARTS:
        PARTS[chosen](arguments.data)
