import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from kinetrace.app.window.replay.timeline.axis import Lane
from kinetrace.core.frame import Modality
from kinetrace.core.models.file import load_model, save_model
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices import open_source


def test_a_real_clip_plays_with_its_projections_and_its_label(main_window, until, data, tmp_path):
    clip = shutil.copy(data / "utd-mhad" / "a8_s7_t1_depth.mat", tmp_path / "unnamed.mat")
    main_window.workspace.open_in_replay(clip)
    screen = main_window.screens["Replay"]
    player, viewer = screen.review.player, screen.viewer
    until(
        lambda: player.position_s and player.position_s == player.duration_s and player.is_settled
    )
    assert not player.is_playing
    assert viewer.verdict.text == "draw_x"
    assert all(view.any() for view in viewer.step.projections)


def test_a_seek_shows_what_straight_playback_shows_there(user):
    recognizer = Recognizer(load_model())
    with open_source(user.path) as source:
        straight = [(frame, recognizer.step(frame)) for frame in source]
    user.wait_for_analysis()
    for time_s in (6.5, 2.0, 7.7, 2.6):
        user.click(Lane.RULER, time_s)
        user.settle()
        frame, step = straight[user.player.index]
        assert frame.time == pytest.approx(time_s, abs=0.08)
        assert np.array_equal(user.player.frame.depth, frame.depth)
        assert step.projections.any()
        assert np.array_equal(user.screen.viewer.step.projections, step.projections)
        assert np.array_equal(user.screen.viewer.step.hu_moments, step.hu_moments)


def test_ahead_of_the_analysis_the_picture_comes_and_the_panels_say_why_they_wait(user):
    user.review.set_active(False)
    user.review.workspace.tune(Tuning(decay_s=1))
    user.click(Lane.RULER, 8)
    user.settle()
    assert user.screen.viewer.step is None
    assert user.screen.viewer.waiting.isVisible()
    user.review.set_active(True)
    user.until(lambda: user.screen.viewer.step)
    assert not user.screen.viewer.waiting.isVisible()


def test_stepping_scrubbing_and_going_to_a_time(user):
    user.press("Left", "Right", "Right", "Right", "Left")
    assert user.player.index == 2
    user.press("End", "Right")
    assert user.player.index == 134
    user.drag(1, 4, Lane.MOTION)
    assert user.player.position_s == pytest.approx(4, abs=0.02)
    user.press("G")
    assert user.fill_in("0:02,4") == ""
    user.press("G")
    assert "runs to 0:09" in user.fill_in("70")
    user.settle()
    assert user.player.frame.time == pytest.approx(2.4)


def test_speeds_and_a_looped_range(user):
    user.press(*["Shift+Down"] * 3)
    assert user.player.speed == 0.25
    user.press(*["Shift+Up"] * 6)
    assert user.player.speed == 8
    user.drag(3, 2, Lane.RULER, Qt.KeyboardModifier.ShiftModifier)
    user.press("L")
    seen = []
    user.player.changed.connect(lambda: seen.append(user.player.position_s))
    user.until(lambda: len(seen) > 30)
    assert min(seen) > 1.98 and max(seen) < 3.02
    assert seen.count(user.player.range[0]) >= 1
    user.press("L")
    user.until(lambda: not user.player.is_playing)
    assert user.player.position_s == user.player.duration_s
    user.press("Space")
    assert user.player.is_playing and user.player.position_s == 0


def test_zooming_keeps_the_time_under_the_pointer_and_follows_the_playhead(user):
    timeline = user.screen.timeline
    point = QPointF(timeline.axis.x(6), 40)
    buttons, keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    phase = Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(point, point, QPoint(), QPoint(0, 720), buttons, keys, phase, False)
    QApplication.sendEvent(timeline, wheel)
    assert timeline.axis.span_s < 2
    assert timeline.axis.time_at(point.x()) == pytest.approx(6)
    user.press("Shift+Right")
    assert timeline.axis.start_s <= 1 <= timeline.axis.end_s
    user.press("0")
    assert timeline.axis.span_s == user.player.duration_s


def test_a_file_plays_when_the_model_does_not_suit_it(user, tmp_path):
    save_model(replace(load_model(), modality=Modality.COLOR), tmp_path / "webcam.npz")
    user.window.workspace.use_model(tmp_path / "webcam.npz")
    user.press("Shift+Right", "Space")
    viewer = user.screen.viewer
    user.until(lambda: user.player.position_s > 1.5 and viewer.step)
    assert viewer.step.sighting.person
    assert "was trained on" in viewer.waiting.text()


def test_a_foreign_file_gets_one_message_and_the_next_one_opens(user, tmp_path):
    (tmp_path / "<b>notes.mkv").write_text("not a video")
    user.window.workspace.open_in_replay(tmp_path / "<b>notes.mkv")
    user.until(user.screen.empty.isVisible)
    assert "<b>notes.mkv" in user.screen.empty.advice.text()
    user.press("Space", "N", "PgDown")
    user.settle()
    assert user.review.path == user.path


def test_switching_quickly_ends_on_the_last_choice(user):
    other = shutil.copy(user.path, user.path.with_name("other.mkv"))
    workspace = user.window.workspace
    for round_ in range(6):
        workspace.open_in_replay(user.path if round_ % 2 else other, 3)
        QApplication.processEvents()
        workspace.use_model(None)
    user.wait_for_analysis()
    user.until(lambda: user.player.is_settled and user.screen.viewer.step)
    assert (user.review.path, user.player.position_s) == (user.path, 3)


def test_a_recording_goes_to_the_trash_with_its_labels(labelled):
    assert labelled.screen.recordings.paths == [labelled.path]
    labelled.screen.recordings.ask_to_delete()
    buttons = QApplication.activeModalWidget().buttons()
    next(button for button in buttons if "trash" in button.text()).click()
    assert labelled.screen.recordings.paths == []
    assert labelled.screen.empty.isVisible()
    trash = labelled.window.workspace.project.trash_folder
    assert {path.name for path in trash.glob("*/*")} == {"take.mkv", "take.labels.csv"}
