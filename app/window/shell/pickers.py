"""The buttons in the header that show and change the source, the model and the project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from kinetrace.app.project import Project
from kinetrace.app.window import theme
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.widgets.parts import action, as_caption, as_tooltip, empty_menu, tell
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.devices.cameras import CameraInfo, list_cameras
from kinetrace.devices.opening import SIMULATED

_LONGEST_NAME_PX = 160


class Picker(QPushButton):
    """Names what is in use. Its menu of alternatives is filled anew each time that it opens."""

    def __init__(self, workspace: Workspace, kind: str) -> None:
        super().__init__()
        self._workspace, self._kind = workspace, kind
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self._refill)
        self.setMenu(self.choices)
        theme.styled(self, "picker")

    @property
    def commands(self) -> list[QAction]:
        """The entries that never change, which the File menu also has."""
        return [each for each in self.actions() if not each.menu()]

    def _fill(self) -> None:
        raise NotImplementedError

    def _refill(self) -> None:
        empty_menu(self.choices)
        self._fill()

    def _show_name(self, name: str, details: str) -> None:
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST_NAME_PX)
        self.setText(as_caption(f"{self._kind}: {name}"))
        self.setToolTip(as_tooltip(details))


def _offer(menu: QMenu, text: str, choose: Callable[[], object], is_current: bool) -> None:
    entry = QAction(as_caption(text), menu, checkable=True, checked=is_current)
    entry.triggered.connect(lambda: choose())
    menu.addAction(entry)


class SourcePicker(Picker):
    """Looks for cameras whenever it opens, off the window's thread."""

    chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Source")
        self._cameras: list[CameraInfo] = []
        self._advice: list[str] = []
        self._search: Job | None = None
        self._replayed: Path | None = None
        self._names_file = False
        action(self, "&Open a recording…", self._open_file, "Ctrl+O")
        action(self, "Open a &folder of frames…", self._open_folder)
        self.choices.aboutToShow.connect(self._look_for_cameras)
        workspace.live.status_changed.connect(self._show_source)
        workspace.replayed_changed.connect(self._on_replayed_changed)
        self._show_source()

    def show_replayed(self, is_shown: bool) -> None:
        """Name the file in Replay for as long as that is what the user sees."""
        self._names_file = is_shown
        self._show_source()

    def _on_replayed_changed(self, path: Path | None) -> None:
        self._replayed = path
        self._show_source()

    def _show_source(self) -> None:
        live = self._workspace.live
        if self._names_file and self._replayed:
            self._show_name(self._replayed.name, str(self._replayed))
        else:
            name = live.source.name if live.source else live.name or "none yet"
            self._show_name(name, "The camera that Live and Record use")

    def _look_for_cameras(self) -> None:
        if self._search is None:
            self._search = Job(lambda _: list_cameras(), self)
            self._search.succeeded.connect(self._on_found)
            self._search.failed.connect(lambda message: self._on_found(([], [message])))
            self._search.start()
            self._refill()

    def _on_found(self, found: tuple[list[CameraInfo], list[str]]) -> None:
        self._cameras, self._advice = found
        self._search = None
        self._refill()

    def _fill(self) -> None:
        menu, live = self.choices, self._workspace.live
        current = None if live.is_fallback else live.name

        def offer(menu: QMenu, text: str, source: str) -> None:
            _offer(menu, text, partial(self.chosen.emit, source), source == current)

        # Cameras come last, so that no entry moves from under the cursor when they are found.
        menu.addActions(self.commands)
        menu.addSeparator()
        offer(menu, "Simulated performer", SIMULATED)
        offer(menu, "Three simulated performers", f"{SIMULATED}:3")
        for camera in self._cameras:
            title = f"{camera.name} ({camera.source})"
            offer(menu, title, camera.source)
            if camera.modes:
                modes = menu.addMenu("    In another depth mode")
                for mode in camera.modes:
                    offer(modes, mode, f"{camera.source}:{mode}")
        if self._search or not self._cameras:
            note = "Looking for cameras…" if self._search else "No camera is connected"
            menu.addAction(note).setEnabled(False)
        if self._advice:
            menu.addSeparator()
            menu.addAction("My camera is not listed…", self._show_advice)

    def _show_advice(self) -> None:
        tell(self, "Cameras and their drivers", "\n\n".join(self._advice))

    def _open_file(self) -> None:
        start = str(self._workspace.project.folder)
        if path := QFileDialog.getOpenFileName(self, "Open a recording", start)[0]:
            self._workspace.open_in_replay(Path(path))

    def _open_folder(self) -> None:
        start = str(self._workspace.project.folder)
        if path := QFileDialog.getExistingDirectory(self, "Open a folder of frames", start):
            self._workspace.open_in_replay(Path(path))


class ModelPicker(Picker):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Model")
        action(self, "Open a &model…", self._open_file, "Ctrl+M")
        self._loading: Job | None = None
        workspace.model_changed.connect(self._cancel_loading)
        workspace.model_changed.connect(self._show_model)
        self._show_model()

    def use(self, path: Path | None) -> None:
        """Switch once the file has loaded, unless another model has been chosen meanwhile."""
        job = Job(lambda _: ModelChoice(path).loaded(), self)
        job.succeeded.connect(self._workspace.choose)
        job.failed.connect(partial(tell, self, "The model cannot be used"))
        self._cancel_loading()
        job.start()
        self._loading = job

    def _cancel_loading(self) -> None:
        if self._loading:
            self._loading.cancel()

    def _titles(self) -> dict[Path | None, str]:
        project = self._workspace.project
        own = {project.model_path: "This project's", project.previous_model_path: "Previous"}
        return {None: "Bundled"} | {path.resolve(): own[path] for path in own if path.exists()}

    def _show_model(self) -> None:
        models = self._workspace.models
        details = str(models.path or "Whichever bundled model suits the source")
        self._show_name(self._titles().get(models.path, models.name), details)

    def _fill(self) -> None:
        models, titles = self._workspace.models, self._titles()
        titles.setdefault(models.path, models.name)
        for path, title in titles.items():
            _offer(self.choices, title, partial(self.use, path), path == models.path)
        self.choices.addSeparator()
        self.choices.addActions(self.commands)

    def _open_file(self) -> None:
        start = str(self._workspace.project.folder)
        if path := QFileDialog.getOpenFileName(self, "Open a model", start, "Models (*.npz)")[0]:
            self.use(Path(path))


class ProjectPicker(Picker):
    chosen = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Project")
        action(self, "&New project…", self._create, "Ctrl+Shift+N")
        action(self, "Open a &project…", self._open, "Ctrl+Shift+O")
        action(self, "&Show the project's folder", self._reveal)
        workspace.project_changed.connect(self._show_project)
        self._show_project()

    def _show_project(self) -> None:
        self._show_name(self._workspace.project.name, str(self._workspace.project.folder))

    def _fill(self) -> None:
        self.choices.addActions(self.commands)

    def _create(self) -> None:
        start = str(self._workspace.project.folder.parent / "My gestures")
        options = QFileDialog.Option.DontConfirmOverwrite
        path, _ = QFileDialog.getSaveFileName(self, "Name the new project", start, options=options)
        if path and self._make_folder(project := Project(Path(path))):
            self.chosen.emit(project)

    def _open(self) -> None:
        start = str(self._workspace.project.folder.parent)
        if path := QFileDialog.getExistingDirectory(self, "Open a project's folder", start):
            self.chosen.emit(Project(Path(path)))

    def _reveal(self) -> None:
        if self._make_folder(self._workspace.project):
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._workspace.project.folder))

    def _make_folder(self, project: Project) -> bool:
        try:
            with project.saving():
                return True
        except KinetraceError as error:
            tell(self, "The project cannot be made", str(error))
            return False
