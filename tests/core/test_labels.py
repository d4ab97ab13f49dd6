import csv
import errno
import os
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.labels import clean_label, labels_path, read_labels, write_labels
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.limits import MAX_LABELS_PER_RECORDING

CLEAN = (Label(0.5, 2.25, "wave", "Zoë"), Label(63.2, 64.5, "swipe left", "Bo"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "take.labels.csv"


def saved(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label,subject\n0.5,2.25,wave,Zoë\n63.2,64.5,swipe left,Bo",
        "\ufeffStart;END;Label;Subject\r\n0,5;2,25;wave;Zoë\r\n63,2;64,5;swipe left;Bo\r\n",
        "start\tend\tlabel\tsubject\r0.5\t2.25\twave\tZoë\r63.2\t64.5\tswipe left\tBo\r",
        'start,end,label,subject\n"0,500","2,250",wave,Zoë\n"63,2","64,5",swipe left,Bo\n',
        "Take 1, Monday;;;\n;;;\n\nstart;end;label;subject\n;;;\n00:00,5;00:02,25;wave;Zoë\n\n"
        "01:03,2;0:01:04,5;swipe left;Bo\n;;;\n",
        'sep=,\n"Label", "Subject", "End (s)", start_s,\n swipe  left ,Bo,1:04.5,63.2 s,\n'
        "wave,Zoe\u0308,2.25,5E-01,\n",
        ",note,start,end,label,subject\n1,,.5,2.25,wave,Zoë\n,note,start,end,label,subject\n"
        '2,"two\nlines",63.2,64.5,swipe left,Bo\n',
    ],
)
def test_files_as_spreadsheets_save_them_read_like_clean_ones(path, text):
    assert read_labels(saved(path, text), duration_s=64.4) == CLEAN


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("5,7,b\n\n1,5.5,a", r"line 2: 'b' .* overlaps 'a' on line 4"),
        ("1,2,a\n9,11,b", r"line 3: The end, 11, is outside the recording"),
        ("-1,2,a", "line 2: The start, -1, is before"),
        ("2,2,a", "line 2: The end, 2, is not after"),
        ('1,2,"a\nb"\nnan,4,c', "line 4: 'nan' is not a time"),
        ("0:75,2,a", "line 2: '0:75' is not a time"),
        ("1,,a", "line 2: A time is missing"),
        ("1,2", "line 2: The label is empty"),
        ("1,2," + "x" * 201, "line 2: The label is over 200"),
        ("1,5,2,5,a", "line 2: The row has more cells"),
        ('1,2,"a\n3,4,b', "line 2: The row is broken"),
        ('0.5,"1,250",a', "line 2: The time '1,250' could hold decimals or thousands"),
    ],
)
def test_mistakes_name_the_file_and_the_line(path, rows, message):
    with pytest.raises(KinetraceError, match=r"take\.labels\.csv, " + message):
        read_labels(saved(path, "start,end,label\n" + rows), duration_s=10)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (None, "cannot be read"),
        (b"", "no header"),
        (b"1,2,wave\n", "no header"),
        (b"start (ms),end (ms),label\n100,900,wave\n", "in seconds"),
        (b"start,end,label,Label\n", "Two columns"),
        ("start,end,label\n1,2,café".encode("cp1252"), "CSV UTF-8"),
        (b"start,end,label\n" + b"1,2,a\n" * (MAX_LABELS_PER_RECORDING + 1), "over 100,000"),
    ],
    ids=range(7),
)
def test_unusable_files_get_their_cause(path, contents, message):
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises(KinetraceError, match=message):
        read_labels(path)


def test_formulas_stay_text_in_a_spreadsheet_and_come_back(path):
    names = ["=1+1", "-x", "@a", "+1", "'=2", "'plain", "<b>x</b>", "../x", 'a/b "c";*', "拍手"]
    labels = tuple(Label(i, i + 1, name, name) for i, name in enumerate(names))
    write_labels(path, labels)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        assert not any(cell[0] in "=+-@" for row in csv.reader(stream) for cell in row)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_labels(path) == labels


def test_a_new_file_is_the_plain_format(path):
    write_labels(path, [Label(3, 4.5334, "b"), Label(1 / 3, 2, "a")])
    assert path.read_bytes() == b"start,end,label\n0.333,2.0,a\n3.0,4.533,b\n"


def test_writing_keeps_the_users_layout_and_columns(path):
    saved(path, "Monday;\nNote;Start;End;Label;Note\nslow;1,5;2;a;=A1\ngone;3;4;b;\n")
    write_labels(path, [Label(1.5, 2, "a"), Label(5.125, 6, "c", "Bo")])
    assert path.read_text() == (
        "Monday;\nNote;Start;End;Label;Note;subject\nslow;1,5;2,0;a;=A1;\n;5,1250;6,0;c;;Bo\n"
    )


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    write_labels(path, CLEAN)
    with pytest.raises(KinetraceError, match="overlap"):
        write_labels(path, [Label(0, 2, "a"), Label(1, 3, "b")])

    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(KinetraceError, match="No space left"):
        write_labels(path, [])
    assert read_labels(path) == CLEAN
    assert list(path.parent.iterdir()) == [path]


def test_labels_lie_beside_a_file_or_a_folder(tmp_path):
    assert labels_path(Path("a/take.v2.mkv")) == Path("a/take.v2.labels.csv")
    (tmp_path / "frames.v2").mkdir()
    assert labels_path(tmp_path / "frames.v2").name == "frames.v2.labels.csv"


def test_labels_are_found_in_any_case_and_beside_a_landmark_file(tmp_path):
    assert labels_path(tmp_path / "p1.v2.POSE.npz").name == "p1.v2.labels.csv"
    (tmp_path / "a.labels.CSV").touch()
    assert labels_path(tmp_path / "a.mkv").samefile(tmp_path / "a.labels.CSV")


def test_different_peoples_labels_may_overlap(path):
    both = (Label(1, 4, "wave", "", 0.25), Label(2, 3, "clap", "", 0.7), Label(5, 6, "push"))
    text = "start;end;label;Person X\n1;4;wave;25 %\n2;3;clap;0,7\n5;6;push;\n"
    assert read_labels(saved(path, text)) == both
    path.unlink()
    write_labels(path, both)
    assert path.read_text().splitlines()[:2] == ["start,end,label,person_x", "1.0,4.0,wave,0.25"]
    assert read_labels(path) == both


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,9,a,0.2\n2,3,b,0.8\n4,5,c,0.21", "line 4: 'c' .* overlaps 'a' on line 2"),
        ("1,4,a,0.2\n2,3,b,", "line 3: .* give each its person_x"),
        ("1,2,a,320", "line 2: The person_x '320' is not a share"),
        ("1,2,a,nan", "line 2: The person_x 'nan'"),
    ],
)
def test_one_persons_labels_may_not(path, rows, message):
    with pytest.raises(KinetraceError, match=message):
        read_labels(saved(path, "start,end,label,person_x\n" + rows))


@given(
    st.lists(st.integers(0, 5_000_000), min_size=2, max_size=6, unique=True),
    st.text(max_size=12).filter(clean_text),
    st.sampled_from(
        ["start,end,label", "start;end;label", "start\tend\tlabel", 'start,end,label\n"0,5",1,a']
    ),
)
def test_whatever_is_written_reads_back(tmp_path_factory, times_ms, name, before):
    path = saved(tmp_path_factory.mktemp("labels") / "a.labels.csv", before)
    name = clean_label(name)
    labels = tuple(Label(a / 1000, b / 1000, name, name) for a, b in pairwise(sorted(times_ms)))
    write_labels(path, labels)
    assert read_labels(path) == labels


@given(st.lists(st.text("019.,:;e-\"' \x00a", max_size=6), max_size=9))
def test_any_cells_give_labels_or_a_message(tmp_path_factory, cells):
    rows = "\n".join(",".join(cells[i : i + 3]) for i in range(0, len(cells), 3))
    path = saved(tmp_path_factory.mktemp("labels") / "a.labels.csv", "start,end,label\n" + rows)
    try:
        assert all(0 <= label.start < label.end for label in read_labels(path))
    except KinetraceError as error:
        assert ", line " in str(error)
