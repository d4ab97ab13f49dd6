import csv
import errno
import io
import json
import os

import av
import cv2
import numpy as np
import pytest
from pympi import Eaf

from kinetrace.app.exports import tables
from kinetrace.app.exports.destination import unused_path
from kinetrace.app.exports.pictures import export_projections
from kinetrace.app.exports.rows import GUESS_FIELDS, RowFormat, RowWriter
from kinetrace.app.exports.video import export_video
from kinetrace.core.errors import CancelledError, KinetraceError
from kinetrace.core.events import Event, Guess, Label
from kinetrace.core.labels import read_labels

LABELS = (
    Label(0.5, 1, "=1+1", "Zoë"),
    Label(1, 2.25, "<b>拍手</b>"),
    Label(3, 4, "../a/b c*", "Zoë"),
)
EVENTS = (Event("wave", 0.5, 1.5, 1.9, np.float32(0.91)), Event("=1+1", 1.25, 2, 2.5, 0.5))


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "take 1.mkv").write_bytes(b"precious")
    return tmp_path / "take 1.mkv"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


@pytest.mark.parametrize(
    ("row_format", "expected"),
    [
        ("text", "a b.mat  =拍  (0.91)\n"),
        ("csv", 'source,label,score\n"a\nb.mat",\'=拍,0.912\n'),
        ("jsonl", '{"source": "a\\nb.mat", "label": "=\\u62cd", "score": 0.912}\n'),
    ],
)
def test_a_row_in_each_format(row_format, expected):
    stream = io.StringIO()
    RowWriter(stream, RowFormat(row_format), GUESS_FIELDS).write("a\nb.mat", Guess("=拍", 0.9123))
    assert stream.getvalue() == expected


def test_events_have_the_fields_of_the_commands(recording):
    tables.export_events(path := recording.with_name("e.jsonl"), recording, EVENTS)
    first = {"source": "take 1.mkv", "label": "wave", "start": 0.5, "end": 1.5, "at": 1.9}
    assert json.loads(path.read_text().splitlines()[0]) == first | {"score": 0.91, "person": 1}
    tables.export_events(path := recording.with_name("e.CSV"), recording, EVENTS)
    assert rows_of(path)[2] == ["take 1.mkv", "'=1+1", "1.25", "2.0", "2.5", "0.5", "1"]


def test_exported_labels_read_as_a_labels_file(recording):
    tables.export_labels(path := recording.with_name("l.csv"), recording, LABELS)
    assert read_labels(path) == LABELS


def test_an_independent_reader_understands_the_elan_file(recording):
    tables.export_elan(path := recording.with_name("take.eaf"), recording, LABELS, EVENTS)
    document = Eaf(str(path))
    tiers = {name: document.get_annotation_data_for_tier(name) for name in document.tiers}
    assert tiers == {
        "labels@Zoë": [(500, 1000, "=1+1"), (3000, 4000, "../a/b c*")],
        "labels": [(1000, 2250, "<b>拍手</b>")],
        "events": [(500, 1500, "wave")],
        "events-2": [(1250, 2000, "=1+1")],
    }
    assert document.media_descriptors[0]["MEDIA_URL"] == recording.as_uri()


def test_features_come_back_exactly_in_both_formats(recording):
    features = np.random.default_rng(0).normal(size=(3, 5)).astype(np.float32)
    for name in ("f.csv", "f.npz"):
        tables.export_features(recording.with_name(name), recording, LABELS, features)
    rows = rows_of(recording.with_name("f.csv"))[1:]
    assert [row[0] for row in rows] == ["'=1+1", "<b>拍手</b>", "../a/b c*"]
    assert np.array_equal(np.array([row[4:] for row in rows], np.float32), features)
    with np.load(recording.with_name("f.npz"), allow_pickle=False) as stored:
        assert np.array_equal(stored["features"], features)
        assert list(stored["label"]) == [label.label for label in LABELS]


def test_projections_are_exact_and_stay_in_their_folder(recording):
    projections = np.random.default_rng(0).integers(0, 256, (3, 64, 64), np.uint8)
    folder = recording.with_name("pictures")
    export_projections(folder, recording, [(label, projections) for label in LABELS])
    assert len(list(folder.glob("*.png"))) == 9
    stored = np.fromfile(folder / "0003_a-b-c_4.000s_yz.png", np.uint8)
    assert np.array_equal(cv2.imdecode(stored, cv2.IMREAD_UNCHANGED), projections[1])


def test_a_video_keeps_uneven_times(recording):
    pictures = [(10.0, grey(40)), (10.1, grey(120)), (10.5, grey(200))]
    export_video(path := recording.with_name("vidéo.mp4"), recording, pictures, fps=29.97)
    with av.open(str(path)) as container:
        frames = [(f.time, f.to_ndarray(format="rgb24").mean()) for f in container.decode()]
    assert [time for time, _ in frames] == pytest.approx([0, 0.1, 0.5])
    assert [level for _, level in frames] == pytest.approx([40, 120, 200], abs=3)


@pytest.mark.parametrize("name", ["take 1.mkv", "other.mp4", "take 1.LABELS.csv", "missing/a.mp4"])
def test_no_export_replaces_a_recording_or_labels(recording, name):
    (other := recording.with_name("other.mp4")).write_bytes(b"precious")
    with pytest.raises(KinetraceError, match=name.split("/")[-1]):
        export_video(recording.parent / name, recording, [(0, grey(0))], fps=30)
    assert recording.read_bytes() == other.read_bytes() == b"precious"
    assert unused_path(other).name == "other-2.mp4"


def test_nothing_is_added_to_a_folder_of_frames(tmp_path):
    with pytest.raises(KinetraceError, match="the recording itself"):
        export_projections(tmp_path / "pictures", tmp_path, [])


def test_a_cancelled_export_leaves_nothing(recording):
    def cancelled_after(first):
        yield first
        raise CancelledError

    with pytest.raises(CancelledError):
        export_video(recording.with_name("v.mp4"), recording, cancelled_after((0, grey(0))), 30)
    moment = LABELS[0], np.zeros((3, 64, 64), np.uint8)
    with pytest.raises(CancelledError):
        export_projections(recording.with_name("p"), recording, cancelled_after(moment))
    assert list(recording.parent.iterdir()) == [recording]


def test_a_full_disk_leaves_the_earlier_export(recording, monkeypatch):
    tables.export_events(path := recording.with_name("e.csv"), recording, EVENTS)

    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(KinetraceError, match="No space left"):
        tables.export_events(path, recording, [])
    assert len(rows_of(path)) == 3
