"""The real freenect, pyrealsense2 and pyk4a, with what stands in for hardware in each."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Intrinsics, ray_table
from kinetrace.devices import SourceOptions, cameras, open_source
from kinetrace.devices.cameras import list_cameras, open_camera
from kinetrace.devices.cameras.camera import Camera
from kinetrace.devices.cameras.child import stream_frames
from kinetrace.devices.cameras.drivers import freenect, realsense
from kinetrace.devices.cameras.process import DriverProcess
from tests.devices.cameras import binding_jobs
from tests.devices.cameras.rig import PATIENCE_S

INSTALLER = "scripts/install_test_drivers.py"
SIDE_ENVIRONMENT = Path(__file__).resolve().parents[3] / ".venv-k4a"


def results(job, count):
    with closing(DriverProcess(job, backlog=100)) as process:
        return [process.receive(PATIENCE_S)[0] for _ in range(count)]


def color_pixel(camera, point_mm):
    lens = camera.intrinsics
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    seen = np.reshape(camera.rotation, (3, 3)) @ point_mm + camera.translation_mm
    still = np.zeros(3)
    return cv2.projectPoints(seen[None], still, still, matrix, np.array(lens.distortion))[0].ravel()


@pytest.fixture
def fakenect(require, data, monkeypatch):
    """Make the real binding play the sample dump, which it does once for each opening."""
    fake = next(Path("/usr/lib").glob("*/fakenect/libfreenect.so.0.5"), None)
    require(fake and find_spec("freenect"), f"freenect and fakenect, from {INSTALLER}")
    monkeypatch.setenv("LD_PRELOAD", f"{fake} {fake.parents[1] / fake.name}")
    monkeypatch.setenv("FAKENECT_PATH", str(data / "formats" / "fakenect"))
    return data / "formats" / "fakenect"


@pytest.fixture
def real_pyk4a(require, monkeypatch, tmp_path):
    """Put pyk4a, and the bridge to its compiled part, on the path of drivers' processes."""
    packages = next(SIDE_ENVIRONMENT.glob("lib/*/site-packages/pyk4a"), None)
    require(packages, f"pyk4a in .venv-k4a, from {INSTALLER}")
    (tmp_path / "pyk4a").symlink_to(packages)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(Path(__file__).with_name("bridge"))
    monkeypatch.setenv("K4A_PYTHON", str(SIDE_ENVIRONMENT / "bin" / "python"))


def test_freenect_gives_what_our_reader_finds_in_the_same_dump(fakenect):
    deliveries = results(partial(stream_frames, freenect.DRIVER, 0, None, "", True), 8)
    with open_source(fakenect) as dump:
        for (_, live, _), stored in zip(deliveries, dump, strict=True):
            np.testing.assert_array_equal(live.depth, stored.depth)
            assert live.intrinsics == stored.intrinsics
            assert live.time == pytest.approx(stored.time, abs=0.01)
    assert [delivery.number for delivery in deliveries] == list(range(1, 9))
    first_picture = min(fakenect.glob("r-*")).read_bytes()[-640 * 480 * 3 :]
    assert deliveries[1].frame.color.tobytes() == first_picture
    assert deliveries[-1].frame.color is None  # The dump's colour stops early


def test_freenect_time_runs_on_when_its_ticks_wrap(fakenect, tmp_path, monkeypatch):
    names = [f"d-{1 + n / 30:f}-{(2**32 + (n - 2) * 2002155) % 2**32}.pgm" for n in (0, 1, 2, 4)]
    for name in names:
        (tmp_path / name).symlink_to(min(fakenect.glob("d-*")))
    (tmp_path / "INDEX.txt").write_text("\n".join(names) + "\n")
    monkeypatch.setenv("FAKENECT_PATH", str(tmp_path))
    deliveries = results(partial(stream_frames, freenect.DRIVER, 0, None, "", False), 4)
    assert [d.frame.time * 30 for d in deliveries] == pytest.approx([0, 1, 2, 4], abs=0.01)
    assert [d.number for d in deliveries] == [1, 2, 3, 5]


def test_freenect_comes_back_after_its_stream_ends(fakenect):
    with open_source("freenect") as camera:
        times = [frame.time for frame in islice(camera, 9)]
    assert (np.diff(times) > 0).all() and np.diff(times).max() > 0.9


@pytest.mark.parametrize("has_color", [True, False])
def test_realsense_on_its_software_device(require, has_color):
    require(find_spec("pyrealsense2"), f"pyrealsense2, from {INSTALLER}")
    find = partial(binding_jobs.find_a_software_realsense, has_color)
    driver = replace(realsense.DRIVER, find=find)
    with Camera("realsense", driver, None, "", SourceOptions()) as camera:
        frames = list(islice(camera, 20))  # More than the library lets anyone hold
    numbers = np.array([int(frame.depth[9, 9]) - 1000 for frame in frames])
    assert (np.diff(numbers) > 0).all() and (numbers % 4).all()
    assert [f.time for f in frames] == pytest.approx((numbers - numbers[0]) / 30, abs=1e-4)
    assert camera.frames_dropped == numbers[-1] - numbers[0] - 19 > 0
    assert frames[0].intrinsics == Intrinsics(640, 480, 380, 381, 322, 238)
    color = frames[-1].color
    assert color[9, 9].tolist() == [200, 100, 50] if has_color else color is None
    if has_color:  # The SDK's rs2_transform_point_to_point turns x into y with this rotation.
        beside = frames[0].color_camera
        assert np.reshape(beside.rotation, (3, 3)) @ (1, 0, 0) == pytest.approx((0, 1, 0))
        assert beside.translation_mm == pytest.approx((15, 0, 0))


def test_the_azure_sdk_agrees_with_our_reader(real_pyk4a, data):
    path = data / "formats" / "azure-kinect" / "recording.mkv"
    played = results(partial(binding_jobs.play_with_the_azure_sdk, str(path)), 1)
    ((from_sdk, lenses, (point_mm, pixel)),) = played
    with open_source(path) as recording:
        ours = next(iter(recording))
    np.testing.assert_array_equal(from_sdk.depth, ours.depth)
    assert numbers_of(from_sdk.intrinsics) == pytest.approx(numbers_of(ours.intrinsics), abs=1e-3)
    assert np.abs(from_sdk.color.astype(int) - ours.color).mean() < 2  # Two JPEG decoders
    for frame in (from_sdk, ours):
        assert color_pixel(frame.color_camera, point_mm) == pytest.approx(pixel, abs=0.01)
    assert len(lenses) == 4
    for stored, live, points_mm in lenses.values():
        assert numbers_of(live) == pytest.approx(numbers_of(stored), abs=1e-3)
        for (x, y), point_mm in points_mm.items():
            assert ray_table(live)[y, x] * 1000 == pytest.approx(point_mm[:2], abs=0.5)


def numbers_of(lens):
    return [lens.width, lens.height, lens.fx, lens.fy, lens.cx, lens.cy, *lens.distortion]


def test_the_azure_sdk_without_a_device(real_pyk4a, monkeypatch):
    monkeypatch.setattr(cameras, "CAMERA_KINDS", ("k4a",))
    found, advice = list_cameras()
    if found:
        pytest.skip("an Azure Kinect is connected")
    assert not advice
    with pytest.raises(KinetraceError, match="not connected"):
        open_camera("k4a")
    with pytest.raises(KinetraceError, match="does not start"):  # Unplugged just after listing
        results(binding_jobs.start_an_absent_azure, 1)
