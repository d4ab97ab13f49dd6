"""One new recording in a project, with the labels that are set while it runs."""

from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from kinetrace.app.project import Project
from kinetrace.app.settings import load_settings
from kinetrace.app.teaching.takes import SIMULATED_PERSON, add_label
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.devices.poses import POSE_SUFFIX
from kinetrace.devices.recorder import Recorder

_SHORTEST_LABEL_S = 0.1
_WRITTEN_AFTER_S = 0.3  # The encoder holds back the last frame or two


class Recordable(Protocol):
    """Whatever gives each of its frames, or their landmarks, to a recorder while one is set."""

    @property
    def recorder(self) -> Recorder | None: ...

    @recorder.setter
    def recorder(self, recorder: Recorder | None) -> None: ...


def new_recorder(project: Project, title: str, subject: str) -> Recorder:
    """Raises KinetraceError if the project's settings cannot be read: they may forbid pictures."""
    landmarks_only = load_settings(project).landmarks_only
    is_simulated = subject == SIMULATED_PERSON
    path = project.new_recording_path(f"{SIMULATED_PERSON} {title}" if is_simulated else title)
    recorder = Recorder(path.with_suffix(POSE_SUFFIX) if landmarks_only else path)
    recorder.is_simulated = is_simulated
    return recorder


class LabelledRecording:
    """Starts recording at once. Any method raises KinetraceError if the project cannot take it.

    A label is saved as soon as its frames are in the file, and no sooner, so that whatever a crash
    leaves behind can be read.
    """

    def __init__(self, project: Project, camera: Recordable, title: str, subject: str) -> None:
        self.recorder = new_recorder(project, title, subject)
        self.saved_count = 0
        self._project, self._camera = project, camera
        self._waiting: list[Label] = []
        camera.recorder = self.recorder

    def mark(self, label: Label) -> None:
        """The label's times are the source's."""
        if (zero := self.recorder.start_time) is not None:
            self._waiting.append(
                replace(label, start=max(label.start - zero, 0), end=label.end - zero)
            )

    def keep_up(self) -> None:
        """Call now and then, to save the labels that are due and to learn of a full disk."""
        while self._waiting and self._waiting[0].end + _WRITTEN_AFTER_S < self.recorder.duration_s:
            self._save(self._waiting.pop(0))
        if self.recorder.error:
            raise KinetraceError(self.recorder.error)

    def close(self) -> None:
        """Finish the file, and save the labels as far as it reaches."""
        self._stop()
        while self._waiting:
            label = self._waiting.pop(0)
            self._save(replace(label, end=min(label.end, self.recorder.duration_s)))
        self.keep_up()

    def discard(self) -> None:
        """Finish the file and move it to the trash. If it must stay, it has no label to do harm."""
        self._stop()
        if self.recorder.path.exists():
            with suppress(KinetraceError):
                self._project.delete_recording(self.recorder.path)

    def _stop(self) -> None:
        if self._camera.recorder is self.recorder:
            self._camera.recorder = None
        self.recorder.close()

    def _save(self, label: Label) -> None:
        if label.end - label.start >= _SHORTEST_LABEL_S:
            add_label(self.recorder.path, label)
            self.saved_count += 1
