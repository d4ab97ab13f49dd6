"""One live source on its way through the recogniser. No Qt: the session reads what this leaves."""

import threading
import time
from collections import deque
from collections.abc import Callable

from kinetrace.app.outputs import Dispatcher
from kinetrace.app.settings import with_bound_labels
from kinetrace.app.warm_up import share_compiling
from kinetrace.app.window.jobs import explain
from kinetrace.app.window.models import ModelChoice
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.models.model import Model
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Step, Tuning
from kinetrace.core.representation.motion.moments import log_hu_moments
from kinetrace.devices.capture import Capture, Captured, CaptureState

_STOP_CHECK_S = 0.05
_HANDOVER_S = 1.0
_MOST_WAITING_STEPS = 900  # Half a minute of a frozen window


class Feed:
    """Owns a capture thread and a recognition thread.

    Other threads may replace `models` and `tuning`, take from `steps` and read the rest.
    `wake` is called on the recognition thread after each frame. `outputs` gives the dispatcher
    that this source may drive, if there is one.

    newest: the last frame and its step, which is None if the frame could not be used.
    model: the one in use; None if `model_problem` says why.
    is_ready: the first step, which loads the model and the kernels, is done.
    busy_since: the `time.perf_counter()` at which the step under way began.
    """

    def __init__(
        self,
        capture: Capture,
        models: ModelChoice,
        tuning: Tuning,
        wake: Callable[[], None],
        outputs: Callable[[], Dispatcher | None],
    ) -> None:
        self.capture = capture
        self.models = models
        self.tuning = tuning
        self.steps: deque[Step] = deque(maxlen=_MOST_WAITING_STEPS)
        self.newest: tuple[Captured, Step | None] | None = None
        self.model: Model | None = None
        self.model_problem = ""
        self.frame_problem = ""
        self.is_ready = False
        self.busy_since: float | None = None
        self._wake, self._outputs = wake, outputs
        self._dropped_at_start = 0
        self._recognizer: Recognizer | None = None
        self._built_for: tuple[ModelChoice, Modality] | None = None
        self._stopping = threading.Event()
        self._predecessor: Feed | None = None
        self._thread = threading.Thread(target=self._run, name="recognition", daemon=True)

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    @property
    def dropped(self) -> int:
        """Frames missed since it became ready."""
        return self.capture.status.dropped - self._dropped_at_start if self.is_ready else 0

    def start(self, after: Feed | None) -> None:
        """Begin once the feed `after` has let go of its camera, which may be the same one."""
        self._predecessor = after
        self._thread.start()

    def stop(self) -> None:
        """Return at once. The threads end by themselves."""
        self._stopping.set()

    def join(self, timeout_s: float) -> None:
        """After `stop`: have the camera released, even if a step is stuck, and wait a little."""
        self.capture.stop()
        self._thread.join(timeout_s)

    def _run(self) -> None:
        if self._predecessor:
            self._predecessor.join(_HANDOVER_S)
            self._predecessor = None
        if self._stopping.is_set():
            return
        self.capture.start()
        try:
            while not self._stopping.is_set():
                if captured := self.capture.newest(_STOP_CHECK_S):
                    self._take(captured)
                elif self.capture.status.state in (CaptureState.ENDED, CaptureState.FAILED):
                    if self._recognizer and (outputs := self._outputs()):
                        outputs.finish(self._recognizer.finish(), self._recognizer.in_control)
                    return
                elif outputs := self._outputs():
                    outputs.idle()
        finally:
            if outputs := self._outputs():
                outputs.finish()
            self.capture.stop()

    def _take(self, captured: Captured) -> None:
        if not self.is_ready:
            self._publish(captured, None)  # The picture need not wait for the model and kernels
        self.busy_since = time.perf_counter()
        step = None
        try:
            step = self._step(captured.frame)
        except Exception as error:  # The picture goes on, and the window says what is wrong
            self.frame_problem = self.frame_problem or explain(error)
            if outputs := self._outputs():
                outputs.idle()
        else:
            self.frame_problem = ""
            self.steps.append(step)
        self.busy_since = None
        if not self.is_ready:
            self._dropped_at_start = self.capture.status.dropped
            self.is_ready = True
        self._publish(captured, step)

    def _publish(self, captured: Captured, step: Step | None) -> None:
        self.newest = (captured, step)
        if not self._stopping.is_set():
            self._wake()

    def _step(self, frame: Frame) -> Step:
        models, outputs = self.models, self._outputs()
        if self._recognizer is None or self._built_for != (models, frame.modality):
            share_compiling(frame.modality)
            try:
                self.model, self.model_problem = models.for_modality(frame.modality), ""
            except KinetraceError as error:
                self.model, self.model_problem = None, str(error)
            if self._recognizer and self._built_for and self._built_for[1] is frame.modality:
                self._recognizer.use_model(self.model)  # People keep their numbers
            else:
                self._recognizer = Recognizer(self.model, self.tuning, trust_scale=True)
                if outputs:
                    outputs.finish()
            self._built_for = (models, frame.modality)
        bound = outputs.bound_labels if outputs else frozenset()
        if (tuning := with_bound_labels(self.tuning, bound)) != self._recognizer.tuning:
            self._recognizer.tuning = tuning
        step = self._recognizer.step(frame)
        if outputs and not self._stopping.is_set():
            outputs.step(step)
        if not self.is_ready:
            log_hu_moments(step.projections)  # Compiled here, it will not freeze the window later
        return step
