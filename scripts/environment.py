"""Setting up a checkout with nothing but Python: its environment, and system libraries."""

from __future__ import annotations  # So that an old Python gets as far as being told so

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What PySide6's binaries link against, by their Debian and Ubuntu names.
QT_PACKAGES = """
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-6 libx11-xcb1
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
    libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1
    libxkbcommon-x11-0 libxkbcommon0
""".split()  # noqa: SIM905
_HELP = "docs/troubleshooting.md has the usual causes."


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path) -> None:
    """Its output goes to standard error, which leaves standard output to the app's results."""
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Setting up failed at: {' '.join(map(str, command))}\n{_HELP}")


def install_system_packages(packages: Sequence[str]) -> None:
    """On Debian and Ubuntu, install those that are missing. Asks before it uses sudo."""
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    # Newer releases end some libraries' names in t64.
    present = {
        line.split()[1].removesuffix("t64") for line in lines if line.startswith("installed")
    }
    missing = [package for package in packages if package not in present]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    say(f"Missing system packages: {' '.join(missing)}")
    if sudo and not (shutil.which("sudo") and _agrees("Install them with sudo apt-get?")):
        say(f"Going on without them. To install them: sudo apt-get install {' '.join(missing)}")
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # One unreachable source fails the update, though the others may have all that is needed.
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    run(*apt, "install", "--no-install-recommends", *missing)


def _agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def install_kinetrace(extras: Sequence[str] = ()) -> None:
    """Install the checkout into .venv, unless that was done since pyproject.toml last changed."""
    if sys.version_info < (3, 11):
        sys.exit(f"Kinetrace needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "-".join(["installed", *extras])
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if not (PYTHON.exists() and shutil.which("pip", path=PYTHON.parent)):
        if subprocess.run(
            [sys.executable, "-c", "import ensurepip"], capture_output=True
        ).returncode:
            install_system_packages([f"python3.{sys.version_info.minor}-venv"])
        run(sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
    say(f"Installing Kinetrace into {ENVIRONMENT}. The first time takes a minute or two.")
    target = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target)
    stamp.write_text(wanted)
