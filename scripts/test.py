"""Set everything up, then run ruff, mypy, the import contracts and the tests.

Arguments go to pytest. With CI set, the camera drivers and a virtual screen are installed too, the
checks cover Windows and macOS, and a test that lacks its data or driver fails instead of skipping.
"""

import os
import subprocess
import sys

from environment import PYTHON, ROOT, install_kinetrace
from system import QT_PACKAGES, install_system_packages, run

CI_PACKAGES = [
    *("ffmpeg", "libglib2.0-bin", "xauth", "xdotool", "xvfb"),
    *("chromium", "jackd2", "puredata-core", "puredata-extra"),  # Receivers for the outputs
]
# A file's tests stay in one process, where they share their costly fixtures.
ON_EVERY_CORE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def main() -> int:
    in_ci = bool(os.environ.get("CI"))
    scripts = ROOT / "scripts"
    install_kinetrace(["experiments", "test"])
    install_system_packages(QT_PACKAGES + CI_PACKAGES * in_ci)
    if in_ci:
        run(PYTHON, scripts / "install_test_drivers.py")
    checks = subprocess.call([PYTHON, scripts / "check.py", *["--all-systems"] * in_ci])
    tests = subprocess.call([PYTHON, "-m", "pytest", *ON_EVERY_CORE, *sys.argv[1:]], cwd=ROOT)
    return checks or tests


if __name__ == "__main__":
    sys.exit(main())
