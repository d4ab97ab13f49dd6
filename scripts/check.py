"""Run ruff, mypy and the import contracts in the current environment."""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from environment import OLDEST_MACOS, ROOT

CACHE = ROOT / ".mypy_cache"
PACKAGES = ("app", "assets", "core", "devices")
# mypy's name for each system that Kinetrace supports, and uv's for the oldest release of it.
SYSTEMS = {
    "linux": "x86_64-manylinux_2_34",
    "win32": "x86_64-pc-windows-msvc",
    "darwin": "aarch64-apple-darwin",
}
# pip compiles these. Every other library, also of an extra, must have a wheel.
WITHOUT_WHEELS = ("evdev", "freenect", "hmmlearn", "pyk4a")


def installed_layout() -> Path:
    """The folder above a copy of the packages as they are installed.

    mypy and import-linter do not follow setuptools' package-dir table, and Windows allows links
    only to administrators. The copy keeps its place and its files' times, so mypy's cache holds.
    """
    package = CACHE / "layout" / "kinetrace"
    shutil.rmtree(package, ignore_errors=True)
    for name in PACKAGES:
        left_out = shutil.ignore_patterns("__pycache__", "*.npz", "*.tflite")
        shutil.copytree(ROOT / name, package / name, ignore=left_out)
    (package / "__init__.py").touch()
    return package.parent


def type_check(system: str) -> list[str]:
    options = ["--platform", system, "--cache-dir", str(CACHE / system)]
    return [sys.executable, "-m", "mypy", *options, "-p", "kinetrace", "-p", "staging"]


def resolve_dependencies(system: str) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet", "--upgrade"),
        *(f"--extra={extra}" for extra in project["optional-dependencies"]),
        f"--python-platform={SYSTEMS[system]}",
        "--only-binary=:all:",
        *(f"--no-binary={package}" for package in WITHOUT_WHEELS),
        f"--output-file={CACHE / f'requirements-{system}.txt'}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all-systems",
        action="store_true",
        help="also check the types, and that every library has wheels, on Windows, macOS and Linux",
    )
    all_systems = parser.parse_args().all_systems
    layout = str(installed_layout())
    settings = {"MYPYPATH": layout, "PYTHONPATH": layout}
    settings["MACOSX_DEPLOYMENT_TARGET"] = f"{OLDEST_MACOS}.0"
    contracts = shutil.which("lint-imports", path=Path(sys.executable).parent) or "lint-imports"
    commands = [
        [sys.executable, "-m", "ruff", "check", "."],
        [sys.executable, "-m", "ruff", "format", "--check", "."],
        *map(type_check, SYSTEMS if all_systems else [sys.platform]),
        *map(resolve_dependencies, SYSTEMS if all_systems else []),
        [contracts, "--no-cache"],
    ]
    failed = [c for c in commands if subprocess.call(c, cwd=ROOT, env=os.environ | settings)]
    for command in failed:
        print("Failed:", *command, file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
