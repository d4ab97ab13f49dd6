"""Where each person of a recording is and how much they move, in lanes that newcomers reuse."""

import math
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from kinetrace.core.events import Event, Label
from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.recognition.steps import Step

_NEAR_S = 1.0  # A person who is hidden at a label's start is looked for this long after it


@dataclass(frozen=True, slots=True, eq=False)
class Tracks:
    """x, energy: (steps, lanes). x is a share of the picture's width, NaN in an empty lane.
    lane_of: by the person's number.
    """

    times: np.ndarray = field(default_factory=lambda: np.empty(0))
    x: np.ndarray = field(default_factory=lambda: np.empty((0, 1)))
    energy: np.ndarray = field(default_factory=lambda: np.empty((0, 1)))
    lane_of: Mapping[int, int] = field(default_factory=dict)

    @property
    def lane_count(self) -> int:
        return self.x.shape[1]

    def x_at(self, lane: int, time_s: float) -> float | None:
        """For a label's `person_x`. None unless there are several people to tell apart."""
        if not (self.lane_count > 1 and lane < self.lane_count):
            return None
        seen = np.flatnonzero(np.isfinite(self.x[:, lane]))
        return (
            float(self.x[seen[np.abs(self.times[seen] - time_s).argmin()], lane])
            if len(seen)
            else None
        )

    def as_label(self, event: Event) -> Label:
        x = self.x_at(self.lane_of.get(event.person, 0), event.start)
        return Label(event.start, event.end, event.label, person_x=x)

    def performer_of(self, label: Label) -> int:
        """The lane of whoever stands where the label says, or else moves most."""
        if self.lane_count == 1:
            return 0
        first, last, near = np.searchsorted(
            self.times, (label.start, label.end, label.start + _NEAR_S)
        )
        if label.person_x is None:
            return int(self.energy[first:last].sum(axis=0).argmax())
        distances = (
            np.abs(self.x[first:near] - label.person_x)
            + (self.times[first:near, None] - label.start) / 10
        )
        return int(np.nan_to_num(distances, nan=np.inf).min(axis=0, initial=np.inf).argmin())


class TrackWriter:
    """One thread adds steps, while any other takes `tracks`."""

    def __init__(self) -> None:
        self.times = array("d")
        self.rows = array("f")
        self.lane_of: dict[int, int] = {}

    def add(self, time_s: float, step: Step) -> None:
        x, energy = [math.nan] * MAX_PEOPLE, [0.0] * MAX_PEOPLE
        for each in step.people:
            if each.number not in self.lane_of:
                taken = {self.lane_of.get(other.number) for other in step.people}
                lane = min(set(range(MAX_PEOPLE)) - taken, default=MAX_PEOPLE - 1)
                self.lane_of = self.lane_of | {each.number: lane}
            lane = self.lane_of[each.number]
            x[lane], energy[lane] = each.person.centre_px[0] / max(step.size[0], 1), each.energy
        self.rows.extend(x + energy)
        self.times.append(time_s)  # Last, because readers take it to mean that all is there

    def tracks(self) -> Tracks:
        # Slices are copies: an array cannot grow while NumPy looks at its memory.
        times, lane_of = np.asarray(self.times[:]), self.lane_of
        rows = np.asarray(self.rows[: 2 * MAX_PEOPLE * len(times)]).reshape(-1, 2, MAX_PEOPLE)
        lanes = max(lane_of.values(), default=0) + 1
        return Tracks(times, rows[:, 0, :lanes], rows[:, 1, :lanes], lane_of)
