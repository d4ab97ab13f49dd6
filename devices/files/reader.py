"""What all file formats share: the user's options, the limits, and one way of failing."""

import stat
from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import ColorCamera, Frame, Intrinsics, Modality
from kinetrace.core.limits import MAX_FILE_FRAMES, MAX_FRAME_SIDE_PX, MAX_TEXT_BYTES
from kinetrace.devices.calibration import (
    mirror_color_camera,
    mirror_lens,
    to_millimetres,
    usual_lens,
)
from kinetrace.devices.source import FileSource, SourceOptions

# Frames as the file stores them: the number, depth in its own units and type, and RGB colour.
type Pictures = Generator[tuple[int, np.ndarray | None, np.ndarray | None]]

SHORTEST_STEP_S = 1e-4
USUAL_FPS = 30.0
PAIRED_WITHIN_S = 0.1  # Colour further from a depth frame than this is not shown beside it
HEAD_BYTES = 512
MOST_DAMAGED_PLACES = 30  # Each costs a seek


@dataclass(frozen=True, slots=True)
class Layout:
    """What a file says of itself, or is known of its format, before the user's options apply.

    size: width and height of the depth, or else of the colour.
    times: seconds from any origin, one for each frame.
    mm_per_unit: None for depth without a metric scale.
    lens: None for a centred one of `usual_focal_px`, or else the usual one for its size.
    is_grey: of pictures with 8 bits, which may be depth if it is true. None for any others.
    """

    kind: str
    size: tuple[int, int]
    times: np.ndarray
    has_depth: bool = True
    has_color: bool = False
    mm_per_unit: float | None = 1.0
    lens: Intrinsics | None = None
    usual_focal_px: float | None = None
    mirrored: bool = False
    is_grey: bool | None = None
    color_camera: ColorCamera | None = None


class Reader(FileSource):
    """A file format. It says what it recognises, describes a file and yields its pictures."""

    def __init__(self, path: Path, options: SourceOptions) -> None:
        self.path, self.name, self.options = path, str(path), options
        with reading(path):
            self.layout = layout = self._describe()
        check_extent(path, *layout.size, frames=len(layout.times))
        stated_times = layout.times
        if options.fps:
            stated_times = np.arange(len(layout.times)) / options.fps
        self._times = rising(stated_times)
        self._mirrored = layout.mirrored if options.mirrored is None else options.mirrored
        self._mm_per_unit = options.depth_scale or layout.mm_per_unit
        self._lens = self._choose_lens() if layout.has_depth and self._mm_per_unit else None
        camera = layout.color_camera if layout.has_color and self._lens else None
        self._color_camera = mirror_color_camera(camera) if camera and self._mirrored else camera
        depth_modality = Modality.DEPTH if self._lens else Modality.RELATIVE_DEPTH
        self.modality = depth_modality if layout.has_depth else Modality.COLOR
        if layout.is_grey is False and layout.has_depth:
            self.notify(
                f"{path} has colours, but --depth reads it as grey, where darker is nearer."
            )
        elif layout.is_grey and not layout.has_depth:
            self.notify(
                f"{path} is a grey video, and is being read as colour. "
                "If it holds depth, say so with --depth."
            )

    @staticmethod
    @abstractmethod
    def recognises(path: Path, head: bytes) -> bool:
        """Whether this is the format of a file that starts with `head`, or of a folder (b"")."""

    @abstractmethod
    def _describe(self) -> Layout:
        """Look at `self.path`, and keep what `_pictures_at` needs."""

    @abstractmethod
    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        """The stored frames with these rising numbers. Several calls may be under way at once."""

    @property
    def times(self) -> np.ndarray:
        return self._times

    def frames_from(self, index: int) -> Iterator[Frame]:
        numbers = np.arange(max(int(index), 0), len(self._times))
        return (frame for _, frame in self._numbered_frames(numbers))

    def __iter__(self) -> Iterator[Frame]:
        return self.frames_at(range(len(self._times)))

    def frames_at(self, indices: Iterable[int]) -> Iterator[Frame]:
        """Frames after one that cannot be read are still given. The error comes at the end."""
        numbers, has_gone_on = np.fromiter(indices, np.int64), False
        errors: list[KinetraceError] = []
        while len(errors) < MOST_DAMAGED_PLACES:
            reached = -1
            try:
                for number, frame in self._numbered_frames(numbers):
                    reached, has_gone_on = number, bool(errors)
                    yield frame
                break
            except KinetraceError as error:
                errors.append(error)
                numbers = numbers[numbers > reached][1:]
        if has_gone_on:
            raise KinetraceError(f"{errors[0]} Or keep its whole frames with `kinetrace record`.")
        if errors:
            raise errors[0]

    def _numbered_frames(self, numbers: np.ndarray) -> Iterator[tuple[int, Frame]]:
        if not len(numbers):
            return
        with reading(self.path), closing(self._pictures_at(numbers)) as pictures:
            for number, depth, color in pictures:
                yield number, self._frame(float(self._times[number]), depth, color)

    def details(self) -> dict[str, str]:
        details = {"Format": self.layout.kind, **super().details()}
        size = "{}x{}".format(*self.layout.size)
        if not self.layout.has_depth:
            details["Colour"] = size
        else:
            scale = f"{self._mm_per_unit:g} mm a unit" if self._lens else "no metric scale"
            details["Depth"] = f"{size}, {scale}"
            details["Colour"] = "yes" if self.layout.has_color else "none"
        if lens := self._lens:
            origin = "as recorded" if self.layout.lens else "assumed"
            details["Lens"] = f"{_in_words(lens)} ({'as given' if self.options.focal else origin})"
        if camera := self._color_camera:
            lens = camera.intrinsics
            details["Colour lens"] = f"{_in_words(lens)} at {lens.width}x{lens.height}"
            details["Colour camera"] = _place_in_words(camera)
        details["Mirrored"] = "yes, flipped on reading" if self._mirrored else "no"
        return details

    def _choose_lens(self) -> Intrinsics:
        lens = self.layout.lens or usual_lens(*self.layout.size, self.layout.usual_focal_px)
        if focal := self.options.focal:
            lens = replace(lens, fx=focal, fy=focal)
        numbers = (lens.fx, lens.fy, lens.cx, lens.cy, *lens.distortion)
        fits = (lens.width, lens.height) == self.layout.size and min(lens.fx, lens.fy) > 0
        if not (fits and np.isfinite(numbers).all()):
            raise damaged(self.path, "its calibration does not fit its pictures")
        return mirror_lens(lens) if self._mirrored else lens

    def _frame(self, time: float, depth: np.ndarray | None, color: np.ndarray | None) -> Frame:
        if depth is not None:
            if depth.shape[::-1] != self.layout.size:
                raise KinetraceError(
                    f"{self.path}: the depth changes from {self.layout.size[0]}x"
                    f"{self.layout.size[1]} to {depth.shape[1]}x{depth.shape[0]} pixels at "
                    f"{time:.2f} s. Keep each size in a recording of its own."
                )
            depth = to_millimetres(depth, self._mm_per_unit or 1)
            depth = cv2.flip(depth, 1) if self._mirrored else depth
        if color is not None:
            if depth is None and color.shape[1::-1] != self.layout.size:
                color = _fitted(color, *self.layout.size)
            color = (
                cv2.flip(color, 1) if self._mirrored else np.require(color, requirements=("C", "W"))
            )
        return Frame(time, depth, color, self._lens, color_camera=self._color_camera)


def _in_words(lens: Intrinsics) -> str:
    return f"fx {lens.fx:.2f}, fy {lens.fy:.2f}, cx {lens.cx:.2f}, cy {lens.cy:.2f} px"


def _place_in_words(camera: ColorCamera) -> str:
    rotation = np.reshape(camera.rotation, (3, 3))
    x, y, z = -rotation.T @ camera.translation_mm + 0.0
    turn = np.degrees(np.arccos(np.clip((rotation.trace() - 1) / 2, -1, 1)))
    return (
        f"{x:.1f} mm right of the depth camera, {y:.1f} below and {z:.1f} ahead, "
        f"turned by {turn:.1f} degrees"
    )


def _fitted(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    """Scaled to this size without squeezing anybody, between black bars if need be."""
    scale = min(width / picture.shape[1], height / picture.shape[0])
    wide, high = (max(round(side * scale), 1) for side in picture.shape[1::-1])
    fitted = np.zeros((height, width, 3), np.uint8)
    left, top = (width - wide) // 2, (height - high) // 2
    fitted[top : top + high, left : left + wide] = cv2.resize(
        picture, (wide, high), interpolation=cv2.INTER_AREA
    )
    return fitted


def damaged(path: Path, cause: object) -> KinetraceError:
    return KinetraceError(
        f"{path} is damaged or cut short: {cause}. Copy it again from the original."
    )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the system's refusals, and a parser's ValueError, into messages about `path`."""
    try:
        yield
    except FileNotFoundError as error:
        raise KinetraceError(
            f"{error.filename or path}: there is no such file or folder. Check the name."
        ) from error
    except OSError as error:
        raise KinetraceError(
            f"{error.filename or path} cannot be read: {error.strerror or error}. "
            "Check that it is complete and that you may open it."
        ) from error
    except ValueError as error:
        raise damaged(path, error) from error


def check_extent(path: Path, width: int, height: int, frames: int = 1) -> None:
    """Refuse what a header claims, before any memory is set aside for it."""
    if min(width, height, frames) < 1:
        raise KinetraceError(f"{path} holds no frames. Record or export it again.")
    if max(width, height) > MAX_FRAME_SIDE_PX:
        raise KinetraceError(
            f"{path} claims frames of {width}x{height} pixels, and the limit is "
            f"{MAX_FRAME_SIDE_PX} a side. Scale it down, or copy it again if it is damaged."
        )
    if frames > MAX_FILE_FRAMES:
        raise KinetraceError(
            f"{path} claims more than {MAX_FILE_FRAMES:,} frames, which is the limit. "
            "Split it, or copy it again if it is damaged."
        )


def read_head(path: Path) -> bytes:
    """A file's first bytes. A folder has none, nor has a pipe or a device, which could block."""
    if not stat.S_ISREG(path.stat().st_mode):
        return b""
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def read_small(path: Path, limit_bytes: int = MAX_TEXT_BYTES) -> bytes:
    """The whole of a file that is only ever small."""
    if path.stat().st_size > limit_bytes:
        raise KinetraceError(
            f"{path} is larger than the limit of {limit_bytes >> 20} MB for a file of its kind. "
            "Check that it is the right file."
        )
    return path.read_bytes()


def evenly_timed(frames: int, fps: float = USUAL_FPS) -> np.ndarray:
    return np.arange(frames) / fps


def rising(times: np.ndarray) -> np.ndarray:
    """Times that rise strictly from 0. After a clock is set back, they go on at the usual step."""
    steps = np.diff(times)
    usual_step = np.median(steps[steps > 0]) if (steps > 0).any() else 1 / USUAL_FPS
    if not steps.any():
        return np.arange(len(times)) * usual_step
    set_back = np.cumsum(np.where(steps < 0, usual_step - steps, 0))
    times = times - times[0] + np.r_[0, set_back]
    # A repeated time is nudged, which leaves the later ones where they were.
    slack = times - np.arange(len(times)) * SHORTEST_STEP_S
    return times + (np.maximum.accumulate(slack) - slack)


def nearest(times: Sequence[float] | np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each of `times`, the index of the closest of the sorted, non-empty `others`."""
    return np.searchsorted((others[1:] + others[:-1]) / 2, times)
