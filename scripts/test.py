"""Set everything up, then run ruff, mypy, the import contracts and the tests.

Arguments go to pytest. With CI set, the camera drivers and a virtual screen are installed too, and
a test that lacks its data or driver fails instead of skipping.
"""

import os
import subprocess
import sys

from environment import PYTHON, QT_PACKAGES, ROOT, install_kinetrace, install_system_packages, run

CI_PACKAGES = ["ffmpeg", "xauth", "xdotool", "xvfb"]


def main() -> int:
    in_ci = bool(os.environ.get("CI"))
    install_kinetrace(["experiments", "test"])
    install_system_packages(QT_PACKAGES + CI_PACKAGES * in_ci)
    if in_ci:
        run(PYTHON, ROOT / "scripts" / "install_test_drivers.py")
    checks = subprocess.call([PYTHON, ROOT / "scripts" / "check.py"])
    tests = subprocess.call([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=ROOT)
    return checks or tests


if __name__ == "__main__":
    sys.exit(main())
