"""What goes into a representation, and what comes out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kinetrace.core.landmarks import Landmarks
from kinetrace.core.people import Person
from kinetrace.core.representation.landmarks import layout
from kinetrace.core.representation.landmarks.poses import resampled
from kinetrace.core.representation.motion.gradients import CELLS, FACES
from kinetrace.core.representation.motion.history import empty_history
from kinetrace.core.representation.motion.placement import GRID
from kinetrace.core.timing import SAMPLE_S

REST_ENERGY = 0.05
_NO_VIEWS = np.zeros((3, GRID, GRID), np.float32)
_NO_HISTOGRAM = np.zeros(3 * CELLS * CELLS * FACES, np.float32)
_NO_AGES = empty_history()


@dataclass(frozen=True, slots=True)
class Observation:
    """All that the representations need of a `Person`, which has the fields' meanings."""

    time: float
    points_mm: np.ndarray
    spacing_mm: float
    legs_visible: bool
    landmarks: Landmarks | None = None
    centre_px: tuple[float, float] = (0.0, 0.0)
    track: int = 0

    @classmethod
    def of(cls, person: Person, time: float) -> Self:
        return cls(
            time,
            person.points_mm,
            person.spacing_mm,
            person.legs_visible,
            person.landmarks,
            person.centre_px,
            person.track,
        )


@dataclass(frozen=True, slots=True)
class Sample:
    """One moment, centred on the body.

    energy: 0 when still, about 1 in a brisk arm gesture.
    views, views_before: float32 (3, 64, 64), this moment and the one before in the same cube.
    histogram: the flat HOG3D of the change between them.
    ages_s: float32 (3, 64, 64), the motion history's projections as seconds since each cell moved.
    pose: from the landmarks, if there are any; see landmarks/layout.py.
    """

    time: float
    energy: float
    views: np.ndarray
    views_before: np.ndarray
    histogram: np.ndarray
    ages_s: np.ndarray
    pose: np.ndarray | None = None

    @classmethod
    def without_motion(cls, time: float, energy: float, pose: np.ndarray) -> Self:
        """Of a landmark file, which has no picture to make a motion history from."""
        return cls(time, energy, _NO_VIEWS, _NO_VIEWS, _NO_HISTOGRAM, _NO_AGES, pose)

    @property
    def has_motion(self) -> bool:
        return self.views is not _NO_VIEWS


@dataclass(frozen=True, slots=True)
class SampleRun:
    """Samples in a row, with what kernels read of them as arrays. Slicing it copies no array."""

    samples: Sequence[Sample]
    times: np.ndarray
    energy: np.ndarray
    histograms: np.ndarray

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> Self:
        return cls(
            samples,
            np.array([sample.time for sample in samples]),
            np.array([sample.energy for sample in samples]),
            np.array([sample.histogram for sample in samples]),
        )

    def __getitem__(self, part: slice) -> SampleRun:
        return SampleRun(
            self.samples[part], self.times[part], self.energy[part], self.histograms[part]
        )


def even_poses(samples: Iterable[Sample]) -> np.ndarray:
    """Poses at exactly 15 a second, from the first sample to the last."""
    posed = [sample for sample in samples if sample.pose is not None]
    if not posed:
        return np.zeros((0, layout.SIZE), np.float32)
    times = np.array([sample.time for sample in posed])
    count = round((times[-1] - times[0]) / SAMPLE_S) + 1
    return _evenly(times, np.array([sample.pose for sample in posed]), count)


class RecentPoses:
    """The latest poses of a stream, kept in one array."""

    def __init__(self, most: int) -> None:
        self._times = np.empty(2 * most)
        self._poses = np.empty((2 * most, layout.SIZE), np.float32)
        self._most, self._end = most, 0

    def clear(self) -> None:
        self._end = 0

    def add(self, time: float, pose: np.ndarray) -> None:
        if self._end == len(self._times):
            most = self._end = self._most
            self._times[:most], self._poses[:most] = self._times[most:], self._poses[most:]
        self._times[self._end], self._poses[self._end] = time, pose
        self._end += 1

    def even(self, count: int) -> np.ndarray:
        """So many at exactly 15 a second, up to the latest. There must be one."""
        kept = slice(max(self._end - self._most, 0), self._end)
        return _evenly(self._times[kept], self._poses[kept], count)


def _evenly(times: np.ndarray, poses: np.ndarray, count: int) -> np.ndarray:
    return resampled(times, poses, times[-1] + np.arange(1 - count, 1) * SAMPLE_S)
