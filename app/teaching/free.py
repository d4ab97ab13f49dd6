"""One continuous recording, in which someone marks the actions as they begin."""

import math
from collections import deque

from kinetrace.app.project import Project
from kinetrace.app.teaching.performance import Performance
from kinetrace.app.teaching.recording import LabelledRecording, Recordable
from kinetrace.app.teaching.takes import FREE_TITLE
from kinetrace.core.events import NOTHING

_LATE_KEY_S = 1.0  # Whoever marks an action has first to see it begin
_SLIP_S = 0.6  # A second key this soon corrects the first
_APART_S = 0.002  # Labels are stored in milliseconds, and must not overlap


class FreeRecording:
    """A mark ends with its movement, or with the next mark; NOTHING only with the latter.

    Any method raises KinetraceError if the project cannot take the recording. Call `stop` then.

    marking: the action under way, if one is marked.
    """

    def __init__(self, project: Project, camera: Recordable, subject: str) -> None:
        self.recording = LabelledRecording(project, camera, FREE_TITLE, subject)
        self.marking: str | None = None
        self.marked: list[str] = []
        self._performance = Performance(0)
        self._recent: deque[tuple[float, float]] = deque()
        self._free_from = -math.inf

    @property
    def saved_count(self) -> int:
        return self.recording.saved_count

    def step(self, time: float, energy: float, is_in_view: bool) -> None:
        self._recent.append((time, energy))
        while self._recent[0][0] < time - _LATE_KEY_S:
            self._recent.popleft()
        if self.marking not in (None, NOTHING):
            self._performance.add(time, energy)
            if self._performance.is_over(time):
                self.mark(None)
        self.recording.keep_up()

    def mark(self, name: str | None) -> None:
        """End the mark under way, and begin one of this name."""
        if not self._recent:
            return
        now = self._recent[-1][0]
        if name and self.marking and now - self._performance.signal_time < _SLIP_S:
            self.marking = name
            return
        if self.marking is not None:
            span = None if self.marking == NOTHING else self._performance.span
            start, end = span or (self._performance.signal_time, now)
            self.recording.mark(self.marking, max(start, self._free_from), end)
            self.marked.append(self.marking)
            self._free_from = end + _APART_S
        self.marking, self._performance = name, Performance(now)
        for time, energy in self._recent:
            if time >= self._free_from:
                self._performance.add(time, energy)

    def stop(self) -> None:
        self.mark(None)
        self.recording.close()
