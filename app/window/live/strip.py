"""The last half minute at a glance: motion energy, with everybody's events laid over it."""

import math
from collections import deque

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import PaintedWidget, draw_pill, draw_text
from kinetrace.core.events import Event, is_posture
from kinetrace.core.recognition.steps import Step

SPAN_S = 30
_BARS_PER_S = 5
_NAMES_PX = 16
_LONGEST_NAME_PX = 180


class EventStrip(PaintedWidget):
    """Time runs to the right, and ends now. It is redrawn once for each bar, not for each frame.

    events: those on show.
    marked: the one that a correction would be about: the latest, unless another is clicked.
    """

    marked_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.events: deque[Event] = deque(maxlen=100)
        self.marked: Event | None = None
        self._is_clicked = self._names_people = False
        self._bars: deque[tuple[int, float]] = deque(maxlen=SPAN_S * _BARS_PER_S)
        self.setFixedHeight(40)
        self.setAccessibleName("Recent events")

    def clear(self) -> None:
        self.events.clear()
        self._bars.clear()
        self._names_people = False
        self._mark(None)

    def add_step(self, step: Step) -> None:
        bar = int(step.time * _BARS_PER_S)
        if self._bars and bar < self._bars[-1][0]:  # The source's clock has started again
            self.clear()
        energy = max((person.energy for person in step.people), default=0.0)
        if self._bars and self._bars[-1][0] == bar:
            self._bars[-1] = (bar, max(energy, self._bars[-1][1]))
        else:
            self._bars.append((bar, energy))
            self.update()
        while self.events and self.events[0].end < step.time - SPAN_S:
            if self.events.popleft() == self.marked:
                self._mark_latest()
        self._names_people = bool(step.people[1:] or (self._names_people and self.events))
        for event in step.events:
            if not is_posture(event.label):  # The posture has its own place
                self.events.append(event)
                if not self._is_clicked:
                    self._mark(event)

    def hold_mark(self) -> None:
        """Keep the mark where it is, as a click on that event would."""
        self._is_clicked = self.marked is not None

    def remove(self, event: Event) -> None:
        if event in self.events:
            self.events.remove(event)
        self._mark(None)  # Or a double click would correct the one before as well

    def names(self) -> list[tuple[Event, str, QRectF]]:
        """Latest first. A name starts with its action, unless the next one is in the way."""
        placed, right = [], float(self.width())
        metrics = QFontMetrics(theme.font(12))
        for event in reversed(self.events):
            name = f"{event.person} {event.label}" if self._names_people else event.label
            width = min(metrics.horizontalAdvance(name), _LONGEST_NAME_PX) + 10
            left = min(max(0, self._x_at(event.start)), right - width)
            placed.append((event, name, QRectF(left, 0, width, _NAMES_PX)))
            right = left - 2
        return placed

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        under = [each for each, _, area in self.names() if area.left() <= x <= area.right()]
        if under:
            self._mark(under[0], is_clicked=True)
        else:
            self._mark_latest()

    def draw(self, painter: QPainter) -> None:
        room = self.height() - _NAMES_PX - 6
        color = QColor(theme.FAINT)
        for bar, energy in self._bars:
            height = max(1, round(room * math.tanh(energy / 1.2)))
            left = round(self._x_at(bar / _BARS_PER_S))
            painter.fillRect(left, self.height() - height, 2, height, color)
        if not self.events:
            area = QRectF(0, 0, self.width(), _NAMES_PX)
            draw_text(painter, area, f"Actions of the last {SPAN_S} seconds appear here")
        for event, name, area in self.names():
            start, color = max(0, self._x_at(event.start)), theme.label_color(event.label)
            span = QRectF(start, _NAMES_PX + 1, max(4, self._x_at(event.end) - start), 4)
            draw_pill(painter, span, color, 2)
            if event == self.marked:
                draw_pill(painter, area, theme.BORDER)
            draw_text(painter, area.adjusted(4, 0, 0, 0), name, color)

    def _x_at(self, time_s: float) -> float:
        now_s = (self._bars[-1][0] + 1) / _BARS_PER_S if self._bars else 0
        return self.width() * (1 - (now_s - time_s) / SPAN_S)

    def _mark_latest(self) -> None:
        self._mark(self.events[-1] if self.events else None)

    def _mark(self, event: Event | None, is_clicked: bool = False) -> None:
        self.marked, self._is_clicked = event, is_clicked
        self.marked_changed.emit(event)
        self.update()
