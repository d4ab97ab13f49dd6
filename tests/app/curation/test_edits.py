import errno
import subprocess
import sys
from pathlib import Path

import pytest

from kinetrace.app.curation import edits
from kinetrace.app.curation.catalog import read_catalog
from kinetrace.app.outputs.bindings import Binding, Bindings, load_bindings, save_bindings
from kinetrace.app.project import Project
from kinetrace.core.errors import KinetraceError
from kinetrace.devices.datasets import load_examples
from tests.devices.files.makers import depth_clip, write_video

LABELS = "Monday\nstart;end;label;note\n0,5;1,0;wave;slow\n2,0;3,0;clap;\n"
KILLED_HALF_WAY = """
import os, sys
from pathlib import Path
from kinetrace.app.curation import edits
from kinetrace.app.project import Project
project, replace, calls = Project(Path(sys.argv[1])), os.replace, iter(range(int(sys.argv[2])))
os.replace = lambda *names: os._exit(9) if next(calls, None) is None else replace(*names)
edits.carry_out(project, edits.rename_gesture(project, "wave", "hello"))
"""


def fill(folder, count=3):
    for number in range(count):
        (folder / f"{number}.mkv").touch()
        (folder / f"{number}.labels.csv").write_text(LABELS, newline="")
    bindings = Bindings((Binding("wave", osc_address="/a"), Binding("clap", osc_address="/b")))
    save_bindings(bindings, Project(folder).bindings_path)
    return Project(folder)


def contents(project):
    return {path.name: path.read_bytes() for path in project.folder.glob("[!.]*.*")}


def bound(project):
    return {one.label: one.osc_address for one in load_bindings(project.bindings_path).gestures}


@pytest.mark.parametrize(
    ("plan", "gestures", "addresses"),
    [
        (
            lambda p: edits.rename_gesture(p, "wave", " hi "),
            {"hi": 3, "clap": 3},
            {"hi": "/a", "clap": "/b"},
        ),
        (lambda p: edits.rename_gesture(p, "wave", "clap"), {"clap": 6}, {"clap": "/b"}),
        (
            lambda p: edits.rename_gesture(p, "wave", "Nothing"),
            {"nothing": 3, "clap": 3},
            {"clap": "/b"},
        ),
        (lambda p: edits.delete_gesture(p, "wave"), {"clap": 3}, {"clap": "/b"}),
        (
            lambda p: edits.leave_out_gesture(p, "wave", True),
            {"clap": 3},
            {"wave": "/a", "clap": "/b"},
        ),
    ],
    ids=["rename", "merge", "ignore", "delete", "leave out"],
)
def test_an_edit_reaches_labels_and_bindings_and_can_be_undone(tmp_path, plan, gestures, addresses):
    project = fill(tmp_path)
    before = contents(project)
    edits.carry_out(project, changes := plan(project))
    learned = [
        one.label for example in load_examples([tmp_path]).examples for one in example.labels
    ]
    assert {name: learned.count(name) for name in learned} == gestures
    assert bound(project) == addresses
    assert (tmp_path / "0.labels.csv").read_text().startswith("Monday\nstart;end;label;note\n")
    edits.carry_out(project, edits.undo(project, changes))
    assert contents(project) == before


@pytest.mark.parametrize(("renames_before_death", "name"), [(0, "wave"), (100, "hello")])
def test_a_rename_that_is_killed_is_all_or_nothing(tmp_path, renames_before_death, name):
    fill(tmp_path, 200)
    command = [sys.executable, "-c", KILLED_HALF_WAY, tmp_path, str(renames_before_death)]
    assert subprocess.run(command, check=False).returncode == 9
    project = Project(tmp_path)
    assert read_catalog(project).gestures == {name: 200, "clap": 200}
    assert bound(project).keys() == {name, "clap"}


def test_a_file_that_cannot_be_written_or_read_stops_the_whole_edit(tmp_path, monkeypatch):
    project, replace = fill(tmp_path), Path.replace
    before = contents(project)

    def held_by_a_spreadsheet(draft, path):
        if path.name == "2.labels.csv":
            raise PermissionError(errno.EACCES, "in use", str(path))
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", held_by_a_spreadsheet)
    with pytest.raises(KinetraceError, match=r"2\.labels\.csv cannot be changed"):
        edits.carry_out(project, edits.rename_gesture(project, "wave", "hello"))
    assert contents(Project(tmp_path)) == before
    (tmp_path / "1.labels.csv").write_text(LABELS + "x;y;wave;\n")
    with pytest.raises(KinetraceError, match="line 5"):
        edits.rename_gesture(project, "wave", "hello")


def test_undo_never_overwrites_a_later_edit(tmp_path):
    project = fill(tmp_path)
    edits.carry_out(project, changes := edits.rename_gesture(project, "wave", "hello"))
    (tmp_path / "1.labels.csv").write_text("start,end,label\n1,2,later\n")
    with pytest.raises(KinetraceError, match="changed meanwhile"):
        edits.carry_out(project, edits.undo(project, changes))
    assert read_catalog(project).gestures == {"hello": 2, "clap": 2, "later": 1}


def test_clips_in_gestures_folders_are_a_project_whose_guessed_people_can_be_corrected(tmp_path):
    for length, name in enumerate(("wave/s1_a", "wave/s2_a", "clap/s1_a"), start=5):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_video(tmp_path / f"{name}.mkv", depth_clip(3 * length**2))
    project = Project(tmp_path)
    catalog = read_catalog(project)
    assert (catalog.gestures, catalog.people) == ({"clap": 1, "wave": 2}, {"s1": 2, "s2": 1})
    edits.carry_out(project, edits.rename_gesture(project, "wave", "hello"))
    people = {tmp_path / "wave/s2_a.mkv": "", tmp_path / "clap/s1_a.mkv": "Bo"}
    edits.carry_out(project, edits.name_people(project, people))
    found = [
        (one.labels[0].label, one.labels[0].subject) for one in load_examples([tmp_path]).examples
    ]
    assert found == [("clap", "Bo"), ("hello", "s1"), ("hello", "")]


def test_a_project_lists_all_that_the_commands_read(tmp_path):
    (tmp_path / "day 2").mkdir()
    for length, name in enumerate(("a.m4v", "b.MTS", "day 2/c.mkv"), start=1):
        write_video(tmp_path / "made.mkv", depth_clip(20 * length)).rename(tmp_path / name)
        (tmp_path / name).with_suffix(".labels.CSV").write_text("start,end,label\n0,0.5,wave\n")
    listed = [one.path for one in read_catalog(Project(tmp_path)).labelled]
    assert len(listed) == 3
    assert listed == [example.path for example in load_examples([tmp_path]).examples]
