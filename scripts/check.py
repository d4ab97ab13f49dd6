"""Run ruff, mypy and the import contracts in the current environment."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("app", "assets", "core", "devices")


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        # mypy and import-linter do not follow setuptools' package-dir table, so they get the
        # installed layout. It is copied because Windows allows links only to administrators.
        layout = Path(scratch, "kinetrace")
        for package in PACKAGES:
            shutil.copytree(
                ROOT / package, layout / package, ignore=shutil.ignore_patterns("__pycache__")
            )
        (layout / "__init__.py").touch()
        environment = {**os.environ, "MYPYPATH": scratch, "PYTHONPATH": scratch}
        contracts = shutil.which("lint-imports", path=Path(sys.executable).parent) or "lint-imports"
        commands = [
            [sys.executable, "-m", "ruff", "check", "."],
            [sys.executable, "-m", "ruff", "format", "--check", "."],
            [sys.executable, "-m", "mypy", "-p", "kinetrace", "-p", "staging"],
            [contracts, "--no-cache"],
        ]
        statuses = [subprocess.call(command, cwd=ROOT, env=environment) for command in commands]
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main())
