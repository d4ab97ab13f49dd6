"""What is checked before any camera: Python, the libraries, the window and permissions."""

import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib import import_module, metadata
from itertools import takewhile

from kinetrace.app.doctor.report import Finding, Verdict
from kinetrace.core.extras import EXTRAS

# The libraries with compiled parts, which can be installed and still not load.
_COMPILED = ("numpy", "scipy.linalg", "cv2", "av", "h5py", "numba", "ai_edge_litert.interpreter")
_START_QT = (
    "from kinetrace.app.window.shell.application import start_qt; print(start_qt().platformName())"
)
_QT_STARTS_WITHIN_S = 120
_PERFORMANCE_S = 20


def check_python() -> Iterator[Finding]:
    yield Finding(
        Verdict.OK,
        f"Kinetrace {metadata.version('kinetrace')} on Python {platform.python_version()}, "
        f"{platform.platform()}, {os.process_cpu_count()} cores.",
    )


def check_libraries() -> Iterator[Finding]:
    requirements = [each for each in metadata.requires("kinetrace") or () if "extra" not in each]
    needed = {name: _version(name) for name in (re.split(r"[^\w.-]", r)[0] for r in requirements)}
    present = ", ".join(f"{name} {version}" for name, version in needed.items() if version)
    yield Finding(Verdict.OK, f"Installed: {present}.")
    if missing := [name for name, version in needed.items() if not version]:
        yield Finding(Verdict.PROBLEM, f"Missing: {', '.join(missing)}. Install Kinetrace again.")
    for module in _COMPILED:
        try:
            import_module(module)
        except Exception as error:  # A library that does not load raises what it likes
            cause = " ".join(str(error).split())
            yield Finding(Verdict.PROBLEM, f"{module} does not load: {cause}")
    if rivals := list(filter(_version, ("opencv-python", "opencv-contrib-python"))):
        yield Finding(
            Verdict.NOTE,
            f"{rivals[0]} shares its files with Kinetrace's OpenCV, and on Linux its own Qt can "
            "keep the window from opening. Give Kinetrace an environment of its own.",
        )
    added = [
        f"{extra} ({', '.join(f'{name} {_version(name)}' for name in packages.values())})"
        for extra, packages in EXTRAS.items()
        if all(map(_version, packages.values()))
    ]
    yield Finding(Verdict.OK, f"Extras: {', '.join(added) or 'none'}.")


def check_window() -> Iterator[Finding]:
    # In a process of its own, which Qt ends if it finds no display.
    command = [sys.executable, "-P", "-c", _START_QT]
    try:
        ended = subprocess.run(
            command, capture_output=True, timeout=_QT_STARTS_WITHIN_S, errors="replace"
        )
    except subprocess.TimeoutExpired:
        yield Finding(Verdict.PROBLEM, "Qt hangs as it starts.")
        return
    if not ended.returncode:
        yield Finding(Verdict.OK, f"Qt starts, on {ended.stdout.strip()}.")
    elif sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY"))):
        yield Finding(Verdict.NOTE, "There is no display. Every command but the window works.")
    else:
        cause = " ".join(ended.stderr.strip().splitlines()[-4:])
        yield Finding(Verdict.PROBLEM, f"Qt does not start. {cause}")


def check_permissions() -> Iterator[Finding]:
    from kinetrace.app.project import Project
    from kinetrace.devices.cameras.privacy import privacy_advice

    if advice := privacy_advice():
        yield Finding(Verdict.PROBLEM, advice)
    else:
        yield Finding(Verdict.OK, "No privacy setting blocks the cameras.")
    if sys.platform == "darwin" and _version("pynput"):
        from kinetrace.app.outputs.macos import accessibility_advice

        yield from (Finding(Verdict.NOTE, text) for text in [accessibility_advice()] if text)
    if os.getenv("WAYLAND_DISPLAY") and _version("pynput"):
        yield Finding(Verdict.NOTE, "Under Wayland, key presses reach only programs that use X11.")
    folder = Project.default().folder
    if os.access(next(filter(os.path.exists, (folder, *folder.parents))), os.W_OK):
        yield Finding(Verdict.OK, "The default project's folder can be written to.")
    else:
        yield Finding(Verdict.PROBLEM, "The default project's folder cannot be written to.")


def check_recognition() -> Iterator[Finding]:
    """The simulated performer needs no camera, so a failure here lies in the installation."""
    from kinetrace.core import Recognizer, load_model
    from kinetrace.devices.simulation import SimulatedSource

    recognizer = Recognizer(load_model(), trust_scale=True)
    steps_s = []
    for frame in takewhile(lambda f: f.time < _PERFORMANCE_S, SimulatedSource(color=False)):
        began = time.perf_counter()
        events = recognizer.step(frame).events
        steps_s.append(time.perf_counter() - began)
        if events:
            # The slowest tenth is left out: the first steps load or compile the kernels.
            usual_s = sorted(steps_s)[: len(steps_s) * 9 // 10]
            yield Finding(
                Verdict.OK,
                f"The simulated performer's {events[0].label} is recognised, at "
                f"{1000 * sum(usual_s) / len(usual_s):.1f} ms a frame.",
            )
            return
    yield Finding(Verdict.PROBLEM, "The simulated performer gives no event.")


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""
