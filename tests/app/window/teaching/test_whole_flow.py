from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kinetrace.app.teaching.takes import list_takes
from kinetrace.core.events import NOTHING
from kinetrace.core.labels import labels_path

SALUTE, FLAP, MISNAMED = "=1+1 <b>x</b>", "flap", "side stretch"


def click_cell(matrix, row, column):
    cell = matrix.visualRect(matrix.model().index(row, column))
    QTest.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())


def test_record_correct_train_and_recognise(main_window, open_record, click, until):
    workspace = main_window.workspace
    record = open_record(SALUTE, FLAP, MISNAMED)
    QTest.keyClick(record.form.takes, Qt.Key.Key_Down)
    record.form.then_train.setFocus()
    QTest.keyClick(record.form.then_train, Qt.Key.Key_Space)
    click(record.form.start_button)
    assert record.prompt.isVisible() and not record.form.isVisible()
    until(lambda: record.controller.session is None)

    takes, _ = list_takes(workspace.project)
    assert sorted(take.label.label for take in takes) == sorted(
        [SALUTE, FLAP, MISNAMED] * 2 + [NOTHING]
    )
    assert len({take.path for take in takes}) == len(workspace.project.recordings()) == 7
    assert all(take.label.subject == "simulated" for take in takes)
    durations = [take.label.end - take.label.start for take in takes if take.label.label == FLAP]
    assert all(1.7 < duration < 5.5 for duration in durations)
    until(lambda: not record.takes.job.is_running)
    assert record.takes.flags == {}

    for number in (0, 1):
        tree = record.takes.tree
        group = tree.findItems(MISNAMED, Qt.MatchFlag.MatchExactly)[0]
        row = tree.visualItemRect(group.child(0))
        QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
        path = record.takes.chosen.path
        click(record.takes.play_button)
        replay = main_window.screens["Replay"]
        until(lambda: replay.review.labels and replay.review.player.is_settled)  # noqa: B023
        row = replay.label_list.visualRect(replay.label_list.model().index(0))
        QTest.mouseClick(replay.label_list.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
        QTest.keyClick(main_window.focusWidget(), Qt.Key.Key_F2)
        QTest.keyClicks(main_window.focusWidget(), "ready")
        QTest.keyClick(main_window.focusWidget(), Qt.Key.Key_Return)
        assert "ready" in labels_path(path).read_text()
        click(main_window.tabs["Train" if number else "Record"])

    train = main_window.screens["Train"]
    scored_when_live = []
    train.trainer.went_live.connect(
        lambda: scored_when_live.append(train.trainer.report.evaluation)
    )
    click(train.form.train_button)
    until(lambda: not train.trainer.is_busy)
    assert train.banner.text() == ""
    assert scored_when_live == [None]
    new, same = (card.words.text() for card in train.results.tests.values())
    assert "cannot tell" in new and same.startswith("6 of 6 named right")

    matrix = train.results.matrix
    train.results.details.show_tab(matrix)
    click_cell(matrix, *[matrix.labels.index(FLAP)] * 2)
    assert len(matrix.choices.actions()) == 2
    entry = matrix.choices.actionGeometry(matrix.choices.actions()[1])
    QTest.mouseClick(matrix.choices, Qt.MouseButton.LeftButton, pos=entry.center())
    until(lambda: [label.label for label in replay.review.labels] == [FLAP])
    assert main_window.place == "Replay"

    events = []
    assert replay.viewer.picture.simulated
    click(main_window.tabs["Live"])
    until(lambda: workspace.live.model and "ready" in workspace.live.model.labels)
    workspace.live.stepped.connect(lambda step: events.extend(e.label for e in step.events))
    until(lambda: len(events) >= 4)
    assert set(events[-3:]) == {SALUTE, FLAP, "ready"}

    events.clear()
    workspace.live.open("simulated")
    until(lambda: len(events) >= 3)
    assert set(events) == {SALUTE, FLAP, "ready"}, "a new performer knows them too"
