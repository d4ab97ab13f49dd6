import json

import av
import numpy as np
from PySide6.QtWidgets import QApplication, QFileDialog

from kinetrace.app.exports.kinds import EXPORTS
from kinetrace.app.window.replay.exports.annotation import annotated_pictures
from kinetrace.core.events import Label


def test_every_export_from_its_menu(labelled, tmp_path):
    (folder := tmp_path / "out").mkdir()
    labelled.window.workspace.settings.setValue("replay/export_folder", str(folder))
    labelled.player.set_range((2, 2.5))
    for entry in labelled.screen.commands.export_menu.actions():
        entry.trigger()
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        dialog.accept()
        labelled.until(lambda: labelled.screen.exporter.job is None)
    assert {path.name for path in folder.iterdir()} == {
        "take-video.mp4",
        *(f"take{one.ending}" for one in EXPORTS.values()),
    }
    lines = (folder / "take-events.jsonl").read_text().splitlines()
    assert [json.loads(line)["label"] for line in lines] == ["wave", "squat"]
    with np.load(folder / "take-features.npz") as stored:
        assert list(stored["label"]) == ["wave", "jump"]
        assert stored["features"].any(axis=1).all()
    assert len(list((folder / "take-projections").iterdir())) == 9
    with av.open(str(folder / "take-annotated.mp4")) as video:
        assert len(list(video.decode())) == 8


def test_the_video_writes_labels_in_other_scripts(user):
    def picture(name):
        labels = [Label(0, 1, name)]
        pixels = next(annotated_pictures([user.player.frame], user.review.analysis, labels))[1]
        return pixels[540:604, :600].max(axis=2) > 100

    assert picture("привет").sum() > 500
    assert not np.array_equal(picture("привет"), picture("дружба"))


def test_cancelling_or_quitting_leaves_no_part_of_an_export(user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    exporter = user.screen.exporter
    for stop in (exporter.cancel_button.click, user.window.close):
        exporter.start(EXPORTS["video"], folder / "video.mp4")
        user.until(lambda: list(folder.iterdir()))
        stop()
        user.until(lambda: exporter.job is None)
        assert not list(folder.iterdir())
