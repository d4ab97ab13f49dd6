"""What the window remembers from one run to the next. Whatever no longer fits is left out."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from kinetrace.app.project import Project
from kinetrace.app.settings import change_settings, model_setting, settings_path
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.workspace import Workspace, user_settings
from kinetrace.core.errors import KinetraceError
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.source import SourceOptions

FORMAT_VERSION = 2


def restore_workspace(
    camera_options: SourceOptions, model: Path | None, project: Path | None = None
) -> Workspace:
    """The workspace as it was left. `model` and `project` replace those for this run only."""
    settings = user_settings()
    folder = _text(settings, "project")
    last = Project(Path(folder)) if folder and Path(folder).is_dir() else Project.default()
    if _text(settings, "version") == "1":
        _move_into_project(settings, last)
    workspace = Workspace(Project(project) if project else last, camera_options)
    workspace.mirror_view = _text(settings, "mirror_view") != "false"
    if model:
        workspace.choose(ModelChoice(model), keep=False)

    def remember_project() -> None:
        workspace.settings.setValue("project", str(workspace.project.folder.absolute()))

    workspace.settings.setValue("version", FORMAT_VERSION)
    workspace.project_changed.connect(remember_project)
    return workspace


def _move_into_project(settings: QSettings, project: Project) -> None:
    """Version 1 kept the model and the tuning here."""
    if settings_path(project).exists():
        return
    if settings.contains("model"):
        path = Path(chosen) if (chosen := _text(settings, "model")) else None
        with suppress(KinetraceError):
            change_settings(project, model=model_setting(project, path))
    with suppress(KinetraceError, KeyError, TypeError, ValueError):
        stored = dict(json.loads(_text(settings, "tuning")))
        off = frozenset(map(str, stored.pop("disabled_labels")))
        postures = stored.pop("posture_events", False) is True
        numbers: dict[str, Any] = {name: float(value) for name, value in stored.items()}
        tuning = Tuning(disabled_labels=off, posture_events=postures, **numbers)
        change_settings(project, tuning=tuning)


def last_source(settings: QSettings) -> str:
    return _text(settings, "source")


def restore_geometry(settings: QSettings, window: QWidget) -> None:
    window.restoreGeometry(_state(settings, "layout/window"))


def restore_splitters(settings: QSettings, screen: QWidget) -> None:
    for splitter in _named_splitters(screen):
        splitter.restoreState(_state(settings, f"layout/{splitter.objectName()}"))


def save_layout(settings: QSettings, window: QWidget) -> None:
    settings.setValue("layout/window", window.saveGeometry())
    for splitter in _named_splitters(window):
        settings.setValue(f"layout/{splitter.objectName()}", splitter.saveState())


def _named_splitters(widget: QWidget) -> list[QSplitter]:
    return [each for each in widget.findChildren(QSplitter) if each.objectName()]


def _text(settings: QSettings, key: str) -> str:
    return str(settings.value(key, "", str))


def _state(settings: QSettings, key: str) -> QByteArray:
    state = settings.value(key)
    return state if isinstance(state, QByteArray) else QByteArray()
