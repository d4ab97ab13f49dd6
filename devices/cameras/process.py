"""The parent's end of a driver's process, which can hang or crash without harming us."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.cameras.child import CLOSE_TIMEOUT_S

# Not multiprocessing, whose start-up on Windows runs the user's script a second time.
_COMMAND = ("-P", "-c", "from kinetrace.devices.cameras.child import main; main()")
_PIPE_BYTES = 1024**2  # On Linux; with the usual 64 kB a frame waits for the GIL fifty times
_LAST_WORDS_BYTES = 300


class DriverProcess[Result]:
    """Runs a picklable job in a child process, keeping its newest `backlog` results."""

    def __init__(self, job: Callable[[], Generator[Result]], backlog: int = 1) -> None:
        self._results: deque[tuple[Result, float]] = deque(maxlen=backlog)
        self._failure: KinetraceError | None = None
        self._changed = threading.Condition()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by the listening thread
        self._process = subprocess.Popen(
            [sys.executable, *_COMMAND],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            pipesize=_PIPE_BYTES,
            # Ctrl-C is for the parent, which then closes the camera in good order.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin
        self._requests = self._process.stdin
        with suppress(OSError):  # A child that is dead already is reported by `receive`
            self._requests.write(pickle.dumps(job))
            self._requests.flush()
        self._listening = threading.Thread(target=self._listen, name="driver", daemon=True)
        self._listening.start()

    def receive(self, timeout_s: float) -> tuple[Result, float] | None:
        """The next result and the `time.perf_counter()` of its arrival, or None after the timeout.

        Raises KinetraceError once the job has failed or the process has gone.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._results or self._failure, timeout_s)
            if self._results:
                return self._results.popleft()
            if self._failure:
                raise self._failure
            return None

    def close(self) -> None:
        """Give the driver a moment to release its camera, then end it by force."""
        with suppress(OSError):
            self._requests.close()
        self._listening.join(CLOSE_TIMEOUT_S)
        self._process.kill()
        self._listening.join(CLOSE_TIMEOUT_S)

    def _listen(self) -> None:
        assert self._process.stdout
        cause = "Its driver crashed. Plug it in again."
        with self._process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while not isinstance(message := pickle.load(replies), KinetraceError):
                with self._changed:
                    self._results.append((message, time.perf_counter()))
                    self._changed.notify_all()
            cause = str(message)
        with self._log:
            self._log.seek(max(self._log.seek(0, os.SEEK_END) - _LAST_WORDS_BYTES, 0))
            lines = self._log.read().decode(errors="replace").strip().splitlines()
        with self._changed:
            self._failure = KinetraceError(
                cause + (f"\nThe driver said: {lines[-1]}" if lines else "")
            )
            self._changed.notify_all()
        self._process.wait()
