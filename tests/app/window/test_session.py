import threading
import time

import numpy as np
import pytest

from kinetrace.app.window.session import LiveState
from kinetrace.core.recognition.recognizer import Recognizer


@pytest.fixture
def live(workspace, rig):
    return workspace.live


@pytest.mark.parametrize(
    ("connected", "preferred", "opened"),
    [
        ([], "k4a:0", "simulated"),
        (["k4a:0", "webcam:1"], "", "k4a:0"),
        (["k4a:0", "webcam:1"], "webcam:1", "webcam:1"),
        (["k4a:0", "webcam:1"], "webcam:10", "k4a:0"),
    ],
)
def test_without_a_name_the_best_source_is_found(live, rig, until, connected, preferred, opened):
    for name in connected:
        rig.connect(name)
    live.open(None, preferred)
    until(lambda: live.shown)
    assert live.name == opened
    assert threading.main_thread() not in rig.threads


def test_a_busy_camera_is_passed_over_and_named_if_none_works(live, rig, until):
    first, second = rig.connect("k4a:0"), rig.connect("webcam:1")
    first.is_open = second.is_open = True
    live.open(None)
    until(lambda: live.shown)
    assert live.is_fallback and "webcam:1 is missing or in use" in live.status.why_fallback
    second.is_open = False
    live.reopen()
    until(lambda: live.shown)
    assert live.source is second and not live.is_fallback


def test_a_busy_window_skips_pictures_but_no_step(live, until):
    times, pictures = [], []
    live.stepped.connect(lambda step: times.append(step.time))
    live.frame_ready.connect(lambda frame, step: (pictures.append(frame), time.sleep(0.2)))
    live.open("simulated")
    until(lambda: len(times) >= 15)
    assert np.allclose(times, np.arange(len(times)) / 30, atol=1e-3)
    assert len(pictures) < len(times)


def test_an_unplugged_camera_is_shown_as_lost_and_resumes(live, rig, until):
    camera = rig.connect("k4a:0")
    live.open("k4a:0")
    until(lambda: live.status.state is LiveState.RUNNING)
    camera.plugged.clear()
    until(lambda: live.status.state is LiveState.LOST)
    assert camera.name in live.status.message
    camera.plugged.set()
    until(lambda: live.status.state is LiveState.RUNNING)


def test_a_camera_that_hangs_does_not_hold_up_closing(live, rig, until):
    camera = rig.connect("k4a:0")
    live.open("k4a:0")
    until(lambda: live.shown)
    camera.plugged.clear()
    live.close()
    assert live.status.state is LiveState.OFF


def test_switching_quickly_ends_on_the_last_source_with_the_others_let_go(
    live, workspace, rig, qtbot, until
):
    first, second = rig.connect("k4a:0"), rig.connect("k4a:1")
    live.open("k4a:0")
    until(lambda: live.shown)
    for wait_ms, name in zip([0, 0, 40, 5] * 3, ["k4a:0", "simulated", "k4a:1"] * 4, strict=True):
        live.open(name)
        workspace.use_model(None)
        qtbot.wait(wait_ms)
    until(lambda: live.shown and not first.is_open)
    assert live.source is second


def test_a_slow_first_step_is_explained_and_its_drops_are_not_the_cameras(
    live, rig, until, monkeypatch
):
    compiled, real_step = threading.Event(), Recognizer.step
    monkeypatch.setattr(
        Recognizer, "step", lambda self, frame: compiled.wait() and real_step(self, frame)
    )
    rig.connect("k4a:0")
    live.open("k4a:0")
    until(lambda: live.status.state is LiveState.COMPILING)
    assert "compiling" in live.status.message
    compiled.set()
    until(lambda: live.status.state is LiveState.RUNNING)
    assert live.dropped < 10


def test_a_camera_can_be_reopened_while_a_step_is_stuck(live, rig, until, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(Recognizer, "step", lambda self, frame: compiled.wait(60) / 0)
    rig.connect("k4a:0")
    for _ in range(2):
        live.open("k4a:0")
        until(lambda: live.status.state in (LiveState.COMPILING, LiveState.FAILED))
    compiled.set()
    assert live.status.state is LiveState.COMPILING


def test_a_fault_in_the_recogniser_is_reported_and_the_picture_goes_on(live, until, monkeypatch):
    monkeypatch.setattr(Recognizer, "step", lambda self, frame: 1 / 0)
    steps = []
    live.frame_ready.connect(lambda frame, step: steps.append(step))
    live.open("simulated")
    until(lambda: len(steps) > 2)
    assert set(steps) == {None}
    assert "ZeroDivisionError" in live.status.problem
