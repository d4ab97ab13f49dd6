"""The people of a recording through time: all that training needs of its frames."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter
from typing import Self

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.landmarks import BODY_POINTS, HAND_POINTS, Landmarks
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.representation.samples import Observation
from kinetrace.core.tracking.tracker import Tracker

_FARTHEST_MM = 30_000
_SAME_PLACE_SHARE = 0.2  # Of the picture's width
_LANDMARK_SHAPES = {
    "body": (BODY_POINTS, 4),
    "hands": (2, HAND_POINTS, 3),
    "head_degrees": (3,),
    "body_mm": (BODY_POINTS, 3),
}
_time = attrgetter("time")


@dataclass(frozen=True, slots=True)
class Observed:
    """Each person's observations in time order, with their points as int16 to halve the memory."""

    modality: Modality
    width_px: int
    people: tuple[tuple[Observation, ...], ...]

    def performer(self, label: Label, first_s: float, last_s: float) -> tuple[Observation, ...]:
        """From `first_s` to `last_s`, whoever stands where the label says, or else moves most."""
        spans = (_between(person, first_s, last_s) for person in self.people)
        present = [span for span in spans if span]
        if len(present) < 2:
            return present[0] if present else ()
        if (x := label.person_x) is not None:
            chosen = min(present, key=lambda span: self._misfit(span, label.start, x))
        else:
            chosen = max(present, key=lambda span: self._motion(span, label))
        # Someone who is lost and found again has another number.
        for span in present:
            if span[0].time > chosen[-1].time and self._is_same_place(chosen[-1], span[0]):
                chosen += span
            elif span[-1].time < chosen[0].time and self._is_same_place(chosen[0], span[-1]):
                chosen = span + chosen
        return chosen

    def _misfit(self, span: Sequence[Observation], time: float, x_share: float) -> float:
        nearest = min(span, key=lambda observation: abs(observation.time - time))
        return abs(nearest.centre_px[0] / self.width_px - x_share) + abs(nearest.time - time) / 10

    def _motion(self, span: tuple[Observation, ...], label: Label) -> float:
        """Less for someone who crosses the picture, who is more likely a passer-by."""
        during = _between(span, label.start, label.end)
        if not during:
            return -1.0
        travel = np.ptp([each.centre_px[0] for each in during]) / self.width_px
        energy = sum(sample.energy for sample in sample_all(during, self.modality))
        return float(energy / (1 + (2 * travel / _SAME_PLACE_SHARE) ** 4))

    def _is_same_place(self, one: Observation, other: Observation) -> bool:
        return abs(one.centre_px[0] - other.centre_px[0]) < _SAME_PLACE_SHARE * self.width_px

    def arrays(self) -> dict[str, np.ndarray]:
        """As plain arrays, for a cache."""
        rows = [observation for person in self.people for observation in person]
        table = [
            (o.time, len(o.points_mm), o.spacing_mm, o.legs_visible, *o.centre_px, o.track)
            for o in rows
        ]
        arrays = {
            "modality": np.array(self.modality.value),
            "width_px": np.array(self.width_px),
            "counts": np.array([len(person) for person in self.people], int),
            "table": np.array(table, float).reshape(-1, 7),
            "points_mm": np.concatenate([np.zeros((0, 3), np.int16), *(o.points_mm for o in rows)]),
        }
        for name, shape in _LANDMARK_SHAPES.items():
            parts = [getattr(observation.landmarks, name, None) for observation in rows]
            known = [part for part in parts if part is not None]
            arrays[name] = np.array(known, np.float32).reshape(-1, *shape)
            arrays[f"has_{name}"] = np.array([part is not None for part in parts], bool)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        table = arrays["table"]
        clouds = np.split(arrays["points_mm"], np.cumsum(table[:, 1]).astype(int))
        columns = []
        for name in _LANDMARK_SHAPES:
            known = iter(arrays[name])
            columns.append([next(known) if has else None for has in arrays[f"has_{name}"]])
        landmarks = [
            None if row[0] is None else Landmarks(*row) for row in zip(*columns, strict=True)
        ]
        rows = iter(
            Observation(time, cloud, spacing_mm, bool(legs), marks, (x, y), int(track))
            for (time, _, spacing_mm, legs, x, y, track), cloud, marks in zip(
                table.tolist(), clouds, landmarks, strict=False
            )
        )
        people = tuple(tuple(islice(rows, count)) for count in arrays["counts"].tolist())
        return cls(Modality(str(arrays["modality"])), int(arrays["width_px"]), people)


def read_observations(frames: Iterable[Frame], wanted: Callable[[float], bool]) -> Observed:
    """Follow everybody through the frames, and keep them at the times that are `wanted`."""
    tracker = Tracker()
    people: dict[int, list[Observation]] = {}
    width_px = 0
    for frame in frames:
        is_new = tracker.step(frame)
        if not (wanted(tracker.time) and is_new):
            continue
        width_px = frame.size[0]
        for person in tracker.scene.people:
            kept = people.setdefault(person.number, [])
            if not kept or tracker.time > kept[-1].time:
                points_mm = np.rint(person.points_mm).clip(-_FARTHEST_MM, _FARTHEST_MM)
                observation = Observation.of(person, tracker.time)
                kept.append(replace(observation, points_mm=points_mm.astype(np.int16)))
    if tracker.modality is None:
        raise KinetraceError("It has no frames. Record it again.")
    return Observed(tracker.modality, width_px, tuple(map(tuple, people.values())))


def _between(
    observations: tuple[Observation, ...], first_s: float, last_s: float
) -> tuple[Observation, ...]:
    first = bisect_left(observations, first_s, key=_time)
    return observations[first : bisect_right(observations, last_s, key=_time)]
