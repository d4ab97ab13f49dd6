import shutil
import sys
import threading
from dataclasses import replace
from itertools import islice

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kinetrace.app.outputs.bindings import Binding, Bindings, save_bindings
from kinetrace.app.project import Project
from kinetrace.app.teaching import training
from kinetrace.app.teaching.takes import SIMULATED_PERSON
from kinetrace.core.evaluation import held_out
from kinetrace.core.evaluation.scores import SAME_PEOPLE
from kinetrace.core.events import Label
from kinetrace.core.frame import Intrinsics, Modality
from kinetrace.core.labels import labels_path, read_labels, write_labels
from kinetrace.core.models.file import load_model
from kinetrace.core.training.reading.takes import read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.simulation import SimulatedSource
from tests.devices.files.test_damaged_video import zero


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """Files of one take each: salute-0 and -1, side_kick-0 and -1."""
    folder = tmp_path_factory.mktemp("takes")
    for action in ("salute", "side_kick"):
        for number in range(2):
            lens = Intrinsics.pinhole(240, 216, 189)
            performer = SimulatedSource(number, (action,), lens=lens, color=False)
            with Recorder(folder / f"{action}-{number}.mkv") as recorder:
                for frame in islice(performer, 0, 120, 2):
                    recorder.write(frame)
            write_labels(labels_path(recorder.path), performer.labels[:1])
    return folder


@pytest.fixture
def project(rendered, workspace):
    shutil.copytree(rendered, workspace.project.folder)
    return workspace.project


@pytest.fixture
def screen(project, main_window, click):
    click(main_window.tabs["Train"])
    return main_window.screens["Train"]


@pytest.fixture
def train(screen, click, until, monkeypatch):
    def train(scored=False):
        if not scored:  # Testing a model trains several more
            monkeypatch.setattr(held_out, "train", lambda *_: load_model())
        click(screen.form.train_button)
        until(lambda: not screen.trainer.is_busy)

    return train


def relabel(project, name, **changes):
    path = project.folder / f"{name}.labels.csv"
    write_labels(path, [replace(read_labels(path)[0], **changes)])


def test_an_empty_project_leads_to_record(main_window, click):
    click(main_window.tabs["Train"])
    screen = main_window.screens["Train"]
    assert not screen.form.train_button.isEnabled()
    click(screen.record_button)
    assert main_window.place == "Record"


def test_bad_files_are_named_and_the_last_model_comes_back(
    project, screen, train, click, workspace
):
    (project.folder / "junk.mkv").write_bytes(b"not a recording")
    write_labels(project.folder / "junk.labels.csv", [Label(0, 1, "junk")])
    (project.folder / "side_kick-1.labels.csv").write_text("start,end,label\n1,3,a\n2,4,b\n")
    damaged = project.folder / "salute-1.mkv"
    zero(damaged, damaged.stat().st_size // 10, damaged.stat().st_size // 40)
    (project.folder / "unlabelled.mkv").touch()
    workspace.tune(replace(workspace.tuning, disabled_labels=frozenset({"salute", "other"})))
    train()
    advice = screen.results.advice
    said = " ".join(advice.item(row).text() for row in range(advice.count()))
    assert "junk.mkv" in said and "line 3" in said
    assert "salute-1.mkv is damaged from" in said and "unlabelled.mkv is left out" in said
    assert "have changed" not in screen.banner.text()
    assert load_model(workspace.models.path).labels == ("salute", "side_kick")
    assert workspace.tuning.disabled_labels == {"other"}
    assert not screen.form.restore_button.isEnabled()

    relabel(project, "side_kick-0", label="kick")
    workspace.recordings_changed.emit()
    assert "have changed" in screen.banner.text()
    click(screen.form.with_bundled)
    train()
    assert set(load_model(workspace.models.path).labels) == {"kick", "salute", *load_model().labels}
    click(screen.form.restore_button)
    assert load_model(workspace.models.path).labels == ("salute", "side_kick")


def test_swapped_labels_are_too_alike_and_their_cell_opens(project, screen, train, main_window):
    relabel(project, "salute-1", label="side_kick")
    relabel(project, "side_kick-1", label="salute")
    train(scored=True)
    assert screen.results.tests[SAME_PEOPLE].figure.text() == "0%"
    assert "too alike" in screen.results.advice.item(0).text()
    matrix = screen.results.matrix
    screen.results.details.show_tab(matrix)
    matrix.setCurrentCell(0, 0)
    QTest.keyClick(matrix, Qt.Key.Key_Right)
    QTest.keyClick(matrix, Qt.Key.Key_Return)
    matrix.choices.actions()[1].trigger()
    matrix.choices.close()
    assert main_window.screens["Replay"].review.path.name in ("salute-0.mkv", "side_kick-1.mkv")


@pytest.mark.parametrize("way_out", ["cancel", "quit", "project"])
def test_stopping_leaves_no_model(way_out, project, screen, main_window, click, until, monkeypatch):
    has_begun, real = threading.Event(), training.train

    def endless(takes, recipe, progress, base):
        def hold(*state):
            while True:
                has_begun.set()
                progress(*state)
                threading.Event().wait(0.01)

        return real(takes, recipe, hold, base)

    monkeypatch.setattr(training, "train", endless)
    click(screen.form.train_button)
    until(has_begun.is_set)
    if way_out == "cancel":
        click(screen.form.cancel_button)
    elif way_out == "quit":
        main_window.close()
    else:
        main_window.open_project(Project(project.folder.with_name("other")))
    until(lambda: not screen.trainer.is_busy)
    assert not list(project.folder.glob("*.npz")) and main_window.workspace.models.path is None
    assert screen.banner.text() == ""


def test_people_are_named_and_methods_compared(project, screen, click, until, monkeypatch):
    tried = []

    def train(takes, recipe, *_):
        tried.append((recipe.features, {take.subject for take in takes}))
        return load_model()

    monkeypatch.setattr(held_out, "train", train)
    click(screen.form.gestures.people_button)
    dialog = QApplication.activeModalWidget()
    for row, name in enumerate(("Ann", "Bo", "Ann", "Bo")):
        dialog.table.item(row, 2).setText(name)
    click(dialog.ok_button)
    until(screen.form.compare_button.isEnabled)
    click(screen.form.compare_button)
    click(screen.comparison.run_button)
    until(lambda: screen.comparison.job is None)
    assert screen.comparison.status.text().startswith("New people")
    assert [(features, len(people)) for features, people in tried] == [("default", 1)] * 2 + [
        ("mhi-hu", 1)
    ] * 2
    second = screen.comparison.table.topLevelItem(1)
    assert second.text(0).startswith("Hu moments") and second.text(1) == "4"
    screen.comparison.reject()


def test_a_rename_reaches_the_live_model_and_bindings(
    project, screen, workspace, until, copy_model
):
    relabel(project, "salute-0", label="wave")
    copy_model(project.model_path)
    workspace.use_model(project.model_path)
    save_bindings(Bindings((Binding("wave", osc_address="/a"),)), project.bindings_path)
    workspace.recordings_changed.emit()
    gestures = screen.form.gestures
    gestures.tree.setCurrentItem(gestures.tree.topLevelItem(2))
    gestures.rename.trigger()
    dialog = QApplication.activeModalWidget()
    dialog.boxes[0].setText("hello")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    until(gestures.undo_button.isEnabled)
    labels = workspace.models.for_modality(Modality.DEPTH).labels
    assert "hello" in labels and "wave" not in labels
    assert [binding.label for binding in workspace.outputs.bindings.gestures] == ["hello"]
    assert read_labels(project.folder / "salute-0.labels.csv")[0].label == "hello"


def test_a_missing_extra_is_explained(screen, train, monkeypatch, click):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    click(screen.form.method_button)
    QTest.keyClicks(screen.form.classifier, "Support")
    train()
    assert "install" in screen.banner.text().lower() and screen.trainer.report is None


def test_empty_cut_off_and_odd_takes_are_flagged(project):
    takes = training.read_project(project).takes
    for source, copy in (("salute-0", "cut"), ("salute-0", "empty"), ("side_kick-0", "odd")):
        for suffix in (".mkv", ".labels.csv"):
            shutil.copy(project.folder / (source + suffix), project.folder / (copy + suffix))
    relabel(project, "cut", label="half", end=2.8)
    relabel(project, "empty", label="still", start=0, end=0.8)
    relabel(project, "odd", label="salute")
    for name in ("cut", "empty", "odd"):  # Together, copies would count once
        takes += read_takes(load_examples([project.folder / f"{name}.mkv"]).examples)
    flags = {take.path.stem: why for take, why in training.doubtful_takes(takes)}
    assert flags == {"cut": "cut off", "empty": "nothing moves", "odd": "unlike the other takes"}


def test_simulated_takes_never_join_real_ones(project):
    for name in ("salute-0", "salute-1"):
        relabel(project, name, subject=SIMULATED_PERSON)
    usable = training.for_one_model(training.read_project(project))
    assert {take.label for take in usable.gestures} == {"side_kick"}
    assert "2 recordings of the simulated performer" in usable.notes[0]
