import errno
from concurrent.futures import ThreadPoolExecutor

import pytest

from kinetrace.app.project import Project
from kinetrace.core.errors import KinetraceError
from kinetrace.core.labels import labels_path
from tests.devices.files.makers import color_clip, read, write_video


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "Gesten für Zoë")


def store_model(project, contents):
    with project.replacing_model() as path:
        path.write_bytes(contents)


def models(project):
    return project.model_path.read_bytes(), project.previous_model_path.read_bytes()


def test_looking_at_a_project_creates_nothing(project):
    assert project.recordings() == []
    assert project.cache_folder is None
    assert not project.folder.exists()


@pytest.mark.parametrize("title", ["../x", "a/b c*", "C:\\x", "CON", "", "\0.", "𠀀" * 500, "ताली"])
def test_any_title_gives_a_new_file_inside_the_project(project, title):
    paths = {project.new_recording_path(title) for _ in range(5)}
    for path in paths:
        path.touch(exist_ok=False)
        labels_path(path).touch()
        assert not set(path.name) & set('<>:"/\\|?* ')
    assert len(paths) == 5
    assert set(project.recordings()) == paths


def test_deleting_keeps_the_recording_and_its_labels_in_the_trash(project):
    project.folder.mkdir()
    recording = project.folder / "take.mkv"
    for contents in (b"first", b"second"):
        recording.write_bytes(contents)
        labels_path(recording).write_bytes(contents)
        project.delete_recording(recording)
    assert project.recordings() == []
    kept = sorted(path.read_bytes() for path in project.trash_folder.glob("*/take.*"))
    assert kept == [b"first", b"first", b"second", b"second"]


def test_deleting_spares_other_folders_and_labels_that_are_shared(project, tmp_path):
    project.folder.mkdir()
    for name in ("take.mkv", "take.mp4", "take.labels.csv", "../outside.mkv"):
        (project.folder / name).touch()
    with pytest.raises(KinetraceError, match="not in the project"):
        project.delete_recording(tmp_path / "outside.mkv")
    project.delete_recording(project.folder / "take.mp4")
    assert (project.folder / "take.labels.csv").exists()


def test_the_last_model_is_kept_and_can_come_back(project):
    store_model(project, b"1")
    with pytest.raises(KinetraceError, match="no previous model"):
        project.restore_previous_model()
    store_model(project, b"2")
    assert models(project) == (b"2", b"1")
    project.restore_previous_model()
    assert models(project) == (b"1", b"2")


def test_a_full_disk_costs_neither_model(project):
    store_model(project, b"1")
    store_model(project, b"2")
    with pytest.raises(KinetraceError, match="No space"), project.replacing_model() as path:
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert models(project) == (b"2", b"1")
    assert not list(project.folder.glob("*.part*"))


def test_two_copies_saving_at_once_keep_both_models(project):
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(lambda contents: store_model(Project(project.folder), contents), [b"a", b"b"])
        )
    assert set(models(project)) == {b"a", b"b"}


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(KinetraceError, match="choose another project"):
        Project(tmp_path / "file" / "project").new_recording_path()


def test_it_lists_every_video_that_the_commands_read(tmp_path):
    codecs = {"a.m4v": "libx264", "b.MTS": "libx264", "c.wmv": "wmv2", "d.mpg": "mpeg2video"}
    codecs |= {"e.flv": "flv", "f.ts": "libx264", "g.webm": "libvpx", "h.3gp": "mpeg4"}
    for name, codec in codecs.items():
        write_video(tmp_path / name, color_clip(), codec)
    (tmp_path / "h.3gp").rename(tmp_path / "h.dat")
    (tmp_path / "program.ts").write_text("export const answer = 42;\n" * 40)
    listed = Project(tmp_path).recordings()
    assert [path.stem for path in listed] == list("abcdefgh")
    assert all(len(read(path)) == 6 for path in listed)
