import threading
import time
from itertools import islice

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMessageBox

from kinetrace.app.project import Project
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.shell.screens import PLACES
from kinetrace.app.window.widgets.picture import PictureView
from kinetrace.devices.recorder import Recorder


def drop(window, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, buttons, keys))


def test_every_place_opens_by_its_shortcut_and_fits_a_small_screen(main_window, live_screen, qtbot):
    for number, name in list(enumerate(PLACES, start=1)) * 2:
        qtbot.keyClick(main_window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert main_window.screens[name].isVisible()
        assert main_window.tabs[name].isChecked()
    smallest = main_window.minimumSizeHint()
    assert smallest.width() <= 1280 and smallest.height() <= 680


def test_the_menu_bar_has_only_the_shown_screens_commands(main_window, live_screen):
    def titles():
        return [entry.text() for entry in main_window.menuBar().actions()]

    assert titles() == ["&File", "&View", "Live", "&Help"]
    main_window.show_place("Replay")
    assert "Live" not in titles()
    main_window.show_place("Live")
    assert titles() == ["&File", "&View", "Live", "&Help"]


def test_commands_outlive_their_menus(main_window, live_screen, qtbot):
    def commands():
        owners = [*main_window.screens.values(), main_window.models, main_window.projects]
        return [len(owner.actions()) for owner in owners]

    for name in PLACES:
        main_window.show_place(name)
    before = commands()
    for name in [*PLACES, "Live"]:
        main_window.show_place(name)
        for picker in (main_window.models, main_window.projects):
            picker.choices.aboutToShow.emit()
    qtbot.wait(20)
    assert commands() == before
    qtbot.keyClick(main_window, "b", Qt.KeyboardModifier.ControlModifier)
    assert live_screen.side.isHidden()


def test_the_simulated_performer_rests_behind_replay(main_window, live_screen, workspace):
    main_window.show_place("Replay")
    assert workspace.live.paused
    main_window.show_place("Live")
    assert not workspace.live.paused


def test_a_dropped_recording_plays_in_replay_and_no_camera_opens(main_window, rig, until, tmp_path):
    with Recorder(tmp_path / "ü.mkv") as recorder:
        for frame in islice(rig.open("simulated", None), 10):
            recorder.write(frame)
    drop(main_window, tmp_path / "ü.mkv")
    picture = main_window.screens["Replay"].findChild(PictureView)
    until(lambda: picture.isVisible() and picture.depth_at(QPointF(picture.rect().center())))
    assert main_window.workspace.live.name is None
    assert main_window.sources.text() == "Source: ü.mkv"
    main_window.show_live("simulated")
    assert main_window.sources.text() == "Source: simulated"


def test_a_dropped_model_is_used_unless_it_is_damaged(
    main_window, workspace, until, copy_model, tmp_path
):
    copy_model(tmp_path / "a&b.npz")
    (tmp_path / "bad.npz").write_text("no")
    drop(main_window, tmp_path / "a&b.npz")
    until(lambda: workspace.models.path)
    drop(main_window, tmp_path / "bad.npz")
    until(lambda: main_window.findChild(QMessageBox))
    assert workspace.models.name == "a&b"
    assert main_window.models.text() == "Model: a&&b"
    assert "bad.npz" in main_window.findChild(QMessageBox).text()


def test_a_project_brings_its_own_model(main_window, workspace, copy_model, tmp_path):
    project = Project(tmp_path / "dance")
    with project.replacing_model() as path:
        copy_model(path)
    main_window.open_project(project)
    assert workspace.models.path == project.model_path.resolve()
    assert "dance" in main_window.windowTitle()
    main_window.open_project(Project(tmp_path / "empty"))
    assert workspace.models.path is None


def test_the_picker_lists_cameras_and_advice_and_remembers_the_choice(
    main_window, live_screen, workspace, rig, until
):
    camera = rig.connect("k4a:0")
    rig.advice = ["RealSense: install its driver."]
    menu = main_window.sources.choices

    def entry(text):
        return next((each for each in menu.actions() if text in each.text()), None)

    menu.aboutToShow.emit()
    assert entry("Looking for cameras") and entry("Simulated performer").isChecked()
    until(lambda: entry(camera.name))
    entry(camera.name).trigger()
    until(lambda: camera.name in main_window.sources.text())
    assert workspace.settings.value("source") == "k4a:0"
    assert threading.main_thread() not in rig.threads
    entry("not listed").trigger()
    assert main_window.findChild(QMessageBox).text() == rig.advice[0]


def test_closing_lets_screens_finish_and_stops_their_jobs(main_window, live_screen, workspace):
    def work(progress):
        while True:
            progress("Training", 0, 1)
            time.sleep(0.005)

    job = Job(work, live_screen)
    job.start()
    sources_at_finish = []
    live_screen.finish = lambda: sources_at_finish.append(workspace.live.name)
    main_window.close()
    assert sources_at_finish == ["simulated"]
    assert not job.is_running
    assert workspace.live.source is None
