"""The Azure Kinect and webcam drivers against fakes, and listing."""

import os
import time
from itertools import islice

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice
from kinetrace.core.frame import Modality
from kinetrace.devices import SourceOptions, cameras, open_source
from kinetrace.devices.cameras import (
    list_cameras,
    open_camera,
    open_first_camera,
    parse_camera_name,
    usb,
)
from kinetrace.devices.live import CameraUnavailableError
from kinetrace.devices.recorder import Recorder
from tests.devices.cameras.rig import capturing, until


@pytest.fixture
def only_fakes(monkeypatch):
    monkeypatch.setattr(cameras, "CAMERA_KINDS", ("k4a", "webcam"))


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("webcam", ("webcam", None, None)),
        ("K4A:1", ("k4a", 1, None)),
        ("k4a:wfov-unbinned", ("k4a", None, "wfov-unbinned")),
        ("k4a:2:NFOV_2X2BINNED", ("k4a", 2, "nfov_2x2binned")),
        ("webcam.mkv", None),
        (r"C:\webcam", None),
    ],
)
def test_camera_names(name, parts):
    assert parse_camera_name(name) == parts


@pytest.mark.parametrize("name", ["k4a:wide", "k4a:-1", "webcam:front"])
def test_a_wrong_mode_says_what_to_write(name):
    with pytest.raises(KinetraceError, match=r"Write (k4a.*wfov-unbinned|webcam, webcam:N\.)"):
        open_source(name)


@pytest.mark.parametrize(
    ("name", "shape", "fps"),
    [
        ("k4a", (576, 640), 30),
        ("k4a:NFOV_2X2BINNED", (288, 320), 30),
        ("k4a:0:wfov-2x2binned", (512, 512), 30),
        ("k4a:0:wfov-unbinned", (1024, 1024), 15),
    ],
)
def test_every_azure_mode(bench, name, shape, fps):
    with open_source(name) as camera:
        frames = list(islice(camera, 3))
    assert (camera.name, camera.modality) == ("k4a:0", Modality.DEPTH)
    counts = np.array([frame.depth[1, 1] for frame in frames])
    assert (np.diff(counts) > 0).all()  # So earlier frames were not overwritten
    assert [frame.time for frame in frames] == pytest.approx((counts - counts[0]) / fps, abs=1e-5)
    lens = frames[0].intrinsics
    assert frames[0].depth.shape == (lens.height, lens.width) == shape
    assert frames[0].color[5, 5].tolist() == pytest.approx([255, 0, 0], abs=3)
    assert bench.pids("stop") == bench.pids("start")


def test_options_drop_colour_and_undo_mirroring(bench):
    with open_camera("k4a", 0, SourceOptions(color=False, mirrored=True)) as camera:
        frame = next(iter(camera))
    assert frame.color is None
    assert frame.depth[:, 0].all() and not frame.depth[:, -1].any()


def test_missing_images_are_survived_and_lost_depth_is_counted(bench, tmp_path):
    bench.set(lacks={15: "colour", 16: "depth", 17: "depth", 18: "half its colour"})
    with (
        Recorder(tmp_path / "take.mkv") as recorder,
        capturing(lambda: open_camera("k4a", mode="nfov-2x2binned"), recorder),
    ):
        until(lambda: recorder.frames_written >= 20)
    with open_source(recorder.path) as recording:
        has_color = {int(frame.depth[1, 1]): frame.color is not None for frame in recording}
    assert [has_color.get(n) for n in range(14, 20)] == [True, False, None, None, False, True]
    assert recorder.frames_dropped == 2


def test_a_slow_reader_gets_the_newest_frame_and_a_count_of_the_rest(bench):
    with open_camera("k4a") as camera:
        frames = iter(camera)
        first = next(frames)
        time.sleep(0.7)
        second = next(frames)
    assert camera.frames_dropped == second.depth[1, 1] - first.depth[1, 1] - 1 > 0


def test_an_azure_that_does_not_start_is_closed_and_explained(bench, monkeypatch):
    bench.set(fault="does not start")
    with pytest.raises(KinetraceError, match=r"Cannot open k4a:0 .*other programs"):
        open_camera("k4a", 0)
    assert bench.pids("close")
    monkeypatch.delenv("DISPLAY")
    with pytest.raises(KinetraceError, match="needs a display"):
        open_camera("k4a", 0)


def test_plain_webcam_is_the_first_one_and_gives_rgb(bench):
    bench.set(webcams={4: "Desk", 2: "Lid", 0: "4K Camera"})
    with open_source("webcam") as camera:
        frame = next(iter(camera))
    assert (camera.name, frame.modality, frame.time) == ("webcam:2", Modality.COLOR, 0)
    assert frame.color[5, 5].tolist() == [2, 0, 255]
    assert bench.pids("release")


@pytest.mark.parametrize(("index", "cause"), [(1, "not connected"), (0, "other programs")])
def test_a_missing_or_busy_webcam(bench, index, cause):
    bench.set(webcams={0: "Lid"}, fault="does not start")
    with pytest.raises(KinetraceError, match=f"Cannot open webcam:{index} .*{cause}"):
        open_camera("webcam", index)


def test_a_femto_without_its_clock_is_timed_by_arrival(bench):
    bench.set(fault="has no clock")
    with open_source("k4a:nfov-2x2binned") as camera:
        times = [frame.time for frame in islice(camera, 4)]
    assert (np.diff(times) > 0).all() and not camera.has_clock


def test_the_first_camera_that_works_is_chosen(bench, only_fakes):
    bench.set(webcams={0: "4K Camera", 1: "Busy", 2: "Lid"}, busy=[1])
    with open_first_camera(preferred="webcam:1") as camera:
        assert camera.name == "k4a:0"
    with open_first_camera(preferred="k4a:0:nfov-2x2binned") as camera:
        assert next(iter(camera)).depth.shape == (288, 320)


def test_a_depth_camera_is_a_webcam_only_on_request(bench, monkeypatch):
    monkeypatch.setattr(cameras, "CAMERA_KINDS", ("webcam",))
    bench.set(webcams={0: "4K Camera", 1: "Busy", 2: "Lid"}, busy=[1])
    with open_first_camera() as camera:
        assert camera.name == "webcam:2"
    bench.set(webcams={0: "Intel(R) RealSense(TM) Depth Camera 435", 1: "Busy"}, busy=[1])
    with pytest.raises(CameraUnavailableError, match=r"webcam:1 .*\n.*Set up realsense"):
        open_first_camera()
    with open_first_camera(preferred="webcam:0") as camera:
        assert camera.name == "webcam:0"


def test_listing_names_cameras_without_opening_them(bench, only_fakes, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    bench.set(webcams={2: "Kamera für Zoë"})
    found, advice = list_cameras()
    assert [(camera.source, camera.name, len(camera.modes)) for camera in found] == [
        ("k4a:0", "Azure Kinect", 4),
        ("webcam:2", "Kamera für Zoë", 0),
    ]
    assert len(advice) == 1 and "needs a display" in advice[0]
    assert not bench.pids("start")


@pytest.mark.parametrize(
    ("fault", "cause"), [("segfault", "crashed"), ("holds the GIL", "does not answer")]
)
def test_listing_outlives_its_drivers(bench, only_fakes, monkeypatch, fault, cause):
    if fault == "holds the GIL":
        monkeypatch.setattr(cameras, "CAMERA_KINDS", ("k4a",))
        monkeypatch.setattr(cameras, "LISTING_TIMEOUT_S", 1)
    bench.set(fault=fault)
    found, advice = list_cameras()
    assert not found and advice[0].startswith("Azure Kinect") and cause in advice[0]


def test_a_missing_driver_comes_with_its_install_command(bench, monkeypatch):
    monkeypatch.setattr(cameras, "find_spec", lambda binding: None)
    azure, kinect2, *_ = list_cameras()[1]
    assert azure.endswith(install_advice("k4a")) and "needs Windows" in kinect2
    with pytest.raises(KinetraceError) as refusal:
        open_camera("realsense")
    assert str(refusal.value).endswith(install_advice("realsense"))


def test_a_driver_without_its_sdk_says_so(bench, tmp_path, monkeypatch):
    (tmp_path / "pyk4a.py").write_text("raise ImportError('no libk4a')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KinetraceError, match=r"does not load \(no libk4a\).*Sensor SDK"):
        open_camera("k4a")


def test_a_closed_usb_device_gets_its_udev_rule(tmp_path, monkeypatch):
    (tmp_path / "1-2").mkdir()
    for name, value in {"idVendor": "045e", "idProduct": "097c", "busnum": 1, "devnum": 12}.items():
        (tmp_path / "1-2" / name).write_text(f"{value}\n")
    monkeypatch.setattr(usb, "USB_DEVICES", tmp_path)
    monkeypatch.setattr(os, "access", lambda path, mode: path.parts[-2:] != ("001", "012"))
    assert 'ATTR{idProduct}=="097c"' in usb.permission_advice(["045e:097c", "045e:097d"])
    assert usb.permission_advice(["045e:02ae"]) == ""
