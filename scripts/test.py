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
IN_ORDER = "--no-loadscope-reorder"  # That of tests/conftest.py, which has the slow files first


def main() -> int:
    in_ci = bool(os.environ.get("CI"))
    scripts = ROOT / "scripts"
    install_kinetrace(["experiments", "test"])
    install_system_packages(QT_PACKAGES + CI_PACKAGES * in_ci)
    if in_ci:
        run(PYTHON, scripts / "install_test_drivers.py")
    checks = subprocess.call([PYTHON, scripts / "check.py", *["--all-systems"] * in_ci])
    # As in the program, or OpenBLAS's idle threads spin on the other process's core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    pytest = [PYTHON, "-m", "pytest", *ON_EVERY_CORE, IN_ORDER, *sys.argv[1:]]
    tests = subprocess.call(pytest, cwd=ROOT)
    return checks or tests


if __name__ == "__main__":
    sys.exit(main())
