import json

import pytest

from kinetrace.app.outputs import (
    Binding,
    Bindings,
    ControlBinding,
    OscTarget,
    PointerBinding,
    load_bindings,
    save_bindings,
)
from kinetrace.core.errors import KinetraceError

VERSION_1 = """{"version": 1, "osc_target": "127.0.0.1:7000", "gestures": [
  {"label": "挥手", "key": "right", "osc_address": "/a", "threshold": 0.6, "cooldown_s": 2.0}]}"""
BINDINGS = Bindings((Binding("挥手", "right", "/a", 0.6, 2.0),), OscTarget(port=7000))


def with_gestures(*gestures):
    return json.dumps({"version": 1, "gestures": gestures})


def test_bindings_come_back_as_they_were_saved(tmp_path):
    gestures = (
        *BINDINGS.gestures,
        Binding("a", text="Grüße\n", mouse="left_click", hold_s=1, while_held=True, sound="beep"),
        Binding("b", osc_address="/b", osc_arguments=(1, 1.0, "1", True), pauses=True),
        Binding("c", midi_note=0, midi_control=7, midi_value=3, midi_channel=16, press_s=2),
    )
    controls = ControlBinding("slider:x", 1, low=1, high=0), ControlBinding("energy", 2)
    bindings = Bindings(gestures, OscTarget(port=7), controls, PointerBinding("head", 2, 1))
    save_bindings(bindings, tmp_path / "bindings.json")
    loaded = load_bindings(tmp_path / "bindings.json")
    assert loaded == bindings
    assert list(map(type, loaded.gestures[2].osc_arguments)) == [int, float, str, bool]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ('"label"', '"Label"'),
        ('"gestures"', '"note": "mine", "GESTURES"'),
        ('"127.0.0.1:7000"', "7000"),
        ("挥手", " 挥手 "),
    ],
)
def test_a_file_that_was_edited_by_hand_means_the_same(tmp_path, old, new):
    (tmp_path / "bindings.json").write_bytes(VERSION_1.replace(old, new).encode())
    assert load_bindings(tmp_path / "bindings.json") == BINDINGS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_version_opens_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "bindings.json").write_text(VERSION_1, encoding=encoding)
    assert load_bindings(tmp_path / "bindings.json") == BINDINGS


def test_a_project_without_the_file_has_no_bindings(tmp_path):
    assert load_bindings(tmp_path / "bindings.json") == Bindings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        (VERSION_1[:60], "not JSON"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
        pytest.param(" " * 5_000_000, "larger than", id="huge"),
        ("[1]", "It must be an object in { }, not a list"),
        ('{"gestures": []}', "lacks the field “version”"),
        ('{"version": "1"}', "version must be a number, not text"),
        ('{"version": 1, "gestures": {}}', "gestures must be a list"),
        ('{"version": 1, "gesture": []}', "unknown field “gesture”"),
        ('{"version": 1, "osc_target": []}', "osc_target must be .*text"),
        ('{"version": 2, "pointer": {"follows": "foot"}}', "right_hand, left_hand, head"),
        ('{"version": 2, "controls": [{"value": "x", "midi_control": 1}]}', "right_reach.y"),
        (VERSION_1.replace("0.6,", '0.6, "Threshold": 1,'), "“threshold” stands twice"),
        (VERSION_1.replace("0.6", "0,6"), "not JSON .line 2, column"),
        (with_gestures({"label": "a", "threshold": None}), "threshold must be a number, not null"),
        (with_gestures({"label": "a", "cooldown": 1}), "entry 1 has an unknown field “cooldown”"),
        (with_gestures({"label": "a", "midi_note": 128}), "midi_note of a must be from 0 to 127"),
        ('{"version": 3}', "newer"),
        (with_gestures({"key": "a"}), "lacks the field “label”"),
        (with_gestures({"label": 3}), "gestures, entry 1, label must be text, not a whole number"),
        (
            with_gestures({"label": "a", "threshold": "high"}),
            "threshold must be a number, not text",
        ),
        (with_gestures({"label": "a", "threshold": 80}), "from 0 to 1"),
        (
            with_gestures({"label": "a", "cooldown_s": float("nan")}),
            "cooldown_s of a must be 0 or more",
        ),
        (with_gestures({"label": "a", "key": "banana"}), "not a key"),
        (with_gestures({"label": "a", "osc_address": "/a b"}), "not an OSC address"),
        (with_gestures({"label": "a"}, {"label": "a"}), "two bindings"),
    ],
)
def test_a_bad_file_gets_one_message_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "bindings.json").write_text(text, "utf-8")
    with pytest.raises(KinetraceError, match=f"bindings.json.*{cause}"):
        load_bindings(tmp_path / "bindings.json")
