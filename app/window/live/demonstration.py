"""A small stick figure that shows how a gesture is done."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPen, QShowEvent

from kinetrace.app.teaching.demonstrations import DEMONSTRATIONS, Demonstration, HandShape
from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import PaintedWidget, draw_pill, draw_text

_FRAME_MS = 50
_HEIGHT_PX = 112
_FIGURE_PX = 124
_PX_A_UNIT = 27
_TRAIL_S = 0.9
_TRUNK = ((-0.5, 0), (0.5, 0), (0.33, -1.6), (-0.33, -1.6))
_TOP_LEFT = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class DemonstrationView(PaintedWidget):
    """Goes through its gestures in turn, unless it is kept on one. It rests while hidden.

    label: the gesture on show.
    """

    def __init__(self) -> None:
        super().__init__()
        self.label = ""
        self._playlist: Sequence[str] = ()
        self._is_kept = False
        self._time_s = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self.advance)
        self.setFixedHeight(_HEIGHT_PX)

    def play(self, labels: Sequence[str]) -> None:
        self._playlist = labels
        if labels and not self._is_kept and self.label not in labels:
            self._begin(labels[0])

    def keep_on(self, label: str | None) -> None:
        self._is_kept = label is not None
        if label and label != self.label:
            self._begin(label)

    def advance(self, passed_s: float = _FRAME_MS / 1000) -> None:
        self._time_s += passed_s
        if self.label and self._time_s >= DEMONSTRATIONS[self.label].duration_s:
            labels = [self.label] if self._is_kept or not self._playlist else self._playlist
            after = labels.index(self.label) + 1 if self.label in labels else 0
            self._begin(labels[after % len(labels)])
        self.update(0, 0, _FIGURE_PX, _HEIGHT_PX)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _begin(self, label: str) -> None:
        self.label, self._time_s = label, 0.0
        self.setAccessibleName(f"{label}: {DEMONSTRATIONS[label].advice}")
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not self.label:
            return
        shown, color = DEMONSTRATIONS[self.label], theme.label_color(self.label)
        draw_pill(painter, QRectF(0, 0, _FIGURE_PX, _HEIGHT_PX), theme.WELL, theme.RADIUS)
        words = QRectF(_FIGURE_PX + 10, 2, self.width() - _FIGURE_PX - 10, _HEIGHT_PX - 2)
        name = self.label.replace("_", " ")
        draw_text(painter, words, name, color, 12, _TOP_LEFT, bold=True)
        words.setTop(painter.boundingRect(words, int(_TOP_LEFT), name).bottom() + 4)
        draw_text(painter, words, shown.advice, align=_TOP_LEFT)
        painter.translate(_FIGURE_PX / 2, _HEIGHT_PX / 2)
        painter.scale(_PX_A_UNIT, -_PX_A_UNIT)
        _draw_figure(painter, shown, self._time_s, color)


def _draw_figure(painter: QPainter, shown: Demonstration, time_s: float, color: QColor) -> None:
    painter.setPen(_pen(QColor(theme.FAINT), 0.1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon([QPointF(*corner) for corner in _TRUNK])
    painter.drawEllipse(QPointF(0, 0.55), 0.32, 0.36)

    first_s, last_s = max(shown.stroke_s[0], time_s - _TRAIL_S), min(shown.stroke_s[1], time_s)
    if first_s < last_s:
        faded = QColor(color)
        faded.setAlpha(90)
        painter.setPen(_pen(faded, 0.16))
        painter.drawPolyline([_flat(shown.path.at(t)) for t in np.linspace(first_s, last_s, 14)])
    for side, arm in enumerate(shown.arms_at(time_s)):
        is_used = side == 0 or shown.is_two_handed
        painter.setPen(_pen(QColor(theme.TEXT if is_used else theme.FAINT), 0.1))
        painter.drawPolyline([_flat(joint) for joint in arm])
        if is_used:
            is_up = shown.stroke_s[0] - 0.2 < time_s < shown.stroke_s[1] + 0.2
            _draw_hand(painter, arm[2], shown.hand if is_up else "plain", color)


def _draw_hand(painter: QPainter, place: np.ndarray, shape: HandShape, color: QColor) -> None:
    radius = 0.1 + 0.07 * place[2] ** 2  # Larger as it nears the viewer
    centre = _flat(place)
    painter.setPen(_pen(color, 0.45 * radius if shape == "palm" else 0.7 * radius))
    painter.setBrush(color)
    painter.drawEllipse(centre, 0.8 * radius, 0.8 * radius)
    if shape == "thumb":
        root = centre - QPointF(0.8 * radius, 0)
        painter.drawLine(root, root + radius * QPointF(-0.3, 2.0))
    for angle in np.radians((-75, -27, -5, 17, 40) if shape == "palm" else ()):
        painter.drawLine(centre, centre + 2.3 * radius * QPointF(np.sin(angle), np.cos(angle)))


def _flat(place: np.ndarray) -> QPointF:
    return QPointF(place[0], place[1])


def _pen(color: QColor, width: float) -> QPen:
    return QPen(color, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
