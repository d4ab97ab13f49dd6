"""Setting up a checkout's .venv, from whichever Python started the script."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from interpreter import checked, get_python, make_environment, python_in
from system import HELP, attempt, install_system_packages, output_of, run, say

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = python_in(ENVIRONMENT)
PIP_INSTALL = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
VERSION = (ROOT / ".python-version").read_text().strip()
OLDEST_MACOS = 15  # OpenCV's wheels begin there

# The extras that pip may have to compile, and what that takes on Debian and Ubuntu.
_BUILD_PACKAGES = {
    "freenect": ["gcc", "libc6-dev", "libfreenect-dev", "libusb-1.0-0-dev"],
    "hmm": ["g++"],
    "k4a": ["g++"],
    "keys": ["gcc", "libc6-dev", "linux-libc-dev"],
}
_READ_EXTRAS = """
import json, pathlib, sys, tomllib
project = tomllib.loads(pathlib.Path(sys.argv[1]).read_text("utf-8"))["project"]
print(json.dumps(project["optional-dependencies"]))
"""


def install_kinetrace(extras: Sequence[str] = ()) -> bool:
    """Install the checkout into .venv, unless that was done since pyproject.toml last changed.

    Tells whether it had to. The extras must have wheels; `add_extra` takes the others too.
    """
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "-".join(["installed", *extras])
    works = checked(PYTHON, VERSION)
    if works and stamp.exists() and stamp.read_text() == wanted:
        return False
    _refuse_an_old_mac()
    had = _installed_packages()
    if not (works and shutil.which("pip", path=str(PYTHON.parent))):
        _rebuild()
    say(f"Installing Kinetrace into {ENVIRONMENT}. The first time takes a minute or two.")
    target = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    # Without a wheel pip would compile, and bury the cause in a compiler's output.
    run(*PIP_INSTALL, "--only-binary=:all:", "-e", target)
    # The extras that were there come back after a rebuild, and keep up with the checkout.
    for extra, requirements in _extras().items():
        # Half will do, since an extra may have grown.
        packages = set(map(_package_name, requirements))
        if extra not in extras and 2 * len(had & packages) >= len(packages):
            add_extra(extra)
    stamp.write_text(wanted)
    return True


def add_extra(extra: str) -> bool:
    """Install one extra into .venv. If that fails, say what it takes and leave all else working."""
    extras = _extras()
    if extra not in extras:
        sys.exit(f"There is no extra '{extra}'. Choose from {', '.join(extras)}.")
    say(f"Adding the extra {extra}.")
    if extra in _BUILD_PACKAGES:
        include = output_of(PYTHON, "-c", "import sysconfig; print(sysconfig.get_path('include'))")
        headers = [] if Path(include, "Python.h").exists() else [f"python{VERSION}-dev"]
        install_system_packages([*_BUILD_PACKAGES[extra], *headers])
    if attempt(*PIP_INSTALL, "--prefer-binary", *extras[extra]):
        return True
    say(f"The extra {extra} was not installed; all else works without it. {HELP}")
    return False


def _rebuild() -> None:
    if os.name == "nt" and Path(sys.prefix) == ENVIRONMENT:  # A running program cannot be deleted
        sys.exit(f"{ENVIRONMENT} must be rebuilt. Run `deactivate`, then this script again.")
    python = get_python(VERSION, outside=ENVIRONMENT)
    if ENVIRONMENT.exists():
        say(f"Rebuilding {ENVIRONMENT} with Python {VERSION}.")
    make_environment(python, ENVIRONMENT)


def _refuse_an_old_mac() -> None:
    if sys.platform != "darwin":
        return
    # Python's own ideas of the processor and the release are wrong under Rosetta.
    if output_of("/usr/sbin/sysctl", "-n", "hw.optional.arm64") != "1":
        sys.exit(
            "Kinetrace cannot run on a Mac with an Intel processor, because LiteRT is not built "
            "for it. It needs Apple silicon, Windows or Linux."
        )
    release = output_of("/usr/sbin/sysctl", "-n", "kern.osproductversion")
    if int(release.partition(".")[0]) < OLDEST_MACOS:
        sys.exit(f"Kinetrace needs macOS {OLDEST_MACOS} or newer, and this is {release}.")


def _extras() -> dict[str, list[str]]:
    # The Python that runs this script may be older than tomllib.
    return json.loads(output_of(PYTHON, "-c", _READ_EXTRAS, ROOT / "pyproject.toml"))


def _installed_packages() -> set[str]:
    folders = ("lib/*/site-packages", "Lib/site-packages")
    records = [path for folder in folders for path in ENVIRONMENT.glob(f"{folder}/*.dist-info")]
    return {_package_name(path.name.partition("-")[0]) for path in records}


def _package_name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("-", "_")
