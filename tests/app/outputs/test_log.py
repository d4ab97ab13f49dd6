import json
from datetime import datetime

from kinetrace.app.outputs import Binding, Bindings, Dispatcher
from kinetrace.app.outputs.log import EventLog
from tests.app.cli.commands import run
from tests.app.outputs.people import landmarks, person, step


def keep_log(folder, *timed_steps):
    now = None
    with Dispatcher(Bindings((Binding("clap", threshold=1),))) as dispatcher:
        dispatcher.sends_values = True
        dispatcher.connect("log", EventLog(folder, lambda: datetime.fromisoformat(now)))
        for now, each in timed_steps:  # noqa: B007 - the log's clock reads it
            dispatcher.step(each)


def test_each_day_has_a_file_and_a_line_in_the_summary(tmp_path):
    keep_log(
        tmp_path / "log",
        ("2027-03-01 23:59:00", step(0, person(marks=landmarks()), clap=1)),
        ("2027-03-01 23:59:10", step(10, person(2), wave=2)),
        ("2027-03-02 00:00:20", step(80, person(2), wave=2)),
    )
    first, _ = sorted((tmp_path / "log").iterdir())
    lines = [json.loads(line) for line in first.read_text().splitlines()]
    assert first.name == "kinetrace-2027-03-01.jsonl"
    assert datetime.fromisoformat(lines[1].pop("time")) == datetime(2027, 3, 1, 23, 59).astimezone()
    assert lines[1] == {
        "version": 1,
        "type": "gesture",
        "person": 1,
        "label": "clap",
        "score": 0.75,
    }
    assert [line["type"] for line in lines] == ["enter", "gesture", "leave", "enter", "gesture"]
    assert run("summary", tmp_path / "log").out.splitlines() == [
        "Day         Visits  Median stay  Gestures",
        "2027-03-01       2         10 s  clap 1, wave 1",
        "2027-03-02       0         70 s  wave 1",
        "all              2         40 s  wave 2, clap 1",
    ]


def test_a_line_that_a_power_cut_tore_costs_only_itself(tmp_path):
    (tmp_path / "kinetrace-2027-03-01.jsonl").write_text('{"version": 1, "ty')
    keep_log(tmp_path, ("2027-03-01 09:00", step(0, person())))
    result = run("summary", tmp_path, "--json")
    assert result.rows[0]["all"] == {"visits": 1, "median_stay_s": 0, "gestures": {}}
    assert "not counted: 1" in result.err


def test_a_folder_without_a_log_is_explained(tmp_path):
    assert run("summary", tmp_path).is_refusal("no event log")
    (tmp_path / "file").touch()
    assert run("recognize", "simulated", "--log", tmp_path / "file").is_refusal("cannot be kept")
