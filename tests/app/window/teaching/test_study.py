"""From a folder of ordinary videos to a model, a report and an ELAN file, with the mouse alone."""

import json
import shutil

from pympi import Eaf
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from kinetrace.app.reports.stored import load_report
from kinetrace.app.window.train import TrainScreen
from kinetrace.core.evaluation.scores import NEW_PEOPLE
from kinetrace.core.models.file import load_model
from tests.app.cli.commands import run

LEFT = Qt.MouseButton.LeftButton


def drop(window, path):
    carried = QMimeData()
    carried.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(
        QDropEvent(
            QPointF(9, 9), Qt.DropAction.CopyAction, carried, LEFT, Qt.KeyboardModifier.NoModifier
        )
    )


def choose(button, words):
    """Click a button, and then the entry of its menu that starts so."""
    menu = button.menu()
    [entry] = [one for one in menu.actions() if one.text().startswith(words)]
    QTimer.singleShot(
        0, lambda: QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
    )
    QTest.mouseClick(button, LEFT)
    QApplication.processEvents()


def confirm():
    buttons = QApplication.activeModalWidget().findChild(QDialogButtonBox)
    [accept] = [one for one in buttons.buttons() if buttons.buttonRole(one).name == "AcceptRole"]
    QTest.mouseClick(accept, LEFT)


def test_a_study_with_the_mouse_alone(main_window, workspace, qtbot, click, until, data, tmp_path):
    phone, out, project = tmp_path / "phone", tmp_path / "out", workspace.project
    for gesture, action in (("wave", 3), ("clap", 4)):
        (phone / gesture).mkdir(parents=True)
        for name, person in (("anna", 1), ("bo", 3)):
            [clip] = (data / "utd-mhad-rgb").glob(f"a{action}_s{person}_t1_*")
            shutil.copy(clip, phone / gesture / f"{name}_1.mp4")
    out.mkdir()
    workspace.settings.setValue("replay/export_folder", str(out))

    drop(main_window, phone)
    screen, dialog = main_window.screens["Train"], QApplication.activeModalWidget()
    until(dialog.ok_button.isEnabled)
    assert [dialog.typed(0, column) for column in (1, 2)] == ["clap", "anna"]
    click(dialog.ok_button)
    until(screen.form.train_button.isEnabled)
    click(screen.form.train_button)
    qtbot.waitUntil(lambda: not screen.trainer.is_busy, timeout=900_000)  # It tracks and trains
    assert screen.banner.text() == "" and load_model(project.model_path).labels == ("clap", "wave")
    scores = screen.trainer.report.evaluation
    assert scores.new_people.overall.named.total == 4 and isinstance(scores.same_people, str)
    [printed] = run("evaluate", project.folder, "--json").rows
    assert (
        printed["new_people"]["gestures"]
        == json.loads(json.dumps(scores.summary()))["new_people"]["gestures"]
    )

    choose(screen.results.export_button, "Web page")
    confirm()
    page = (out / "project-report.html").read_text(encoding="utf-8")
    assert screen.results.tests[NEW_PEOPLE].words.text() in page and "anna (2), bo (2)" in page

    gestures = screen.form.gestures
    QTest.mouseClick(
        gestures.tree.viewport(),
        LEFT,
        pos=gestures.tree.visualItemRect(gestures.tree.topLevelItem(0)).center(),
    )
    choose(gestures.edit_button, "Leave out")
    until(gestures.undo_button.isEnabled)
    assert load_model(project.model_path).labels == ("wave",)
    click(gestures.undo_button)
    until(lambda: not screen.curator.is_busy)
    assert load_report(project.model_path).evaluation == scores
    reopened = TrainScreen(workspace)
    reopened.trainer.look_at_model()
    assert reopened.trainer.report.evaluation == scores

    click(main_window.tabs["Replay"])
    replay = main_window.screens["Replay"]
    table = replay.recordings.table
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 0)).center()
    )
    until(lambda: replay.review.editor)
    choose(replay.transport.export, "Labels and events for ELAN")
    confirm()
    until(lambda: replay.exporter.job is None)
    eaf = Eaf(out / "wave_bo_1.eaf")
    assert [text for *_, text in eaf.get_annotation_data_for_tier("labels@bo")] == ["wave"]
    assert eaf.media_descriptors[0]["MEDIA_URL"] == (project.folder / "wave_bo_1.mp4").as_uri()
