"""One person's clips, end to end: which real frame shows when, and where it stands."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.training.augmentation.variation import mirrored_label
from kinetrace.devices.simulation.scene.mesh import Mesh, rotation
from staging.clip import STARTS_SEATED, Clip
from staging.conditions import Conditions
from staging.surface import solid_surface

# Each join pulls the body a little back to its spot, and further if it would wander out of view.
_HOMING_MM = 15.0
_FARTHEST_MM = 450.0


@dataclass(frozen=True, slots=True)
class _Cue:
    clip: Clip
    start_s: float
    offset_mm: np.ndarray


class Routine:
    """The body about the origin, on the floor and facing the camera. It holds still in pauses."""

    def __init__(
        self,
        clips: Sequence[Clip],
        conditions: Conditions,
        start_s: float,
        random: np.random.Generator,
    ) -> None:
        self._speed = conditions.speed
        self._levelling, floor_mm = _find_floor(clips)
        self._cues: list[_Cue] = []
        labels = []
        place = np.zeros(3)
        for clip in clips:
            offset = place - self._centre(clip, 0) - (0, floor_mm, 0)
            self._cues.append(_Cue(clip, start_s, offset))
            start, end = (start_s + time / self._speed for time in clip.action_s)
            name = mirrored_label(clip.label) if conditions.left_handed else clip.label
            labels.append(Label(start, end, name, clip.subject))
            self.end_s = start_s + clip.duration_s / self._speed
            start_s = self.end_s + max(random.uniform(*conditions.pause_s), clip.times[1])
            place = (self._centre(clip, -1) + offset) * (1, 0, 1)
            away_mm = float(np.linalg.norm(place))
            place *= 1 - min(max(_HOMING_MM, away_mm - _FARTHEST_MM) / max(away_mm, 1), 1)
        self.labels = tuple(labels)
        self._shown: tuple[tuple[int, int], Mesh] | None = None

    def body_at(self, time_s: float) -> Mesh:
        number = max(bisect_right(self._cues, time_s, key=lambda cue: cue.start_s) - 1, 0)
        cue = self._cues[number]
        index = cue.clip.index_at((time_s - cue.start_s) * self._speed)
        shown = self._shown
        if shown is None or shown[0] != (number, index):
            surface = solid_surface(cue.clip.depths[index], cue.clip.rays)
            shown = self._shown = ((number, index), surface.moved(cue.offset_mm, self._levelling))
        return shown[1]

    def _centre(self, clip: Clip, index: int) -> np.ndarray:
        return self._levelling @ np.median(clip.points_mm(index), axis=0) * (1, 0, 1)


def _find_floor(clips: Sequence[Clip]) -> tuple[np.ndarray, float]:
    """The turn that stands the person upright, and the height of their soles after it.

    The clips show no floor, so both are medians over the postures in which they begin.
    """
    standing = [clip.points_mm(-1 if clip.label == STARTS_SEATED else 0) for clip in clips]
    lean = np.median([np.polyfit(body[:, 1], body[:, 2], 1)[0] for body in standing])
    levelling = rotation(0, -np.degrees(np.arctan(lean)))
    return levelling, float(np.median([(body @ levelling[1]).min() for body in standing]))
