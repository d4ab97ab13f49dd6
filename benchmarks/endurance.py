"""Eight hours of an installation's day, played as fast as it goes.

    python -m benchmarks.outputs endurance

Real landmark streams stand in for the camera, so the networks and the depth tracker are not in it.
"""

import gc
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from websockets.sync.client import connect

from kinetrace.app.outputs import Dispatcher, OscSender, OscTarget
from kinetrace.app.outputs.log import EventLog, summarize
from kinetrace.app.outputs.messages import Message
from kinetrace.app.outputs.osc import osc_messages
from kinetrace.app.outputs.websocket import WebSocketServer
from kinetrace.core import Recipe, Recognizer, read_takes, train
from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import Landmarks, Poses
from kinetrace.devices import open_source
from kinetrace.devices.datasets import load_examples

STREAM = "pose-streams/p1-01.pose.npz"  # It teaches the model, and every visitor moves like it
HOURS, FPS = 8, 10
VISIT_S, ARRIVAL_EVERY_S = (10, 50), 120
DROP_OUT_S, DROP_OUT_EVERY_S = 20, 900


class CountingSender(OscSender):
    """Notes every address that it is given."""

    def __init__(self, target: OscTarget) -> None:
        self.addresses: set[str] = set()
        super().__init__(target)

    def tell(self, *messages: Message) -> None:
        for message in messages:
            self.addresses.update(address for address, _ in osc_messages(message))
        super().tell(*messages)


def day(data: Path) -> Iterator[tuple[float, Frame | None]]:
    """Each moment with its frame, which is None while the camera is out."""
    with open_source(data / STREAM) as source:
        recorded = [frame.poses for frame in islice(source, 3000) if frame.poses]
    moves = [marks for poses in recorded for marks in poses.people.values()]
    random, present = np.random.default_rng(0), {}
    for number in range(HOURS * 3600 * FPS):
        now = number / FPS
        if random.random() < 1 / (ARRIVAL_EVERY_S * FPS):
            first, length = random.integers(len(moves)), int(FPS * random.uniform(*VISIT_S))
            present[number] = islice(cycle(moves), first, first + length)
        people: dict[int, Landmarks] = {
            key: marks for key, visit in present.items() if (marks := next(visit, None))
        }
        present = {key: present[key] for key in people}
        is_out = now % DROP_OUT_EVERY_S > DROP_OUT_EVERY_S - DROP_OUT_S
        yield now, None if is_out else Frame(now, poses=Poses(recorded[0].size, people))


def endurance(data: Path) -> None:
    """Nobody reads the OSC port, and a web page has connected and never reads."""
    model = train(read_takes(load_examples([data / STREAM]).examples), Recipe())
    recognizer, now = Recognizer(model), 0.0
    with tempfile.TemporaryDirectory() as folder, socket.socket(type=socket.SOCK_DGRAM) as dead:
        dead.bind(("127.0.0.1", 0))
        osc, server = CountingSender(OscTarget(port=dead.getsockname()[1])), WebSocketServer(0)
        address = f"ws://127.0.0.1:{server.port}"
        with (
            Dispatcher(clock=lambda: now) as dispatcher,
            connect(address, proxy=None, max_queue=1, ping_interval=None, close_timeout=0),
        ):
            dispatcher.sends_values = True
            for name, each in (
                ("OSC", osc),
                ("WebSocket", server),
                ("log", EventLog(Path(folder))),
            ):
                dispatcher.connect(name, each)
            print("Hour  Memory (MB)  Python objects  Threads  Open files  OSC addresses")
            for number, (now, frame) in enumerate(day(data), start=1):  # noqa: B007 - the clock
                if frame:
                    dispatcher.step(recognizer.step(frame))
                else:
                    dispatcher.idle()
                if number % (3600 * FPS) == 0:
                    print(
                        f"{number // (3600 * FPS):4}  {_usage()}  {len(osc.addresses):13}",
                        flush=True,
                    )
        whole = summarize(Path(folder))[-1]
    print(
        f"{whole.visits} enters, {len(whole.stays_s)} leaves, {whole.gestures.total()} gestures, "
        f"{time.process_time():.0f} s of processor time"
    )


def _usage() -> str:
    gc.collect()
    megabytes = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
    files = len(list(Path("/proc/self/fd").iterdir()))
    return (
        f"{megabytes:11.1f}  {len(gc.get_objects()):14}  {threading.active_count():7}  {files:10}"
    )
