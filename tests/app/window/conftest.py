"""A main window whose sources are the test's own: no real camera is listed or opened."""

import threading
import time
from dataclasses import replace
from importlib.resources import files
from itertools import count

import pytest

from kinetrace.app.window import session
from kinetrace.app.window.shell import pickers
from kinetrace.app.window.shell.main_window import MainWindow
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Intrinsics
from kinetrace.devices import cameras
from kinetrace.devices.cameras import CameraInfo
from kinetrace.devices.opening import simulated_performers
from kinetrace.devices.simulation import SimulatedSource
from kinetrace.devices.source import Source

SMALL_LENS = Intrinsics.pinhole(320, 288, 252)


class FakeCamera(Source):
    """Sends `frame` again and again while `plugged` is set, and hangs while it is not."""

    is_live = True

    def __init__(self, name, frame):
        self.name, self.frame, self.modality = name, frame, frame.modality
        self.plugged = threading.Event()
        self.plugged.set()
        self.is_open = False

    def __iter__(self):
        for number in count():
            time.sleep(1 / 30)
            self.plugged.wait()
            yield replace(self.frame, time=number / 30)

    def close(self):
        self.is_open = False


class Rig:
    """What is connected. Like a real one, a camera cannot be opened twice at once."""

    def __init__(self):
        self.cameras = {}
        self.advice = []
        self.threads = set()

    def connect(self, name, lens=SMALL_LENS):
        frame = next(iter(SimulatedSource(actions=(), lens=lens, color=False)))
        self.cameras[name] = FakeCamera(name, frame)
        return self.cameras[name]

    def list(self):
        self.threads.add(threading.current_thread())
        return [CameraInfo(name, each.name) for name, each in self.cameras.items()], self.advice

    def open(self, name, options):
        self.threads.add(threading.current_thread())
        if count := simulated_performers(name):
            return SimulatedSource(actions=(), lens=SMALL_LENS, color=False, performers=count)
        if name not in self.cameras or self.cameras[name].is_open:
            raise KinetraceError(f"{name} is missing or in use.")
        self.cameras[name].is_open = True
        return self.cameras[name]


@pytest.fixture
def rig(monkeypatch, workspace):
    made = Rig()
    monkeypatch.setattr(session, "open_source", made.open)
    monkeypatch.setattr(cameras, "list_cameras", made.list)
    monkeypatch.setattr(cameras, "open_camera", lambda kind, n, *_: made.open(f"{kind}:{n}", None))
    monkeypatch.setattr(pickers, "list_cameras", made.list)
    yield made
    for camera in made.cameras.values():
        camera.plugged.set()


@pytest.fixture
def until(qtbot):
    """Run the window until a condition holds. The patience is for compiling on a busy machine."""
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)


@pytest.fixture
def main_window(qtbot, rig, workspace):
    window = MainWindow(workspace)
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    return window


@pytest.fixture
def live_screen(main_window, until):
    """The Live screen, on a simulated performer who stands until told what to do."""
    main_window.show_live("simulated")
    until(lambda: main_window.workspace.live.status.state is session.LiveState.RUNNING)
    assert not main_window.workspace.live.status.problem
    return main_window.screens["Live"]


@pytest.fixture
def copy_model():
    """Put a depth model at a path. Copying the bundled one is much quicker than saving it."""
    return lambda path: path.write_bytes((files("kinetrace.assets") / "depth.npz").read_bytes())
