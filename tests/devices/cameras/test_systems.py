"""What differs on Windows and macOS, against stand-ins for their interfaces."""

import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import cv2
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.devices import SourceOptions
from kinetrace.devices.cameras import camera, privacy
from kinetrace.devices.cameras.drivers import freenect, k4a, kinect2, realsense, webcam
from tests.devices.cameras.rig import until


def find_webcams_on(system, backend):
    """Runs in the driver's process, which is that system from then on."""
    privacy.sys, webcam.BACKEND = SimpleNamespace(platform=system), backend
    return webcam.find()


def open_webcam_on(system, backend):
    driver = replace(webcam.DRIVER, find=partial(find_webcams_on, system, backend))
    return camera.Camera("webcam", driver, 0, "", SourceOptions())


def test_directshow_gets_its_size_without_a_restart(bench):
    bench.set(webcams={0: "Lid"})
    open_webcam_on("linux", cv2.CAP_DSHOW).close()
    assert bench.pids("open with [3, 640, 4, 480]") and not bench.pids("restart")


@pytest.mark.parametrize("answer", ["Authorized", "Denied"])
def test_macos_waits_for_the_answer_to_its_dialog(bench, monkeypatch, answer):
    monkeypatch.setattr(privacy, "sys", SimpleNamespace(platform="darwin"))
    bench.set(webcams={0: "Lid"}, permission="NotDetermined")
    with ThreadPoolExecutor() as pool:
        opening = pool.submit(open_webcam_on, "darwin", cv2.CAP_AVFOUNDATION)
        until(lambda: bench.pids("ask"))
        assert not bench.pids("open with []")
        bench.set(webcams={0: "Lid"}, permission=answer)
        with (
            nullcontext()
            if answer == "Authorized"
            else pytest.raises(KinetraceError, match="macOS blocks")
        ):
            opening.result().close()


@pytest.mark.parametrize(
    "denied", [("HKLM", "webcam"), ("HKCU", "webcam"), ("HKCU", "NonPackaged")]
)
def test_each_of_windows_privacy_switches_explains_a_depth_camera(bench, monkeypatch, denied):
    def open_key(root, path):
        if (root, path.rpartition("\\")[2]) != denied:
            raise FileNotFoundError(path)
        return nullcontext({"Value": ("Deny", 1)})

    winreg = SimpleNamespace(
        HKEY_LOCAL_MACHINE="HKLM", HKEY_CURRENT_USER="HKCU", OpenKey=open_key, QueryValueEx=dict.get
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(privacy, "sys", SimpleNamespace(platform="win32"))
    if denied[0] == "HKLM":
        bench.set(fault="does not start")
        with pytest.raises(KinetraceError, match="Let desktop apps access your camera"):
            camera.Camera("k4a", k4a.DRIVER, 0, "nfov-unbinned", SourceOptions())
    assert "depth cameras too" in privacy.privacy_advice()
    denied = None
    assert not privacy.privacy_advice()


@pytest.mark.parametrize(
    ("driver", "system", "words", "has_command"),
    [
        (k4a, "win32", "C++ Build Tools", True),
        (k4a, "win32", "obsensor_metadata_win10.ps1", True),
        (k4a, "darwin", "only for Windows and Linux", False),
        (kinect2, "win32", "Kinect for Windows SDK 2.0", True),
        (kinect2, "darwin", "needs Windows", False),
        (realsense, "darwin", "no build for macOS", False),
        (freenect, "darwin", "brew install libfreenect", True),
        (freenect, "win32", "does not compile", False),
    ],
)
def test_install_advice_names_only_what_can_be_had(monkeypatch, driver, system, words, has_command):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        advice = runpy.run_path(driver.__file__)["DRIVER"].install
    assert words in advice and ("\n" in advice) == has_command
