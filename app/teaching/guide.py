"""Leads a person through their takes. Only the frames' own times move it on."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path

from kinetrace.app.project import Project
from kinetrace.app.teaching.performance import Performance, PerformerState
from kinetrace.app.teaching.plan import PlannedTake
from kinetrace.app.teaching.recording import LabelledRecording, Recordable
from kinetrace.app.teaching.takes import delete_take
from kinetrace.core.events import NOTHING
from kinetrace.core.representation.samples import REST_ENERGY
from kinetrace.core.timing import MAX_GAP_S

COUNTDOWN_S = 3.0
FIRST_COUNTDOWN_S = 6.0  # To walk back from the keyboard
NOTHING_S = 12.0
_LEAD_IN_S = 1.5  # Recorded before the signal, so that whoever reads the file finds the person
_EARLY_START_S = 0.7
_SETTLED_S = 0.4
_MOST_SETTLING_S = 4.0  # Some people cannot keep still, and must not be held up for ever
_NOTICE_S = 1.0
_USUAL_TAKE_S = 4.0


class Phase(Enum):
    WAITING = auto()  # For someone to be in view
    COUNTDOWN = auto()
    SETTLING = auto()  # The countdown is held until they keep still
    PERFORMING = auto()
    SAVED = auto()
    DONE = auto()


def expected_duration_s(plan: Sequence[PlannedTake]) -> float:
    performing_s = sum(
        NOTHING_S if planned.gesture == NOTHING else _USUAL_TAKE_S for planned in plan
    )
    return performing_s + len(plan) * (COUNTDOWN_S + _NOTICE_S)


class Guide:
    """Records each take to a file of its own, which is complete and labelled when SAVED begins.

    index: of the take under way.
    saved: the recordings that are complete.
    remaining_s, total_s: of the countdown, or of doing nothing in particular.
    """

    def __init__(self, plan: Sequence[PlannedTake], project: Project, camera: Recordable) -> None:
        self.plan = plan
        self.index = 0
        self.phase = Phase.WAITING
        self.remaining_s = self.total_s = 0.0
        self.saved: list[Path] = []
        self._project, self._camera = project, camera
        self._recording: LabelledRecording | None = None
        self._performance = Performance(0)
        self._time: float | None = None
        self._phase_s = self._still_s = self._unseen_s = 0.0

    @property
    def planned(self) -> PlannedTake:
        return self.plan[self.index]

    @property
    def saved_count(self) -> int:
        return len(self.saved)

    def step(self, state: PerformerState) -> None:
        """Raises KinetraceError if a take cannot be saved. Call `stop` then."""
        time, energy, is_in_view = state.time, state.energy, state.is_in_view
        passed_s = 0.0 if self._time is None else time - self._time
        self._time = time
        has_jumped = not 0 <= passed_s <= MAX_GAP_S
        passed_s = 0.0 if has_jumped else passed_s
        self._phase_s += passed_s
        self._still_s = self._still_s + passed_s if energy <= 2 * REST_ENERGY else 0.0
        self._unseen_s = 0.0 if is_in_view else self._unseen_s + passed_s
        if self._recording:
            self._recording.keep_up()

        if self.phase is Phase.WAITING and is_in_view:
            self._start_countdown()
        elif self.phase is Phase.PERFORMING and self.planned.gesture == NOTHING:
            self._do_nothing(state, passed_s if is_in_view else 0.0)
        elif self.phase is Phase.SAVED:
            if self._phase_s >= _NOTICE_S:
                self._go_on()
        elif self.phase in (Phase.WAITING, Phase.DONE):
            pass
        elif self._unseen_s > MAX_GAP_S or (has_jumped and self._recording):
            self._drop_take(Phase.WAITING)
        elif self.phase is Phase.PERFORMING:
            self._perform(state)
        else:
            self._count_down(state, passed_s)

    def interrupt(self) -> None:
        """The frames have stopped. The take under way is asked for again when they return."""
        if self.phase in (Phase.COUNTDOWN, Phase.SETTLING, Phase.PERFORMING):
            self._drop_take(Phase.WAITING)

    def stop(self) -> None:
        """Give up the take under way."""
        self._drop_take(Phase.DONE)

    def _enter(self, phase: Phase) -> None:
        if phase is not self.phase:
            self.phase, self._phase_s = phase, 0.0

    def _start_countdown(self) -> None:
        needs_reading = self.index == 0 or self.planned.gesture == NOTHING
        self.remaining_s = self.total_s = FIRST_COUNTDOWN_S if needs_reading else COUNTDOWN_S
        self._enter(Phase.COUNTDOWN)

    def _count_down(self, state: PerformerState, passed_s: float) -> None:
        if self._recording is None and self.remaining_s <= _LEAD_IN_S:
            has_waited = self.phase is Phase.SETTLING and self._phase_s >= _MOST_SETTLING_S
            if self._still_s < _SETTLED_S and not has_waited and self.planned.gesture != NOTHING:
                self._enter(Phase.SETTLING)
                return
            self._recording = LabelledRecording(
                self._project, self._camera, self.planned.gesture, self.planned.subject
            )
            self._performance = Performance(state.time + self.remaining_s)
            self._enter(Phase.COUNTDOWN)
        self.remaining_s -= passed_s
        if self._recording and self.remaining_s <= _EARLY_START_S:
            self._performance.add(state)
        if self._recording and self.remaining_s <= 0:
            self.remaining_s = self.total_s = NOTHING_S if self.planned.gesture == NOTHING else 0.0
            self._enter(Phase.PERFORMING)

    def _perform(self, state: PerformerState) -> None:
        self._performance.add(state)
        if self._performance.is_over():
            self._keep_take()

    def _do_nothing(self, state: PerformerState, seen_s: float) -> None:
        self._performance.add(state)
        self.remaining_s -= seen_s
        if self._unseen_s > NOTHING_S:
            self._drop_take(Phase.WAITING)
        elif self.remaining_s <= 0:
            self._keep_take()

    def _keep_take(self) -> None:
        recording = self._recording
        assert recording
        name, subject = self.planned.gesture, self.planned.subject
        recording.mark(self._performance.label(name, subject, trim=name != NOTHING))
        self._recording = None
        recording.close()
        if not recording.saved_count:  # The frames never reached the recorder
            recording.discard()
            self._enter(Phase.WAITING)
            return
        self.saved.append(recording.recorder.path)
        self._enter(Phase.SAVED)
        if self.planned.replaces:
            delete_take(self._project, self.planned.replaces)

    def _drop_take(self, phase: Phase) -> None:
        recording, self._recording = self._recording, None
        if recording:
            recording.discard()
        self._enter(phase)

    def _go_on(self) -> None:
        if self.index + 1 == len(self.plan):
            self._enter(Phase.DONE)
        else:
            self.index += 1
            self._start_countdown()
