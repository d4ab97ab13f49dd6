"""Corrections of the live source, cut from its last seconds."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer

from kinetrace.app.teaching.corrections import (
    LEAD_IN_S,
    LEAD_OUT_S,
    MISSED_WITHIN_S,
    label_for_event,
    label_for_missed,
)
from kinetrace.app.teaching.performance import PerformerState
from kinetrace.app.teaching.recent import PackedFrame, RecentFrames, frames_between, states_of
from kinetrace.app.window.corrections import Corrections
from kinetrace.app.window.live.strip import EventStrip
from kinetrace.app.window.widgets.activity import person_in
from kinetrace.app.window.widgets.corrections import CorrectionButtons
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.frame import Frame
from kinetrace.core.recognition.steps import Step


class LiveCorrector(CorrectionButtons):
    """A wrong event is the strip's marked one. A missed one is of the person who was clicked, or
    else of the one who was last in control.
    """

    def __init__(self, workspace: Workspace, strip: EventStrip) -> None:
        super().__init__()
        self.recent = RecentFrames()
        self._workspace, self._live, self._strip = workspace, workspace.live, strip
        self._person = 0
        self._asked: Sequence[PackedFrame] = ()  # The source goes on while the menu is open
        self._asked_about: list[PerformerState] = []
        self.asking.connect(self._keep_moment)
        self.missed.connect(self._on_missed)
        self.wrong.connect(self._on_wrong)
        self.wrong_menu.aboutToShow.connect(strip.hold_mark)
        self.missed_menu.aboutToHide.connect(lambda: QTimer.singleShot(0, self, self._let_go))
        strip.marked_changed.connect(self.set_event)
        self._live.frame_ready.connect(self._keep_frame)
        self._live.source_closing.connect(self.recent.clear)
        self._live.status_changed.connect(self._show_labels)
        workspace.tuning_changed.connect(self._show_labels)
        workspace.outputs.changed.connect(self._show_labels)
        self._show_labels()

    def _show_labels(self) -> None:
        self.set_labels(sorted(self._live.enabled_labels, key=str.casefold))

    def _keep_frame(self, frame: Frame, step: Step | None) -> None:
        if step is None or not self.isVisible():
            return
        workspace = self._workspace
        if person := person_in(step, workspace.selected_person):
            self._person = person.number
        states = {each.number: workspace.performer_in(step, each.number) for each in step.people}
        self.recent.add(frame, states)

    def _keep_moment(self) -> None:
        self._asked = self.recent.snapshot()
        since = self._live.shown.frame.time - MISSED_WITHIN_S if self._live.shown else 0
        self._asked_about = [s for s in states_of(self._asked, self._person) if s.time >= since]

    def _let_go(self) -> None:
        self._asked, self._asked_about = (), []

    def _on_missed(self, name: str) -> None:
        self._submit(self._asked, partial(label_for_missed, name, self._asked_about))

    def _on_wrong(self, name: str) -> None:
        event, model, kept = self._strip.marked, self._live.model, self.recent.snapshot()
        if event and model:
            self._strip.remove(event)
            states = states_of(kept, event.person)
            self._submit(kept, partial(label_for_event, event, name, states, model))

    def _submit(self, kept: Sequence[PackedFrame], find_label: Callable[[], Label]) -> None:
        corrections, live = Corrections.of(self._workspace), self._live
        if live.model is None or live.source is None:
            return
        try:
            label = find_label()
        except KinetraceError as error:
            corrections.refuse(str(error))
            return
        frames = partial(frames_between, kept, label.start - LEAD_IN_S, label.end + LEAD_OUT_S)
        corrections.submit(frames, label, live.model, live.source.is_simulated)
