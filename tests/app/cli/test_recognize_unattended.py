"""`recognize` with a project, with outputs, and on a recording that plays as if live."""

import shutil
from collections import defaultdict

import numpy as np
import pytest

from kinetrace.app.outputs import Binding, Bindings, OscTarget, save_bindings
from kinetrace.app.outputs.osc import OscSender, osc_messages
from kinetrace.app.project import Project
from kinetrace.app.settings import change_settings
from kinetrace.core.models.model import Model
from kinetrace.core.people import Zone
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices import capture, open_source, waiting
from kinetrace.devices.live import CameraUnavailableError
from tests.app.cli.commands import run
from tests.app.outputs.people import fake_desktop
from tests.core.performances import GESTURES


@pytest.fixture
def project(files, tmp_path):
    shutil.copy(files.model, tmp_path / "model.npz")
    return Project(tmp_path)


def labels(project, *arguments):
    result = run("recognize", "--project", project.folder, "--format", "jsonl", *arguments)
    assert result.code == 0, result
    return tuple(row["label"] for row in result.rows)


def test_a_projects_model_is_used_and_explained_where_it_does_not_suit(files, project):
    assert labels(project, files.clips[0]) == ("flap",)
    assert "flap" not in labels(project, files.clips[0], "--model", "bundled")
    result = run("recognize", files.webcam, "--project", project.folder)
    assert result.is_refusal(project.model_path, "colour", "--model bundled")


def test_a_projects_zone_and_tuning_count_unless_the_command_line_says_otherwise(files, project):
    change_settings(project, tuning=Tuning(zone=Zone(0, 0, 0.1, 1)))
    assert labels(project, files.clips[0]) == ()
    assert labels(project, files.clips[0], "--zone", "0.1, 0, 0.9, 1, 0.5, 6") == ("flap",)
    assert labels(project, files.clips[0], "--zone", "0,0,1,1,0.2,0.5") == ()
    assert labels(project, files.clips[0], "--zone", "0,0,1,1", "--gestures", "jog") == ()


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("--zone", "0,0,640,480", "shares"), ("--zone", "0,5", "LEFT"), ("--gestures", "jgo", "jgo")],
)
def test_a_zone_or_label_that_cannot_be_is_refused(files, option, value, cause):
    assert run("recognize", files.clips[0], "-m", files.model, option, value).is_refusal(cause)


def test_a_wrong_type_in_the_bindings_gives_one_message_with_the_field(files, project):
    project.bindings_path.write_text('{"version": 1, "gestures": [{"label": "a", "key": 5}]}')
    result = run("recognize", files.clips[0], "--project", project.folder)
    assert result.is_refusal("bindings.json", "entry 1, key must be text")


def test_a_label_with_a_binding_stays_on_unless_others_are_named(files, project, monkeypatch):
    monkeypatch.setattr(Model, "default_labels", ("jog", "salute"))
    assert labels(project, files.clips[0]) == ()
    assert labels(project, files.clips[0], "--gestures", "all") == ("flap",)
    save_bindings(Bindings((Binding("flap", "a"),)), project.bindings_path)
    assert labels(project, files.clips[0]) == ("flap",)
    assert labels(project, files.clips[0], "--gestures", "jog,salute") == ()


def test_a_project_sends_and_presses_only_when_the_command_line_says_so(
    files, project, osc_receiver, monkeypatch
):
    pressed, target = fake_desktop(monkeypatch), OscTarget(port=osc_receiver.port)
    save_bindings(Bindings((Binding("flap", "a"),), target), project.bindings_path)
    labels(project, files.clips[0])
    assert (pressed, osc_receiver.messages(0.02)) == ([], [])
    assert labels(project, files.recording, "--keys", "--osc", target) == GESTURES
    assert pressed == ["+a", "-a"]
    told = [m[0] for m in osc_receiver.messages(0.02) if len(m) > 2]
    assert told == ["/kinetrace/enter", *["/kinetrace/event"] * 3, "/kinetrace/leave"]


def test_a_projects_camera_is_waited_for_and_never_replaced(files, project, monkeypatch):
    asked = []

    def open_late(name, options):
        asked.append(name)
        if len(asked) < 3:
            raise CameraUnavailableError("It is not connected.")
        return open_source(files.clips[0])

    monkeypatch.setattr(waiting, "open_source", open_late)
    monkeypatch.setattr(waiting, "RETRY_AFTER_S", 0)
    change_settings(project, camera="k4a:1")
    result = run("recognize", "--project", project.folder, "--format", "jsonl")
    assert result.err == "Waiting for the camera. It is not connected.\n"
    assert [(row["source"], row["label"]) for row in result.rows] == [("k4a:1", "flap")]
    assert asked == ["k4a:1"] * 3
    asked.clear()
    assert run("recognize", "--project", project.folder, "--seconds", 0).is_refusal(
        "No camera came"
    )


def test_a_looped_recording_is_a_new_visit_each_round(files, project, osc_receiver, monkeypatch):
    monkeypatch.setattr(capture, "LONGEST_GAP_S", 0)  # The same frames, without the waiting
    with open_source(files.clips[0]) as clip:
        seconds = 2 * clip.times[-1] + 3
    arguments = ("--loop", "--seconds", seconds, "--osc", osc_receiver.port)
    assert labels(project, files.clips[0], *arguments) == ("flap", "flap")
    assert [m for m in osc_receiver.messages(0.02) if len(m) == 3] == [
        *(("/kinetrace/enter", 1, 1), ("/kinetrace/leave", 1, 1)),
        *(("/kinetrace/enter", 2, 1), ("/kinetrace/leave", 2, 1)),
    ]


@pytest.mark.parametrize(
    ("clip", "landmarks"),
    [("utd-mhad/a3_s3_t1_depth.mat", {}), ("iri-gestures/held/stop/s3_4m.mp4", {"body": 99})],
)
def test_a_real_right_hand_is_sent_as_rising_in_depth_and_in_colour(
    data, monkeypatch, osc_receiver, clip, landmarks
):
    sent = defaultdict(list)

    def note(_, *messages):
        for address, numbers in (each for message in messages for each in osc_messages(message)):
            sent[address.removeprefix("/kinetrace/slot/1/")].append(numbers)

    monkeypatch.setattr(OscSender, "tell", note)  # A port's buffer would not hold them all
    assert (
        run("recognize", data / clip, "--osc", osc_receiver.port, "--values", "--landmarks").code
        == 0
    )
    right, left = (np.array(sent[f"{side}_reach"])[:, 1] for side in ("right", "left"))
    assert right[0] < 0.1 and right.max() > 0.5 and left.max() < 0.1
    assert 2 < sent["position"][-1][2] < 5
    assert 0.1 < max(z for _, _, z in sent["right_hand"]) < 0.8
    assert {name: len(sent[name][0]) for name in ("body",) if name in sent} == landmarks
