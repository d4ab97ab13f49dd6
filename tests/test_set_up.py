"""The set-up scripts' choice of Python. Nothing is installed: pip is only noted."""

import ast
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"
VERSION = "{}.{}".format(*sys.version_info)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its stubs are shell scripts")


@pytest.fixture
def interpreter(monkeypatch, tmp_path):
    """On a computer whose only Pythons are those that a test puts on the PATH."""
    monkeypatch.syspath_prepend(SCRIPTS)
    import interpreter

    monkeypatch.setattr(interpreter, "_USUAL_PLACES", ())
    monkeypatch.setattr(interpreter, "sys", SimpleNamespace(**vars(sys) | {"executable": "false"}))
    monkeypatch.setenv("PATH", f"{tmp_path / 'first'}:{tmp_path / 'second'}")
    return interpreter


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_stubs_that_fail_or_lie_are_passed_over(interpreter, tmp_path):
    program(tmp_path / "first" / f"python{VERSION}", "echo 'pyenv: command not found'; exit 127")
    other = '{"version": "3.99", "is_usual": true, "machine": "arm64", "path": "/other"}'
    program(tmp_path / "first" / "python3", f"echo '{other}'")
    program(tmp_path / "second" / "python", f'exec "{sys.executable}" "$@"')
    assert interpreter.get_python(VERSION, outside=tmp_path) == Path(sys.executable)


def test_nothing_is_downloaded_without_a_yes(interpreter, tmp_path, monkeypatch):
    installed = tmp_path / "installed"
    program(
        tmp_path / "first" / "uv",
        f'case "$2" in install) : > "{installed}";; '
        f'find) [ -e "{installed}" ] && echo "{sys.executable}";; *) echo uv;; esac',
    )
    with pytest.raises(SystemExit, match=f"uv python install {VERSION}"):
        interpreter.get_python(VERSION, outside=tmp_path)
    assert not installed.exists()
    monkeypatch.setattr(interpreter, "agrees", lambda question: True)
    assert interpreter.get_python(VERSION, outside=tmp_path) == Path(sys.executable)


@pytest.fixture
def environment(interpreter, monkeypatch, tmp_path):
    import environment

    folder = tmp_path / ".venv"
    monkeypatch.setattr(environment, "ENVIRONMENT", folder)
    monkeypatch.setattr(environment, "PYTHON", folder / "bin" / "python")
    return environment


def test_another_versions_environment_is_rebuilt_with_its_extras(
    environment, tmp_path, monkeypatch
):
    def make_environment(python, folder):
        done.append("rebuilt")
        program(folder / "bin" / "python", f'exec "{python}" "$@"')

    done = []
    program(tmp_path / "first" / "python3", f'exec "{sys.executable}" "$@"')
    program(environment.PYTHON, "exit 1")
    (environment.ENVIRONMENT / "lib/python3.11/site-packages/pynput-1.8.dist-info").mkdir(
        parents=True
    )
    monkeypatch.setattr(environment, "make_environment", make_environment)
    monkeypatch.setattr(environment, "run", lambda *command: done.append(command[-1]))
    monkeypatch.setattr(environment, "add_extra", done.append)
    assert environment.install_kinetrace()
    assert done == ["rebuilt", environment.ROOT, "keys"]
    assert not environment.install_kinetrace()


@pytest.mark.parametrize(("answers", "words"), [(["0"], "Intel"), (["1", "14.7"], "macOS 15")])
def test_a_mac_without_wheels_is_told_so(environment, monkeypatch, answers, words):
    monkeypatch.setattr(environment, "sys", SimpleNamespace(platform="darwin", exit=sys.exit))
    monkeypatch.setattr(environment, "output_of", lambda *_: answers.pop(0))
    with pytest.raises(SystemExit, match=words):
        environment.install_kinetrace()


@pytest.mark.parametrize("name", ["environment", "interpreter", "run", "system", "test"])
def test_an_old_python_can_read_the_scripts(name):
    assert ast.parse((SCRIPTS / f"{name}.py").read_bytes(), feature_version=(3, 7))
