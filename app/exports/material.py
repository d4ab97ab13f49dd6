"""All that an export may need of one recording."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from kinetrace.app.review.analysis import Analysis
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Label, is_posture
from kinetrace.core.frame import Frame
from kinetrace.core.progress import Progress
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.source import SourceOptions

type Pictures = Iterator[tuple[float, np.ndarray]]  # Each with its time


class Painter(Protocol):
    """Draws the pictures of videos, which takes the window's fonts and styles."""

    def annotated_pictures(
        self, frames: Iterable[Frame], analysis: Analysis, labels: Sequence[Label]
    ) -> Pictures: ...

    def plain_pictures(self, frames: Iterable[Frame], analysis: Analysis) -> Pictures: ...


@dataclass(frozen=True, slots=True)
class Material:
    """span: what a video shows. playhead_s: a moment that is pictured besides the labels' ends."""

    recording: Path
    options: SourceOptions
    analysis: Analysis
    labels: Sequence[Label]
    painter: Painter
    span: tuple[float, float] | None = None
    playhead_s: float | None = None

    def analysed(self, progress: Progress) -> Analysis:
        self.analysis.run(progress)
        if self.analysis.problem:
            raise KinetraceError(self.analysis.problem).about(self.recording)
        return self.analysis

    def events(self, progress: Progress) -> Sequence[Event]:
        if self.analysed(progress).model is None:
            raise KinetraceError(self.analysis.model_problem).about(self.recording)
        return self.analysis.events

    def segments(self, progress: Progress) -> Sequence[Label]:
        """The labels, or without any the model's events."""
        if self.labels:
            return self.labels
        tracks = self.analysed(progress).tracks()
        return [tracks.as_label(one) for one in self.analysis.events if not is_posture(one.label)]

    def file(self, color: bool) -> FileFrames:
        return FileFrames(self.recording, replace(self.options, color=color))

    def frames(
        self, stage: str, progress: Progress, color: bool, span: tuple[float, float] | None = None
    ) -> Iterator[Frame]:
        with self.file(color).open() as source:
            first, last = np.searchsorted(source.times, span or (0, np.inf)).tolist()
            first = min(first, len(source.times) - 1)
            for done, frame in enumerate(source.frames_from(first)):
                if span and done and frame.time >= span[1]:
                    return
                progress(stage, done, last - first)
                yield frame

    def fps(self) -> float:
        times = self.file(color=False).times
        return 1 / float(np.median(np.diff(times))) if len(times) > 1 else 30.0
