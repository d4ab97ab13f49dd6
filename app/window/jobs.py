"""Slow work, kept off the window's thread."""

import logging
import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from kinetrace.core.errors import CancelledError, KinetraceError
from kinetrace.core.progress import Progress

_POLL_MS = 25


def explain(error: Exception) -> str:
    """An error in words for the window. One that the user did not cause is also logged in full."""
    if isinstance(error, KinetraceError | OSError):
        return str(error)
    logging.getLogger("kinetrace").error("Unexpected error", exc_info=error)
    return f"Something went wrong inside Kinetrace ({type(error).__name__}: {error})."


class Job(QObject):
    """Runs `work(progress)` once on a thread of its own. Every signal comes on the window's thread.

        job = Job(lambda progress: train(takes, recipe, progress), parent=self)
        job.succeeded.connect(self._show_model)
        job.start()

    The work's thread never touches Qt: the window's thread looks in on it. After `cancel`, the
    work's next call of `progress` raises CancelledError, and only `finished` is still sent.
    Closing the main window cancels and awaits every job whose parent is in a screen. A finished
    job lets go of its parent, so it lives only as long as the caller keeps it.
    """

    progressed = Signal(str, int, int)  # The stage in words, steps done, steps in all
    succeeded = Signal(object)
    failed = Signal(str)
    finished = Signal()

    def __init__(self, work: Callable[[Progress], object], parent: QObject) -> None:
        super().__init__(parent)
        self._thread = threading.Thread(target=self._run, args=(work,), name="job", daemon=True)
        self._cancelled = threading.Event()
        self._progress: tuple[str, int, int] | None = None
        self._reported: tuple[str, int, int] | None = None
        self._result: object = None
        self._failure: str | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._look_in)

    @property
    def is_running(self) -> bool:
        """True from `start` until `finished`."""
        return self._timer.isActive()

    def start(self) -> None:
        self._thread.start()
        self._timer.start()

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, timeout_s: float) -> None:
        """Block until the work ends or the time is up, and send the signals that are due."""
        if self.is_running:
            self._thread.join(timeout_s)
            self._look_in()

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            self._result = work(self._report)
        except CancelledError:
            self._cancelled.set()
        except Exception as error:
            self._failure = explain(error)

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self._progress = (stage, done, total)

    def _look_in(self) -> None:
        has_ended = not self._thread.is_alive()
        is_wanted = not self._cancelled.is_set()
        progress = self._progress
        if is_wanted and progress is not None and progress != self._reported:
            self._reported = progress
            self.progressed.emit(*progress)
        if not has_ended:
            return
        self._timer.stop()
        if is_wanted and self._failure is not None:
            self.failed.emit(self._failure)
        elif is_wanted:
            self.succeeded.emit(self._result)
        self._result = None
        self.finished.emit()
        self.setParent(None)
