"""Finding a Python of a given version, or getting one through uv."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from system import HELP, agrees, install_system_packages, output_of, run, say

# The only builds for which every library has wheels.
_MACHINE = {"win32": "amd64", "darwin": "arm64"}.get(sys.platform, "")
_UV_SYSTEM = {"win32": "-windows-x86_64-none", "darwin": "-macos-aarch64-none"}
_DESCRIBE_YOURSELF = """
import json, platform, sys, sysconfig
print(json.dumps({
    "version": "%d.%d" % sys.version_info[:2],
    "is_usual": sys.implementation.name == "cpython" and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED"),
    "machine": sysconfig.get_platform() if sys.platform == "win32" else platform.machine(),
    "path": sys.executable,
}))
"""
# Where installers put a Python without always putting it on the PATH.
_USUAL_PLACES = (
    "~/.local/bin/python{version}",
    "~/.pyenv/versions/{version}*/bin/python",
    "/opt/homebrew/bin/python{version}",
    "/usr/local/bin/python{version}",
    "/Library/Frameworks/Python.framework/Versions/{version}/bin/python{version}",
    "~/.local/share/uv/python/cpython-{version}*/bin/python",
    "~/AppData/Roaming/uv/python/cpython-{version}*/python.exe",
)


def checked(python: str | Path, version: str) -> Path | None:
    """The program behind `python`, if it runs and is a build of that version that will do.

    A name proves nothing: version managers and Windows leave stubs that fail or run another one.
    """
    try:
        facts = json.loads(output_of(python, "-I", "-c", _DESCRIBE_YOURSELF))
    except ValueError:
        return None
    suits = facts["version"] == version and facts["is_usual"] and _MACHINE in facts["machine"]
    return Path(facts["path"]) if suits else None


def get_python(version: str, outside: Path) -> Path:
    """An installed Python that is not in the folder `outside`; else offer to download one."""
    for candidate in _candidates(version):
        python = checked(candidate, version)
        if python and outside not in python.parents:
            return python
    say(f"Kinetrace needs Python {version}, and none was found on this computer.")
    if not agrees("Download it with uv? Your other Pythons and your PATH stay as they are."):
        sys.exit(
            f"Install Python {version} from python.org or with `uv python install {version}`, "
            "or run this in a terminal and answer yes."
        )
    return _download(version)


def make_environment(python: str | Path, folder: Path) -> Path:
    """Make `folder` a new virtual environment with pip, and give its Python."""
    if not output_of(python, "-c", "import ensurepip; print('yes')"):
        version = output_of(python, "-c", "import sys; print('%d.%d' % sys.version_info[:2])")
        install_system_packages([f"python{version}-venv"])
    run(python, "-m", "venv", "--clear", folder)
    return python_in(folder)


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _candidates(version: str) -> Iterator[str | Path]:
    yield sys.executable
    for name in (f"python{version}", "python3", "python"):
        yield from filter(None, (shutil.which(name, path=path) for path in os.get_exec_path()))
    if os.name == "nt":
        # The launcher's list. Asking it for one version could start an installation.
        for line in output_of("py", "-0p").splitlines():
            yield line.strip().partition(" ")[2].lstrip(" *")
    for place in _USUAL_PLACES:
        pattern = place.format(version=version)
        root = Path.home() if pattern.startswith("~") else Path("/")
        yield from sorted(root.glob(pattern.lstrip("~/")), reverse=True)
    yield from filter(None, [_found_by_uv(["uv"], version)])


def _download(version: str) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        uv = ["uv"]
        if not output_of(*uv, "--version"):
            helper = make_environment(sys.executable, Path(scratch, "uv"))
            run(helper, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
            uv = [str(helper), "-m", "uv"]
        run(*uv, "python", "install", "--no-bin", "--no-registry", _uv_request(version))
        python = checked(_found_by_uv(uv, version), version)
    return python or sys.exit(f"The Python that uv installed does not run. {HELP}")


def _found_by_uv(uv: list[str], version: str) -> str:
    options = ("--system", "--no-project", "--no-python-downloads")
    return output_of(*uv, "python", "find", *options, _uv_request(version))


def _uv_request(version: str) -> str:
    return f"cpython-{version}{_UV_SYSTEM.get(sys.platform, '')}"
