"""The frame around the screens: header, menus, status bar, drops and closing."""

import time
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QMenu,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.project import Project
from kinetrace.app.window import theme
from kinetrace.app.window.corrections import Corrections
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.session import LiveState
from kinetrace.app.window.shell import memory
from kinetrace.app.window.shell.meter import Meter
from kinetrace.app.window.shell.pickers import ModelPicker, ProjectPicker, SourcePicker
from kinetrace.app.window.shell.screens import PLACES
from kinetrace.app.window.widgets.parts import action, empty_menu, tab_button, tell, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.devices.opening import simulated_performers
from kinetrace.devices.poses import is_pose_path

_MESSAGE_MS = 8000
_JOBS_WAIT_S = 5.0
_GUIDE = """\
Live shows what Kinetrace recognises now, and turns gestures into OSC messages and key presses. \
Stand two to three metres from the camera, so that it sees your arms when you stretch them out.

Record leads you through a few takes of your own gestures, and Train makes a model of them.

Replay plays any recording and lets you label it. Drop a file on this window to open it.

Recordings, labels, models and bindings lie in the project's folder. Nothing leaves this \
computer, unless you send OSC to another one."""


class MainWindow(QMainWindow):
    """Shows no place until `show_live` or the workspace asks for one."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.place = ""
        self.screens: dict[str, QWidget] = {}
        self.sources = SourcePicker(workspace)
        self.models = ModelPicker(workspace)
        self.projects = ProjectPicker(workspace)
        self.tabs = {name: tab_button(name, partial(self.show_place, name)) for name in PLACES}
        self._stack = QStackedWidget()
        self._commands = QMenu(self)
        self._screen_menus: list[QAction] = []
        self._lay_out()
        self._add_menus()
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        memory.restore_geometry(workspace.settings, self)

        self.sources.chosen.connect(self._choose_source)
        self.projects.chosen.connect(self.open_project)
        workspace.screen_requested.connect(self.show_place)
        workspace.replay_requested.connect(self._replay)
        workspace.message_posted.connect(self._say)
        workspace.project_changed.connect(self._show_title)
        self._show_title()

    def _lay_out(self) -> None:
        header = theme.styled(QFrame(), "header")
        row = QHBoxLayout(header)
        row.setContentsMargins(14, 0, theme.GAP, 0)
        row.addWidget(QLabel(pixmap=self.windowIcon().pixmap(24, 24)))
        row.addWidget(text_label("Kinetrace", "brand"))
        row.addSpacing(18)
        group = QButtonGroup(self)
        for tab in self.tabs.values():
            group.addButton(tab)
            row.addWidget(tab)
        row.addStretch()
        for picker in (self.sources, self.models, self.projects):
            row.addWidget(picker)
        page = QWidget()
        self.setCentralWidget(page)
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(header)
        column.addWidget(self._stack, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(Meter(self.workspace.live))

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu("&File")
        file.addActions([*self.sources.commands, *self.models.commands])
        file.addSeparator()
        file.addActions(self.projects.commands)
        file.addSeparator()
        file.addAction(action(self, "&Quit", self.close, "Ctrl+Q"))

        view = self.menuBar().addMenu("&View")
        for number, name in enumerate(PLACES, start=1):
            view.addAction(action(self, name, partial(self.show_place, name), f"Ctrl+{number}"))
        view.addSeparator()
        mirror = action(self, "&Mirror the live picture", self._toggle_mirror)
        mirror.setCheckable(True)
        mirror.setChecked(self.workspace.mirror_view)
        view.addActions([mirror, action(self, "&Full screen", self._toggle_full_screen, "F11")])

        self._help = self.menuBar().addMenu("&Help")
        self._help.addAction(action(self, "&How Kinetrace works", self._show_guide, "F1"))

    def show_live(self, source: str | None) -> None:
        """Go to Live, on this source or else on the remembered one."""
        if source:
            self.workspace.live.open(source)
        self.show_place("Live")

    def show_place(self, name: str) -> None:
        self.place = name
        self._run_source_if_needed()
        if name not in self.screens:
            self.screens[name] = PLACES[name].build(self.workspace)
            self._stack.addWidget(self.screens[name])
            memory.restore_splitters(self.workspace.settings, self.screens[name])
        self._stack.setCurrentWidget(self.screens[name])
        self.screens[name].setFocus()
        self.tabs[name].setChecked(True)
        self._show_menus_of(self.screens[name])
        self.sources.show_replayed(name == "Replay")

    def open_project(self, project: Project) -> None:
        """Switch to another project, and to its camera if it names one."""
        self._finish_work()
        self.workspace.open_project(project)
        live, camera = self.workspace.live, self.workspace.stored.camera
        if camera and camera != live.name and live.status.state is not LiveState.OFF:
            live.open(None, preferred=camera)

    def quit(self, status: int = 0) -> None:
        """Close, even from under an open dialog."""
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.close()
        QApplication.exit(status)

    def closeEvent(self, event: QCloseEvent) -> None:
        memory.save_layout(self.workspace.settings, self)
        self.hide()
        self._finish_work()
        self.workspace.live.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if not (paths := _files(event.mimeData())):
            return
        first = paths[0]
        if first.suffix.lower() == ".npz" and not is_pose_path(first):
            self.models.use(first)
        elif first.suffix.lower() == ".eaf":
            self.show_place("Replay")
            self.screens["Replay"].labelling.import_elan(first)  # type: ignore[attr-defined]
        elif self.place == "Train" or len(paths) > 1 or _is_collection(first):
            self.show_place("Train")
            self.screens["Train"].import_paths(paths)  # type: ignore[attr-defined]
        else:
            self.workspace.open_in_replay(first)

    def _finish_work(self) -> None:
        for screen in self.screens.values():
            if hasattr(screen, "finish"):
                screen.finish()
        Corrections.of(self.workspace).finish()
        jobs = self._stack.findChildren(Job)
        for job in jobs:
            job.cancel()
        deadline = time.monotonic() + _JOBS_WAIT_S
        for job in jobs:
            job.wait(max(0, deadline - time.monotonic()))

    def _run_source_if_needed(self) -> None:
        live = self.workspace.live
        if not PLACES[self.place].shows_live_source:
            # A camera goes on, as it may be driving another program. Nobody needs the simulation.
            live.paused |= bool(simulated_performers(live.name or "")) and live.recorder is None
        elif live.status.state is not LiveState.OFF:
            live.paused = False
        elif simulated_performers(last := memory.last_source(self.workspace.settings)):
            live.open(last)
        else:
            live.open(None, preferred=self.workspace.stored.camera or last)

    def _show_menus_of(self, screen: QWidget) -> None:
        bar = self.menuBar()
        for entry in self._screen_menus:
            bar.removeAction(entry)
        self._screen_menus = [each for each in screen.actions() if each.menu()]
        if commands := [each for each in screen.actions() if not each.menu()]:
            empty_menu(self._commands)
            self._commands.setTitle(self.place)
            self._commands.addActions(commands)
            self._screen_menus.insert(0, self._commands.menuAction())
        bar.insertActions(self._help.menuAction(), self._screen_menus)

    def _choose_source(self, source: str) -> None:
        self.workspace.settings.setValue("source", source)
        if not simulated_performers(source):
            self.workspace.keep(camera=source)
        self.workspace.live.open(source)
        if not PLACES[self.place].shows_live_source:
            self.show_place("Live")

    def _replay(self, path: Path, time_s: float | None) -> None:
        self.show_place("Replay")
        self.screens["Replay"].open(path, time_s)  # type: ignore[attr-defined]

    def _say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.workspace.project.name} - Kinetrace")

    def _show_guide(self) -> None:
        tell(self, f"Kinetrace {version('kinetrace')}", _GUIDE)

    def _toggle_mirror(self) -> None:
        self.workspace.mirror_view = not self.workspace.mirror_view
        self.workspace.settings.setValue("mirror_view", self.workspace.mirror_view)

    def _toggle_full_screen(self) -> None:
        (self.showNormal if self.isFullScreen() else self.showFullScreen)()


def _files(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]


def _is_collection(path: Path) -> bool:
    from kinetrace.devices.datasets.folders import is_recording

    with suppress(KinetraceError, OSError):  # Replay says what is wrong with it
        return not is_recording(path)
    return False
