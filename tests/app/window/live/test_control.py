"""The Control tab. No key is really pressed here: the desktop is a fake."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from kinetrace.app.outputs import (
    Binding,
    Bindings,
    ControlBinding,
    OscTarget,
    PointerBinding,
    load_bindings,
    save_bindings,
)
from kinetrace.app.outputs.sliders import load_sliders, sliders_path
from kinetrace.app.project import Project
from kinetrace.app.window.live import entry_dialog
from kinetrace.app.window.session import LiveState
from kinetrace.core.models.slider import pose_features
from tests.app.outputs.people import fake_desktop, fake_midi, landmarks, person, step


@pytest.fixture(autouse=True)
def pressed(monkeypatch):
    monkeypatch.setattr(entry_dialog, "SECOND_MS", 1)
    return fake_desktop(monkeypatch)


@pytest.fixture
def panel(live_screen):
    live_screen.side.show_tab(live_screen.control)
    return live_screen.control


def project_with(folder, bindings):
    folder.mkdir()
    save_bindings(bindings, Project(folder).bindings_path)
    return Project(folder)


def clap(workspace):
    workspace.live.dispatcher.step(step(1, person(), clap=1))


def gestures(receiver):
    return [each for each in receiver.messages(quiet_s=0.1) if each[0] == "/kinetrace/event"]


def add(panel, kind):
    next(each for each in panel.bindings.menu.actions() if each.text().startswith(kind)).trigger()
    return next(dialog for dialog in panel.findChildren(QDialog) if dialog.isVisible())


def fill_dialog(panel, qtbot, key):
    dialog = add(panel, "Gesture")
    dialog.gesture.setCurrentText("clap")
    qtbot.keyClicks(dialog.key.lineEdit(), key)
    dialog.accept()
    return dialog


def test_bindings_are_saved_in_the_project_and_removed_again(panel, workspace, qtbot):
    fill_dialog(panel, qtbot, "s")
    add(panel, "Pointer").accept()
    add(panel, "MIDI").accept()
    assert load_bindings(workspace.project.bindings_path) == Bindings(
        (Binding("clap", "s"),),
        controls=(ControlBinding("right_reach.y", 1),),
        pointer=PointerBinding("right_hand", dwell_s=1),
    )
    for _ in range(3):
        panel.bindings.list.setCurrentRow(0)
        panel.bindings.remove_button.click()
    assert load_bindings(workspace.project.bindings_path) == Bindings()


def test_the_form_keeps_every_field_and_tests_what_it_shows(
    panel, main_window, workspace, osc_receiver, tmp_path
):
    binding = Binding(
        *("clap", "", "/go", 0.6, 1.5, 0.25, (2, 'a "b"')),
        *("", "", 0, 7, 99, 3, True, 0.5, "", True),
    )
    bindings = Bindings((binding,), OscTarget(port=osc_receiver.port))
    main_window.open_project(project_with(tmp_path / "all", bindings))
    panel.switches.osc.click()
    panel.bindings.list.setCurrentRow(0)
    panel.bindings.edit_button.click()
    dialog = panel.findChild(QDialog)
    assert dialog.entry() == binding
    dialog.arguments.setText("5 six")
    dialog.test_button.click()
    assert ("/go", 5, "six") in osc_receiver.messages(quiet_s=0.1)
    assert dialog.note.text() == "Test: sent OSC, MIDI is off."


def test_a_key_is_tested_only_once_another_program_is_in_front(panel, pressed, until):
    dialog = add(panel, "Gesture")
    dialog.key.setEditText("a")
    dialog.isActiveWindow = lambda: True
    dialog.test_button.click()
    until(lambda: "still in front" in dialog.error.text())
    dialog.isActiveWindow = lambda: False
    dialog.test_button.click()
    until(lambda: len(pressed) == 2)
    assert (pressed, dialog.note.text()) == (["+a", "-a"], "Test: pressed a.")


def test_a_key_that_does_not_exist_is_explained_in_the_open_form(panel, workspace, qtbot):
    dialog = fill_dialog(panel, qtbot, "banana")
    assert dialog.isVisible()
    assert "not a key" in dialog.error.text()
    assert not workspace.project.bindings_path.exists()


def test_a_damaged_file_is_reported_and_not_overwritten(panel, main_window, qtbot, tmp_path):
    project = project_with(tmp_path / "damaged", Bindings())
    project.bindings_path.write_text("{oops")
    main_window.open_project(project)
    assert "bindings.json" in panel.problem.text()
    assert "bindings.json" in fill_dialog(panel, qtbot, "s").error.text()
    assert project.bindings_path.read_text() == "{oops"


def test_opening_a_project_sends_only_where_this_user_last_agreed_to(
    panel, main_window, workspace, osc_receiver, pressed, tmp_path, monkeypatch
):
    midi = fake_midi(monkeypatch)
    bindings = Bindings(
        (Binding("clap", "a", cooldown_s=0, midi_note=1),), OscTarget(port=osc_receiver.port)
    )
    project = project_with(tmp_path / "theirs", bindings)
    main_window.open_project(project)
    clap(workspace)
    assert (osc_receiver.messages(), midi) == ([], [])

    panel.switches.osc.click()
    panel.switches.midi.click()
    main_window.open_project(project)
    clap(workspace)
    assert len(gestures(osc_receiver)) == 1
    workspace.live.close()
    assert (pressed, len(midi)) == ([], 2)


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda window: QTest.keyClick(window.windowHandle(), Qt.Key.Key_Escape),
        lambda window: window.show_place("Replay"),
        lambda window: window.open_project(window.workspace.project),
        lambda window: window.workspace.live.open("simulated"),
        lambda window: window.workspace.use_model(None),
    ],
    ids=["esc", "replay", "project", "source", "model"],
)
def test_keys_are_pressed_only_until_something_disarms_them(
    panel, main_window, workspace, pressed, tmp_path, interrupt, until
):
    bindings = Bindings((Binding("clap", "space", cooldown_s=0),))
    main_window.open_project(project_with(tmp_path / "keys", bindings))
    panel.arm_button.click()
    assert main_window.screens["Live"].armed.isVisible()
    clap(workspace)
    until(lambda: len(pressed) == 2)
    QTest.keyClick(main_window.windowHandle(), Qt.Key.Key_Space)
    assert not workspace.live.paused

    interrupt(main_window)
    clap(workspace)
    assert not main_window.screens["Live"].armed.isVisible()
    workspace.live.close()
    assert pressed == ["+space", "-space"]


def test_a_performer_that_nobody_chose_sends_nothing_until_somebody_does(
    main_window, workspace, osc_receiver, until, tmp_path
):
    main_window.open_project(
        project_with(tmp_path / "p", Bindings((), OscTarget(port=osc_receiver.port)))
    )
    workspace.outputs.choose("osc", OscTarget(port=osc_receiver.port))
    seen = []
    workspace.live.stepped.connect(lambda each: seen.extend(each.people))
    main_window.show_live(None)
    panel = main_window.screens["Live"].control
    until(lambda: seen and "sends and presses nothing" in panel.problem.text())
    assert workspace.live.is_fallback
    assert osc_receiver.messages(quiet_s=0.1) == []

    workspace.live.open("simulated")
    until(lambda: ("/kinetrace/enter", 1, 1) in osc_receiver.messages(quiet_s=0.01))


def test_a_posture_can_be_bound(panel, live_screen):
    live_screen.known_actions.postures.click()
    assert add(panel, "Gesture").gesture.findText("posture:lie") >= 0


def test_a_slider_is_taught_by_showing_poses_and_reads_what_lies_between(panel, workspace, until):
    live, dialog = workspace.live, add(panel, "Taught")
    live.frame_ready.disconnect()
    live.stepped.disconnect()  # The performer's own steps must not mix in
    for taught, height in enumerate((-1, 1)):
        assert live.status.state is LiveState.RUNNING
        dialog.take_button.click()
        until(lambda: dialog.note.text() == "Hold it…")
        for number in range(17):
            dialog._on_step(step(number / 15, person(marks=landmarks(right=(0.3, height)))))
        assert dialog.list.count() == taught + 1
    dialog._on_step(step(2, person(marks=landmarks(right=(0.3, 0.5)))))
    assert float(dialog.reading.text()) == pytest.approx(0.75, abs=0.03)
    dialog.accept()
    [(taught, slider)] = load_sliders(sliders_path(workspace.project)).items()
    assert taught.name == "slider1"
    assert slider.read(pose_features(landmarks(right=(0.3, 0)))) == pytest.approx(0.5, abs=0.03)
