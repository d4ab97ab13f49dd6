"""The Kinect v2 driver and the real kinect-next, on a stand-in for Microsoft's runtime."""

import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import islice

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import ray_table
from kinetrace.devices import SourceOptions, open_source
from kinetrace.devices.cameras.camera import Camera
from kinetrace.devices.cameras.child import stream_frames
from kinetrace.devices.cameras.drivers import kinect2
from kinetrace.devices.cameras.process import DriverProcess
from tests.devices.cameras.kinect_runtime import LENS, LOST_FRAME, find_a_kinect_v2
from tests.devices.cameras.rig import PATIENCE_S


@pytest.fixture(autouse=True)
def binding(require):
    require(find_spec("kinect_next"), "kinect-next, from scripts/install_test_drivers.py")


def driver(**state):
    return replace(kinect2.DRIVER, find=partial(find_a_kinect_v2, **state))


def test_frames_are_unmirrored_calibrated_and_at_the_depths_own_rate():
    job = partial(stream_frames, driver(unplugged_at=16), 0, None, "", True)
    with closing(DriverProcess(job, backlog=100)) as process:
        deliveries = [process.receive(PATIENCE_S)[0] for _ in range(12)]
        with pytest.raises(KinetraceError, match="unplugged"):
            process.receive(PATIENCE_S)
    frames = [delivery.frame for delivery in deliveries]
    ticks = [int(frame.depth[0, -1]) - 2000 for frame in frames]
    assert ticks == [tick for tick in range(3, 16) if tick != LOST_FRAME]
    assert [delivery.number + 2 for delivery in deliveries] == ticks
    assert [frame.time * 30 for frame in frames] == pytest.approx(ticks, abs=1e-3)
    for frame in frames:
        assert frame.depth[0, 0] == 1000
        assert (frame.color[0, 0].tolist(), frame.color[0, -1].tolist()) == ([255, 0, 0], [0, 0, 0])
    error_px = np.abs(ray_table(frames[0].intrinsics) - ray_table(LENS)).max() * LENS.fx
    assert error_px < 0.05


def test_depth_alone():
    with Camera("kinect2", driver(), None, "", SourceOptions(color=False)) as camera:
        assert [frame.color for frame in islice(camera, 2)] == [None, None]
    assert camera.name == "kinect2:0"


def test_a_runtime_without_a_sensor():
    with pytest.raises(KinetraceError, match="not connected"):
        Camera("kinect2", driver(is_plugged_in=False), None, "", SourceOptions())


@pytest.mark.skipif(sys.platform == "win32", reason="the runtime may be installed")
def test_other_systems_are_told_what_it_needs():
    with pytest.raises(KinetraceError, match="needs Windows"):
        open_source("kinect2:0")


@pytest.mark.parametrize("value", [0, -np.inf, 1])
def test_a_table_that_is_no_lens_is_not_used(value):
    assert kinect2.fit_lens(np.full((424, 512, 3), value, np.float32)) is None
