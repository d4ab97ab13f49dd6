from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from kinetrace.app.project import Project
from kinetrace.app.settings import settings_path
from kinetrace.app.window.shell.main_window import MainWindow
from kinetrace.app.window.shell.memory import restore_workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Modality
from kinetrace.core.people import Zone
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.source import SourceOptions

pytestmark = pytest.mark.usefixtures("workspace")


def start(model=None):
    return restore_workspace(SourceOptions(), model)


@pytest.fixture
def model_path(copy_model, tmp_path):
    copy_model(tmp_path / "手, 1.npz")
    return (tmp_path / "手, 1.npz").resolve()


def test_project_model_and_tuning_come_back(model_path, tmp_path):
    tuning = Tuning(
        sensitivity=0.8, posture_events=True, disabled_labels=frozenset({"a, b", "@挥手"})
    )
    before = start()
    before.open_project(Project(tmp_path))
    before.use_model(model_path)
    before.tune(tuning)
    after = start()
    assert (after.project.folder, after.models.path, after.tuning) == (tmp_path, model_path, tuning)


def test_a_model_from_the_command_line_is_for_one_run(model_path):
    assert start(model_path).models.path == model_path
    assert start().models.path is None


def test_what_is_given_for_one_run_is_not_saved_with_a_later_change():
    workspace = start()
    workspace.tune(Tuning(max_people=2, disabled_labels=frozenset({"clap"})), keep=False)
    off = frozenset({"clap", "wave"})
    workspace.tune(replace(workspace.tuning, zone=Zone(right=0.5), disabled_labels=off))
    assert start().tuning == Tuning(zone=Zone(right=0.5), disabled_labels=frozenset({"wave"}))


def test_each_project_has_its_own_zone_and_a_damaged_file_is_reported(tmp_path):
    workspace, hall = start(), Project(tmp_path / "hall")
    workspace.open_project(hall)
    workspace.tune(Tuning(zone=Zone(left=0.2)))
    workspace.open_project(Project(tmp_path / "desk"))
    assert workspace.tuning.zone is None and not workspace.project.folder.exists()
    assert restore_workspace(SourceOptions(), None, hall.folder).tuning.zone == Zone(left=0.2)
    settings_path(hall).write_text("{")
    workspace.open_project(hall)
    workspace.tune(Tuning(max_people=1))
    assert "settings.json" in workspace.stored_problem and settings_path(hall).read_text() == "{"


def test_the_first_releases_model_and_tuning_move_into_the_project(workspace, model_path):
    tuning = '{"sensitivity": 0.8, "disabled_labels": ["clap"], "posture_events": true}'
    for key, value in (("version", 1), ("model", str(model_path)), ("tuning", tuning)):
        workspace.settings.setValue(key, value)
    start()
    again = start()
    assert again.models.path == model_path
    assert again.tuning == Tuning(0.8, frozenset({"clap"}), posture_events=True)


def test_a_remembered_model_that_is_gone_is_reported_not_replaced(model_path):
    start().use_model(model_path)
    model_path.unlink()
    models = start().models
    with pytest.raises(KinetraceError, match=model_path.name):
        models.for_modality(Modality.DEPTH)


@pytest.mark.parametrize("junk", ["{", "[]", "3", '{"disabled_labels": [], "sensitivity": "x"}'])
def test_damaged_settings_give_the_defaults(workspace, qtbot, junk):
    for key in ("project", "tuning", "layout/window"):
        workspace.settings.setValue(key, junk)
    workspace.settings.setValue("version", 1)
    restored = start()
    qtbot.addWidget(MainWindow(restored))
    assert (restored.project, restored.tuning) == (Project.default(), Tuning())


def test_the_layout_comes_back(main_window, live_screen, workspace, qtbot):
    live_screen.findChild(QSplitter, "live_rows").setSizes([220, 180, 150])
    live_screen.side.show_tab(live_screen.people)
    qtbot.keyClick(main_window, "b", Qt.KeyboardModifier.ControlModifier)
    main_window.close()
    again = MainWindow(workspace)
    qtbot.addWidget(again)
    again.show_live("simulated")
    again.show()
    label_px, picture_px, _ = again.findChild(QSplitter, "live_rows").sizes()
    assert label_px > picture_px
    restored = again.screens["Live"]
    assert restored.side.isHidden() and restored.people.isVisibleTo(restored.side)
