"""Correcting the model from the recording on show."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from kinetrace.app.review.editor import LabelEditor
from kinetrace.app.teaching.corrections import (
    LEAD_IN_S,
    LEAD_OUT_S,
    MISSED_WITHIN_S,
    label_for_event,
    label_for_missed,
)
from kinetrace.app.teaching.performance import PerformerState
from kinetrace.app.window.corrections import Corrections
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.widgets.corrections import CorrectionButtons
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Event, Label, is_posture
from kinetrace.core.frame import Frame
from kinetrace.devices.source import FileSource

_AROUND_EVENT_S = 4.0
_AFTER_PLAYHEAD_S = 2.0  # The user may have paused in the middle of the movement


class ReplayCorrector(CorrectionButtons):
    """A recording of the project gets a label. Of any other, a few seconds become a new take.

    A wrong event is the chosen person's last before the playhead. A missed gesture is the range,
    or else their movement at or before the playhead.
    """

    def __init__(self, review: Review) -> None:
        super().__init__()
        self._review, self._player = review, review.player
        self.marked: Event | None = None
        self.wrong.connect(self._on_wrong)
        self.missed.connect(self._on_missed)
        self.asking.connect(lambda: self._player.set_playing(False))
        self.wrong_menu.aboutToShow.connect(lambda: self._player.set_playing(False))
        for signal in (review.recording_changed, review.analysis_changed):
            signal.connect(self._show_labels)
        for signal in (review.labels_changed, review.player.frame_changed):
            signal.connect(self._mark)

    def _show_labels(self) -> None:
        analysis = self._review.analysis
        labels = (
            analysis.tuning.enabled_labels(analysis.model) if analysis and analysis.model else ()
        )
        self.set_labels(sorted(labels, key=str.casefold))
        self._mark()

    def _mark(self) -> None:
        time_s = self._player.position_s
        begun = (
            e
            for e in reversed(self._review.lane.events)
            if e.start <= time_s and not is_posture(e.label)
        )
        if (event := next(begun, None)) != self.marked:
            self.marked = event
            self.set_event(event)

    def _states(self, first_s: float, last_s: float) -> list[PerformerState]:
        """Of the person in the chosen lane."""
        review, states = self._review, []
        times = review.tracks.times
        for time_s in times[slice(*np.searchsorted(times, (first_s, last_s)))].tolist():
            step = review.analysis.step_at(time_s) if review.analysis else None
            for each in step.people if step else ():
                if step and each.number in review.lane.numbers and not each.is_hidden:
                    states.append(review.workspace.performer_in(step, each.number))
        return states

    def _on_wrong(self, name: str) -> None:
        event, analysis = self.marked, self._review.analysis
        if event and analysis and analysis.model:
            states = self._states(event.start - _AROUND_EVENT_S, event.at + _AROUND_EVENT_S)
            self._correct(partial(label_for_event, event, name, states, analysis.model))

    def _on_missed(self, name: str) -> None:
        review, time_s = self._review, self._player.position_s
        if span := self._player.range or review.proposal_at(time_s):
            self._correct(partial(review.new_label, *span, name))
        else:
            states = self._states(time_s - MISSED_WITHIN_S, time_s + _AFTER_PLAYHEAD_S)
            self._correct(partial(label_for_missed, name, states))

    def _correct(self, find_label: Callable[[], Label]) -> None:
        review, corrections = self._review, Corrections.of(self._review.workspace)
        model, outline = review.analysis and review.analysis.model, self._player.outline
        if not (model and outline and review.path):
            return
        try:
            label = find_label()
            if not review.workspace.project.holds(review.path):
                frames = partial(_frames_around, review.opener(color=False), label)
                corrections.submit(frames, label, model, outline.is_simulated)
            elif review.edit(partial(self._write, label)):
                corrections.retrain(model)
        except KinetraceError as error:
            corrections.refuse(str(error))

    def _write(self, label: Label, editor: LabelEditor) -> Label:
        """A label that is there already says what happens, unless the user names another."""
        lane = self._review.lane.labels
        if there := lane.label_at((label.start + label.end) / 2):
            is_disowned = self.marked and there.label == self.marked.label
            name = label.label if label.label != NOTHING or is_disowned else there.label
            return editor.change(there, replace(there, label=name))
        if (span := lane.free_part(label.start, label.end)) is None:
            raise KinetraceError("There is no room for a label there.")
        return editor.add(self._review.new_label(*span, label.label))


def _frames_around(open_recording: Callable[[], FileSource], label: Label) -> Iterator[Frame]:
    with open_recording() as source:
        frames = source.frames_from(int(np.searchsorted(source.times, label.start - LEAD_IN_S)))
        yield from takewhile(lambda frame: frame.time <= label.end + LEAD_OUT_S, frames)
