"""The optional libraries, and a command that adds them to the environment that is running."""

import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

# Each extra of pyproject.toml: its modules, and the packages that hold them.
EXTRAS = {
    "k4a": {"pyk4a": "pyk4a"},
    "kinect2": {"kinect_next": "kinect-next"},
    "freenect": {"freenect": "freenect"},
    "realsense": {"pyrealsense2": "pyrealsense2"},
    "keys": {"pynput": "pynput", "mss": "mss"},
    "midi": {"supriya_midi": "supriya-midi"},
    "experiments": {"matplotlib": "matplotlib", "sklearn": "scikit-learn"},
    "hmm": {"hmmlearn": "hmmlearn"},
}
_CHECKOUT = Path(__file__).resolve().parents[1]


def extra_with(module: str) -> str:
    return next(extra for extra, modules in EXTRAS.items() if module in modules)


def install_advice(extra: str) -> str:
    """What to run to install an extra. The command stands on a line of its own, at the end."""
    script = _CHECKOUT / "scripts" / "run.py"
    packages = EXTRAS[extra].values()
    if script.exists() and Path(sys.prefix).resolve() == _CHECKOUT / ".venv":
        return run_advice(sys.executable, str(script), "--add", extra)
    if find_spec("pip"):
        return run_advice(sys.executable, "-m", "pip", "install", *packages)
    return run_advice("uv", "pip", "install", "--python", sys.executable, *packages)


def run_advice(*command: str) -> str:
    """The same for any command, quoted for this system's shell."""
    if sys.platform != "win32":
        return f"Run:\n{shlex.join(command)}"
    if all(map(_is_plain, command)):
        return f"Run:\n{' '.join(command)}"
    # No quoting suits both of Windows' shells. To PowerShell a quoted program is text without `&`.
    return f"Run in PowerShell:\n& {' '.join(map(_for_powershell, command))}"


def _for_powershell(word: str) -> str:
    # It takes typographic apostrophes for quotes too, and each is escaped by doubling.
    return word if _is_plain(word) else "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"


def _is_plain(word: str) -> bool:
    return bool(re.fullmatch(r"[\w\\/:.-]+", word))
