import threading
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kinetrace.app.project import Project
from kinetrace.app.teaching.guide import Phase
from kinetrace.app.teaching.retraining import save_take
from kinetrace.app.teaching.takes import list_takes
from kinetrace.app.teaching.training import read_project
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.frame import Intrinsics, Modality
from kinetrace.core.labels import labels_path, read_labels, write_labels
from kinetrace.core.landmarks import Joint
from kinetrace.core.tracking.tracker import Tracker
from kinetrace.devices import open_source
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.simulation import SimulatedSource


def names_in(project):
    return [take.label.label for take in list_takes(project)[0]]


def test_quitting_in_a_take_keeps_the_finished_ones(main_window, open_record, click, until):
    record, project = open_record("salute", "flap"), main_window.workspace.project
    click(record.form.start_button)
    guide = record.controller.session
    record.controller.advanced.connect(
        lambda: guide.index and guide.phase is Phase.PERFORMING and main_window.close()
    )
    until(lambda: not main_window.isVisible())
    assert "Train" not in main_window.screens  # A stopped guide has not been completed
    assert names_in(project) == ["salute"]
    assert len(load_examples([project.folder]).examples) == len(project.recordings()) == 1


def test_a_finished_take_is_read_while_the_next_is_recorded(open_record, click, until, monkeypatch):
    record = open_record("salute")
    click(record.form.start_button)
    guide, workspace = record.controller.session, record.window().workspace
    record.controller.advanced.connect(  # The guide waits after one take, however slow the reading
        lambda: guide.saved and monkeypatch.setattr(guide, "step", lambda _: None)
    )
    until(lambda: guide.saved and not record.controller.reader.is_busy)
    assert record.controller.session is guide
    workspace.live.close()
    until(lambda: all(thread.name != "recognition" for thread in threading.enumerate()))
    monkeypatch.setattr(Tracker, "step", lambda *_: pytest.fail("The take was read again"))
    (known,) = workspace.known_takes.values()
    assert read_project(workspace.project, known=workspace.known_takes).takes == known
    assert [take.label for take in read_project(workspace.project).gestures] == ["salute"]

    relabelled = [replace(each, label="other") for each in read_labels(labels_path(known[0].path))]
    write_labels(labels_path(known[0].path), relabelled)
    (take,) = read_project(workspace.project, known=workspace.known_takes).gestures
    assert take.label == "other"


def test_a_project_of_landmarks_keeps_no_picture(open_record, click, until):
    record = open_record("salute")
    project = record.window().workspace.project
    record.form.landmarks_only.click()
    assert "webcam" in record.banner.text()
    click(record.form.free_tab)
    click(record.form.start_button)
    free = record.controller.session
    until(lambda: free.recording.recorder.duration_s > 1.5)
    record.controller.mark("salute")
    until(lambda: free.saved_count)
    record.controller.stop()
    (take,), _ = list_takes(project)
    with open_source(take.path) as source:
        frames = list(source)
    assert all(frame.depth is None and frame.color is None for frame in frames)
    wrists = [each.body[Joint.LEFT_WRIST, 1] for f in frames for each in f.poses.people.values()]
    assert np.ptp(wrists) > 30, "the saluting hand rises"

    frames = islice(
        SimulatedSource(actions=(), lens=Intrinsics.pinhole(240, 216, 189), color=False), 30
    )
    corrected = save_take(project, frames, Label(0.2, 0.8, NOTHING))
    assert project.recordings() == sorted([take.path, corrected.path])
    assert not list(project.folder.rglob("*.mkv"))


def test_on_colour_one_click_ends_in_live(main_window, open_record, click, until, monkeypatch):
    beeps = []
    monkeypatch.setattr(QApplication, "beep", lambda: beeps.append(1))
    monkeypatch.setattr("kinetrace.app.teaching.guide.NOTHING_S", 1.0)
    monkeypatch.setattr("kinetrace.app.teaching.guide.FIRST_COUNTDOWN_S", 2.0)
    record, live = open_record("salute", lens=None), main_window.workspace.live
    record.form.takes.setValue(1)
    click(record.form.start_button)
    until(
        lambda: "Train" in main_window.screens and not main_window.screens["Train"].trainer.is_busy
    )
    assert main_window.screens["Train"].trainer.failure == ""
    assert main_window.place == "Live"
    until(lambda: live.model and live.model.labels == ("salute",))
    assert live.model.modality is Modality.COLOR and len(beeps) == 2


def test_free_marks_are_redone_deleted_and_brought_back(main_window, open_record, click, until):
    record, project = open_record("salute", "flap"), main_window.workspace.project

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(main_window.focusWidget(), key, modifier)

    def choose_the_take():
        tree = record.takes.tree
        row = tree.visualItemRect(tree.topLevelItem(0).child(0))
        QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=row.center())

    width = main_window.width()
    click(record.form.free_tab)
    click(record.form.start_button)
    free = record.controller.session
    until(lambda: free.recording.recorder.duration_s > 1.5)
    press(Qt.Key.Key_2, Qt.KeyboardModifier.KeypadModifier)
    assert record.prompt.prompt.title == "flap"
    until(lambda: free.saved_count)
    press(Qt.Key.Key_Escape)
    assert names_in(project) == ["flap"]

    choose_the_take()
    press(Qt.Key.Key_Delete)
    assert names_in(project) == []
    click(record.takes.undo_button)
    choose_the_take()
    click(record.takes.redo_button)
    until(lambda: record.controller.session is None)
    (take,) = record.takes.entries
    assert take.path != free.recording.recorder.path and free.recording.recorder.path.exists()
    assert main_window.place == "Record" and main_window.width() == width


def test_leaving_the_screen_or_the_source_stops_recording(main_window, open_record, click):
    record, live = open_record(), main_window.workspace.live
    assert not record.form.start_button.isEnabled()
    click(record.form.free_tab)
    for leave in (lambda: click(main_window.tabs["Train"]), live.close):
        click(main_window.tabs["Record"])
        click(record.form.start_button)
        assert live.recorder
        leave()
        assert record.controller.session is None and live.recorder is None


def test_a_project_that_cannot_be_written_says_so(main_window, open_record, click, tmp_path):
    (tmp_path / "file").touch()
    main_window.open_project(Project(tmp_path / "file" / "project"))
    record = open_record("salute")
    click(record.form.start_button)
    assert "cannot be changed" in record.banner.text() and record.form.isVisible()
