import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from kinetrace.app.project import Project
from kinetrace.app.window.shell.main_window import MainWindow
from kinetrace.app.window.shell.memory import restore_workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Modality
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
