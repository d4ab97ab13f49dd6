import os

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from kinetrace.app.window.corrections import Corrections
from kinetrace.app.window.replay.timeline.axis import Lane
from kinetrace.core.labels import labels_path


def test_labelling_by_mouse(user):
    user.drag(3, 1)
    user.type("=1+1 <b>as in</b>")  # Holds the keys of several commands
    user.press("Return")
    assert user.saved() == [(1, 3, "=1+1 <b>as in</b>")]
    user.double_click(Lane.LABELS, 2)
    user.type("a/b")
    user.click(Lane.RULER, 8)
    user.drag(2, 3)
    user.drag(3.99, 6)
    user.drag(2.01, 0.5)
    assert user.saved() == [(0.5, 6, "a/b")]


def test_labelling_by_keyboard_with_undo_and_redo(user):
    user.press("Shift+Right", "I", "Shift+Right", "Shift+Right", "O", "N")
    user.type("one")
    user.press("Return", "Shift+Left", "S", "F2")
    user.type("two")
    user.press("Return", *["Alt+Right"] * 3, "End", "Shift+O", "Up", "Up", "Del")
    assert user.saved() == [(2.2, 9, "two")]
    user.press(*["Ctrl+Z"] * 7)
    assert user.saved() == [(1, 3, "one")]
    user.press("Ctrl+Shift+Z", "Ctrl+Y")
    assert user.saved() == [(1, 2, "one"), (2, 3, "two")]


def test_escape_drops_a_name_or_a_drag(labelled):
    labelled.drag(3.5, 4.5)
    labelled.type("x")
    labelled.press("Esc")
    labelled.drag(2, 3, meanwhile=lambda: labelled.press("Esc"))
    assert labelled.saved() == [(1, 3, "wave"), (5, 8, "jump")]


def test_a_name_being_typed_is_saved_when_the_window_closes(user):
    user.drag(1, 2)
    user.type("wave")
    user.window.close()
    assert user.saved() == [(1, 2, "wave")]


def test_the_details_dialog_refuses_an_overlap(labelled):
    labelled.press("Down", "E")
    assert "would overlap" in labelled.fill_in("wave", "1", "6", "")
    labelled.press("E")
    assert labelled.fill_in("hello", "0,5", "0:04", "Bo") == ""
    assert "0,5;4,0;hello;slow;Bo" in labels_path(labelled.path).read_text()


def test_predictions_and_segments_are_accepted_in_one_step(user):
    user.wait_for_analysis()
    user.press("Shift+A")
    assert [name for *_, name in user.saved()] == ["wave", "squat"]
    assert not user.review.disagreements
    user.press("Ctrl+Z", "Shift+P")
    user.fill_in("move")
    first, second = user.saved()
    assert first[0] < 2 < first[1] < second[0] < 6.5 < second[1]


def test_a_disagreement_is_found_and_settled_by_key(labelled):
    labelled.wait_for_analysis()
    assert labelled.screen.agreement.text() == "2 disagreements"
    labelled.press("D")
    assert 4.5 < labelled.player.position_s < 6
    labelled.double_click(Lane.MODEL, 6.5)
    assert labelled.saved() == [(1, 3, "wave"), (5, 8, "squat")]
    assert labelled.screen.agreement.text() == ""


def test_a_spreadsheets_changes_appear_and_survive_a_drag_under_way(labelled):
    path = labels_path(labelled.path)
    labelled.drag(2, 2.5, meanwhile=lambda: path.write_text(path.read_text() + "8,5;9;new;\n"))
    assert labelled.saved() == [(1.5, 3.5, "wave"), (5, 8, "jump"), (8.5, 9, "new")]
    path.write_text(broken := "start,end,label\n1,3,a\n2,4,b\n")
    labelled.until(lambda: "line 3" in labelled.screen.banner.text())
    labelled.press("Ctrl+Z")
    assert path.read_text() == broken


def test_an_edit_that_cannot_be_saved_says_so(labelled, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    labelled.press("Down", "Del")
    assert "read-only" in labelled.screen.banner.text()
    assert len(labelled.review.labels) == 2


def test_number_keys_label_the_movement_or_the_range(labelled):
    labelled.wait_for_analysis()
    assert labelled.screen.keys.names[:3] == ["wave", "jump", ""]
    labelled.click(Lane.RULER, 6.5)
    labelled.press("Del", "1")
    start, end, name = labelled.saved()[1]
    assert name == "wave" and 4.5 < start < 6.5 < end
    labelled.press("2")
    assert labelled.saved()[1][2] == "jump"
    labelled.drag(3.2, 4, Lane.MOTION, Qt.KeyboardModifier.ShiftModifier)
    labelled.press("3", "2")
    assert labelled.saved()[1] == (3.2, 4, "jump")


def test_correcting_labels_the_projects_recording_and_cuts_a_take_from_any_other(
    user, monkeypatch, performance
):
    retrained, corrector = [], user.screen.viewer.corrector
    monkeypatch.setattr(Corrections, "_learn", lambda self, entry: retrained.append(entry))
    user.wait_for_analysis()
    user.click(Lane.RULER, 3.5)
    user.settle()
    QTest.mouseClick(corrector.wrong_button, Qt.MouseButton.LeftButton, pos=QPoint(9, 9))
    [(start, end, name)] = user.saved()
    assert name == "nothing" and start < 2 < end and retrained == [None]

    user.review.open(performance, 6.5)
    user.until(lambda: user.review.analysis and user.review.analysed_s == user.player.duration_s)
    corrector.missed.emit("clap")
    user.until(lambda: retrained[1:])
    take = retrained[1]
    assert take.label.label == "clap" and take.path.parent == user.path.parent
    assert 1 < take.label.start < take.label.end < 6 and not labels_path(performance).exists()
