"""The window as a command line opens it, the audience's view included."""

from pathlib import Path

import pytest

from kinetrace.app.outputs import Binding, Bindings, OscTarget, save_bindings
from kinetrace.app.outputs.switches import Switches
from kinetrace.app.settings import load_settings, settings_path
from kinetrace.app.window import Launch, session
from kinetrace.app.window.session import LiveState
from kinetrace.app.window.shell.application import open_window
from kinetrace.core.errors import KinetraceError
from kinetrace.devices import open_source, waiting
from kinetrace.devices.live import CameraUnavailableError
from kinetrace.devices.source import SourceOptions
from tests.app.outputs.people import fake_desktop, person, step

TAKE = Path(__file__).parents[2] / "fixtures" / "format-1" / "take.mkv"


@pytest.fixture
def launch(qtbot, rig, workspace):
    def open_with(source=None, **asked):
        qtbot.addWidget(window := open_window(workspace, source, SourceOptions(), Launch(**asked)))
        return window

    return open_with


def test_a_kiosk_waits_for_its_own_camera_and_then_shows_gestures(
    launch, rig, workspace, until, monkeypatch, osc_receiver
):
    def open_if_there(name, options):
        if name not in rig.cameras:
            raise CameraUnavailableError(f"{name} is not connected.")
        return rig.open(name, options)

    monkeypatch.setattr(waiting, "open_source", open_if_there)
    monkeypatch.setattr(waiting, "RETRY_AFTER_S", 0.01)
    rig.connect("webcam:0")
    workspace.keep(camera="k4a:0")
    kiosk = launch(is_kiosk=True, switches=Switches(OscTarget(port=osc_receiver.port)))
    until(lambda: "k4a:0 is not connected" in kiosk.picture.notice)
    assert kiosk.isFullScreen() and workspace.live.source is None

    camera = rig.connect("k4a:0")
    until(lambda: "Try: " in kiosk.invitation.text())
    assert workspace.live.source is camera
    workspace.live.events.extend((shown := step(1, person(), swipe_left=1)).events)
    workspace.live.frame_ready.emit(camera.frame, shown)
    assert kiosk.label.text() == "swipe left"
    camera.plugged.clear()
    until(lambda: ("/kinetrace/leave", 1, 1) in osc_receiver.messages(0.01))
    until(lambda: workspace.live.status.state is LiveState.LOST)


def test_a_kiosk_does_not_run_without_the_settings_that_it_cannot_read(launch, workspace):
    workspace.keep(camera="k4a")
    settings_path(workspace.project).write_text("{")
    workspace.open_project(workspace.project)
    with pytest.raises(KinetraceError, match=r"settings\.json"):
        launch(is_kiosk=True)


def test_a_file_plays_live_with_keys_armed_and_nothing_of_the_command_line_is_kept(
    launch, workspace, until, monkeypatch
):
    pressed = fake_desktop(monkeypatch)
    monkeypatch.setattr(session, "open_source", open_source)
    with workspace.project.saving():
        save_bindings(Bindings((Binding("flap", "a"),)), workspace.project.bindings_path)
    workspace.use_model(TAKE.with_name("model.npz"))
    asked = {"changes": {"max_people": 1}, "switches": Switches(keys=True, values=True)}
    window = launch(str(TAKE), plays_live=True, loops=True, **asked)
    until(lambda: pressed == ["+a", "-a"])
    assert window.place == "Live" and window.screens["Live"].armed.isVisible()
    assert (workspace.tuning.max_people, load_settings(workspace.project).tuning.max_people) == (
        1,
        6,
    )
    assert not [key for key in workspace.settings.allKeys() if key.startswith("control")]
