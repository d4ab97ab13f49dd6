"""The open recording, as the Replay screen's widgets share it. Used from the window's thread."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from kinetrace.app.review.analysis import Analysis, unfiltered
from kinetrace.app.review.comparison import Disagreements
from kinetrace.app.review.editor import LabelEditor
from kinetrace.app.review.lanes import PersonLane, Span, arrange, disagreements_in
from kinetrace.app.review.tracks import Tracks
from kinetrace.app.settings import with_bound_labels
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.replay.player import Player
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Label
from kinetrace.core.labels import labels_path
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.representation.segments import propose_segments
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.files import open_file
from kinetrace.devices.source import FileSource, SourceOptions

_ANALYSIS_POLL_MS = 250
_LABELS_POLL_MS = 1000
_HEAD_START_S = 3.0  # So that a clip does not play to its end before it has projections
_UNDECIDED_S = 3.0  # The model may still report an action that ended this long ago


class Review(QObject):
    """The player, the labels and what the model makes of the recording.

    closing(): the last chance to edit this recording's labels.
    recording_changed(): another recording, or none, is on show; or it has finished opening.
    analysis_changed(): there are more `events`, `tracks`, `proposals` or steps.
    labels_changed(): the labels, the `selected` one, the `lane` or the `refusal` has changed.

    lanes: one for each person; commands act in the one at `lane_index`.
    proposals: for each lane that has been tracked, the stretches with movement.
    refusal: why the last edit did not happen.
    """

    closing = Signal()
    recording_changed = Signal()
    analysis_changed = Signal()
    labels_changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.player = Player(self)
        self._is_active = False
        self._job: Job | None = None
        self._editors: dict[tuple[Path, float], LabelEditor] = {}  # Each keeps its undo history
        self._analysis_timer = QTimer(self, interval=_ANALYSIS_POLL_MS)
        self._labels_timer = QTimer(self, interval=_LABELS_POLL_MS)
        self._analysis_timer.timeout.connect(self._take_analysis)
        self._labels_timer.timeout.connect(self.reload_labels)
        self.player.opened.connect(self._on_opened)
        self.player.changed.connect(self._leave_playing_to_user)
        workspace.model_changed.connect(self._analyse_anew)
        workspace.tuning_changed.connect(self._on_tuning)
        self._scratch: TemporaryDirectory[str] | None = None
        self._forget()

    def _forget(self) -> None:
        self.path: Path | None = None
        self.editor: LabelEditor | None = None
        self.analysis: Analysis | None = None
        self.selected: Label | None = None
        self.refusal = ""
        self.options = SourceOptions()
        self.events: Sequence[Event] = ()
        self.tracks = Tracks()
        self.lanes = arrange(self.tracks, (), (), 0)
        self.lane_index = 0
        self.proposals: Sequence[Sequence[Span]] = ()
        self.disagreements = Disagreements()
        self.analysed_s = 0.0
        self._opened: list[FileSource] = []
        self._start_s: float | None = None
        self._wants_to_play = False

    @property
    def labels(self) -> tuple[Label, ...]:
        return self.editor.labels if self.editor else ()

    @property
    def lane(self) -> PersonLane:
        return self.lanes[self.lane_index]

    def proposal_at(self, time_s: float) -> Span | None:
        return next(
            (span for span in self.proposals_in(self.lane_index) if span[0] <= time_s <= span[1]),
            None,
        )

    def proposals_in(self, lane: int) -> Sequence[Span]:
        return self.proposals[lane] if lane < len(self.proposals) else ()

    def new_label(self, start: float, end: float, name: str) -> Label:
        """Of the chosen lane's person, under the name that their nearest label gives them."""
        near, x = self.lane.labels.nearest(start), self.tracks.x_at(self.lane_index, start)
        if near and x is None:
            x = near.person_x
        return Label(start, end, name, near.subject if near else "", x)

    def relocated(self, old: Label, new: Label) -> Label:
        """`person_x` is of a label's start, so it follows the person when that is moved."""
        x = self.tracks.x_at(self.lane_index, new.start)
        return (
            new
            if x is None or old.person_x is None or old.start == new.start
            else replace(new, person_x=x)
        )

    def opener(self, color: bool) -> Callable[[], FileSource]:
        """Opens the recording afresh, on any thread."""
        assert self.path
        path, opened = self.path, self._opened
        options = replace(self.options, color=color)

        def open_recording() -> FileSource:
            source = open_file(path, options)
            opened.append(source)
            return source

        return open_recording

    @property
    def notices(self) -> list[str]:
        """What playing and analysing have found out about the file, such as where it is damaged."""
        found = [notice for each in self._opened[:] for notice in each.notices]
        return list(dict.fromkeys([*found, *(self.analysis.notices if self.analysis else ())]))

    def open(self, path: Path, time_s: float | None = None) -> None:
        """Show a recording at a time, or else play it from its start."""
        if path.absolute() == self.path and self.editor:
            self.reload_labels()
            self._start_at(time_s)
            return
        self.close()
        self.path, self._start_s = path.absolute(), time_s
        try:
            self.options = self.workspace.options_for(self.path)
        except KinetraceError as error:
            self.player.problem = str(error)
        else:
            self.player.open(self.opener(color=True))
        self.recording_changed.emit()

    def close(self, wait_s: float = 0) -> None:
        """With `wait_s`, the file is let go of before this returns."""
        self.closing.emit()
        self._stop_analysing(wait_s)
        self.player.close(wait_s)
        self._forget()
        self.recording_changed.emit()

    def forget_analyses(self) -> None:
        """Those of recordings outside the project, which are kept until the window closes."""
        if scratch := self._scratch:
            self._scratch = None
            scratch.cleanup()

    def set_active(self, active: bool) -> None:
        """While the screen is hidden, the processor is left to live recognition and training."""
        self._is_active = active
        if active:
            self._labels_timer.start()
            self.reload_labels()
            self._go_on_analysing()
        else:
            self._labels_timer.stop()
            self.player.set_playing(False)
            self._stop_analysing()

    def select(self, label: Label | None) -> None:
        if label != self.selected:
            self.selected = label
            self._follow_selection()
            self.labels_changed.emit()

    def choose_lane(self, index: int) -> None:
        if (index := index % len(self.lanes)) != self.lane_index:
            self.lane_index, self.selected = index, None
            self.labels_changed.emit()

    def edit(self, change: Callable[[LabelEditor], Label | Sequence[Label] | None]) -> bool:
        """Make one edit, and select the label that it returns. Tells whether it was saved."""
        if self.editor is None:
            return False
        try:
            made = change(self.editor)
        except KinetraceError as error:
            self.refusal = str(error)
        else:
            self.refusal = ""
            self.selected = made if isinstance(made, Label) else made[-1] if made else None
            self.workspace.recordings_changed.emit()
        self._take_labels()
        return not self.refusal

    def dismiss_refusal(self) -> str:
        refusal, self.refusal = self.refusal, ""
        self.labels_changed.emit()
        return refusal

    def reload_labels(self) -> None:
        if self.editor and self.editor.refresh():
            self.refusal = ""
            self._take_labels()
            self.workspace.say(f"{self.editor.path.name} was changed outside, and read again.")
            self.workspace.recordings_changed.emit()

    def _on_opened(self) -> None:
        assert self.path
        key = labels_path(self.path), self.player.duration_s
        self.editor = self._editors[key] = self._editors.get(key) or LabelEditor(*key)
        self.editor.refresh()
        self.editor.locate = self._locate
        self._analyse_anew()
        self.recording_changed.emit()
        self._start_at(self._start_s)

    def _start_at(self, time_s: float | None) -> None:
        self.player.set_playing(False)
        self.player.seek(time_s or 0)
        there = (
            one
            for one in reversed(self.labels)
            if time_s is not None and one.start <= time_s < one.end
        )
        self.select(next(there, None))
        self._wants_to_play = time_s is None
        self._take_analysis()

    def _leave_playing_to_user(self) -> None:
        if self.player.position_s or self.player.is_playing:
            self._wants_to_play = False

    def _take_labels(self) -> None:
        if self.selected not in self.labels:
            self.selected = None
        self._compare()
        self.labels_changed.emit()

    def _locate(self, label: Label) -> float | None:
        return self.tracks.x_at(self.tracks.performer_of(label), label.start)

    def _follow_selection(self) -> None:
        for index, lane in enumerate(self.lanes if self.selected else ()):
            if self.selected in lane.labels.labels:
                self.lane_index = index

    def _compare(self) -> None:
        duration_s = self.editor.duration_s if self.editor else 0
        self.lanes = arrange(self.tracks, self.labels, self.events, duration_s)
        self.lane_index = min(self.lane_index, len(self.lanes) - 1)
        self._follow_selection()
        self.disagreements = Disagreements()
        if self.analysis and self.analysis.model:
            is_whole = self.analysed_s == self.player.duration_s
            until_s = math.inf if is_whole else self.analysed_s - _UNDECIDED_S
            self.disagreements = disagreements_in(self.lanes, until_s)

    def _tuning(self) -> Tuning:
        return with_bound_labels(self.workspace.tuning, self.workspace.outputs.bindings.labels)

    def _on_tuning(self) -> None:
        if self.analysis and unfiltered(self.analysis.tuning) == unfiltered(self._tuning()):
            self.analysis.tuning = self._tuning()
            self._take_analysis()
        else:
            self._analyse_anew()

    def _analyse_anew(self) -> None:
        if self.player.outline and self.path:
            self._stop_analysing()
            recording = FileFrames(self.path, replace(self.options, color=False))
            choose_model = self.workspace.models.for_modality
            self.analysis = Analysis(
                recording, choose_model, self._tuning(), self._cache(self.path)
            )
            self._go_on_analysing()

    def _cache(self, recording: Path) -> Path | None:
        project = self.workspace.project
        if project.holds(recording) and (folder := project.cache_folder):
            return folder
        with suppress(OSError):
            self._scratch = self._scratch or TemporaryDirectory(
                prefix="kinetrace-", ignore_cleanup_errors=True
            )
        return Path(self._scratch.name) if self._scratch else None

    def _go_on_analysing(self) -> None:
        analysis = self.analysis
        if analysis and self._is_active and not (analysis.is_done or self._job):
            self._job = Job(analysis.run, self)
            self._job.succeeded.connect(self._take_analysis)
            self._job.failed.connect(self._give_up_analysis)
            self._job.start()
            self._analysis_timer.start()
        self._take_analysis()

    def _stop_analysing(self, wait_s: float = 0) -> None:
        self._analysis_timer.stop()
        if job := self._job:
            self._job = None
            job.cancel()
            job.wait(wait_s)

    def _give_up_analysis(self, problem: str) -> None:
        if self.analysis:
            self.analysis.problem, self.analysis.is_done = problem, True
            self._take_analysis()

    def _take_analysis(self) -> None:
        analysis = self.analysis
        if analysis is None:
            return
        is_done = analysis.is_done
        is_whole = is_done and not analysis.problem
        self.analysed_s = self.player.duration_s if is_whole else max(0, analysis.reached_s)
        self.events, tracks = analysis.events, analysis.tracks()
        if not np.array_equal(tracks.energy, self.tracks.energy):
            self.proposals = [
                propose_segments(tracks.times, lane) for lane in tracks.energy.T if len(lane)
            ]
        self.tracks = tracks
        self._compare()
        if is_done:
            self._analysis_timer.stop()
        # Taking in results costs more the more there are, so it is done less often.
        self._analysis_timer.setInterval(_ANALYSIS_POLL_MS + len(tracks.times) // 25)
        self.analysis_changed.emit()
        if self._wants_to_play and self._is_active and (is_done or self.analysed_s > _HEAD_START_S):
            self.player.set_playing(True)
