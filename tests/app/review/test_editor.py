import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinetrace.app.review import editor as editing
from kinetrace.app.review.editor import LabelEditor
from kinetrace.app.review.lanes import LabelLane
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.labels import read_labels, writing

WAVE, CLAP = Label(1, 2, "wave", "Bo"), Label(4, 5, "clap", "Bo")
CONTENTS = "start,end,label,subject,note\n1.0,2.0,wave,Bo,slow\n4.0,5.0,clap,Bo,\n"


@pytest.fixture
def editor(tmp_path):
    (tmp_path / "a.labels.csv").write_text(CONTENTS)
    return LabelEditor(tmp_path / "a.labels.csv", duration_s=10)


def test_moving_and_resizing_stop_at_neighbours_and_at_the_ends():
    lane = LabelLane([WAVE, CLAP], 10)
    assert lane.moved(WAVE, 9) == replace(WAVE, start=3, end=4)
    assert lane.moved(WAVE, -9) == replace(WAVE, start=0, end=1)
    assert lane.resized(CLAP, start=0, end=99) == replace(CLAP, start=2, end=10)
    assert lane.resized(CLAP, end=0).end == 4.05


def test_the_users_columns_follow_a_label_through_edits(editor):
    label = editor.change(WAVE, replace(WAVE, start=0.5, label="hello"))
    first, _ = editor.split(label, 1.5)
    editor.delete([first])
    assert "1.5,2.0,hello,Bo,slow" in editor.path.read_text()
    for _ in range(3):
        editor.undo()
    assert editor.path.read_text() == CONTENTS


def test_accepting_fills_only_the_gaps_and_is_one_undo_step(editor):
    spans = [(0.9, 2.1), (2.5, 4.2), (6, 7.5), (7, 11)]
    accepted = editor.accept(Label(start, end, "jog") for start, end in spans)
    assert accepted == [Label(*span, "jog", "Bo") for span in [(2.5, 4), (6, 7.5), (7.5, 10)]]
    editor.undo()
    assert read_labels(editor.path) == (WAVE, CLAP)


def test_changes_from_a_spreadsheet_or_another_window_are_kept(editor):
    other = LabelEditor(editor.path, 10)
    editor.path.write_text(CONTENTS.replace("clap", "push"))
    editor.add(Label(6, 7, "jog"))
    other.add(Label(8, 9, "bend"))
    editor.undo()
    assert [label.label for label in read_labels(editor.path)] == ["wave", "push", "bend"]


def test_a_label_changed_outside_is_not_overwritten(editor):
    editor.path.write_text(changed := CONTENTS.replace("clap", "push"))
    with pytest.raises(KinetraceError, match="meanwhile"):
        editor.change(CLAP, replace(CLAP, end=6))
    assert editor.path.read_text() == changed
    assert editor.labels[1].label == "push"


def test_a_broken_file_is_left_alone_until_it_is_mended(editor):
    editor.path.write_text(CONTENTS + "oops,9,jog\n")
    with pytest.raises(KinetraceError, match="line 4"):
        editor.add(Label(6, 7, "jog"))
    assert "oops" in editor.path.read_text()
    editor.path.write_text(CONTENTS)
    assert editor.refresh()
    assert (editor.problem, editor.labels) == (None, (WAVE, CLAP))


def test_an_edit_that_cannot_be_saved_does_not_happen(editor, monkeypatch):
    editor.delete([WAVE])
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: False)
        for edit in (lambda: editor.delete([CLAP]), editor.undo):
            with pytest.raises(KinetraceError, match="read-only"):
                edit()
    assert editor.labels == read_labels(editor.path) == (CLAP,)
    assert editor.undo() == (WAVE,)


def test_killing_the_program_loses_no_finished_edit(tmp_path):
    program = (
        "import itertools, pathlib, sys\n"
        "from kinetrace.app.review.editor import Label, LabelEditor\n"
        "editor = LabelEditor(pathlib.Path(sys.argv[1]), 1e6)\n"
        "for n in itertools.count(1):\n"
        "    editor.add(Label(n, n + 1, 'wave'))\n"
        "    print(n, flush=True)\n"
    )
    path = tmp_path / "a.labels.csv"
    with subprocess.Popen([sys.executable, "-c", program, path], stdout=subprocess.PIPE) as child:
        reported = [child.stdout.readline() for _ in range(10)]
        child.kill()
        finished = int([*reported, *child.stdout][-1])
    assert len(read_labels(path)) in (finished, finished + 1)


times = st.floats(-1, 11)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 4), times, times), max_size=12))
def test_any_edits_are_on_disk_and_can_be_undone_and_redone(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("labels") / "a.labels.csv"
    path.write_text(CONTENTS)
    editor = LabelEditor(path, 10)
    states = [editor.labels]
    for kind, a, b in steps:
        with suppress(KinetraceError):
            lane = LabelLane(editor.labels, 10)
            label = lane.nearest(a)
            if kind == 0 or label is None:
                editor.add(Label(a, b, "new"))
            elif kind == 1:
                editor.change(label, lane.moved(label, b - a))
            elif kind == 2:
                editor.change(label, lane.resized(label, a, b))
            elif kind == 3:
                editor.split(label, a)
            else:
                editor.delete([label])
        assert read_labels(path, 10) == editor.labels
        if editor.labels != states[-1]:
            states.append(editor.labels)
    for state in reversed(states[:-1]):
        editor.undo()
        assert read_labels(path) == state
    while editor.can_redo:
        editor.redo()
    assert read_labels(path) == states[-1]


def test_two_windows_cannot_save_over_each_other(editor, monkeypatch):
    other = LabelEditor(editor.path, duration_s=10)
    monkeypatch.setattr(writing, "_LOCK_WAIT_S", 0.05)

    def save_as_the_other_tries(path, contents):
        monkeypatch.setattr(editing, "write_contents", writing.write_contents)
        with ThreadPoolExecutor(1) as pool:
            assert "Another copy" in str(pool.submit(other.add, Label(8, 9, "bow")).exception())
        writing.write_contents(path, contents)

    monkeypatch.setattr(editing, "write_contents", save_as_the_other_tries)
    editor.add(Label(6, 7, "nod"))
    other.add(Label(8, 9, "bow"))
    assert [one.label for one in read_labels(editor.path)] == ["wave", "clap", "nod", "bow"]


def test_postures_are_never_accepted_as_labels(editor):
    assert editor.accept([Label(6, 9, "posture:walk"), Label(7, 8, "jog")]) == [
        Label(7, 8, "jog", "Bo")
    ]


def test_another_persons_label_may_overlap_once_both_have_a_place(editor):
    other = Label(1.5, 3, "nod", "", 0.8)
    with pytest.raises(KinetraceError, match="overlap"):
        editor.add(other)
    editor.locate = lambda label: 0.3
    assert editor.accept([other, replace(other, label="bow", person_x=0.31)]) == [
        other,
        Label(2, 3, "bow", "Bo", 0.31),
    ]
    assert "1.0,2.0,wave,Bo,slow,0.3" in editor.path.read_text()
