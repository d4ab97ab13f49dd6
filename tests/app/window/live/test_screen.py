from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from kinetrace.app.window.session import LiveState
from kinetrace.core.models.file import load_model
from kinetrace.core.people import Problem


def test_an_action_is_shown_under_way_then_named_sent_and_kept(
    live_screen, workspace, osc_receiver, qtbot, until
):
    live_screen.control.osc_target.setText(str(osc_receiver.port))
    live_screen.control.osc_switch.click()
    captions = set()
    workspace.live.frame_ready.connect(lambda *_: captions.add(live_screen.verdict.caption))
    until(lambda: workspace.live.shown.frame.time > 1)
    workspace.live.source.perform("two_hand_wave")
    until(lambda: live_screen.verdict.text == "two_hand_wave")
    assert "Under way" in captions
    assert [event.label for event in live_screen.strip.events] == ["two_hand_wave"]
    assert osc_receiver.messages()[0][:2] == ("/kinetrace/event", "two_hand_wave")
    assert live_screen.picture.simulated


def test_space_pauses_and_resumes(live_screen, workspace, qtbot, until):
    qtbot.keyClick(live_screen, Qt.Key.Key_Space)
    until(lambda: live_screen.picture.notice == "Paused")
    paused_at = workspace.live.shown.frame.time
    qtbot.keyClick(live_screen, Qt.Key.Key_Space)
    until(lambda: workspace.live.shown.frame.time > paused_at + 0.1)


def test_sensitivity_and_ticks_set_the_tuning(live_screen, workspace, qtbot):
    panel = live_screen.known_actions
    assert panel.list.count() == len(load_model().labels)
    qtbot.keyClick(panel.sensitivity.slider, Qt.Key.Key_Right)
    first = panel.list.item(0)
    box = panel.list.visualItemRect(first).topLeft() + QPoint(9, 8)
    qtbot.mouseClick(panel.list.viewport(), Qt.MouseButton.LeftButton, pos=box)
    panel.postures.click()
    assert workspace.tuning.posture_events
    assert workspace.tuning.sensitivity == 0.55
    assert workspace.tuning.disabled_labels == {first.text()}


def test_an_empty_room_is_said_in_words(main_window, rig, until):
    camera = rig.connect("k4a:0")
    camera.frame = replace(camera.frame, depth=np.full_like(camera.frame.depth, 4000))
    main_window.show_live("k4a:0")
    picture = main_window.screens["Live"].picture
    until(lambda: picture.notice == Problem.NOBODY)
    assert not picture.simulated


def test_a_depth_model_on_a_webcam_is_explained_with_a_way_out(
    main_window, workspace, rig, until, copy_model, tmp_path
):
    copy_model(tmp_path / "mine.npz")
    workspace.use_model(tmp_path / "mine.npz")
    rig.connect("webcam:0", lens=None)
    main_window.show_live("webcam:0")
    screen = main_window.screens["Live"]
    until(screen.problem.isVisible)
    assert all(word in screen.problem.text() for word in ("mine", "depth", "colour"))
    screen.bundled_button.click()
    until(lambda: "mine" not in screen.problem.text())


def test_a_camera_that_cannot_open_says_why_and_can_be_tried_again(
    main_window, workspace, rig, until
):
    main_window.show_live("k4a:0")
    failure = main_window.screens["Live"].failure
    until(lambda: failure.text() == "k4a:0 is missing or in use.")
    rig.connect("k4a:0")
    failure.findChildren(QPushButton)[0].click()
    until(lambda: workspace.live.status.state is LiveState.RUNNING)
    assert not failure.isVisible()
