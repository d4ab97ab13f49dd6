"""Where times and lanes lie on the timeline."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from PySide6.QtCore import QRectF

GUTTER_PX = 64
_RULER_PX = 20
_ROW_PX, _SHARED_ROW_PX = 28, 21
_MOTION_PX = 34  # At least
_LANE_GAP_PX = 4
_SHORTEST_VIEW_S = 0.5
_TICK_SPACING_PX = 70
_TICK_STEPS_S = (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)


class Lane(Enum):
    RULER = auto()
    MOTION = auto()
    LABELS = auto()
    MODEL = auto()


def clock_text(time_s: float, decimals: int = 2) -> str:
    """Such as 1:02.50, or 1:00:02.50 past the hour."""
    whole, fraction = divmod(round(time_s * 10**decimals), 10**decimals)
    hours, minutes, seconds = whole // 3600, whole // 60 % 60, whole % 60
    text = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{text}.{fraction:0{decimals}}" if decimals else text


@dataclass(frozen=True, slots=True)
class Axis:
    """The stretch of a recording that is in view, on a widget of some size."""

    duration_s: float = 1.0
    start_s: float = 0.0
    span_s: float = 1.0
    width_px: int = 600
    height_px: int = 120
    people: int = 1

    @property
    def end_s(self) -> float:
        return self.start_s + self.span_s

    @property
    def px_per_s(self) -> float:
        return max(1, self.width_px - GUTTER_PX) / self.span_s

    def x(self, time_s: float) -> float:
        return GUTTER_PX + (time_s - self.start_s) * self.px_per_s

    def time_at(self, x: float) -> float:
        return min(max(self.start_s + (x - GUTTER_PX) / self.px_per_s, 0.0), self.duration_s)

    @property
    def least_height_px(self) -> int:
        return _RULER_PX + _MOTION_PX + self.people * self._person_px

    @property
    def _row_px(self) -> int:
        return _ROW_PX if self.people == 1 else _SHARED_ROW_PX

    @property
    def _person_px(self) -> int:
        return 2 * (self._row_px + _LANE_GAP_PX)

    def lane(self, lane: Lane, person: int = 0) -> QRectF:
        """Each person has the labels' and the model's."""
        first = self.height_px - self.people * self._person_px + _LANE_GAP_PX
        labels = first + person * self._person_px
        model = labels + self._row_px + (_LANE_GAP_PX if self.people == 1 else 1)
        top, bottom = {
            Lane.RULER: (0, _RULER_PX),
            Lane.MOTION: (_RULER_PX, first - _LANE_GAP_PX),
            Lane.LABELS: (labels, labels + self._row_px),
            Lane.MODEL: (model, model + self._row_px),
        }[lane]
        return QRectF(GUTTER_PX, top, self.width_px - GUTTER_PX, bottom - top)

    def person_at(self, y: float) -> int:
        below = (y - self.lane(Lane.MOTION).bottom() - 2) // self._person_px
        return int(min(max(below, 0), self.people - 1))

    def lane_at(self, y: float) -> Lane:
        person = self.person_at(y)
        return next((one for one in Lane if y <= self.lane(one, person).bottom() + 2), Lane.MODEL)

    def block(self, lane: QRectF, start_s: float, end_s: float) -> QRectF:
        """A stretch's place in a lane: at least a pixel wide, and cut just outside the view."""
        left, right = max(self.x(start_s), lane.left() - 6), min(self.x(end_s), lane.right() + 6)
        return QRectF(left, lane.top() + 2, max(1.0, right - left), lane.height() - 4)

    def showing(self, start_s: float, span_s: float) -> Axis:
        span_s = min(max(span_s, _SHORTEST_VIEW_S), self.duration_s)
        start_s = max(0.0, min(start_s, self.duration_s - span_s))
        return replace(self, start_s=start_s, span_s=span_s)

    def zoomed(self, factor: float, about_s: float) -> Axis:
        """Closer by `factor`, with `about_s` staying where it is."""
        span_s = self.showing(0, self.span_s / factor).span_s
        return self.showing(about_s - (about_s - self.start_s) * span_s / self.span_s, span_s)

    def ticks(self) -> list[tuple[float, str]]:
        least_s = _TICK_SPACING_PX / self.px_per_s
        step = next((s for s in _TICK_STEPS_S if s >= least_s), 3600 * math.ceil(least_s / 3600))
        decimals = 0 if step >= 1 else 1 if step >= 0.1 else 2
        numbers = range(math.floor(self.start_s / step), math.floor(self.end_s / step) + 1)
        return [(number * step, clock_text(number * step, decimals)) for number in numbers]
