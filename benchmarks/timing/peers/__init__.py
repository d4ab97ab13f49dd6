"""Other projects' code, each timed by a script in an environment of its own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
PACKAGES = {"mediapipe": ["mediapipe==0.10.21", "numpy<2"], "hpelm": ["hpelm==1.0.10", "scipy"]}


def ask(peer: str, script_name: str = "", **arrays: np.ndarray) -> dict[str, Any]:
    """Run a script (time_PEER.py by default) on these arrays, and return its last line of JSON."""
    python, script = _environment(peer), Path(__file__).with_name(script_name or f"time_{peer}.py")
    with tempfile.TemporaryDirectory() as folder:
        np.savez(given := Path(folder, "given.npz"), **arrays)
        done = subprocess.run([python, script, given], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{peer} failed: {done.stderr[-600:]}")
    return json.loads(done.stdout.splitlines()[-1])


def _environment(peer: str) -> Path:
    folder = ROOT / f".venv-{peer}"
    python, stamp, wanted = folder / "bin" / "python", folder / "installed", repr(PACKAGES[peer])
    if not (stamp.exists() and stamp.read_text() == wanted):
        print(f"Installing {peer} into {folder}", file=sys.stderr)
        # MediaPipe's last release that holds the networks has no build for a newer Python.
        version = ">=3.10,<3.13" if peer == "mediapipe" else sys.executable
        make = [sys.executable, "-m", "uv", "venv", "--no-project", "--seed", "--clear", "--quiet"]
        subprocess.check_call([*make, "--python", version, folder])
        install = [python, "-m", "pip", "install", "--quiet", *PACKAGES[peer]]
        subprocess.check_call(install, stdout=sys.stderr)
        stamp.write_text(wanted)
    return python
