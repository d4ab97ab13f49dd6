import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kinetrace.app.exports.kinds import EXPORTS
from kinetrace.app.window.replay.timeline.axis import Lane
from kinetrace.core.frame import Frame
from kinetrace.core.labels import labels_path, read_labels
from kinetrace.core.landmarks import Landmarks, Poses
from kinetrace.devices.recorder import Recorder


@pytest.fixture
def pair(user, data, tmp_path):
    """A real person's landmarks twice, side by side, in a file outside the project."""
    with np.load(next((data / "pose-streams").glob("p1-*.npz"))) as stored:
        bodies, (width, height) = stored["body"][:60].astype(np.float32), stored["size"].tolist()
    with Recorder(tmp_path / "pair.pose.npz") as recorder:
        for number, body in enumerate(bodies):
            people = {n + 1: Landmarks(body + np.array([n * width, 0, 0, 0], "f")) for n in (0, 1)}
            recorder.write(Frame(number / 15, poses=Poses((2 * width, height), people)))
    user.path = recorder.path
    user.review.open(user.path, 0)
    user.until(lambda: user.review.analysis and user.review.analysed_s == user.player.duration_s)
    return user


def test_each_person_in_a_landmark_file_has_a_lane_whose_labels_survive_elan(pair, tmp_path):
    assert [lane.numbers for lane in pair.review.lanes] == [(1,), (2,)]
    pair.settle()
    assert all(each.person.landmarks for each in pair.screen.viewer.step.people)
    for name in ("left", "right"):
        pair.player.set_range((1, 3))
        pair.press("N")
        pair.type(name)
        pair.press("Return", "P")
    left, right = labels = read_labels(labels_path(pair.path))
    assert left.person_x < 0.5 < right.person_x and (left.start, left.end) == (
        right.start,
        right.end,
    )
    pair.click(Lane.LABELS, 2, person=1)
    assert pair.review.selected == right and pair.screen.viewer.picture.selected == 2

    pair.screen.exporter.start(EXPORTS["elan"], tmp_path / "pair.eaf")
    pair.until(lambda: pair.screen.exporter.job is None)
    pair.press("Ctrl+Z", "Ctrl+Z")
    assert pair.saved() == []
    pair.screen.labelling.import_elan(tmp_path / "pair.eaf")
    QApplication.activeModalWidget().accept()
    assert read_labels(labels_path(pair.path)) == labels


def test_a_recording_labelled_elsewhere_is_added_with_one_click_and_found(user, tmp_path):
    outside = shutil.move(user.path, tmp_path / "garden.mkv")
    labels_path(outside).write_text("start,end,label,subject\n1,3,wave,Zoe\n")
    user.path.with_name("other.mkv").touch()
    user.review.open(outside, 0)
    recordings = user.screen.recordings
    user.until(recordings.add_button.isVisible)
    QTest.mouseClick(recordings.add_button, Qt.MouseButton.LeftButton)
    added = user.path.with_name("garden.mkv")
    user.until(lambda: user.review.path == added and user.review.labels)
    assert len(recordings.paths) == 2 and not recordings.add_button.isVisible()
    QTest.keyClicks(recordings.search, "zoe WAV")
    assert recordings.paths == [added]
    model = recordings.table.model()
    assert [model.index(0, column).data() for column in range(3)] == ["garden.mkv", "Zoe", "wave"]
