"""The exports as the screen offers them: choosing a place, progress, and cancelling."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from kinetrace.app.exports.kinds import Export
from kinetrace.app.exports.material import Material
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.replay.exports import annotation
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.widgets.parts import button, tell, text_label
from kinetrace.app.window.widgets.saving import ask_where_to_export
from kinetrace.core.labels import recording_stem


class Exporter(QWidget):
    """A row with the progress of the export under way. Hidden otherwise."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.job: Job | None = None
        self.cancel_button = button("Cancel", self.cancel)
        self._review = review
        self._workspace = review.workspace
        self._stage = text_label(role="muted")
        self._bar = QProgressBar()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._stage)
        row.addWidget(self._bar, 1)
        row.addWidget(self.cancel_button)
        self.hide()

    def ask(self, export: Export) -> None:
        recording, editor = self._review.path, self._review.editor
        if recording is None or editor is None:
            return
        if self.job or editor.problem:
            tell(self, "Not exported", editor.problem or "Wait for the export under way to end.")
            return
        stem, start = recording_stem(recording), partial(self.start, export)
        ask_where_to_export(self, self._workspace, export.title, stem, export.ending, start)

    def start(self, export: Export, path: Path) -> None:
        review, player = self._review, self._review.player
        if not (review.path and review.analysis and player.outline):
            return
        playhead_s = float(player.outline.times[player.index])
        material = Material(
            review.path,
            review.options,
            review.analysis,
            review.labels,
            annotation,
            player.range,
            playhead_s,
        )
        self.job = Job(partial(export.write, path, material), self)
        self.job.progressed.connect(self._show_progress)
        self.job.succeeded.connect(lambda: self._workspace.say(f"Exported {path}"))
        self.job.failed.connect(lambda problem: tell(self.window(), "Not exported", problem))
        self.job.finished.connect(self._on_finished)
        self._show_progress("Exporting", 0, 0)
        self.show()
        self.job.start()

    def cancel(self, wait_s: float = 0) -> None:
        if job := self.job:
            job.cancel()
            job.wait(wait_s)

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        self._stage.setText(f"{stage}…")
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _on_finished(self) -> None:
        self.job = None
        self.hide()
