"""The process around the window: starting Qt, Ctrl-C, garbage collection and leaving."""

import ctypes
import gc
import os
import platform
import signal
import sys
import threading
from functools import partial
from pathlib import Path

import cv2
from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from kinetrace.app.outputs.switches import Switches
from kinetrace.app.settings import check_labels, load_settings, overridden
from kinetrace.app.stopping import stop_signals
from kinetrace.app.window import Launch, theme
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.kiosk import KioskWindow
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.shell import memory
from kinetrace.app.window.shell.main_window import MainWindow
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.devices import open_source
from kinetrace.devices.opening import is_file_name
from kinetrace.devices.source import SourceOptions

_HOUSEKEEPING_MS = 200
_TRIM_MS = 5000
_M_ARENA_MAX = -8  # From malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_NO_WINDOW = (
    "The window cannot open, because there is no display or one of Qt's system libraries is "
    "missing. docs/troubleshooting.md lists them; `kinetrace recognize` needs no window."
)


def run_application(
    source: str | None, model: Path | None, options: SourceOptions, launch: Launch
) -> int:
    file = _file_named(source, options)
    if model and not model.is_file():
        ModelChoice(model).loaded()  # Raises the same message as every command
    _share_one_heap()
    application = start_qt()
    is_replay = bool(file) and not launch.plays_live
    workspace = memory.restore_workspace(
        SourceOptions() if is_replay else options, model, launch.project
    )
    try:
        window = open_window(workspace, source, options, launch)
    except KinetraceError:
        workspace.live.close()
        raise
    for number in stop_signals():
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.quit))
    if model or launch.is_kiosk:
        _quit_unless_it_loads(workspace.models, window)

    gc.freeze()  # What has been imported stays, so collecting need never look through it
    # This timer also gives Python its chance to see Ctrl-C.
    housekeeping = QTimer(window, interval=_HOUSEKEEPING_MS)
    housekeeping.timeout.connect(_collect_garbage)
    housekeeping.start()
    trimming = QTimer(window, interval=_TRIM_MS)
    trimming.timeout.connect(_give_memory_back)
    trimming.start()

    status = application.exec()
    if threading.active_count() > 1:
        # Everything is saved. What still runs is a driver that hangs or a kernel being compiled,
        # which would crash or hold up the interpreter's shutdown.
        workspace.settings.sync()
        os._exit(status)
    return status


def open_window(
    workspace: Workspace, source: str | None, options: SourceOptions, launch: Launch
) -> MainWindow | KioskWindow:
    if launch.is_kiosk and workspace.stored_problem:
        load_settings(workspace.project)  # Nobody is there to see that its zone is not in use
    if launch.uses_bundled_model:
        workspace.choose(ModelChoice(), keep=False)
    workspace.outputs.start(launch.switches or Switches())
    bound = workspace.outputs.bindings.labels
    workspace.tune(overridden(workspace.tuning, launch.changes, bound), keep=False)
    file = Path(source) if source and is_file_name(source) else None
    window: MainWindow | KioskWindow
    if launch.is_kiosk:
        workspace.live.open(source or workspace.stored.camera or None, wait=True, loop=launch.loops)
        window = KioskWindow(workspace, retries=not file)
        window.showFullScreen()
    else:
        window = MainWindow(workspace)
        if file:
            workspace.state_options(file, options, keep=False)
        if file and not launch.plays_live:
            workspace.open_in_replay(file)
        else:
            if source:
                workspace.live.open(source, loop=launch.loops)
            window.show_live(None)
        window.show()
    if "gestures" in launch.changes:
        _quit_if_a_label_is_unknown(workspace, launch, window)
    return window


def _quit_if_a_label_is_unknown(
    workspace: Workspace, launch: Launch, window: MainWindow | KioskWindow
) -> None:
    """Which model is in use is known only once the source is open."""

    def check() -> None:
        if model := workspace.live.model:
            workspace.live.status_changed.disconnect(check)
            try:
                check_labels(launch.changes, model)
            except KinetraceError as error:
                QTimer.singleShot(0, partial(_give_up, window, str(error)))

    workspace.live.status_changed.connect(check)


def _give_up(window: MainWindow | KioskWindow, message: str) -> None:
    print(message, file=sys.stderr, flush=True)
    window.quit(status=1)


def _file_named(source: str | None, options: SourceOptions) -> Path | None:
    if source is None or (source and not is_file_name(source)):
        return None
    if not (source and Path(source).exists()):
        open_source(source, options).close()  # Raises the same message as every command
    return Path(source)


def _quit_unless_it_loads(models: ModelChoice, window: MainWindow | KioskWindow) -> None:
    """Loading may have to compile, which the window must not wait for."""
    job = Job(lambda _: models.loaded(), window)
    job.failed.connect(lambda message: _give_up(window, message))
    job.start()


def _share_one_heap() -> None:
    """glibc gives each new thread a heap of its own, and keeps it: 25 MB a change of source."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def _give_memory_back() -> None:
    """glibc would keep what training once needed, which is over 100 MB."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def start_qt() -> QApplication:
    """The themed application. Where Qt would abort, this exits with a message."""
    complaints: list[str] = []

    def on_message(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(_NO_WINDOW, "Qt says:", *complaints, sep="\n", file=sys.stderr, flush=True)
            os._exit(1)
        complaints.append(f"  {text}")

    previous = qInstallMessageHandler(on_message)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(previous)
    application.setApplicationName("Kinetrace")
    theme.apply(application)
    cv2.setNumThreads(0)  # Our pictures are too small for its workers, which spin while they wait
    return application


def _collect_garbage() -> None:
    """Collect as the interpreter would: the oldest generation that is due."""
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0]:
        gc.collect(max(each for each in range(3) if counts[each] > thresholds[each]))
