"""The live source's picture, for every screen that shows it."""

from kinetrace.app.window.session import LiveState
from kinetrace.app.window.widgets.picture import PictureView
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.frame import Frame
from kinetrace.core.people import Problem
from kinetrace.core.recognition.steps import Step


class LivePicture(PictureView):
    """Follows the session by itself, and says in words what is wrong with source or picture."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        workspace.live.frame_ready.connect(self.show_frame)
        workspace.live.status_changed.connect(self._describe)
        workspace.live.source_closing.connect(self._clear)
        workspace.tuning_changed.connect(self._describe)
        self.person_selected.connect(workspace.select_person)
        self._describe()

    def show_frame(self, frame: Frame | None, step: Step | None = None) -> None:
        super().show_frame(frame, step)
        self._describe()

    def _clear(self) -> None:
        self.show_frame(None)

    def _describe(self) -> None:
        live = self._workspace.live
        self.simulated = bool(live.source and live.source.is_simulated)
        self.mirrored = self._workspace.mirror_view
        self.events, self.selected = live.events, self._workspace.selected_person
        self.zone = self._workspace.tuning.zone
        self.dimmed = live.status.state in (LiveState.LOST, LiveState.FAILED)
        problem: str | None = self._step.sighting.problem if self._step else None
        if problem is Problem.NOBODY and self.zone:
            problem = "Nobody in the zone"
        self.notice = live.status.message or problem or ""
        self.update()
