"""A recording's labels and events, sorted into a lane for each person."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, count

from kinetrace.app.review.comparison import Disagreements, compare
from kinetrace.app.review.tracks import Tracks
from kinetrace.core.events import Event, Label
from kinetrace.core.labels.sheet import TIME_DECIMALS
from kinetrace.core.labels.writing import as_stored

SHORTEST_LABEL_S = 0.05

type Span = tuple[float, float]


class LabelLane:
    """Labels in time order, and the room that they leave. Nothing here is saved."""

    def __init__(self, labels: Iterable[Label], duration_s: float) -> None:
        self.labels = tuple(labels)
        self.duration_s = duration_s
        self._reach = list(accumulate((label.end for label in self.labels), max, initial=0.0))

    def index_at(self, time_s: float) -> int:
        """The index of the last label that starts at or before this time, or -1."""
        return bisect_right(self.labels, time_s, key=lambda label: label.start) - 1

    def label_at(self, time_s: float) -> Label | None:
        index = self.index_at(time_s)
        return self.labels[index] if index >= 0 and time_s < self.labels[index].end else None

    def room_at(self, time_s: float) -> Span:
        """The stretch around a time that its own label, or a new one, may fill."""
        index = self.index_at(time_s)
        return (
            self._reach[index if self.label_at(time_s) else index + 1],
            self.labels[index + 1].start if index + 1 < len(self.labels) else self.duration_s,
        )

    def free_part(self, start: float, end: float) -> Span | None:
        """The unlabelled part of a stretch around its middle; None if there is too little."""
        middle = (start + min(end, self.duration_s)) / 2
        low, high = self.room_at(middle)
        start, end = max(start, low), min(end, high)
        return None if self.label_at(middle) or end - start < SHORTEST_LABEL_S else (start, end)

    def moved(self, label: Label, by_s: float) -> Label:
        """The label shifted as far as its neighbours allow."""
        low, high = self.room_at(label.start)
        by_s = max(low - label.start, min(round(by_s, TIME_DECIMALS), high - label.end))
        return as_stored(replace(label, start=label.start + by_s, end=label.end + by_s))

    def resized(self, label: Label, start: float | None = None, end: float | None = None) -> Label:
        """The label with an edge as near the given time as there is room."""
        low, high = self.room_at(label.start)
        if start is not None:
            label = replace(label, start=max(low, min(start, label.end - SHORTEST_LABEL_S)))
        if end is not None:
            label = replace(label, end=min(high, max(end, label.start + SHORTEST_LABEL_S)))
        return as_stored(label)

    def nearest(self, time_s: float) -> Label | None:
        """The label before this time, or else the first."""
        return self.labels[max(0, self.index_at(time_s))] if self.labels else None


@dataclass(frozen=True, slots=True)
class PersonLane:
    """numbers: of the people who have this lane one after another."""

    numbers: tuple[int, ...]
    labels: LabelLane
    events: tuple[Event, ...]

    def event_at(self, time_s: float) -> Event | None:
        return next((one for one in self.events if one.start <= time_s <= one.end), None)


def arrange(
    tracks: Tracks, labels: Sequence[Label], events: Sequence[Event], duration_s: float
) -> list[PersonLane]:
    """At least one lane. A label whose own is taken, as before the analysis, gets the next."""
    rows: list[list[Label]] = [[] for _ in range(tracks.lane_count)]
    for label in labels:
        for lane in chain([tracks.performer_of(label)], count()):
            if lane == len(rows):
                rows.append([])
            if not rows[lane] or rows[lane][-1].end <= label.start:
                rows[lane].append(label)
                break
    return [
        PersonLane(
            tuple(number for number, place in tracks.lane_of.items() if place == lane),
            LabelLane(row, duration_s),
            tuple(event for event in events if tracks.lane_of.get(event.person, 0) == lane),
        )
        for lane, row in enumerate(rows)
    ]


def disagreements_in(lanes: Sequence[PersonLane], until_s: float) -> Disagreements:
    """An event is right only for its own person's label."""
    parts = [compare(lane.events, lane.labels.labels, until_s) for lane in lanes]
    return Disagreements(
        frozenset().union(*(part.missed for part in parts)),
        frozenset().union(*(part.wrong for part in parts)),
    )
