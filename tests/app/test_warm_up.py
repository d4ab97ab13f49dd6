"""The second process that compiles beside a first start."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, subprocess
import numba
from kinetrace.app.warm_up import share_compiling
from kinetrace.core import Modality

os.process_cpu_count = lambda: {cores}
subprocess.Popen = lambda command, **_: print(*command[-2:]) or command
share_compiling(Modality.DEPTH)
share_compiling(Modality.DEPTH)
for _ in range({kernels}):
    numba.njit(lambda: 1)()
"""


@pytest.mark.parametrize(
    ("cores", "kernels", "started"), [(2, 2, ["--assist depth"]), (2, 0, []), (1, 1, [])]
)
def test_it_starts_once_and_only_with_work_and_a_core_for_it(cores, kernels, started):
    command = [sys.executable, "-c", PROGRAM.format(cores=cores, kernels=kernels)]
    assert subprocess.check_output(command, text=True).splitlines() == started


def test_it_ends_with_whoever_started_it(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    command = [sys.executable, "-m", "kinetrace.app.warm_up", "--assist", "depth"]
    subprocess.run(command, input=b"", check=True)
    assert len(list(tmp_path.rglob("*.nbi"))) < 5, "it went on compiling"
