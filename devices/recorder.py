"""The recorder: takes frames from any thread, and writes them to a new file on its own."""

import errno
import logging
import os
import shutil
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices.poses import TABLE_SUFFIX, is_pose_path
from kinetrace.devices.poses.rows import ROW
from kinetrace.devices.poses.writers import JournalWriter, TableWriter
from kinetrace.devices.source import Source

if TYPE_CHECKING:
    from kinetrace.devices.recording_writer import RecordingWriter

QUEUE_BYTES = 256 * 1024**2  # Over two seconds of 640x576 depth with 720p colour
RESERVE_BYTES = 64 * 1024**2  # Left free, for the index, the labels and everybody else
SYNC_INTERVAL_S = 1.0


class Recorder:
    """Records to `path`, which must not exist. Raises KinetraceError if it cannot be created.

    A `.pose.npz` or `.csv` file takes frames of landmarks (see `pose_frame`), and never a picture.
    A later failure stops the recording, keeps what was written and sets `error`; nothing raises.

    is_simulated: set it before the first frame, and the file says so.
    started: the wall-clock time of the first frame, which the file stores.
    frames_written, frames_dropped: counts so far. The file stores the second too.
    start_time: the source's time at the file's 0; None before the first frame.
    duration_s: the file's time of the last frame written.
    error: why the recording stopped early, as a message for the user; or None.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.is_simulated = False
        self.started: datetime | None = None
        self._knows_start = False
        self.frames_written = 0
        self.frames_dropped = 0
        self.start_time: float | None = None
        self.duration_s = 0.0
        self.error: str | None = None
        self._queue: deque[Frame] = deque()
        self._queued_bytes = 0
        self._closing = False
        self._changed = threading.Condition()
        self._finished = threading.Event()
        self._writer: RecordingWriter | JournalWriter | TableWriter | None = None
        try:
            self._check_free_space()
            self._file = self.path.open("x+b", buffering=0)
        except FileExistsError:
            raise KinetraceError(
                f"{self.path} already exists, and is never overwritten. Choose another name."
            ) from None
        except OSError as error:
            raise KinetraceError(
                f"Cannot record to {self.path}: {error.strerror}. Choose another place."
            ) from error
        # Forcing data to the disk can take long, so it does not hold up the encoding.
        self._syncing = threading.Thread(target=self._sync, name="recorder-sync", daemon=True)
        self._syncing.start()
        self._writing = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._writing.start()

    def copy_from(self, source: Source) -> None:
        """Call as the first frame is due. A file's copy started when the file did, not now."""
        self.is_simulated, self._knows_start = source.is_simulated, True
        self.started = _now() if source.is_live else source.started

    def write(self, frame: Frame) -> None:
        """Record a frame, waiting for room in the queue. For sources that can wait."""
        with self._changed:
            self._changed.wait_for(lambda: self._closing or self._queued_bytes < QUEUE_BYTES)
            self.offer(frame)

    def offer(self, frame: Frame, missed_before: int = 0) -> None:
        """Record a frame, or count it as dropped if the queue is full. For cameras.

        `missed_before` is how many frames the camera itself lost since the one before.
        """
        with self._changed:
            if self._closing:
                return
            if self.start_time is None:
                self.start_time = frame.time
                self.started = self.started if self._knows_start else _now()
            else:
                self.frames_dropped += missed_before
            if self._queued_bytes >= QUEUE_BYTES:
                self.frames_dropped += 1
                return
            self._queue.append(frame)
            self._queued_bytes += _size_in_bytes(frame)
            self._changed.notify_all()

    def close(self) -> None:
        """Write what is queued and finish the file. A file without a frame is removed."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._writing.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self) -> None:
        with self._stopping_on_failure():
            self._write_queue()
        if self._writer:
            with self._stopping_on_failure():
                self._writer.finish()
            with self._stopping_on_failure():
                self._writer.store_dropped(self.frames_dropped)
        self._finished.set()
        self._syncing.join()
        with self._stopping_on_failure(), self._file:
            os.fsync(self._file.fileno())
        if not self.frames_written:
            with self._stopping_on_failure():
                self.path.unlink()
        elif isinstance(self._writer, JournalWriter):
            with self._stopping_on_failure():
                self._writer.pack(self.path)
        self._queue.clear()

    def _new_writer(self, first: Frame) -> RecordingWriter | JournalWriter | TableWriter:
        if is_pose_path(self.path):
            return JournalWriter(self._file, first, self.is_simulated, self.started)
        if self.path.suffix.lower() == TABLE_SUFFIX:
            return TableWriter(self._file, first)
        # PyAV loads here, so that showing a camera does not wait for it.
        from kinetrace.devices.recording_writer import RecordingWriter

        return RecordingWriter(self._file, first, self.is_simulated, self.started)

    def _write_queue(self) -> None:
        first = None
        time_ms = -1
        stored_drops = 0
        while frame := self._next_frame():
            if first is None or self._writer is None:
                first, self._writer = frame, self._new_writer(frame)
            if _depth_layout(frame) != _depth_layout(first):
                raise KinetraceError("the depth changed its size or lens. Start a new recording")
            self._check_free_space()
            elapsed_ms = (frame.time - first.time) * 1000
            time_ms = round(elapsed_ms) if elapsed_ms > time_ms + 1 else time_ms + 1
            self._writer.write(frame, time_ms)
            self.frames_written += 1
            self.duration_s = time_ms / 1000
            if stored_drops != self.frames_dropped:
                stored_drops = self.frames_dropped
                self._writer.store_dropped(stored_drops)

    def _next_frame(self) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._closing)
            if self.error or not self._queue:
                return None
            frame = self._queue.popleft()
            self._queued_bytes -= _size_in_bytes(frame)
            self._changed.notify_all()
            return frame

    def _sync(self) -> None:
        with self._stopping_on_failure():
            while not self._finished.wait(SYNC_INTERVAL_S):
                os.fsync(self._file.fileno())

    def _check_free_space(self) -> None:
        if shutil.disk_usage(self.path.absolute().parent).free < RESERVE_BYTES:
            raise OSError(errno.ENOSPC, "the disk is nearly full")

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        try:
            yield
            return
        except KinetraceError as error:
            cause = str(error)
        except OSError as error:
            cause = f"{error.strerror}. Free some space, or record to another disk"
        except Exception as error:  # A dead thread would leave `write` waiting for ever
            if not self.error:  # After one failure, finishing the file is bound to fail too
                logging.getLogger(__name__).exception("Recording failed")
            cause = repr(error)
        with self._changed:
            kept = "The frames until then are saved." if self.frames_written else ""
            self.error = self.error or f"Recording to {self.path} stopped: {cause}. {kept}".strip()
            self._closing = True
            self._changed.notify_all()


def _now() -> datetime:
    return datetime.now().astimezone()


def _size_in_bytes(frame: Frame) -> int:
    if frame.poses:
        return (len(frame.poses.people) + 1) * ROW.itemsize
    return sum(image.nbytes for image in (frame.depth, frame.color) if image is not None)


def _depth_layout(frame: Frame) -> object:
    return None if frame.depth is None else (frame.depth.shape, frame.intrinsics)
