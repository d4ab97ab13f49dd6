"""What the simulated performer does in the window. Used from the window's thread only."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, QSettings

from kinetrace.app.project import Project
from kinetrace.app.teaching.performer import assign_actions
from kinetrace.app.window.session import LiveSession
from kinetrace.devices.simulation import ROUTINE, SimulatedSource


class PerformerControl(QObject):
    """Does what a recording asks for, and otherwise what the model in use was taught by it.

    A gesture keeps its movement from one run to the next, so that its takes agree.
    """

    def __init__(
        self, live: LiveSession, settings: QSettings, project: Callable[[], Project]
    ) -> None:
        super().__init__(live)
        self._live, self._settings, self._project = live, settings, project
        self._is_recording = False
        self._repeated: tuple[SimulatedSource | None, Sequence[str]] = (None, ROUTINE)
        live.status_changed.connect(self._choose_routine)

    def get_ready(self, gestures: Sequence[str]) -> None:
        """Stand still, until asked for one of these."""
        if isinstance(self._live.source, SimulatedSource):
            actions = assign_actions(gestures, self._actions())
            self._settings.setValue(self._key(), json.dumps(actions))
            self._is_recording = True
            self._choose_routine()

    def perform(self, gesture: str) -> None:
        source = self._live.source
        if isinstance(source, SimulatedSource) and (action := self._actions().get(gesture)):
            source.perform(action)

    def carry_on(self) -> None:
        self._is_recording = False
        self._choose_routine()

    def _choose_routine(self) -> None:
        performer, model = self._live.source, self._live.model
        if not isinstance(performer, SimulatedSource):
            return
        actions = self._actions()
        is_taught = model and self._live.models.path and actions.keys() & set(model.labels)
        routine = () if self._is_recording else tuple(actions.values()) if is_taught else ROUTINE
        last_performer, last_routine = self._repeated
        if routine != (last_routine if performer is last_performer else ROUTINE):
            performer.repeat(routine)
        self._repeated = performer, routine

    def _key(self) -> str:
        return f"performer/{os.fsencode(self._project().folder.absolute()).hex()}"

    def _actions(self) -> dict[str, str]:
        with suppress(TypeError, ValueError):
            stored = json.loads(str(self._settings.value(self._key(), "{}", str)))
            return assign_actions((), dict(stored))
        return {}
