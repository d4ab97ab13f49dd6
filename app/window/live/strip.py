"""The last half minute at a glance: motion energy, with the events laid over it."""

import math
from collections import deque

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import PaintedWidget, draw_pill, draw_text
from kinetrace.core.events import Event

_SPAN_S = 30
_BARS_PER_S = 5
_NAMES_PX = 16


class EventStrip(PaintedWidget):
    """Time runs to the right, and ends now. It is redrawn once for each bar, not for each frame."""

    def __init__(self) -> None:
        super().__init__()
        self.events: deque[Event] = deque(maxlen=100)
        self._bars: deque[tuple[int, float]] = deque(maxlen=_SPAN_S * _BARS_PER_S)
        self.setFixedHeight(40)
        self.setAccessibleName("Recent events")

    def clear(self) -> None:
        self.events.clear()
        self._bars.clear()
        self.update()

    def add_energy(self, time_s: float, energy: float) -> None:
        bar = int(time_s * _BARS_PER_S)
        if self._bars and self._bars[-1][0] == bar:
            self._bars[-1] = (bar, max(energy, self._bars[-1][1]))
        else:
            self._bars.append((bar, energy))
            self.update()

    def add_event(self, event: Event) -> None:
        self.events.append(event)
        self.update()

    def draw(self, painter: QPainter) -> None:
        now_s = (self._bars[-1][0] + 1) / _BARS_PER_S if self._bars else 0
        px_per_s = self.width() / _SPAN_S

        def x_at(time_s: float) -> float:
            return self.width() - (now_s - time_s) * px_per_s

        room = self.height() - _NAMES_PX - 6
        color = QColor(theme.FAINT)
        for bar, energy in self._bars:
            height = max(1, round(room * math.tanh(energy / 1.2)))
            painter.fillRect(
                round(x_at(bar / _BARS_PER_S)), self.height() - height, 3, height, color
            )
        visible = [event for event in self.events if x_at(event.end) > 0]
        if not visible:
            area = QRectF(0, 0, self.width(), _NAMES_PX)
            draw_text(painter, area, f"Actions of the last {_SPAN_S} seconds appear here")
        right = float(self.width())
        for event in reversed(visible):
            left, color = max(0, x_at(event.start)), theme.label_color(event.label)
            span = QRectF(left, _NAMES_PX, max(4, x_at(event.end) - left), 4)
            draw_pill(painter, span, color, 2)
            # A name starts with its action, unless the next name or the edge is in the way.
            painter.setFont(theme.font(12))
            width = min(painter.fontMetrics().horizontalAdvance(event.label) + 2, 180)
            start = min(left, right - width)
            draw_text(painter, QRectF(start, 0, width, _NAMES_PX), event.label, color)
            right = start - 8
