"""The launchers, read back by other programs than ours."""

import io
import os
import plistlib
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from PIL import Image

from kinetrace.app import launcher
from kinetrace.app.launcher import icons
from tests.app.cli.commands import run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="starts it as a Linux desktop does")


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Its Python has an awkward path, and notes its arguments in `started`."""
    python = tmp_path / 'Zoë\'s "$HOME" `a` \\b' / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$@" > "$STARTED.new"; mv "$STARTED.new" "$STARTED"\n')
    python.chmod(0o755)
    made = SimpleNamespace(platform="linux", executable=str(python), started=tmp_path / "started")
    monkeypatch.setenv("STARTED", str(made.started))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(launcher, "sys", made)
    return made


@on_linux
def test_a_desktop_entry_starts_this_python(system, require):
    require(shutil.which("gio"), "gio, from libglib2.0-bin")
    entry = launcher.make_launcher()
    subprocess.run(["gio", "launch", entry], check=True)
    deadline = time.monotonic() + 40
    while not system.started.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert system.started.read_text() == "-P -m kinetrace.app\n"


@on_linux
def test_a_mac_bundle_starts_this_python_and_replaces_only_itself(system):
    system.platform = "darwin"
    launcher.make_launcher()
    contents = launcher.make_launcher() / "Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    subprocess.run([contents / "MacOS" / info["CFBundleExecutable"]], check=True)
    assert system.started.read_text() == "-P -m kinetrace.app\n"
    assert info["NSCameraUsageDescription"]
    assert Image.open(contents / "Resources" / info["CFBundleIconFile"]).size == (512, 512)
    (contents / "Info.plist").write_bytes(plistlib.dumps({"CFBundleIdentifier": "another"}))
    assert run("launcher").is_refusal("another program")
    assert contents.exists()


def test_the_windows_icon_shows_the_figure():
    icon = Image.open(io.BytesIO(icons.ico()))
    assert icon.info["sizes"] == {(16, 16), (32, 32), (48, 48), (256, 256)}
    assert icon.getpixel((104, 64)) == (0x3D, 0xD6, 0xC3, 255)  # Its head
    assert icon.getpixel((0, 0))[3] == 0


def test_removing_leaves_nothing_behind(tmp_path, monkeypatch):
    if sys.platform == "darwin":
        monkeypatch.setenv("HOME", str(tmp_path))
    made = run("launcher").err.removeprefix("Made ").rpartition(". It")[0]
    assert os.path.lexists(made)
    assert made in run("launcher", "--remove").err and not os.path.lexists(made)
    assert "no launcher" in run("launcher", "--remove").err
