"""Install commands, run as they are printed."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from kinetrace.core import extras


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_command_survives_the_shell():
    words = ["Zoë's $HOME", "a b", "*"]
    advice = extras.run_advice(
        sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))", *words
    )
    assert subprocess.getoutput(advice.splitlines()[-1]) == ascii(words)


@pytest.mark.parametrize(
    ("python", "advice"),
    [
        (r"C:\k\python.exe", "Run:\nC:\\k\\python.exe -m pip"),
        (r"C:\O'Neil $5\python.exe", "Run in PowerShell:\n& 'C:\\O''Neil $5\\python.exe' -m pip"),
    ],
)
def test_windows_gets_what_powershell_runs(python, advice, monkeypatch):
    monkeypatch.setattr(extras, "sys", SimpleNamespace(platform="win32"))
    assert extras.run_advice(python, "-m", "pip") == advice


def test_the_command_reaches_the_running_environment(tmp_path, monkeypatch):
    running = SimpleNamespace(platform="linux", executable="PYTHON", prefix=tmp_path / "other")
    monkeypatch.setattr(extras, "sys", running)
    monkeypatch.setattr(extras, "find_spec", lambda module: True)
    assert extras.install_advice("hmm") == "Run:\nPYTHON -m pip install hmmlearn"
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert extras.install_advice("hmm") == "Run:\nuv pip install --python PYTHON hmmlearn"
    monkeypatch.setattr(extras, "_CHECKOUT", tmp_path)
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "run.py").touch()
    running.prefix = tmp_path / ".venv"
    assert extras.install_advice("hmm").replace("'", "").endswith("run.py --add hmm")
