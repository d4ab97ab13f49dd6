import csv
import sys
from importlib.util import find_spec
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from kinetrace.app.cli import main
from kinetrace.app.cli.commands.experiment import NAMES
from kinetrace.app.experiments import EXPERIMENTS
from kinetrace.app.experiments.report import write_report
from kinetrace.app.experiments.result import ACCURACY, Panel, Result
from kinetrace.core.frame import Intrinsics
from kinetrace.devices.simulation import SimulatedSource
from tests.devices.files import makers

ACTIONS = ("flap", "salute")


@pytest.fixture(autouse=True)
def extra(require):
    require(all(map(find_spec, ("matplotlib", "sklearn"))), "the experiments extra")


@pytest.fixture(scope="module")
def performances():
    """Two simulated people, who do each action twice: frame numbers, depth and labels."""
    made = []
    for seed in (1, 2):
        source = SimulatedSource(seed, ACTIONS * 2, lens=Intrinsics.pinhole(160, 120), color=False)
        depths = []
        for frame in source:
            if len(source.labels) > 4:
                break
            depths.append(frame.depth)
        made.append((range(0, len(depths), 3), np.array(depths[::3]), source.labels[:4]))
    return made


@pytest.fixture(scope="module")
def utkinect(performances, tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("utkinect"), []
    for person, (numbers, depths, labels) in enumerate(performances, 1):
        for take, pair in enumerate((labels[:2], labels[2:]), 1):
            kept = [
                i for i, n in enumerate(numbers) if pair[0].start - 1 < n / 30 < pair[1].end + 1
            ]
            name = f"s{person:02}_e{take:02}"
            with patch.multiple(makers, WIDTH=160, HEIGHT=120):
                sequence = folder / "depth" / name
                makers.write_utkinect_sequence(sequence, depths[kept], [3 * i for i in kept])
            lines += [name, *(f"{a.label}: {a.start * 30:.0f} {a.end * 30:.0f}" for a in pair)]
    (folder / "actionLabel.txt").write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


def run(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["experiment", *map(str, arguments)])
    return ending.value.code


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_help_lists_every_experiment():
    assert NAMES.split(", ") == list(EXPERIMENTS)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_runs_on_a_folder_laid_out_as_utkinect(
    name, utkinect, output, capsys, require
):
    require(all(map(find_spec, EXPERIMENTS[name].needs)), "the hmm extra")
    features = ["--features", EXPERIMENTS[name].features[-1]] if name == "hidden-nodes" else []
    assert run(name, utkinect, "-o", output, "--seeds", 1, *features) == 0
    accuracies = [float(row[ACCURACY]) for row in rows_of(output / f"{name}.csv")]
    assert max(accuracies) == 100
    assert cv2.imread(str(output / f"{name}.png")).std() > 10
    page = (output / f"{name}.md").read_text(encoding="utf-8")
    assert "UTKinect-Action3D, 8 takes of 2 labels" in page
    assert capsys.readouterr().out in page


def test_a_folder_laid_out_as_g3d_is_split_by_person(performances, tmp_path):
    for number, (numbers, depths, labels) in zip((22, 43), performances, strict=True):
        folder = tmp_path / f"g3d/Fighting/KinectOutput{number}/Depth"
        makers.write_pictures(folder, depths << 3, "Depth {}.png", numbers)
        points = "".join(
            f"<ActionPoint><A>{a.label}</A><F>{(a.start + a.end) * 15:.0f}</F></ActionPoint>"
            for a in labels
        )
        (tmp_path / f"g3d/ActionPoints{number}.xml").write_text(f"<Points>{points}</Points>")
    assert run("hand-gestures", tmp_path / "g3d", "-o", tmp_path, "--features", "default") == 0
    assert [row["person"] for row in rows_of(tmp_path / "hand-gestures.csv")] == ["1", "2", "all"]
    confusion = rows_of(tmp_path / "hand-gestures-confusion.csv")
    assert [sum(int(row[action]) for action in ACTIONS) for row in confusion] == [4, 4]


def test_mistakes_get_one_message_before_any_work(utkinect, tmp_path, capsys, monkeypatch):
    (tmp_path / "file").write_text("mine")
    monkeypatch.setitem(sys.modules, "sklearn", None)
    for arguments, message in (
        (("nodes", utkinect, "-o", tmp_path), "Choose from hidden-nodes"),
        (("activations", utkinect, "-o", tmp_path, "--features", "sift"), "sift is unknown"),
        (("bins-and-scales", utkinect, "-o", tmp_path, "--features", "hog3d"), "Leave out"),
        (("activations", utkinect, "-o", tmp_path / "file"), "Choose another folder"),
        (("noise", utkinect, "-o", tmp_path), "needs sklearn"),
    ):
        assert run(*arguments) == 1
        assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_users_text_stays_text(tmp_path):
    names = ["=1+1", "<b>x</b>|", r"$\bad{$", "挥手"]
    rows = [{"method": "m", "person": name, ACCURACY: 50.0} for name in names]
    confusion = SimpleNamespace(method="m", labels=names, confusion=np.eye(4, dtype=int))
    result = Result("T", "", "", rows, [Panel("person", ACCURACY, "method")], confusion)
    write_report(tmp_path, "t", result, "data", "command")
    assert [row["person"] for row in rows_of(tmp_path / "t.csv")] == ["'=1+1", *names[1:]]
    assert "'=1+1" in rows_of(tmp_path / "t-confusion.csv")[0]
    assert r"\<b\>x\</b\>\|" in (tmp_path / "t.md").read_text(encoding="utf-8")
