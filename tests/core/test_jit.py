"""The cache of compiled kernels, seen from one process after another."""

import os
import subprocess
import sys

import pytest

MAIN = """
from helper import doubled
from kinetrace.core.jit import kernel

@kernel
def answer(x):
    return doubled(x)

print(answer(1), sum(answer.stats.cache_hits.values()))
"""
HELPER = """
from constants import BASE
from kinetrace.core.jit import kernel

@kernel
def doubled(x):
    return 2 * shifted(x)

@kernel
def shifted(x):
    def inner(y):
        return y + BASE

    return inner(x)
"""


@pytest.fixture
def run(tmp_path):
    """Gives the kernel's answer and its cache hits."""
    for name, text in {"main": MAIN, "helper": HELPER, "constants": "BASE = 10"}.items():
        (tmp_path / f"{name}.py").write_text(text)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "user")
    command = [sys.executable, "-B", tmp_path / "main.py"]
    return lambda: subprocess.check_output(command, env=environment, text=True).split()


def test_a_change_two_files_away_is_compiled_anew(run, tmp_path):
    assert run() == ["22", "0"]
    assert run() == ["22", "1"]
    (tmp_path / "constants.py").write_text("BASE = 20")
    assert run() == ["42", "0"]
    (tmp_path / "helper.py").write_text(HELPER.replace("2 *", "3 *"))
    assert run() == ["63", "0"]


TOGETHER = """
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from helper import doubled
from kinetrace.core import jit

def meeting(*_):
    with suppress(threading.BrokenBarrierError):
        barrier.wait(1)
    return []

barrier, jit._ingredients = threading.Barrier(THREADS), meeting
list(ThreadPoolExecutor().map(doubled, [1] * THREADS))
print(sum(doubled.stats.cache_hits.values()))
"""


def test_what_two_threads_compile_at_once_is_found_again(run, tmp_path):
    (tmp_path / "main.py").write_text(TOGETHER.replace("THREADS", "2"))
    assert run() == ["0"]
    (tmp_path / "main.py").write_text(TOGETHER.replace("THREADS", "1"))
    assert run() == ["1"]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache by XDG_CACHE_HOME")
def test_a_read_only_install_caches_in_the_users_folder_or_else_not_at_all(run, tmp_path):
    (tmp_path / "__pycache__").touch()  # A file in the folder's place stops even root
    (tmp_path / "user").touch()
    assert run() == ["22", "0"]
    (tmp_path / "user").unlink()
    assert run() == ["22", "0"]
    assert run() == ["22", "1"]
    assert any((tmp_path / "user").rglob("*.nbc"))
