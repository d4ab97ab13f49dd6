import csv
import shutil
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from kinetrace.core.landmarks import Joint
from kinetrace.devices import open_source
from tests.app.cli.commands import record, run
from tests.devices.files.makers import read


@pytest.fixture(scope="module")
def pair(data, tmp_path_factory):
    """Two real people side by side, for half a second."""
    clips = (open_source(data / f"iri-gestures/moving/greeting/s{n}_1m.mp4") for n in (1, 9))
    both = islice(zip(*clips, strict=False), 11)
    frames = [replace(one, color=np.hstack([one.color, other.color])) for one, other in both]
    return record(tmp_path_factory.mktemp("pair") / "pair.mkv", frames)


def test_two_people_keep_their_numbers_and_the_table_has_the_same_rows(pair, tmp_path):
    arrays, table = tmp_path / "a.pose.npz", tmp_path / "a.csv"
    assert run("track", pair, "-o", arrays).code == 0
    assert run("track", arrays, "-o", table).code == 0
    with np.load(arrays) as stored, table.open(newline="") as file:
        rows, noses = list(csv.DictReader(file)), stored["body"][:, Joint.NOSE, 0]
        sides = set(zip(stored["person"].tolist(), (noses > 640).tolist(), strict=True))
        assert len(sides) == len({person for person, _ in sides}) == len({s for _, s in sides}) == 2
        assert stored["size"].tolist() == [1280, 480] and np.isfinite(stored["head"]).any()
        assert [float(row["nose_x"]) for row in rows] == pytest.approx(noses, abs=0.01)
    assert run("info", arrays, "--json").rows[0]["Followed"].startswith("2,")


def test_a_zone_leaves_the_other_person_out(pair, tmp_path):
    run("track", pair, "-o", tmp_path / "a.pose.npz", "--zone", "0.5,0,1,1", "--seconds", 0.25)
    frames = read(tmp_path / "a.pose.npz")
    assert len(frames) == 3
    for frame in frames:
        (marks,) = frame.poses.people.values()
        assert marks.body[Joint.NOSE, 0] > 640


def test_depth_gives_the_upper_body_in_pixels_and_millimetres(data, tmp_path):
    clip = data / "utd-mhad/a3_s1_t1_depth.mat"
    assert run("track", clip, "-o", tmp_path / "a.pose.npz", "--seconds", 0.5).code == 0
    marks = read(tmp_path / "a.pose.npz")[0].poses.people[1]
    shoulders = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
    left_px, right_px = marks.body[shoulders, :2].round().astype(int)
    assert right_px[0] < left_px[0] and read(clip)[0].depth[left_px[1], left_px[0]]
    assert 250 < np.linalg.norm(np.subtract(*marks.body_mm[shoulders])) < 450


def test_an_empty_room_is_saved_and_said(files, tmp_path):
    result = run("track", files.webcam, "-o", tmp_path / "a.pose.npz")
    assert result.code == 0 and "Nobody is in view" in result.err
    assert np.isnan(np.load(tmp_path / "a.pose.npz")["body"]).all()


def test_mistakes_are_refused_and_overwrite_nothing(data, tmp_path):
    stream = shutil.copy(data / "pose-streams/p1-01.pose.npz", tmp_path / "a.pose.npz")
    before = stream.read_bytes()
    assert run("track", "simulated", "-o", stream).is_refusal("already exists")
    assert run("track", stream, "-o", tmp_path / "b.npz").is_refusal(".pose.npz")
    assert run("track", stream, "-o", tmp_path / "a.labels.csv").is_refusal("for labels")
    assert run("record", stream, "-o", tmp_path / "b.mkv").is_refusal("no picture")
    unscaled = data / "msr-gesture3d/sub_depth_01_01.mat"
    assert run("track", unscaled, "-o", tmp_path / "b.csv").is_refusal("without a metric scale")
    assert list(tmp_path.iterdir()) == [stream] and stream.read_bytes() == before
