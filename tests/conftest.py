"""Fixtures for every test: real data, drivers, and a home of the test's own."""

import os
from pathlib import Path

import cv2
import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

DATA_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"
WINDOWS_FOLDERS = {
    "APPDATA": "data",
    "LOCAL_APPDATA": "config",
    "PERSONAL": "documents",
    "PROGRAMS": "programs",
}
# Left to the end, one of these would keep a core busy while the others have nothing to do. The
# first needs few kernels, so the second compiles most of them once, for every process.
FIRST_FILES = (
    "test_honest_score.py",
    "test_headline.py",
    "test_joint_training.py",
    "test_whole_flow.py",
    "test_study.py",
)


def pytest_configure():
    cv2.setNumThreads(0)  # As in the program


def pytest_collection_modifyitems(items):
    place = {name: n - len(FIRST_FILES) for n, name in enumerate(FIRST_FILES)}
    items.sort(key=lambda item: place.get(item.path.name, 0))


@pytest.fixture(scope="session")
def require():
    """Call with a condition and what is missing: skips on a user's machine, fails in CI."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def data(require):
    """The folder of real recordings."""
    require(DATA_FOLDER.is_dir(), "the research recordings in ../shared/data")
    return DATA_FOLDER


@pytest.fixture(autouse=True)
def no_second_compiler(monkeypatch):
    """The other tests need every core."""
    monkeypatch.setattr("kinetrace.app.warm_up._Assistant.on_start", lambda *_: None)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep settings, caches and default projects out of the user's own folders."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "CACHE", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(home / "documents"))
    # platformdirs heeds those on Linux and macOS, and these on Windows.
    for kind, folder in WINDOWS_FOLDERS.items():
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{kind}", str(home / folder))
