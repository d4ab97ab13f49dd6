import shutil
import subprocess

import pytest


@pytest.fixture
def ffmpeg(require, tmp_path):
    """Runs the program in the test's folder. Gives the last argument's path, or else its output."""
    require(shutil.which("ffmpeg"), "ffmpeg")

    def run(source, arguments, before=""):
        command = ["ffmpeg", "-v", "error", *before.split(), "-i", source, *arguments.split()]
        done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return done.stdout or tmp_path / command[-1]

    return run
