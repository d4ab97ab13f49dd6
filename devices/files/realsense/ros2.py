"""A `.db3` file: ROS 2's SQLite bag, with the SDK's facts as `name=value;` text."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import numpy as np

from kinetrace.core.frame import Intrinsics
from kinetrace.core.limits import MAX_FILE_FRAMES
from kinetrace.devices.calibration import realsense_intrinsics
from kinetrace.devices.files.realsense.bag import (
    DEPTH_UNITS_TOPIC,
    IMAGE_TOPIC,
    MAX_MESSAGE_BYTES,
    Bag,
    ImageStream,
    Message,
)

SIGNATURE = b"SQLite format 3\0"
ZSTD_SIGNATURE = b"\x28\xb5\x2f\xfd"
ENCAPSULATION_BYTES = 4


class Ros2Bag(Bag):
    def __init__(self, path: Path) -> None:
        self._path = path
        self.streams = {}
        with self._database() as database:
            topics = dict(database.execute("SELECT name, id FROM topics").fetchall())

            def rows(columns: str, topic: str, limit: int = MAX_FILE_FRAMES + 1) -> sqlite3.Cursor:
                query = f"SELECT {columns} FROM messages WHERE topic_id = ? ORDER BY id LIMIT ?"
                return database.execute(query, (topics.get(topic), limit))

            for name in filter(DEPTH_UNITS_TOPIC.fullmatch, topics):
                for (data,) in rows("data", name, 1):
                    self.metres_per_unit = float(_message(data).text())
            for topic in filter(None, map(IMAGE_TOPIC.fullmatch, topics)):
                images = np.array(rows("id, timestamp", topic[0]).fetchall(), np.int64)
                if not len(images):
                    continue
                facts = (_facts(data) for (data,) in rows("data", f"{topic[1]}/image/metadata"))
                times = np.array([float(one.get("timestamp", "nan")) / 1e3 for one in facts])
                if len(times) != len(images) or not (np.abs(times) < 1e12).all():
                    times = images[:, 1] / 1e9  # When they were stored, not when they were taken
                self.streams[topic[2]] = ImageStream(times, images[:, :1], bool(topic[3]))
                if topic[2] == "Depth":
                    for (data,) in rows("data", f"{topic[1]}/camera_info", 1):
                        self.lens = _lens(_facts(data))

    @contextmanager
    def messages(self) -> Iterator[Callable[[np.ndarray], Message]]:
        with self._database() as database:
            query = "SELECT data FROM messages WHERE id = ?"
            yield lambda place: _message(database.execute(query, place.tolist()).fetchone()[0])

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        # With an empty authority, as SQLite refuses a network path's server in that place.
        name = os.fsencode(self._path.absolute().as_posix().removeprefix("/"))
        address = f"file:///{quote(name, safe='/:')}?mode=ro"
        try:
            with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_MESSAGE_BYTES)
                yield database
        except (sqlite3.Error, TypeError, KeyError, OverflowError) as error:
            raise ValueError(f"it does not read as a RealSense recording ({error})") from error


def unzstd(data: bytes | memoryview) -> bytes:
    unpacker = zstd.ZstdDecompressor()
    try:
        message = unpacker.decompress(data, MAX_MESSAGE_BYTES)
    except zstd.ZstdError as error:
        raise ValueError("a message does not unpack") from error
    if not unpacker.eof:
        raise ValueError("a message is cut short, or larger than any frame")
    return message


def _message(data: bytes) -> Message:
    if data[:4] == ZSTD_SIGNATURE:  # Earlier SDKs compress whole messages.
        data = unzstd(data)
    return Message(memoryview(data)[ENCAPSULATION_BYTES:], is_aligned=True)


def _facts(data: bytes) -> dict[str, str]:
    return dict(re.findall(r"(?:^|;)([^=;]+)=([^;]*)", _message(data).text()))


def _lens(facts: dict[str, str]) -> Intrinsics:
    fx, fy, cx, cy = (float(facts[name]) for name in ("fx", "fy", "ppx", "ppy"))
    pinhole = (int(facts["width"]), int(facts["height"]), fx, fy, cx, cy)
    return realsense_intrinsics(pinhole, facts["model"], map(float, facts["coeffs"].split(",")))
