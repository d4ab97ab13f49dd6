"""What belongs to one recording stays with it."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kinetrace.devices.source import SourceOptions


def visit(user, path):
    user.window.workspace.open_in_replay(path, 0)
    user.until(lambda: user.review.path == path and user.review.editor)


def test_a_deleted_label_comes_back_after_a_look_at_another_recording(labelled):
    labelled.press("Down", "Del")
    assert len(labelled.saved()) == 1
    visit(labelled, shutil.copy(labelled.path, labelled.path.with_name("other.mkv")))
    visit(labelled, labelled.path)
    labelled.press("Ctrl+Z")
    assert labelled.saved() == [(1, 3, "wave"), (5, 8, "jump")]


def test_options_for_one_file_leave_the_others_alone(user):
    other = shutil.copy(user.path, user.path.with_name("other.mkv"))
    user.window.workspace.state_options(other, SourceOptions(fps=5))
    visit(user, other)
    assert user.player.duration_s == pytest.approx(27, abs=0.1)
    visit(user, user.path)
    assert user.player.duration_s == pytest.approx(9, abs=0.1)


def test_a_wrong_depth_scale_is_put_right_in_the_window(user, data):
    visit(user, data / "ur-fall/fall-01-cam0-d")
    user.until(user.screen.restate.isVisible)
    assert "depth scale" in user.screen.banner.text()
    QTest.mouseClick(user.screen.restate, Qt.MouseButton.LeftButton)
    dialog = QApplication.activeModalWidget()
    QTest.keyClicks(dialog.boxes[0], "0,0916mm")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert "not a number" in dialog.problem.text()
    dialog.boxes[0].setText("0,0916")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    user.until(lambda: user.review.analysis and user.review.analysis.is_done)
    assert user.screen.banner.text() == ""
    assert user.review.analysis.step_at(1).sighting.person
