"""Real colour clips, altered and combined into scenes that no data set has."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.pose import detect_people, find_pose
from kinetrace.devices import open_source

Condition = Callable[[np.ndarray, float], np.ndarray]
_GRAIN = np.random.default_rng(0).standard_normal((1000, 640, 3)).astype(np.float32)


def noisy(picture: np.ndarray, time_s: float, level: float = 2.0) -> np.ndarray:
    first = round(time_s * 1000) * 7919 % 499
    grain = _GRAIN[first : first + picture.shape[0], : picture.shape[1]]
    return cv2.addWeighted(picture, 1, grain, level, 0, dtype=cv2.CV_8U)


def exposure_jumps(picture: np.ndarray, time_s: float) -> np.ndarray:
    """A new gain between 0.6 and 1.4 every 1.7 s, reached at once or over a third of a second."""
    jump, since_s = divmod(time_s, 1.7)
    old, new = (1 + 0.4 * math.sin(2.4 * n) for n in (jump - 1, jump))
    done = 1 if jump % 2 else min(1, 3 * since_s)
    return cv2.convertScaleAbs(picture, alpha=old + done * (new - old))


def lamp_switched(picture: np.ndarray, time_s: float) -> np.ndarray:
    """A warm lamp at one side of a dusky room, switched every 4.3 s."""
    if time_s // 4.3 % 2 == 0:
        return noisy(cv2.convertScaleAbs(picture, alpha=0.45), time_s)
    return noisy(cv2.multiply(picture, _lamplight(picture.shape), dtype=cv2.CV_8U), time_s)


@cache
def _lamplight(shape: tuple[int, ...]) -> np.ndarray:
    light = 0.45 + np.linspace(0.85, 0.15, shape[1])[:, None] * (1, 0.85, 0.6)
    return np.broadcast_to(light, shape).astype(np.float32, order="C")


def dim(picture: np.ndarray, time_s: float) -> np.ndarray:
    """A quarter of the brightness, with noise of 6 levels."""
    return noisy(cv2.convertScaleAbs(picture, alpha=0.25), time_s, 6)


def waist_up(picture: np.ndarray, time_s: float) -> np.ndarray:
    """UTD-MHAD's people as a camera on a desk would frame them."""
    return cv2.resize(picture[60:285, 185:485], (640, 480))


def swaying(picture: np.ndarray, time_s: float) -> np.ndarray:
    """The camera swings by 4 pixels each way about once a second, and rolls by 0.3 degrees."""
    height, width, _ = picture.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 0.3 * math.sin(3.1 * time_s), 1)
    matrix[:, 2] += 4 * np.sin([6.3 * time_s, 4.4 * time_s + 1])
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


def television(picture: np.ndarray, time_s: float) -> np.ndarray:
    """Coloured shapes drift across a screen at the picture's side."""
    first, picture = round(time_s * 20) % 900, picture.copy()
    shapes = cv2.resize(_GRAIN[first : first + 9, :12], (160, 120), interpolation=cv2.INTER_CUBIC)
    picture[120:240, :160] = (128 + 70 * shapes).clip(0, 255)
    return picture


CONDITIONS: dict[str, Condition] = {
    "exposure jumps": exposure_jumps,
    "lamp switched": lamp_switched,
    "dim and noisy": dim,
    "waist up": waist_up,
    "swaying camera": swaying,
    "television": television,
}


def under(condition: Condition, frames: Iterable[Frame]) -> Iterator[Frame]:
    for frame in frames:
        assert frame.color is not None
        yield replace(frame, color=condition(frame.color, frame.time))


def read(path: Path, start_s: float = 0.0, end_s: float = math.inf) -> list[Frame]:
    frames = []
    with open_source(path) as source:
        for frame in source:
            if frame.time >= end_s:
                break
            frames += [frame] if frame.time >= start_s else []
    return frames


def looped(frames: Sequence[Frame], seconds: float, fps: float) -> list[Frame]:
    """Forwards and backwards, a picture a frame."""
    pictures = islice(cycle([*frames, *frames[-2:0:-1]]), round(seconds * fps))
    return [Frame(n / fps, color=frame.color) for n, frame in enumerate(pictures)]


def side_by_side(clips: Sequence[Sequence[Frame]], width_px: int) -> list[Frame]:
    """The middle of each clip, for as long as the shortest lasts."""

    def strip(frame: Frame) -> np.ndarray:
        assert frame.color is not None
        left = (frame.color.shape[1] - width_px) // 2
        return frame.color[:, left : left + width_px]

    return [
        Frame(frames[0].time, color=np.hstack([strip(frame) for frame in frames]))
        for frames in zip(*clips, strict=False)
    ]


def passer_by(picture: np.ndarray, speed_px_s: float) -> Condition:
    """The person in a picture, cut out, slides across from the left in front of everything."""
    height, width, _ = picture.shape
    crop = detect_people(picture, Crop(width / 2, height / 2, width))[0].crop
    mask = find_pose(picture, crop, with_mask=True).mask(picture.shape, 1)

    def condition(behind: np.ndarray, time_s: float) -> np.ndarray:
        shift_px = round(0.15 * width - crop.x + speed_px_s * time_s)
        shifted = np.roll(mask, shift_px, axis=1)[..., None]
        return np.where(shifted, np.roll(picture, shift_px, axis=1), behind)

    return condition
