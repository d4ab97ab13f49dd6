"""The exports as the screen offers them: choosing a place, progress, and cancelling."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import platformdirs
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QProgressBar, QWidget

from kinetrace.app.exports import tables
from kinetrace.app.exports.destination import REPLACEABLE_SUFFIXES, unused_path
from kinetrace.app.exports.pictures import export_projections
from kinetrace.app.review.analysis import Analysis
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.replay.exports.annotation import annotated_pictures
from kinetrace.app.window.replay.player import Span
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.widgets.parts import button, tell, text_label
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Label
from kinetrace.core.frame import Frame
from kinetrace.core.progress import Progress
from kinetrace.devices.source import FileSource

_FOLDER_SETTING = "replay/export_folder"


@dataclass(frozen=True, slots=True)
class Material:
    """What was on the screen when an export was asked for. Later edits do not reach it."""

    recording: Path
    opener: Callable[[], FileSource]
    analysis: Analysis
    labels: Sequence[Label]
    span: Span
    playhead_s: float
    period_s: float

    def analysed(self, progress: Progress) -> Analysis:
        self.analysis.run(progress)
        if self.analysis.problem:
            raise KinetraceError(self.analysis.problem)
        return self.analysis

    def events(self, progress: Progress) -> Sequence[Event]:
        if self.analysed(progress).model is None:
            raise KinetraceError(self.analysis.model_problem)
        return self.analysis.events

    def segments(self, progress: Progress) -> Sequence[Label]:
        """The labels, or without any the model's events."""
        found = () if self.labels else self.analysed(progress).events
        return self.labels or [Label(event.start, event.end, event.label) for event in found]

    def frames(self, stage: str, progress: Progress, span: Span | None = None) -> Iterator[Frame]:
        with self.opener() as source:
            first, last = np.searchsorted(source.times, span or (0, np.inf)).tolist()
            for done, frame in zip(
                range(max(1, last - first)), source.frames_from(first), strict=False
            ):
                progress(stage, done, last - first)
                yield frame


def _events(path: Path, material: Material, progress: Progress) -> None:
    tables.export_events(path, material.recording, material.events(progress))


def _labels(path: Path, material: Material, progress: Progress) -> None:
    tables.export_labels(path, material.recording, material.labels)


def _elan(path: Path, material: Material, progress: Progress) -> None:
    analysis = material.analysis
    analysis.run(progress)
    # The labels are worth having even if the analysis failed; half of the events would mislead.
    events = () if analysis.problem else analysis.events
    tables.export_elan(path, material.recording, material.labels, events)


def _features(path: Path, material: Material, progress: Progress) -> None:
    from kinetrace.core.training.reading.takes import describe_segments

    segments = material.segments(progress)
    if not segments:
        raise KinetraceError("Features describe labelled actions. Add a label first.")
    frames = material.frames("Computing features", progress)
    features = describe_segments(frames, [(one.start, one.end) for one in segments])
    tables.export_features(path, material.recording, segments, features, progress)


def _projections(path: Path, material: Material, progress: Progress) -> None:
    analysis = material.analysed(progress)
    segments = [*material.segments(progress), Label(0, material.playhead_s, "playhead")]

    def moments() -> Iterator[tuple[Label, np.ndarray]]:
        for done, segment in enumerate(segments):
            progress("Writing pictures", done, len(segments))
            if step := analysis.step_at(segment.end):
                yield segment, step.projections

    export_projections(path, material.recording, moments())


def _video(path: Path, material: Material, progress: Progress) -> None:
    from kinetrace.app.exports.video import export_video

    frames = material.frames("Writing the video", progress, material.span)
    pictures = annotated_pictures(frames, material.analysed(progress), material.labels)
    export_video(path, material.recording, pictures, fps=1 / material.period_s)


@dataclass(frozen=True, slots=True)
class Export:
    """ending: follows the recording's name in the proposed name. Without a suffix, a folder."""

    title: str
    ending: str
    write: Callable[[Path, Material, Progress], None]


EXPORTS = (
    Export("Events as CSV", "-events.csv", _events),
    Export("Events as JSON Lines", "-events.jsonl", _events),
    Export("Labels as CSV", "-labels.csv", _labels),
    Export("Labels as JSON Lines", "-labels.jsonl", _labels),
    Export("Labels and events for ELAN", ".eaf", _elan),
    Export("Features as CSV", "-features.csv", _features),
    Export("Features for NumPy", "-features.npz", _features),
    Export("Projections as pictures", "-projections", _projections),
    Export("Annotated video", "-annotated.mp4", _video),
)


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
        # Not the project's folder, where an exported video would pass for a recording.
        folder = self._workspace.settings.value(_FOLDER_SETTING)
        proposed = Path(str(folder or platformdirs.user_documents_path()), recording.stem)
        proposed = unused_path(proposed.with_name(proposed.name + export.ending))
        suffix = Path("x" + export.ending).suffix
        dialog = QFileDialog(self.window(), export.title, str(proposed.parent))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(
            QFileDialog.Option.DontConfirmOverwrite, suffix not in REPLACEABLE_SUFFIXES
        )
        dialog.setNameFilter(f"{export.title} (*{suffix})")
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(proposed.name)
        dialog.fileSelected.connect(lambda name: self.start(export, Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def start(self, export: Export, path: Path) -> None:
        review, player = self._review, self._review.player
        if not (review.path and review.analysis and player.outline):
            return
        material = Material(
            review.path,
            review.opener(color=export.write is _video),
            review.analysis,
            review.labels,
            player.range or (0, player.duration_s),
            float(player.outline.times[player.index]),
            player.outline.period_s,
        )
        self._workspace.settings.setValue(_FOLDER_SETTING, str(path.parent))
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
