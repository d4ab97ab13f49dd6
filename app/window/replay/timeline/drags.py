"""What dragging on the timeline does. Nothing is saved until the button is let go."""

from dataclasses import dataclass
from enum import Enum, auto

from kinetrace.app.review.lanes import SHORTEST_LABEL_S, LabelLane
from kinetrace.app.window.replay.timeline.axis import Axis
from kinetrace.core.events import Label

_HANDLE_PX = 6


class Grip(Enum):
    PLAYHEAD = auto()
    RANGE = auto()
    VIEW = auto()
    NEW_LABEL = auto()
    BODY = auto()
    START = auto()
    END = auto()


@dataclass(slots=True)
class Drag:
    """label: the one that was picked up. draft: what it, or the new one, would now become."""

    grip: Grip
    from_x: float
    from_s: float
    label: Label | None = None
    draft: Label | None = None
    has_moved: bool = False

    def draft_for(self, lane: LabelLane, time_s: float) -> Label | None:
        by_s = time_s - self.from_s
        if self.label is None:
            low, high = lane.room_at(self.from_s)
            start, end = max(low, min(self.from_s, time_s)), min(high, max(self.from_s, time_s))
            return Label(start, end, "") if end - start >= SHORTEST_LABEL_S else None
        if self.grip is Grip.START:
            return lane.resized(self.label, start=self.label.start + by_s)
        if self.grip is Grip.END:
            return lane.resized(self.label, end=self.label.end + by_s)
        return lane.moved(self.label, by_s)


def grip_on_labels(lane: LabelLane, axis: Axis, x: float) -> tuple[Grip, Label | None]:
    """What lies under the pointer in the labels' lane. An edge can be caught from either side."""
    time_s = axis.time_at(x)
    if label := lane.label_at(time_s):
        left, right = axis.x(label.start), axis.x(label.end)
        handle_px = min(_HANDLE_PX, (right - left) / 4)
        if x - left <= handle_px:
            return Grip.START, label
        return (Grip.END if right - x <= handle_px else Grip.BODY), label
    index = lane.index_at(time_s)
    if index >= 0 and x - axis.x(lane.labels[index].end) <= _HANDLE_PX / 2:
        return Grip.END, lane.labels[index]
    if index + 1 < len(lane.labels) and axis.x(lane.labels[index + 1].start) - x <= _HANDLE_PX / 2:
        return Grip.START, lane.labels[index + 1]
    return Grip.NEW_LABEL, None
