"""`kinetrace doctor`, on fake cameras and on recordings."""

import shutil
import sys
from pathlib import Path

import pytest

from kinetrace.app.doctor import camera, computer
from kinetrace.app.doctor.report import without_personal_details
from kinetrace.core.frame import Modality
from kinetrace.devices import cameras
from kinetrace.devices.cameras.camera import Camera
from kinetrace.devices.cameras.driver import Device, Driver, Shot
from kinetrace.devices.simulation import SimulatedSource
from tests.app.cli.commands import run
from tests.devices.cameras.rig import Bench

TAKE = Path(__file__).parents[2] / "fixtures" / "format-1" / "take.mkv"


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Runs it, and gives its exit status and its report as one line."""

    def run_doctor(*arguments):
        result = run("doctor", "-o", tmp_path / "report.txt", *arguments)
        return result.code, " ".join((tmp_path / "report.txt").read_text("utf-8").split())

    monkeypatch.setattr(cameras, "CAMERA_KINDS", ())
    return run_doctor


@pytest.fixture
def only_cameras(monkeypatch):
    for check in ("check_libraries", "check_window", "check_recognition"):
        monkeypatch.setattr(computer, check, tuple)


def test_a_sound_installation_has_no_problem(doctor):
    status, report = doctor("simulated", "--seconds", 2)
    assert status == 0 and "PROBLEM" not in report
    for words in ("numba", "Qt starts", "is recognised", "30.0 a second", "640x576", "m away"):
        assert words in report


@pytest.mark.skipif(sys.platform != "linux", reason="uses the fake cameras")
def test_each_camera_is_tried_and_its_faults_are_named(doctor, only_cameras, tmp_path, monkeypatch):
    monkeypatch.setattr(cameras, "CAMERA_KINDS", ("k4a", "webcam"))
    Bench(tmp_path, monkeypatch).set(webcams={1: "Lid"}, busy=[1], fault="has no clock")
    status, report = doctor("--seconds", 1)
    assert status == 1
    for words in ("obsensor_metadata", "depth scale is wrong", "No person", "Cannot open webcam:1"):
        assert words in report


def find_a_performer():
    return [Device(0, "Performer")]


def film_a_right_hand_waving(index, mode, color):
    yield from map(Shot, SimulatedSource(actions=["wave"], color=False))


@pytest.mark.parametrize(
    ("options", "words"), [((), "it is not mirrored"), (("--mirrored",), "PROBLEM The raised hand")]
)
def test_a_raised_right_hand_tells_a_mirror_image(
    doctor, only_cameras, monkeypatch, options, words
):
    driver = Driver(
        "Camera", Modality.DEPTH, "numpy", "", find_a_performer, film_a_right_hand_waving
    )
    monkeypatch.setattr(camera, "_GRACE_S", 600)
    monkeypatch.setattr(
        camera, "open_source", lambda name, stated: Camera(name, driver, 0, "", stated)
    )
    assert words in doctor("performer", "--seconds", 4, *options)[1]


def test_a_library_that_does_not_load_is_a_finding(doctor, monkeypatch):
    monkeypatch.setattr(computer, "check_window", tuple)
    monkeypatch.setitem(sys.modules, "h5py", None)
    monkeypatch.setitem(sys.modules, "kinetrace.devices.simulation", None)
    status, report = doctor()
    assert status == 1 and "h5py does not load" in report and "The check failed" in report
    assert "No camera was found" in report


def test_the_report_names_no_file_and_replaces_only_a_report(doctor, only_cameras, tmp_path):
    take = Path(shutil.copy(TAKE, tmp_path / "录像 exam.mkv"))
    _, report = doctor(take, tmp_path / "Zoë's therapy.mkv", "--seconds", 2)
    assert "frames came" in report
    for private in ("录像", "exam", "Zoë", str(tmp_path), str(Path.home()), sys.prefix):
        assert private not in report
    assert "frames came" not in doctor()[1]
    assert run("doctor", "-o", take).is_refusal("no earlier report")
    assert take.read_bytes() == TAKE.read_bytes()


def test_a_serial_number_is_left_out():
    text = without_personal_details("realsense:0: Intel RealSense D435 038122250447", [])
    assert text == "realsense:0: Intel RealSense D435 SERIAL"
