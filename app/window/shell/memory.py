"""What the window remembers from one run to the next. Whatever no longer fits is left out."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from kinetrace.app.project import Project
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.source import SourceOptions

FORMAT_VERSION = 1


def restore_workspace(camera_options: SourceOptions, model: Path | None) -> Workspace:
    """The workspace as it was left, which from now on notes each change as it happens.

    `model` replaces the remembered one for this run only.
    """
    workspace = Workspace(Project.default(), camera_options)
    settings = workspace.settings
    folder = _text(settings, "project")
    if folder and Path(folder).is_dir():
        workspace.open_project(Project(Path(folder)))
    workspace.mirror_view = _text(settings, "mirror_view") != "false"
    with suppress(KinetraceError, KeyError, TypeError, ValueError):
        stored = dict(json.loads(_text(settings, "tuning")))
        off = frozenset(stored.pop("disabled_labels"))
        extra = frozenset(stored.pop("extra_labels", ()))
        for name in ("gestures", "max_people", "zone"):
            stored.pop(name, None)
        posture_events = stored.pop("posture_events", False) is True
        numbers = {name: float(value) for name, value in stored.items()}
        workspace.tune(
            Tuning(
                disabled_labels=off, extra_labels=extra, posture_events=posture_events, **numbers
            )
        )
    if chosen := model or _text(settings, "model"):
        workspace.choose(ModelChoice(Path(chosen)))

    def remember_project() -> None:
        settings.setValue("project", str(workspace.project.folder.absolute()))

    def remember_tuning() -> None:
        settings.setValue("tuning", json.dumps(asdict(workspace.tuning), default=sorted))

    settings.setValue("version", FORMAT_VERSION)
    workspace.project_changed.connect(remember_project)
    workspace.tuning_changed.connect(remember_tuning)
    workspace.model_changed.connect(
        lambda: settings.setValue("model", str(workspace.models.path or ""))
    )
    return workspace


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
