from types import SimpleNamespace

import numpy as np
import pytest

from kinetrace.core.frame import Frame
from kinetrace.core.models.file import save_model
from tests.app.cli.commands import record, record_clips
from tests.core.performances import exam, taught_model


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """A taught model, and files to try it on. Tests only read them."""
    folder = tmp_path_factory.mktemp("files") / "[b]录像 a"
    recording = record(folder / "exam.mkv", exam().frames, exam().labels)
    save_model(taught_model(), folder / "model.npz")
    grey = np.full((120, 160, 3), 128, np.uint8)
    return SimpleNamespace(
        model=folder / "model.npz",
        recording=recording,
        clips=record_clips(folder / "clips", exam()),
        clips_folder=folder / "clips",
        webcam=record(folder / "webcam.mkv", [Frame(n / 15, color=grey) for n in range(10)]),
    )
