"""What a file has to say for itself is shown with it, and goes with it."""

import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from kinetrace.app.window import session
from kinetrace.core.frame import Modality
from kinetrace.devices import open_source
from tests.app.window.replay.test_switching import visit
from tests.devices.files.makers import color_clip, write_video
from tests.devices.files.test_damaged_video import zero


def test_damage_is_shown_in_replay_and_in_live(user, monkeypatch):
    path = shutil.copy(user.path, user.path.with_name("damaged.mkv"))
    zero(path, path.stat().st_size // 20, path.stat().st_size // 20)
    visit(user, path)
    user.wait_for_analysis()
    assert "damaged.mkv is damaged from 0." in user.screen.notices.text()
    user.player.seek(0.55)
    user.until(lambda: user.player.problem)
    assert user.player.frame is None and "Damaged here" in user.player.problem
    visit(user, user.path)
    assert not user.screen.notices.isVisible()
    monkeypatch.setattr(session, "open_source", open_source)
    user.window.workspace.show_screen("Live")
    user.window.workspace.live.open(str(path))
    user.until(lambda: "is damaged from 0." in user.window.screens["Live"].notices.text())


def test_a_grey_video_can_be_declared_depth_from_its_notice(user):
    visit(user, write_video(user.path.with_name("grey.mkv"), color_clip()))
    assert "--depth" in user.screen.notices.text()
    QTest.mouseClick(user.screen.notices.findChild(QPushButton), Qt.MouseButton.LeftButton)
    dialog = QApplication.activeModalWidget()
    QTest.keyClick(dialog.boxes[-1], Qt.Key.Key_Down)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    user.until(lambda: user.review.editor)
    assert user.player.outline.modality is Modality.RELATIVE_DEPTH
    assert not user.screen.notices.isVisible()
