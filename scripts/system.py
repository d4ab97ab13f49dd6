"""What the set-up scripts ask of the computer: programs, system packages and the user's consent."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

# What PySide6's binaries link against, by their Debian and Ubuntu names.
QT_PACKAGES = """
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-6 libx11-xcb1
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
    libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1
    libxkbcommon-x11-0 libxkbcommon0
""".split()  # noqa: SIM905
HELP = "docs/troubleshooting.md has the usual causes."
_ANSWERS_WITHIN_S = 60


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def attempt(*command: str | Path) -> bool:
    """Its output goes to standard error, which leaves standard output to the app's results."""
    return not subprocess.call(list(map(str, command)), stdout=sys.stderr)


def output_of(*command: str | Path) -> str:
    """What a program prints, or nothing if it is missing, fails or hangs."""
    try:
        return subprocess.check_output(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_ANSWERS_WITHIN_S,
            errors="replace",
        ).strip()
    except (OSError, subprocess.SubprocessError):
        return ""


def run(*command: str | Path) -> None:
    if not attempt(*command):
        sys.exit(f"Setting up failed at: {' '.join(map(str, command))}\n{HELP}")


def install_system_packages(packages: Sequence[str]) -> None:
    """On Debian and Ubuntu, install those that are missing. Asks before it uses sudo."""
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    lines = output_of(*query).splitlines()
    # Newer releases end some libraries' names in t64.
    present = {line.split()[1] for line in lines if line.startswith("installed")}
    missing = [package for package in packages if not present & {package, f"{package}t64"}]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    say(f"Missing system packages: {' '.join(missing)}")
    if sudo and not (shutil.which("sudo") and agrees("Install them with sudo apt-get?")):
        say(f"Going on without them. To install them: sudo apt-get install {' '.join(missing)}")
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # One unreachable source fails the update, though the others may have all that is needed.
    attempt(*apt, "update")
    run(*apt, "install", "--no-install-recommends", *missing)


def agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
