"""Reads finished takes while recording goes on, so that training finds them at hand."""

from collections import deque
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from kinetrace.app.teaching.training import read_in_advance
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.workspace import Workspace


class BackgroundReader(QObject):
    """One at a time, which leaves a core to the camera. Training reports what cannot be read."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._waiting: deque[Path] = deque()
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def add(self, recording: Path) -> None:
        self._waiting.append(recording)
        if self._job is None:
            self._read_next()

    def skip_waiting(self) -> None:
        """Whoever reads next has every core for those."""
        self._waiting.clear()

    def stop(self) -> None:
        self.skip_waiting()
        if self._job:
            self._job.cancel()

    def _read_next(self) -> None:
        self._job = None
        if self._waiting:
            project, known = self._workspace.project, self._workspace.known_takes
            self._job = Job(partial(read_in_advance, project, self._waiting.popleft(), known), self)
            self._job.finished.connect(self._read_next)
            self._job.start()
