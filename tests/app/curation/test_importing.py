from dataclasses import replace

import numpy as np
import pytest

from kinetrace.app.curation import importing
from kinetrace.app.curation.catalog import read_catalog
from kinetrace.app.curation.importing import Arrival, find_arrivals, import_recordings
from kinetrace.app.project import Project
from kinetrace.core.errors import CancelledError
from kinetrace.core.files import content_digest
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.source import SourceOptions
from tests.devices.files.makers import depth_clip, write_video


@pytest.fixture
def videos(tmp_path):
    names = ("wave/Anna/1.mkv", "wave/Bo/1.mkv", "clap/Anna/1.mkv", "clap/Bo/1.mkv", "../loose.mkv")
    for length, name in enumerate(names, start=1):
        (path := tmp_path / "phone" / name).parent.mkdir(parents=True, exist_ok=True)
        write_video(path, depth_clip(15 * length))
    return tmp_path / "phone"


def test_a_folder_for_each_gesture_arrives_labelled_and_only_once(videos, tmp_path):
    project = Project(tmp_path / "project")
    (videos / "wave/Bo/2.mkv").write_bytes(b"not a video")
    arrivals, dataset = find_arrivals([videos])
    places, notes = import_recordings(project, arrivals)
    assert dataset.people_from == "sub-folders"
    assert [place.name for place in places] == [
        "clap_1.mkv",
        "clap_1-2.mkv",
        "wave_1.mkv",
        "wave_1-2.mkv",
    ]
    assert len(notes) == 1 and "2.mkv" in notes[0]
    catalog = read_catalog(project)
    assert (catalog.gestures, catalog.people) == ({"clap": 2, "wave": 2}, {"Anna": 2, "Bo": 2})
    places, notes = import_recordings(project, arrivals[:1])
    assert not places and "already" in notes[0]


def test_one_gestures_folder_and_a_loose_video(videos, tmp_path):
    arrivals, _ = find_arrivals([videos / "wave/Bo", tmp_path / "loose.mkv"])
    assert [one.gesture for one in arrivals] == ["Bo", ""]
    project = Project(tmp_path / "project")
    import_recordings(project, [replace(arrivals[0], gesture="../a:b"), arrivals[1]])
    listed = [(one.path.name, one.summary) for one in read_catalog(project).recordings]
    assert listed == [("a-b_1.mkv", "../a:b"), ("loose.mkv", "")]


def test_a_labelled_video_keeps_its_columns_and_how_it_is_read(videos, tmp_path):
    text = "start;end;label;note\n0,5;7,0;wave;slow\n"
    (tmp_path / "loose.labels.csv").write_text(text)
    project = Project(tmp_path / "project")
    [place], _ = import_recordings(
        project, [Arrival(tmp_path / "loose.mkv", SourceOptions(fps=10))]
    )
    assert place.with_suffix(".labels.csv").read_text() == text
    [example] = load_examples([project.folder]).examples
    assert list(example.read())[1].time == 0.1


def test_clips_of_one_size_are_read_once_and_a_stop_leaves_whole_takes(tmp_path, monkeypatch):
    arrivals, read = [], []
    for number in (0, 1, 1, *range(2, 12)):
        np.save(path := tmp_path / f"{number}.npy", np.full((3, 8, 8), 900 + number, np.uint16))
        arrivals.append(Arrival(path, SourceOptions(mirrored=True), "wave"))

    def digest(path, whole):
        read.append(path)
        return content_digest(path, whole)

    def stop_at_the_last(stage, done, total):
        if done == total - 1:
            raise CancelledError

    monkeypatch.setattr(importing, "content_digest", digest)
    project = Project(tmp_path / "project")
    with pytest.raises(CancelledError):
        import_recordings(project, arrivals, stop_at_the_last)
    catalog = read_catalog(project)
    assert catalog.gestures == {"wave": 11} and len(read) < 2 * len(arrivals)
    assert all(catalog.manifest.options_for(one.path).mirrored for one in catalog.recordings)
