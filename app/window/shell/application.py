"""The process around the window: starting Qt, Ctrl-C, garbage collection and leaving."""

import ctypes
import gc
import os
import platform
import signal
import sys
import threading
from pathlib import Path

import cv2
from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from kinetrace.app.window import theme
from kinetrace.app.window.jobs import Job
from kinetrace.app.window.models import ModelChoice
from kinetrace.app.window.shell import memory
from kinetrace.app.window.shell.main_window import MainWindow
from kinetrace.devices import open_source
from kinetrace.devices.cameras import parse_camera_name
from kinetrace.devices.opening import simulated_performers
from kinetrace.devices.source import SourceOptions

_HOUSEKEEPING_MS = 200
_TRIM_MS = 5000
_M_ARENA_MAX = -8  # From malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_NO_WINDOW = (
    "The window cannot open, because there is no display or one of Qt's system libraries is "
    "missing. docs/troubleshooting.md lists them; `kinetrace recognize` needs no window."
)


def run_application(source: str | None, model: Path | None, options: SourceOptions) -> int:
    file = _file_named(source, options)
    if model and not model.is_file():
        ModelChoice(model).loaded()  # Raises the same message as every command
    _share_one_heap()
    application = start_qt()
    workspace = memory.restore_workspace(SourceOptions() if file else options, model)
    workspace.outputs.load_project()
    window = MainWindow(workspace)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.quit))
    if model:
        _quit_unless_it_loads(workspace.models, window)
    if file:
        workspace.state_options(file, options, keep=False)
        workspace.open_in_replay(file)
    else:
        window.show_live(source)
    window.show()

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


def _file_named(source: str | None, options: SourceOptions) -> Path | None:
    if source is None or simulated_performers(source) is not None or parse_camera_name(source):
        return None
    if not (source and Path(source).exists()):
        open_source(source, options).close()  # Raises the same message as every command
    return Path(source)


def _quit_unless_it_loads(models: ModelChoice, window: MainWindow) -> None:
    """Loading may have to compile, which the window must not wait for."""

    def give_up(message: str) -> None:
        print(message, file=sys.stderr, flush=True)
        window.quit(status=1)

    job = Job(lambda _: models.loaded(), window)
    job.failed.connect(give_up)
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
