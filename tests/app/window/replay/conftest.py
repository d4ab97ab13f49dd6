"""The real window on a short recording of the simulated performer, worked by clicks and keys."""

import shutil
from itertools import islice, takewhile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kinetrace.app.window.replay.timeline.axis import Lane
from kinetrace.core.frame import Intrinsics
from kinetrace.core.labels import labels_path, read_labels
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.simulation import SimulatedSource

LEFT = Qt.MouseButton.LeftButton
NO_KEY = Qt.KeyboardModifier.NoModifier


@pytest.fixture(scope="session")
def performance(tmp_path_factory):
    """Nine seconds at 15 fps: a wave from about 1 s, and a squat from about 5 s."""
    path = tmp_path_factory.mktemp("replay") / "take.mkv"
    performer = SimulatedSource(
        actions=("wave", "squat"), lens=Intrinsics.pinhole(320, 288, 252), color=False
    )
    with Recorder(path) as recorder:
        for frame in islice(takewhile(lambda frame: frame.time < 9, performer), 0, None, 2):
            recorder.write(frame)
    return path


class User:
    """Does to the Replay screen what a person can."""

    def __init__(self, window, until, path):
        self.window, self.until, self.path = window, until, path
        window.workspace.open_in_replay(path, 0)
        self.screen = window.screens["Replay"]
        self.review, self.player = self.screen.review, self.screen.review.player
        self.settle()

    def settle(self):
        self.until(lambda: self.player.is_settled)

    def wait_for_analysis(self):
        self.until(lambda: self.review.analysed_s == self.player.duration_s)

    def saved(self):
        """The labels file's rows, with times to a tenth of a second."""
        labels = read_labels(labels_path(self.path))
        return [(round(one.start, 1), round(one.end, 1), one.label) for one in labels]

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(self._focus(), text)

    def click(self, lane, time_s, person=0):
        QTest.mouseClick(self.screen.timeline, LEFT, NO_KEY, self._point(lane, time_s, person))

    def double_click(self, lane, time_s):
        self.click(lane, time_s)
        QTest.mouseDClick(self.screen.timeline, LEFT, NO_KEY, self._point(lane, time_s))

    def drag(self, from_s, to_s, lane=Lane.LABELS, key=NO_KEY, meanwhile=lambda: None):
        timeline = self.screen.timeline
        QTest.mousePress(timeline, LEFT, key, self._point(lane, from_s))
        QTest.mouseMove(timeline, self._point(lane, to_s))
        timeline.repaint()
        meanwhile()
        QTest.mouseRelease(timeline, LEFT, key, self._point(lane, to_s))

    def fill_in(self, *texts):
        """Type into the open dialog's fields and confirm. Returns its complaint, if any."""
        dialog = QApplication.activeModalWidget()
        for box, text in zip(dialog.boxes, texts, strict=True):
            box.clear()
            QTest.keyClicks(box, text)
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        complaint = dialog.problem.text()
        dialog.reject()
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        return complaint

    def _focus(self):
        return self.window.focusWidget()

    def _point(self, lane, time_s, person=0):
        axis = self.screen.timeline.axis
        return QPoint(round(axis.x(time_s)), round(axis.lane(lane, person).center().y()))


@pytest.fixture
def user(main_window, until, performance):
    folder = main_window.workspace.project.folder
    folder.mkdir()
    shutil.copy(performance, folder)
    return User(main_window, until, folder / performance.name)


@pytest.fixture
def labelled(user):
    """The same, with two labels that a spreadsheet saved."""
    labels_path(user.path).write_text("start;end;label;note\n1;3;wave;slow\n5;8;jump;\n")
    user.review.reload_labels()
    return user
