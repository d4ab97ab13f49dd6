from dataclasses import astuple, replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from kinetrace.app.window.session import LiveState
from kinetrace.core.models.file import load_model
from kinetrace.core.models.model import Model
from kinetrace.core.people import Problem
from kinetrace.core.recognition.steps import Tuning

CHECKED = Qt.CheckState.Checked


def test_an_action_is_shown_under_way_then_named_sent_and_kept(
    live_screen, workspace, osc_receiver, qtbot, until
):
    live_screen.control.switches.osc_target.setText(str(osc_receiver.port))
    live_screen.control.switches.osc.click()
    captions = set()
    workspace.live.frame_ready.connect(lambda *_: captions.add(live_screen.verdict.caption))
    until(lambda: workspace.live.shown.frame.time > 1)
    workspace.live.source.perform("two_hand_wave")
    until(lambda: live_screen.verdict.text == "two_hand_wave")
    assert "Under way" in captions
    assert [event.label for event in live_screen.strip.events] == ["two_hand_wave"]
    assert ("/kinetrace/event", "two_hand_wave") in [m[:2] for m in osc_receiver.messages()]
    assert live_screen.picture.simulated
    workspace.live.open("simulated")
    until(lambda: workspace.live.shown)
    assert not live_screen.strip.events and live_screen.verdict.shown_event is None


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


def test_the_list_starts_from_the_defaults_and_a_tick_outlasts_the_model(
    main_window, workspace, until, monkeypatch
):
    monkeypatch.setattr(Model, "default_labels", ("wave", "clap"))
    main_window.show_live("simulated")
    until(lambda: workspace.live.model)
    panel = main_window.screens["Live"].known_actions
    items = [panel.list.item(row) for row in range(panel.list.count())]
    assert [item.text() for item in items if item.checkState() is CHECKED] == ["clap", "wave"]
    shown = set()
    for _ in range(200):
        panel.demonstration.advance()
        shown.add(panel.demonstration.label)
    assert shown == {"wave", "clap"}
    items[5].setCheckState(CHECKED)
    monkeypatch.setattr(Model, "default_labels", ("push",))
    assert workspace.live.enabled_labels == {"push", items[5].text()}
    panel.defaults_button.click()
    assert workspace.tuning == Tuning()


def test_a_zone_drawn_on_the_mirrored_picture_leaves_out_whoever_is_outside(
    live_screen, workspace, qtbot, until
):
    picture, left = live_screen.picture, Qt.MouseButton.LeftButton
    steps = []
    workspace.live.stepped.connect(steps.append)
    until(lambda: steps and steps[-1].people)
    qtbot.mouseClick(picture, left, pos=picture.point_at(0.5, 0.5).toPoint())
    assert workspace.selected_person == 1
    live_screen.side.show_tab(live_screen.people)
    qtbot.mouseClick(live_screen.people.draw_button, left)
    qtbot.mousePress(picture, left, pos=picture.point_at(0.3, 0.9).toPoint())
    qtbot.mouseRelease(picture, left, pos=picture.point_at(-0.2, 0.1).toPoint())
    assert astuple(workspace.tuning.zone)[:4] == pytest.approx((0, 0.1, 0.3, 0.9), abs=0.01)
    until(lambda: picture.notice == "Nobody in the zone")
    live_screen.people.far.setValue(2)
    live_screen.people.near.setValue(3)
    qtbot.keyClick(live_screen.people.count, Qt.Key.Key_Down)
    assert astuple(workspace.tuning.zone)[4:] == (3, 3.1) and workspace.tuning.max_people == 5
    qtbot.mouseClick(live_screen.people.clear_button, left)
    until(lambda: steps[-1].people)


def test_a_sources_notices_are_shown(live_screen, workspace, until):
    workspace.live.source.notices = ("It is damaged from 1 s to 2 s.",)
    until(lambda: "damaged from 1 s" in live_screen.notices.text())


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
    assert all(word in screen.problem.text() for word in ("mine.npz", "depth", "colour"))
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
