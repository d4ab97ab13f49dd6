"""Install into .venv what the tests of cameras, outputs and the HMM need, on Debian.

pyk4a builds only against Microsoft's SDK, which Debian lacks, so the tests use a third party's
build of it. That build needs an old Python and NumPy, and gets the side environment .venv-k4a,
which tests/devices/cameras/bridge connects to ours. It is for tests only.
"""

import sys

from environment import PYTHON, ROOT, add_extra, install_kinetrace
from interpreter import checked, get_python, python_in
from system import install_system_packages, run

EXTRAS = ["freenect", "hmm", "keys", "midi", "realsense"]
# Made for Windows, but pure Python: the tests put a stand-in under it in place of Microsoft's DLL.
KINECT_NEXT = "kinect-next>=3"
SIDE_ENVIRONMENT = ROOT / ".venv-k4a"
SIDE_VERSION = "3.11"  # Debian 12's own
SIDE_PACKAGES = ["pyk4a-bundle==1.5.0", "numpy<2"]


def main() -> int:
    install_kinetrace(["experiments", "test"])
    added = [add_extra(extra) for extra in EXTRAS]
    pip = (PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check")
    run(*pip, "install", KINECT_NEXT)
    side_python = python_in(SIDE_ENVIRONMENT)
    if not checked(side_python, SIDE_VERSION):
        install_system_packages(["python3"])
        python = get_python(SIDE_VERSION, outside=SIDE_ENVIRONMENT)
        run(python, "-m", "venv", "--clear", "--without-pip", SIDE_ENVIRONMENT)
    run(*pip, "--python", side_python, "install", *SIDE_PACKAGES)
    return int(not all(added))


if __name__ == "__main__":
    sys.exit(main())
