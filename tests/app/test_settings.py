import shutil

import pytest

from kinetrace.app.project import Project
from kinetrace.app.settings import (
    Settings,
    change_settings,
    load_settings,
    model_path,
    model_setting,
    settings_path,
)
from kinetrace.core.errors import KinetraceError
from kinetrace.core.people import Zone
from kinetrace.core.recognition.steps import Tuning

VERSION_1 = """{"version": 1, "camera": "k4a:1", "zone": [0.25, 0, 0.75, 1, 1.5], "people": 2,
  "gestures": ["wave"], "besides": ["jog"], "without": ["clap"], "postures": true,
  "sensitivity": 0.6, "jitter_px": 80, "motion_threshold_mm": 50, "decay_s": 3}"""
TUNING = Tuning(
    *(0.6, frozenset({"clap"}), 80, 50, 3, True, {"wave"}, 2),
    zone=Zone(0.25, 0, 0.75, 1, near_m=1.5),
    extra_labels=frozenset({"jog"}),
)


def test_the_first_version_opens_whole_and_is_saved_whole(tmp_path):
    old, new = Project(tmp_path), Project(tmp_path / "new")
    settings_path(old).write_text(VERSION_1)
    change_settings(new, camera="k4a:1", tuning=TUNING)
    assert load_settings(old) == load_settings(new) == Settings("k4a:1", tuning=TUNING)


def test_a_moved_project_still_finds_its_model(tmp_path):
    project = Project(tmp_path / "here")
    change_settings(project, model=model_setting(project, project.folder / "models" / "show.npz"))
    moved = Project(shutil.move(project.folder, tmp_path / "there"))
    assert model_path(moved, load_settings(moved)) == moved.folder / "models" / "show.npz"


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ('"camera": "simulated"', "not a camera"),
        ('"sensitivity": 60', "sensitivity must be 1 or less"),
        ('"sensitivity": NaN', "sensitivity must be 0 or more"),
        ('"zone": "left"', "zone must be a list, not text"),
        ('"zone": [0, 0, 640, 480]', "shares of the picture"),
        ('"keys": true', "unknown field “keys”"),
    ],
)
def test_a_wrong_field_is_named_and_the_file_left_alone(tmp_path, field, cause):
    text = f'{{"version": 1, {field}}}'
    settings_path(Project(tmp_path)).write_text(text, "utf-8")
    with pytest.raises(KinetraceError, match=f"settings.json.*{cause}"):
        change_settings(Project(tmp_path), camera="webcam")
    assert settings_path(Project(tmp_path)).read_text("utf-8") == text
