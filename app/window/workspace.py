"""What the screens share. Used from the window's thread only."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs
from PySide6.QtCore import QObject, QSettings, Signal

from kinetrace.app.project import Project
from kinetrace.app.settings import (
    Settings,
    change_settings,
    load_settings,
    model_path,
    model_setting,
)
from kinetrace.app.teaching.performance import PerformerState
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.outputs import OutputControl
from kinetrace.app.window.performer import PerformerControl
from kinetrace.app.window.session import LiveSession
from kinetrace.core.errors import KinetraceError
from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.recognition.steps import Step, Tuning
from kinetrace.devices.manifest import load_manifest, manifest_over
from kinetrace.devices.source import SourceOptions

if TYPE_CHECKING:
    from kinetrace.app.teaching.training import KnownTakes


def user_settings() -> QSettings:
    """What is this user's rather than a project's."""
    path = platformdirs.user_config_path("kinetrace", appauthor=False) / "window.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)


class Workspace(QObject):
    """The project, the model, the tuning and the live source, with a signal for each change.

    stored: the project's settings. stored_problem: why they cannot be read or saved, or empty.

    A screen is a QWidget that takes the workspace, and is built when it is first shown. The main
    window uses these members of a screen if it has them:

    actions(): what the screen added with `addAction` fills a menu of the screen's name; a menu's
        `menuAction()` joins the menu bar. Their shortcuts work while the screen is shown.
    open(path, time_s): Replay only; show that file, at that time or else playing from its start.
    import_paths(paths): Train only; offer to import these files and folders.
    finish(): the window is closing or the project is about to change; save and stop everything.

    A screen's splitters keep their sizes from one run to the next if they have an object name.
    """

    project_changed = Signal()
    model_changed = Signal()
    tuning_changed = Signal()
    stored_changed = Signal()
    recordings_changed = Signal()  # Sent by any screen that adds or removes takes or edits labels
    files_changed = Signal()  # The project's bindings may have been rewritten, as by a new name
    replayed_changed = Signal(object)  # Sent by Replay: the path on show, or None
    replay_requested = Signal(object, object)
    screen_requested = Signal(str)
    message_posted = Signal(str)

    def __init__(self, project: Project, camera_options: SourceOptions | None = None) -> None:
        super().__init__()
        self.project = project
        self._stated: dict[Path, SourceOptions] = {}
        self.models = ModelChoice()
        self.tuning = Tuning()
        self.stored = Settings()
        self.stored_problem = ""
        self.mirror_view = True
        self.known_takes: KnownTakes = {}  # From the guided recording, until the next training
        self.selected_person: int | None = None  # Of the live source, by a click
        self.live = LiveSession(camera_options or SourceOptions(), parent=self)
        self.live.source_closing.connect(lambda: self.select_person(None))
        self.settings = user_settings()
        self.performer = PerformerControl(self.live, self.settings, lambda: self.project)
        self.outputs = OutputControl(self.live.dispatcher, self.settings, lambda: self.project)
        self.project_changed.connect(self.outputs.load_project)
        self.files_changed.connect(self.outputs.reload_bindings)
        self._load_stored()

    def open_project(self, project: Project) -> None:
        """Switch to another project, and to its model and tuning."""
        self.project = project
        self._load_stored()
        self.project_changed.emit()

    def state_options(self, path: Path, options: SourceOptions, keep: bool = True) -> None:
        """Read this one file or folder so: kept with the project, or until the window closes."""
        if not keep:
            self._stated[path.resolve()] = options
            return
        with self.project.saving():
            load_manifest(self.project.folder).stating({path: options}).save()
        self._stated.pop(path.resolve(), None)
        self.recordings_changed.emit()

    def options_for(self, path: Path) -> SourceOptions:
        """Any thread may ask. Raises KinetraceError if what a project keeps cannot be read."""
        given = self._stated.get(path.resolve(), SourceOptions())
        ours = load_manifest(self.project.folder).options_for(path, given)
        return manifest_over(path).options_for(path, ours)

    def use_model(self, path: Path | None) -> None:
        """Recognise with this model file from now on, or with the bundled ones.

        Raises KinetraceError, and changes nothing, if the file cannot be loaded.
        """
        self.choose(ModelChoice(path).loaded())

    def choose(self, models: ModelChoice, keep: bool = True) -> None:
        """As `use_model`, without waiting for the file: if it is bad, the screens will say so."""
        self.models = models
        self.live.set_models(models)
        if keep:
            self.keep(model=model_setting(self.project, models.path))
        self.model_changed.emit()

    def tune(self, tuning: Tuning, keep: bool = True) -> None:
        """Only what this changes is kept, so that what was given for one run stays so."""
        before, self.tuning = self.tuning, tuning
        if tuning != before:
            self.live.set_tuning(tuning)
            if keep:
                self._change_stored(lambda now: {"tuning": _rebased(now.tuning, before, tuning)})
            self.tuning_changed.emit()

    def keep(self, **changes: Any) -> None:
        """Save these fields of the project's settings."""
        self._change_stored(lambda _: changes)

    def _change_stored(self, changes_to: Callable[[Settings], dict[str, Any]]) -> None:
        try:
            change_settings(self.project, **changes_to(load_settings(self.project)))
            self.stored, self.stored_problem = load_settings(self.project), ""
        except KinetraceError as error:
            self.stored_problem = f"The change is not saved. {error}"
        self.stored_changed.emit()

    def _load_stored(self) -> None:
        try:
            self.stored, self.stored_problem = load_settings(self.project), ""
        except KinetraceError as error:
            self.stored, self.stored_problem = Settings(), f"{error} The defaults are in use."
        self.tune(self.stored.tuning, keep=False)
        self.choose(ModelChoice(model_path(self.project, self.stored)), keep=False)
        self.stored_changed.emit()

    def select_person(self, number: int | None) -> None:
        self.selected_person = number

    def performer_in(self, step: Step, number: int | None) -> PerformerState:
        """What a recording needs to know of a live step."""
        is_limited = self.tuning.zone is not None or self.tuning.max_people < MAX_PEOPLE
        return PerformerState.of(step, number, ignores_some=is_limited)

    def open_in_replay(self, path: Path, time_s: float | None = None) -> None:
        self.replay_requested.emit(path, time_s)

    def show_screen(self, name: str) -> None:
        """Go to "Live", "Record", "Replay" or "Train"."""
        self.screen_requested.emit(name)

    def say(self, message: str) -> None:
        """Show a passing message in the status bar."""
        self.message_posted.emit(message)


def _rebased(stored: Tuning, before: Tuning, after: Tuning) -> Tuning:
    """`stored` with the changes that lead from `before` to `after`."""
    changes = {}
    for field in fields(Tuning):
        kept, old, new = (getattr(each, field.name) for each in (stored, before, after))
        if all(isinstance(each, frozenset) for each in (kept, old, new)):
            changes[field.name] = (kept - (old - new)) | (new - old)
        elif new != old:
            changes[field.name] = new
    return replace(stored, **changes)
