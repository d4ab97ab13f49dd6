"""Remake the pictures in docs/images: the real window, on simulated performers.

    python scripts/screenshots.py [live] [teaching]

It needs Pillow and no display, and leaves your own settings and projects alone.
"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from kinetrace.app.project import Project
from kinetrace.app.teaching.guide import Phase
from kinetrace.app.window.shell.application import start_qt
from kinetrace.app.window.shell.main_window import MainWindow
from kinetrace.app.window.shell.meter import Meter
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.labels import labels_path, read_labels

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
ANIMATION_S = (2.0, 11.5)
ANIMATION_STEP_S = 0.125
ANIMATION_WIDTH_PX = 800
MAX_ANIMATION_BYTES = 1_500_000
STILL_AFTER_S = 9  # By then everybody has arrived, and the strip has a few events to show
TAUGHT = ("salute", "flap", "side stretch")
GIVE_UP_S = 600


def until(condition):
    deadline = time.monotonic() + GIVE_UP_S
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The window never came to what was to be shown.")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def picture_of(window):
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return Image.frombytes("RGBX", image.size().toTuple(), bytes(image.constBits())).convert("RGB")


def settle(seconds=1.0):
    """Let layouts and pictures catch up."""
    settled_at = time.monotonic() + seconds
    until(lambda: time.monotonic() > settled_at)


def save_still(picture, name):
    picture.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(
        IMAGES / name, optimize=True
    )


def show_live(window):
    live, stills, frames = window.workspace.live, [], []

    def on_frame(frame, step):
        due_s = ANIMATION_S[0] + len(frames) * ANIMATION_STEP_S
        if due_s <= min(frame.time, ANIMATION_S[1]):
            figure.advance(ANIMATION_STEP_S)
            frames.append(picture_of(window))
        if frame.time > STILL_AFTER_S and screen.verdict.shown_event and not stills:
            stills.append(picture_of(window))

    window.show_live("simulated:3")
    screen = window.screens["Live"]
    figure = screen.known_actions.demonstration
    figure.findChild(QTimer).timeout.disconnect()  # It goes by the performers' time instead
    live.frame_ready.connect(on_frame)
    until(lambda: stills and live.shown.frame.time > ANIMATION_S[1])
    live.frame_ready.disconnect(on_frame)
    save_still(stills[0], "live.png")
    save_animation(frames, IMAGES / "live.gif")
    if (IMAGES / "live.gif").stat().st_size > MAX_ANIMATION_BYTES:
        sys.exit("live.gif has grown too large.")


def show_teaching(window):
    window.show_live("simulated")
    window.show_place("Record")
    record, live = window.screens["Record"], window.workspace.live
    record.form.names.setPlainText("\n".join(TAUGHT))
    record.form.takes.setValue(2)
    record.form.then_train.setChecked(False)
    until(record.form.start_button.isEnabled)
    record.form.start_button.click()
    guide = record.controller.session
    until(lambda: guide.index == 1 and guide.phase is Phase.PERFORMING)
    signal_s = live.shown.frame.time
    until(lambda: live.shown.frame.time > signal_s + 1)
    save_still(picture_of(window), "teaching-prompt.png")
    until(lambda: record.controller.session is None and not record.takes.job.is_running)
    save_still(picture_of(window), "teaching-record.png")

    window.show_place("Train")
    train = window.screens["Train"]
    train.form.train_button.click()
    until(lambda: not train.trainer.is_busy)
    settle()
    save_still(picture_of(window), "teaching-train.png")

    window.show_place("Record")
    record.form.free_tab.click()
    record.form.start_button.click()
    free = record.controller.session
    for gesture in TAUGHT * 2:
        rested_s = live.shown.frame.time + 1.5
        until(lambda: live.shown.frame.time > rested_s)  # noqa: B023
        record.controller.mark(gesture)
        until(lambda: free.marking is None)
    record.controller.stop()
    path = free.recording.recorder.path
    label = read_labels(labels_path(path))[len(TAUGHT) + 1]
    window.workspace.open_in_replay(path, (label.start + label.end) / 2)
    review = window.screens["Replay"].review
    until(
        lambda: (
            len(review.events) >= 2 * len(TAUGHT) or (review.analysis and review.analysis.is_done)
        )
    )
    settle()
    save_still(picture_of(window), "replay.png")


def save_animation(frames, path):
    size = (ANIMATION_WIDTH_PX, ANIMATION_WIDTH_PX * frames[0].height // frames[0].width)
    frames = [frame.resize(size, Image.Resampling.LANCZOS) for frame in frames]
    # With one palette and no dithering, whatever stands still costs nothing after the first frame.
    samples = frames[::8]
    sheet = Image.new("RGB", (size[0], size[1] * len(samples)))
    for index, frame in enumerate(samples):
        sheet.paste(frame, (0, index * size[1]))
    palette = sheet.quantize(127, Image.Quantize.FASTOCTREE)
    first, *rest = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    first.save(path, save_all=True, append_images=rest, duration=1000 * ANIMATION_STEP_S, loop=0)


def main():
    scenes = {"live": show_live, "teaching": show_teaching}
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    start_qt()
    gc.disable()  # As in the application: Qt objects must not be collected on a worker's thread
    for name in sys.argv[1:] or scenes:
        with tempfile.TemporaryDirectory() as scratch:
            with mock.patch("platformdirs.user_config_path", return_value=Path(scratch)):
                workspace = Workspace(Project(Path(scratch, "My gestures")))
            window = MainWindow(workspace)
            window.findChild(Meter).hide()  # Taking pictures slows the window down
            window.resize(1280, 720)
            window.show()
            scenes[name](window)
            window.close()
            workspace.settings.sync()
    for path in sorted(IMAGES.iterdir()):
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    sys.exit(main())
