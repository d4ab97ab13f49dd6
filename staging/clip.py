"""A real clip of one action, and when in it the action happens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, ray_table
from kinetrace.core.training.examples import Example

STARTS_SEATED = "stand_up"
ENDS_SEATED = "sit_down"


@dataclass(frozen=True, slots=True, eq=False)
class Clip:
    """Background-free depth, cropped to the body, with the rays of those pixels."""

    label: str
    subject: str
    times: np.ndarray
    depths: np.ndarray
    rays: np.ndarray
    action_s: tuple[float, float]

    @classmethod
    def from_example(cls, example: Example) -> Self:
        return cls.from_frames(example.read(), example.labels[0].label, example.labels[0].subject)

    @classmethod
    def from_frames(cls, frames: Iterable[Frame], label: str, subject: str = "") -> Self:
        shown = [
            (frame.time, frame.depth, frame.intrinsics)
            for frame in frames
            if frame.depth is not None and frame.intrinsics is not None and frame.depth.any()
        ]
        if len(shown) < 2:
            raise KinetraceError(
                f"A clip of {label} shows nobody in metric depth, so it cannot be staged. "
                "Use clips such as those of MSR Action3D or UTD-MHAD."
            )
        times = np.array([time for time, _, _ in shown]) - shown[0][0]
        depths = np.stack([depth for _, depth, _ in shown])
        left, top, width, height = cv2.boundingRect(np.asarray(depths.any(axis=0), np.uint8))
        rows, columns = slice(top, top + height), slice(left, left + width)
        depths = depths[:, rows, columns].copy()
        rays = ray_table(shown[0][2])[rows, columns].copy()
        return cls(label, subject, times, depths, rays, _action_span(times, depths))

    @property
    def duration_s(self) -> float:
        return float(self.times[-1])

    def index_at(self, time_s: float) -> int:
        """The nearest frame: none are invented between the real ones."""
        return int(np.abs(self.times - time_s).argmin())

    def points_mm(self, index: int) -> np.ndarray:
        """The body's points as the clip's own camera saw them, with y up."""
        body = self.depths[index] > 0
        z = self.depths[index][body].astype(np.float32)
        return np.column_stack([self.rays[body] * (1, -1) * z[:, None], z])


def _action_span(times: np.ndarray, depths: np.ndarray) -> tuple[float, float]:
    """The clip without its still lead-in and tail.

    A pixel has moved if it appears, vanishes or changes by 50 mm within 2/15 s, and so do its
    eight neighbours, which flickering edges do not. The action runs from the first to the last
    such step in which a tenth as many pixels move as in the busiest.
    """
    lag = int(np.clip(round(2 / 15 / np.median(np.diff(times))), 1, len(times) - 1))
    block = np.ones((3, 3), np.uint8)
    moved = np.array(
        [
            np.count_nonzero(cv2.erode((cv2.absdiff(before, after) > 50).astype(np.uint8), block))
            for before, after in zip(depths, depths[lag:], strict=False)
        ]
    )
    busy = np.flatnonzero(moved >= moved.max() / 10)
    return float(times[busy[0]]), float(times[busy[-1] + lag])


def in_playable_order(clips: Sequence[Clip], seed: int) -> list[Clip]:
    """Shuffle one person's clips so that each starts in the posture in which the last ended.

    Each sit_down is followed by a stand_up. A spare stand_up opens the recording, a spare
    sit_down closes it, and further spares are left out.
    """
    sits = [clip for clip in clips if clip.label == ENDS_SEATED]
    rises = [clip for clip in clips if clip.label == STARTS_SEATED]
    runs = [[clip] for clip in clips if clip.label not in (ENDS_SEATED, STARTS_SEATED)]
    runs += [list(pair) for pair in zip(sits, rises, strict=False)]
    order = np.random.default_rng(seed).permutation(len(runs))
    shuffled = [clip for index in order for clip in runs[index]]
    return rises[len(sits) :][:1] + shuffled + sits[len(rises) :][:1]
