"""Set everything up and start Kinetrace. Arguments go to the `kinetrace` command.

`--add EXTRA...` installs extras, such as keys or realsense, instead of starting it.
"""

import os
import signal
import subprocess
import sys

from environment import PYTHON, add_extra, install_kinetrace
from system import QT_PACKAGES, attempt, install_system_packages, say

DEMO_SECONDS = 30


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def main() -> int:
    arguments = sys.argv[1:]
    if arguments == ["--add"]:
        sys.exit("Name the extra after --add, as in: --add keys")
    if install_kinetrace():
        attempt(PYTHON, "-P", "-m", "kinetrace.app.warm_up")
    if arguments[:1] == ["--add"]:
        added = [add_extra(extra) for extra in arguments[1:]]
        return int(not all(added))
    if has_display():
        install_system_packages(QT_PACKAGES)
    elif not arguments:
        say(f"No display, so here are {DEMO_SECONDS} s of the simulated performer's events.")
        arguments = ["recognize", "simulated", "--seconds", str(DEMO_SECONDS)]
    # Without -P, a file such as numpy.py in the current folder would replace the library.
    command = [str(PYTHON), "-P", "-m", "kinetrace.app", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    # Ctrl-C reaches the app too, which needs time to finish a recording.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
