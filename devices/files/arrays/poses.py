"""A landmark file as a source. Its frames have people's landmarks, and no picture."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import NPZ_DAMAGE
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.landmarks import Landmarks, Poses
from kinetrace.core.limits import MAX_CLIP_BYTES
from kinetrace.devices.files.reader import HEAD_BYTES, check_extent, read_head, reading, rising
from kinetrace.devices.poses.rows import (
    FORMAT_VERSION,
    JOURNAL_SIGNATURE,
    OPTIONAL,
    ROW,
    is_pose_path,
    mirrored,
)
from kinetrace.devices.source import FileSource, SourceOptions

ZIP_SIGNATURE = b"PK\x03\x04"
FACTS = ("version", "size", "started", "simulated")
SLOWEST_STEP_S = 5.0  # Frames that are usually further apart are timed in another unit.
LARGEST_SHARE = 3.0  # MediaPipe's own coordinates run from 0 to 1, and a little outside.
LATE_START_S, CLOCK_TIME_S = 0.25, 1e6  # Between these, rows seem to be missing at the start.
SAMPLED_ROWS = 1000
FARTHEST_PX = 1e6

type Arrays = dict[str, np.ndarray]


class PoseFile(FileSource):
    modality = Modality.COLOR
    is_poses = True

    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        if head.startswith(JOURNAL_SIGNATURE) or (head and is_pose_path(path)):
            return True
        if head.startswith(ZIP_SIGNATURE):
            with suppress(*NPZ_DAMAGE), zipfile.ZipFile(path) as archive:
                return {"time.npy", "body.npy"} <= set(archive.namelist())
        return False

    def __init__(self, path: Path, options: SourceOptions) -> None:
        self.path, self.name, self.options = path, str(path), options
        with reading(path):
            self._is_journal = read_head(path).startswith(JOURNAL_SIGNATURE)
            try:
                arrays = self._load_journal() if self._is_journal else self._load_archive()
            except NPZ_DAMAGE as error:
                raise ValueError("it is not a whole .npz file of plain arrays") from error
        self._read_facts(arrays)
        self._check_shapes(arrays)
        self._arrays = {name: arrays[name] for name in ("body", *OPTIONAL) if name in arrays}
        self._index(arrays["time"].astype(float), arrays.get("person"))
        self._check_units()

    @property
    def times(self) -> np.ndarray:
        return self._times

    def frames_from(self, index: int) -> Iterator[Frame]:
        return self.frames_at(range(max(int(index), 0), len(self._times)))

    def frames_at(self, indices: Iterable[int]) -> Iterator[Frame]:
        for index in indices:
            rows = self._order[self._starts[index] : self._starts[index + 1]]
            found = ((int(self._people[row]), self._landmarks(row)) for row in rows)
            people = {number: marks for number, marks in found if marks is not None}
            yield Frame(float(self._times[index]), poses=Poses(self._size, people))

    def details(self) -> dict[str, str]:
        is_found = np.isfinite(self._arrays["body"][:, :, 0]).any(axis=1)
        frames = np.logical_or.reduceat(is_found[self._order], self._starts[:-1])
        count = len(np.unique(self._people[is_found]))
        details = {
            "Format": f"Landmarks{' of the simulated performer' * self.is_simulated}, no pictures",
            **super().details(),
            "Picture": "{}x{}".format(*self._size),
            "Holds": ", ".join(self._arrays),
            "Followed": f"{count}, in {frames.mean():.0%} of frames",
            "Mirrored": "yes, flipped on reading" if self.options.mirrored else "no",
        }
        unfinished = {"Finished": "no, read as far as it goes. `kinetrace track` finishes a copy"}
        return details | unfinished if self._is_journal else details

    def _load_archive(self) -> Arrays:
        with zipfile.ZipFile(self.path) as archive:
            self._check_size(sum(member.file_size for member in archive.infolist()))
        with np.load(self.path, allow_pickle=False) as stored:
            known = (name for name in (*FACTS, *(ROW.names or ())) if name in stored)
            return {name: np.asarray(stored[name]) for name in known}

    def _load_journal(self) -> Arrays:
        self._check_size(self.path.stat().st_size)
        with self.path.open("rb") as file:
            file.seek(len(JOURNAL_SIGNATURE))
            facts, data = json.loads(file.readline(HEAD_BYTES)), file.read()
        rows = np.frombuffer(data, ROW, len(data) // ROW.itemsize)
        # A power cut may leave zeros where the last rows were to go.
        rows = rows[: len(np.trim_zeros(rows["time"], "b")) or 1]
        arrays = {name: np.asarray(facts[name]) for name in FACTS if name in facts}
        return arrays | {name: rows[name] for name in ROW.names or ()}

    def _check_size(self, size_bytes: int) -> None:
        if size_bytes > MAX_CLIP_BYTES:
            raise self._refusal(
                f"unpacks to more than {MAX_CLIP_BYTES >> 30} GB, which is the limit"
            )

    def _read_facts(self, arrays: Arrays) -> None:
        version = arrays.get("version", np.array(FORMAT_VERSION))
        if version.size != 1 or version.dtype.kind not in "uif":
            raise self._refusal("has a `version` that is not a number")
        if version.item() > FORMAT_VERSION:
            raise KinetraceError(
                f"{self.path} has landmarks of format {version.item()}, from a newer Kinetrace. "
                f"This one reads up to format {FORMAT_VERSION}. Update Kinetrace to open it."
            )
        if missing := [name for name in ("time", "body", "size") if name not in arrays]:
            raise self._refusal(f"has no array `{missing[0]}`")
        size = arrays["size"].ravel()
        if (
            len(size) != 2
            or size.dtype.kind not in "uif"
            or not (np.isfinite(size) & (size >= 1)).all()
        ):
            raise self._refusal("has a `size` that is not a picture's width and height")
        self._size = (int(size[0]), int(size[1]))
        self.is_simulated = str(arrays.get("simulated")) == "True"
        with suppress(ValueError):
            self.started = datetime.fromisoformat(str(arrays.get("started")))

    def _check_shapes(self, arrays: Arrays) -> None:
        count = arrays["time"].size
        for name in filter(arrays.__contains__, ROW.names or ()):
            array, shape = arrays[name], (count, *ROW[name].shape)
            if array.shape != shape or array.dtype.kind not in "uif":
                raise self._refusal(
                    f"has `{name}` as {array.dtype} of {array.shape}, not numbers of {shape}"
                )
        check_extent(self.path, *self._size, count)

    def _index(self, times: np.ndarray, people: np.ndarray | None) -> None:
        """Gather the rows into frames. Without people's numbers, each row is a frame."""
        if not ((np.abs(times) < 1e18).all() and (people is None or np.isfinite(people).all())):
            raise self._refusal("has a `time` or a `person` that is not a number")
        self._people = np.ones(len(times), int) if people is None else people.astype(int)
        self._order = np.arange(len(times)) if people is None else np.lexsort((people, times))
        times = times[self._order]
        is_first = np.r_[True, (np.diff(times) > 0) | (people is None)]
        if (~is_first[1:] & (np.diff(self._people[self._order]) == 0)).any():
            raise self._refusal("has two rows for one person at one time")
        self._starts = np.r_[np.flatnonzero(is_first), len(times)]
        fps = self.options.fps
        self._times = rising(np.arange(is_first.sum()) / fps if fps else times[is_first])
        if LATE_START_S < times[0] < CLOCK_TIME_S and not fps:
            self.notify(
                f"{self.path} starts at {times[0]:.2f} s. Its labels and events count from there, "
                "as 0. To keep its own times, begin it with a row of NaN at 0."
            )

    def _check_units(self) -> None:
        if len(self._times) > 2 and not self.options.fps:
            step = np.median(np.diff(self._times))
            if step > SLOWEST_STEP_S:
                raise self._refusal(f"has frames {step:g} apart, so its `time` is not in seconds")
        body = self._arrays["body"]
        spread = np.abs(body[:: len(body) // SAMPLED_ROWS + 1, :, :2])
        spread = spread[spread > 0]
        if len(spread) and np.percentile(spread, 90) < LARGEST_SHARE:
            raise self._refusal(
                "has `body` from 0 to 1. Multiply x and z by the width, and y by the height"
            )

    def _landmarks(self, row: int) -> Landmarks | None:
        with np.errstate(over="ignore"):
            found = {name: array[row].astype(np.float32) for name, array in self._arrays.items()}
        for values in found.values():
            values[~(np.abs(values) < FARTHEST_PX)] = np.nan
        body = found["body"]
        is_known = np.isfinite(body[:, :2]).all(axis=1)
        if not body[is_known, :2].any():  # Some programs write zeros for nobody.
            return None
        body[:, 3] = np.where(is_known, np.nan_to_num(body[:, 3], nan=1).clip(0, 1), 0)
        known = (name for name in OPTIONAL if name in found and np.isfinite(found[name]).any())
        landmarks = Landmarks(body, **{OPTIONAL[name]: found[name] for name in known})
        return mirrored(landmarks, self._size[0]) if self.options.mirrored else landmarks

    def _refusal(self, fault: str) -> KinetraceError:
        return KinetraceError(
            f"{self.path} {fault}. A landmark file has `time` (T,) in seconds, `body` (T, 33, 4) "
            "as x, y, z in pixels and visibility, and `size` as the picture's width and height."
        )
