"""Landmark files: real ones, our own, killed ones and wrongly made ones."""

import csv
import sys

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.landmarks import Joint, Landmarks
from kinetrace.devices import open_source
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.poses import pose_frame
from kinetrace.devices.poses.rows import BODY_NAMES, ROW
from kinetrace.devices.recorder import Recorder
from tests.devices.files.makers import read
from tests.devices.files.test_bad_files import assert_survives_damage
from tests.devices.test_recorder import run_writer

PICTURE = np.zeros((480, 640, 3), np.uint8)


def someone(seed, has_hands=False):
    random = np.random.default_rng(seed)
    body = random.uniform(0, (640, 480, 50, 1), (33, 4)).astype(np.float32)
    if not has_hands:
        return Landmarks(body)
    hands = random.uniform(0, 480, (2, 21, 3)).astype(np.float32)
    hands[1] = np.nan
    return Landmarks(body, hands, np.array([20, 5, -10], np.float32))


def visit():
    """Nobody, one person, two, and nobody again."""
    casts = [{}, {3: someone(0)}, {3: someone(1), 4: someone(2, has_hands=True)}, {3: None}]
    return [pose_frame(Frame(7 + n / 10, color=PICTURE), cast) for n, cast in enumerate(casts)]


def write(path, frames):
    with Recorder(path) as recorder:
        for frame in frames:
            recorder.write(frame)
    assert not recorder.error
    return path


def assert_same_people(found, written):
    for ours, theirs in zip(found, written, strict=True):
        assert ours.size == theirs.size and ours.color is None
        assert list(ours.poses.people) == list(theirs.poses.people)
        for number, marks in theirs.poses.people.items():
            for field in Landmarks.__slots__:
                np.testing.assert_equal(
                    getattr(ours.poses.people[number], field), getattr(marks, field)
                )


def save(path, **changes):
    body = np.array([someone(n).body for n in range(5)])
    arrays = {"time": np.arange(5) / 15, "body": body, "size": (640, 480)} | changes
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})
    return path


def test_a_real_stream_gives_its_rows_and_has_its_labels(data):
    path = data / "pose-streams/p1-01.pose.npz"
    stored, frames = np.load(path), read(path)
    assert [frame.time for frame in frames] == pytest.approx(stored["time"])
    assert (frames[9].modality, frames[9].size) == (Modality.COLOR, (1280, 720))
    assert np.array_equal(frames[9].poses.people[1].body, stored["body"][9])
    (example,) = load_examples([path]).examples
    assert example.labels


def test_several_people_come_back_as_they_were_written(tmp_path):
    path = write(tmp_path / "a.pose.npz", visit())
    assert_same_people(read(path), visit())
    assert_same_people(open_source(path).frames_from(2), visit()[2:])
    with np.load(path) as stored:
        assert stored["time"].tolist() == [0, 0.1, 0.2, 0.2, 0.3]
        assert stored["person"].tolist() == [0, 3, 3, 4, 0]
        assert np.isnan(stored["body"][[0, 4]]).all() and stored["body"].shape == (5, 33, 4)
        assert stored["size"].tolist() == [640, 480] and stored["version"] == 1
        assert "hands" in stored and "body_mm" not in stored
    assert [one.name for one in tmp_path.iterdir()] == ["a.pose.npz"]
    assert (
        open_source(path.rename(tmp_path / "b.dat")).details()["Followed"] == "2, in 50% of frames"
    )


def test_the_table_has_a_named_column_for_each_number(tmp_path):
    with write(tmp_path / "a.csv", visit()).open(newline="") as file:
        rows = list(csv.DictReader(file))
    marks = visit()[2].poses.people[4]
    assert [row["person"] for row in rows] == ["", "3", "3", "4", ""]
    assert float(rows[3]["left_wrist_y"]) == pytest.approx(marks.body[15, 1], abs=0.005)
    assert float(rows[3]["left_hand_index_tip_x"]) == pytest.approx(marks.hands[0, 8, 0], abs=0.005)
    assert (rows[3]["head_roll"], rows[3]["right_hand_wrist_x"]) == ("-10.00", "")
    assert (rows[3]["time"], rows[3]["width"], rows[3]["height"]) == ("0.200", "640", "480")
    assert all(BODY_NAMES[joint] == joint.name.lower() for joint in Joint)


def test_a_mirrored_file_swaps_left_and_right(tmp_path):
    marks = visit()[2].poses.people[4]
    flipped = read(write(tmp_path / "a.pose.npz", visit()), mirrored=True)[2].poses.people[4]
    for one, other in [(0, 0), (1, 4), (9, 10), (Joint.LEFT_WRIST, Joint.RIGHT_WRIST), (31, 32)]:
        assert flipped.body[one] == pytest.approx(
            [640 - marks.body[other, 0], *marks.body[other, 1:]]
        )
    assert np.isnan(flipped.hands[0]).all()
    assert flipped.hands[1, :, 0] == pytest.approx(640 - marks.hands[0, :, 0])
    assert flipped.head_degrees.tolist() == [-20, 5, 10]


def test_a_picture_never_reaches_a_landmark_file(tmp_path):
    with Recorder(tmp_path / "a.pose.npz") as recorder:
        recorder.write(visit()[1])
        recorder.write(Frame(8, color=PICTURE))
    assert "pictures in place of landmarks" in recorder.error
    assert len(read(recorder.path)) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_recording_opens_with_every_whole_row(tmp_path):
    path = tmp_path / "a.pose.npz"
    killed = run_writer(
        path,
        "from tests.devices.test_poses import visit\n"
        "recorder = Recorder(path)\n"
        "for frame in visit(): recorder.offer(frame)\n"
        "until(lambda: recorder.frames_written == 4)\n"
        "os.kill(os.getpid(), 9)",
    )
    assert killed.returncode == -9
    assert_same_people(read(path), visit())
    assert open_source(path).details()["Finished"].startswith("no")
    whole = path.read_bytes()
    path.write_bytes(whole + bytes(5000))
    assert_same_people(read(path), visit())
    path.write_bytes(whole[: -ROW.itemsize // 2])
    assert_same_people(read(path), visit()[:3])
    assert_survives_damage(path, path)


def test_a_late_start_is_told_because_labels_count_from_it(tmp_path):
    source = open_source(save(tmp_path / "a.pose.npz", time=2 + np.arange(5) / 10))
    assert source.times[0] == 0 and "starts at 2.00 s" in source.notices[0]


def test_rows_may_come_person_by_person_and_zeros_are_nobody(tmp_path):
    body = np.array([someone(0).body] * 4 + [np.zeros((33, 4))])
    path = save(tmp_path / "a.pose.npz", time=[0, 1, 0, 1, 2], person=[0, 0, 7, 7, 7], body=body)
    assert [list(frame.poses.people) for frame in read(path)] == [[0, 7], [0, 7], []]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"size": None}, "no array `size`"),
        ({"size": (640, 0)}, "`size` that is not"),
        ({"body": np.ones((5, 33, 3))}, r"`body` as float64 of \(5, 33, 3\)"),
        ({"body": np.full((5, 33, 4), 0.5)}, "Multiply x and z by the width"),
        ({"time": np.arange(5) * 33}, "not in seconds"),
        ({"time": [0, 1, np.nan, 3, 4]}, "not a number"),
        ({"time": np.zeros(0), "body": np.zeros((0, 33, 4))}, "no frames"),
        ({"time": np.zeros(5), "person": np.ones(5)}, "two rows for one person"),
        ({"hands": np.array([print] * 5)}, "plain arrays"),
        ({"version": 2}, "newer Kinetrace"),
    ],
)
def test_a_wrongly_made_file_is_refused_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(KinetraceError, match=rf"a\.pose\.npz.*{cause}"):
        open_source(save(tmp_path / "a.pose.npz", **changes))


def test_damage(tmp_path):
    path = write(tmp_path / "a.pose.npz", visit())
    assert_survives_damage(path, path)
