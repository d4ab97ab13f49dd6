import shutil
from datetime import UTC, datetime

import pytest

from kinetrace.devices import SourceOptions, open_source
from kinetrace.devices.manifest import Manifest
from tests.app.cli.commands import run
from tests.devices.files.test_damaged_video import zero
from tests.test_stored_formats import FOLDER


def facts(*arguments):
    return run("info", *arguments, "--json").rows[0]


def test_a_recording_knows_when_it_started_and_a_conversion_keeps_that(tmp_path):
    before = datetime.now(UTC).replace(microsecond=0)
    run("record", "simulated", "-o", tmp_path / "a.mkv", "--seconds", 0.1)
    started = facts(tmp_path / "a.mkv")["Started"]
    assert before <= datetime.fromisoformat(started) <= datetime.now(UTC)
    run("record", tmp_path / "a.mkv", "-o", tmp_path / "b.mkv")
    assert facts(tmp_path / "b.mkv")["Started"] == started


def test_a_conversion_makes_up_no_start(data, tmp_path):
    run("record", data / "formats/tum", "-o", tmp_path / "a.mkv")
    assert "Started" not in facts(tmp_path / "a.mkv")


def test_the_colour_camera_of_an_azure_recording_is_kept_and_shown(data, tmp_path):
    original, copy = data / "formats/azure-kinect/recording.mkv", tmp_path / "a.mkv"
    run("record", original, "-o", copy)
    shown = facts(copy)
    assert shown["Started"] == "2020-08-31T15:20:37.000+00:00"
    assert shown["Colour lens"] == "fx 611.80, fy 611.93, cx 639.30, cy 365.85 px at 1280x720"
    assert shown["Colour camera"].startswith("32.1 mm right of the depth camera")
    assert facts(copy, "--mirrored")["Colour camera"].startswith("-32.1 mm right")
    cameras = [next(iter(open_source(p, SourceOptions()))).color_camera for p in (original, copy)]
    assert cameras[0] == cameras[1]


@pytest.mark.parametrize("command", ["info", "recognize", "classify", "record"])
def test_every_command_tells_of_damage_once_and_goes_on(files, tmp_path, command):
    path = tmp_path / "a.mkv"
    shutil.copy(files.clips[0], path)
    zero(path, path.stat().st_size // 2, path.stat().st_size // 20)
    more = {"info": [], "record": ["-o", tmp_path / "b.mkv"]}.get(command, ["-m", files.model])
    result = run(command, path, *more)
    assert result.code == 0 and result.err.count(f"{path} is damaged from ") == 1


def test_a_recording_is_described_as_its_project_reads_it(files, tmp_path):
    path = files.clips[0].copy(tmp_path / "Take.mkv")
    Manifest(tmp_path).stating({path: SourceOptions(fps=10, mirrored=True)}).save()
    shown = facts(path)
    assert (shown["Rate"], shown["Mirrored"]) == ("10.0 frames a second", "yes, flipped on reading")


def test_a_model_is_of_the_format_that_it_was_saved_in(files):
    kinds = [facts(path)["Kind"] for path in (FOLDER / "model.npz", files.model)]
    assert kinds == ["Kinetrace model, format 1", "Kinetrace model, format 2"]


def test_a_grey_video_is_announced(data):
    assert "--depth" in run("info", data / "formats/chalearn/00001.K.avi").err
