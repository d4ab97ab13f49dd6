"""The process that a driver runs in, and the jobs that it does there.

It reads one pickled job from standard input, and pickles what the job yields to standard output.
It ends when standard input closes, which also happens when its parent dies.
"""

import faulthandler
import os
import pickle
import sys
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import BinaryIO, NamedTuple

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.cameras.driver import Device, Driver

OPEN_TIMEOUT_S = 30.0  # A webcam can take 20 s on Windows
RESTART_AFTER_S = 3.0  # Of silence from a camera that was running
CLOSE_TIMEOUT_S = 1.0
_PARENT_ACTS_WITHIN_S = 2.0


class Delivery(NamedTuple):
    """A frame from `device`. `number` counts the camera's frames, also those that were lost."""

    device: Device
    frame: Frame
    number: int


def find_devices(driver: Driver) -> Generator[list[Device]]:
    yield _find(driver)


def stream_frames(
    driver: Driver, index: int | None, name: str | None, mode: str, color: bool
) -> Generator[Delivery | None]:
    """Stream the camera with that `name` if given, else that `index` if given, else the first.

    None means that the driver is alive, and waits for the user.
    """
    devices = _find(driver)
    if name is not None:
        # Numbers shift when a camera is unplugged, and another one must not take its place.
        matches = sorted((d for d in devices if d.name == name), key=lambda d: d.index != index)
    else:
        matches = [device for device in devices if index in (None, device.index)]
        matches.sort(key=lambda device: bool(device.part_of))
    if not matches:
        raise KinetraceError(
            "It is not connected. Check its cable and power; `kinetrace devices` lists the cameras."
        )
    device, number = matches[0], 0
    try:
        with closing(driver.stream(device.index, mode, color)) as shots:
            for shot in shots:
                number += 1 + shot.missed if shot else 0
                yield Delivery(device, shot.frame, number) if shot else None
    except KinetraceError as error:
        raise KinetraceError(device.advice or str(error)) from error
    raise KinetraceError("It was unplugged. Check its cable and power.")


def _find(driver: Driver) -> list[Device]:
    try:
        return driver.find()
    except ImportError as error:
        raise KinetraceError(f"Its driver does not load ({error}). {driver.install}") from error


def main() -> None:
    # Drivers print, and on Windows a pending read of standard input blocks the loading of DLLs,
    # so both pipes move out of their reach.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _exit_unless_heard_from(OPEN_TIMEOUT_S)
    job = pickle.load(requests)
    dismissed = threading.Event()
    threading.Thread(target=_await_dismissal, args=(requests, dismissed), daemon=True).start()
    try:
        with closing(job()) as results:
            for result in results:
                if dismissed.is_set():
                    break
                _exit_unless_heard_from(OPEN_TIMEOUT_S if result is None else RESTART_AFTER_S)
                _send(result, replies)
    except KinetraceError as error:
        _send(error, replies)
    except Exception as error:
        _send(KinetraceError(f"Its driver failed ({error!r}). Plug it in again."), replies)
    finally:
        os._exit(0)  # Drivers hang and crash in their destructors


def _send(message: object, replies: BinaryIO) -> None:
    pickle.dump(message, replies, pickle.HIGHEST_PROTOCOL)
    replies.flush()


def _await_dismissal(requests: BinaryIO, dismissed: threading.Event) -> None:
    requests.read()
    dismissed.set()
    time.sleep(CLOSE_TIMEOUT_S)
    os._exit(0)


def _exit_unless_heard_from(timeout_s: float) -> None:
    """Arm a timer that needs no GIL, to end an orphan whose driver holds the GIL for ever."""
    faulthandler.dump_traceback_later(timeout_s + _PARENT_ACTS_WITHIN_S, exit=True, file=sys.stderr)
