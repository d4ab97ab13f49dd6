"""One continuous recording, in which someone marks the actions as they begin."""

import math
from collections import deque

from kinetrace.app.project import Project
from kinetrace.app.teaching.performance import LONGEST_S, Performance, PerformerState
from kinetrace.app.teaching.recording import LabelledRecording, Recordable
from kinetrace.app.teaching.takes import FREE_TITLE
from kinetrace.core.events import NOTHING
from kinetrace.core.representation.samples import REST_ENERGY

_LATE_KEY_S = 1.0  # Whoever marks an action has first to see it begin
_SLIP_S = 0.6  # A second key this soon corrects the first
_APART_S = 0.002  # Labels are stored in milliseconds, and must not overlap


class FreeRecording:
    """A mark ends with its gesture, or with the next mark; NOTHING only with the latter.

    Any method raises KinetraceError if the project cannot take the recording. Call `stop` then.

    marking: the action under way, if one is marked.
    """

    def __init__(self, project: Project, camera: Recordable, subject: str) -> None:
        self.recording = LabelledRecording(project, camera, FREE_TITLE, subject)
        self.marking: str | None = None
        self.marked: list[str] = []
        self._subject = subject
        self._performance = Performance(0)
        self._recent: deque[PerformerState] = deque()
        self._free_from = -math.inf

    @property
    def saved_count(self) -> int:
        return self.recording.saved_count

    def step(self, state: PerformerState) -> None:
        self._recent.append(state)
        while self._recent[0].time < state.time - _LATE_KEY_S:
            self._recent.popleft()
        if self.marking is not None:
            self._performance.add(state)
        if self.marking == NOTHING:  # It may last for hours, and only its ends matter
            self._performance.states[1 : -len(self._recent)] = []
        elif self.marking is not None and self._performance.is_over():
            self.mark(None)
        self.recording.keep_up()

    def mark(self, name: str | None) -> None:
        """End the mark under way, and begin one of this name."""
        if not self._recent:
            return
        now = self._recent[-1].time
        if name and self.marking and now - self._performance.signal_time < _SLIP_S:
            self.marking = name
            return
        if self.marking is not None:
            is_gesture = name not in (None, NOTHING)
            self._end_mark(self.marking, self._last_rest_time() - _APART_S if is_gesture else now)
        self.marking, self._performance = name, Performance(now, LONGEST_S)
        first = now if name == NOTHING else self._free_from
        self._performance.states = [state for state in self._recent if state.time >= first]

    def stop(self) -> None:
        self.mark(None)
        self.recording.close()

    def _last_rest_time(self) -> float:
        """A movement that is under way at a key belongs to that key, if it has only just begun."""
        resting = (state.time for state in self._recent if state.energy <= REST_ENERGY)
        return max(resting, default=self._recent[-1].time)

    def _end_mark(self, name: str, end: float) -> None:
        performance = self._performance
        performance.states = [s for s in performance.states if self._free_from <= s.time <= end]
        if performance.states:
            label = performance.label(name, self._subject, trim=name != NOTHING)
            self.recording.mark(label)
            self.marked.append(name)
            self._free_from = label.end + _APART_S
