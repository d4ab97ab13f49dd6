"""What cameras, files and the simulated performer have in common."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.timing import due_indices


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """What the user states because a file does not. None leaves the choice to the format.

    depth_scale: millimetres a unit.
    focal: the depth lens's focal length in pixels.
    is_depth: an 8-bit video holds depth, not a picture.
    color: false skips decoding the colour beside a depth stream.
    """

    depth_scale: float | None = None
    focal: float | None = None
    fps: float | None = None
    mirrored: bool | None = None
    is_depth: bool = False
    color: bool = True

    def __post_init__(self) -> None:
        for flag, value, least, most, meaning in (
            ("--depth-scale", self.depth_scale, 1e-6, 1e4, "millimetres a unit"),
            ("--focal", self.focal, 10, 1e5, "pixels"),
            ("--fps", self.fps, 0.1, 1000, "frames a second"),
        ):
            if value is not None and not least <= value <= most:
                raise KinetraceError(
                    f"{flag} cannot be {value:g}. Give it in {meaning}, from {least:g} to {most:g}."
                )


class Source(ABC):
    """A stream of frames, used from one thread at a time. Iterating a live one never ends.

    is_poses: its frames have landmarks in place of pictures.
    started: when a file's first frame was taken, if it says.
    notices: sentences for the user, each naming the source. Reading may add more, and any thread
        may look at them.
    """

    name: str
    modality: Modality
    is_live: bool = False
    is_simulated: bool = False
    is_poses: bool = False
    started: datetime | None = None
    notices: tuple[str, ...] = ()

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    def close(self) -> None:  # noqa: B027 - many sources hold nothing open
        """Release the file or the camera."""

    def notify(self, notice: str) -> None:
        """Add a notice. It is also logged, which by default prints it on standard error."""
        if notice not in self.notices:
            self.notices += (notice,)
            logging.getLogger(__name__).warning(notice)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class FileSource(Source):
    """A source whose frames can be read in any order."""

    @property
    @abstractmethod
    def times(self) -> np.ndarray:
        """Every frame's time in seconds, rising from 0."""

    @abstractmethod
    def frames_from(self, index: int) -> Iterator[Frame]:
        """The frames from `times[index]` to the end, but for those that a video has lost."""

    def frames_at(self, indices: Iterable[int]) -> Iterator[Frame]:
        """Only these frames, in rising order. A format decodes no others unless it has to."""
        wanted = set(self.times[list(indices)].tolist())
        return (frame for frame in self if frame.time in wanted)

    def sampled(self, until_s: float = math.inf) -> Iterator[Frame]:
        """The frames that recognition looks at, about 15 a second, and the last one."""
        return self.frames_at(due_indices(self.times[self.times <= until_s].tolist()))

    def check(self) -> None:
        """Add to `notices` whatever damage can be found without decoding."""

    def details(self) -> dict[str, str]:
        """What there is to say about the file, as headings and their text."""
        details = {"Frames": str(len(self.times)), "Duration": f"{self.times[-1]:.2f} s"}
        if len(self.times) > 1:
            details["Rate"] = f"{(len(self.times) - 1) / self.times[-1]:.1f} frames a second"
        if self.started:
            details["Started"] = self.started.isoformat(timespec="milliseconds")
        return details

    def __iter__(self) -> Iterator[Frame]:
        return self.frames_from(0)
