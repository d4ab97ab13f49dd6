"""The camera's pictures, with the people and the zone marked."""

from collections.abc import Reversible
from dataclasses import replace

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.depth_image import depth_image
from kinetrace.app.window.widgets.marks import box_of, draw_people, draw_zone, placing_in
from kinetrace.app.window.widgets.painting import (
    WRAPPED,
    PaintedWidget,
    draw_chip,
    draw_pill,
    draw_text,
)
from kinetrace.core.events import Event
from kinetrace.core.frame import Frame
from kinetrace.core.people import Zone
from kinetrace.core.recognition.steps import Step

_PANE_GAP = 6
_REACH_PX = 10  # A click this near a person is on them
_SMALLEST_ZONE = 0.04  # Of the picture's side; anything less was a click


class PictureView(PaintedWidget):
    """Depth and colour side by side, whichever of them the frame has, or else its landmarks.

    Set these at any time; the next `show_frame` or `update` shows them.

    mirrored: as in a mirror, which is what someone in front of a live camera expects.
    simulated: mark the pictures as simulated.
    dimmed: the pictures are stale.
    notice: words across the pictures, such as what is wrong.
    events: everybody's, in the order of their decision, for the people's own labels.
    selected: the number of the person who was clicked last; None after a click on nobody.
    zone: what lies outside it is darkened.
    is_drawing_zone: the next drag draws a zone, and a click selects nobody.
    """

    person_selected = Signal(object)
    zone_drawn = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.mirrored = self.simulated = self.dimmed = self.is_drawing_zone = False
        self.notice = ""
        self.events: Reversible[Event] = ()
        self.selected: int | None = None
        self.zone: Zone | None = None
        self._frame: Frame | None = None
        self._step: Step | None = None
        self._cursor: QPointF | None = None
        self._dragged_from: QPointF | None = None
        self.setMinimumSize(240, 140)
        self.setMouseTracking(True)
        self.setAccessibleName("Camera picture")

    def show_frame(self, frame: Frame | None, step: Step | None = None) -> None:
        self._frame, self._step = frame if frame and min(frame.size) else None, step
        self.update()

    def point_at(self, x_share: float, y_share: float) -> QPointF:
        """Where this widget shows a place in the unmirrored picture."""
        return placing_in(self._first_pane(), (1, 1), self.mirrored).map(QPointF(x_share, y_share))

    def depth_at(self, point: QPointF) -> int | None:
        """The depth shown at a point of this widget: 0 if unknown, None off the depth picture."""
        if self._frame is None or self._frame.depth is None:
            return None
        shares, (width, height) = self._shares_at(point), self._frame.size
        if not (0 <= shares.x() < 1 and 0 <= shares.y() < 1):
            return None
        return int(self._frame.depth[int(shares.y() * height), int(shares.x() * width)])

    def person_at(self, point: QPointF) -> int | None:
        """The number of whoever is shown there; of several, the one whose centre is nearest."""
        if self._frame is None or self._step is None:
            return None
        size = self._frame.size
        placing = placing_in(self._first_pane(), size, self.mirrored)
        reach = (-_REACH_PX, -3 * _REACH_PX, _REACH_PX, _REACH_PX)  # With the tag above them
        distances = {
            each.number: (placing.map(QPointF(*each.person.centre_px)) - point).manhattanLength()
            for each in self._step.people
            if placing.mapRect(box_of(each.person, size)).adjusted(*reach).contains(point)
        }
        return min(distances, key=distances.__getitem__, default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._frame is None:
            return
        self._cursor = event.position()
        if self.is_drawing_zone:
            self._dragged_from = self._cursor
        else:
            self.selected = self.person_at(self._cursor)
            self.person_selected.emit(self.selected)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._cursor = event.position()
        if self.is_drawing_zone:
            self.setCursor(Qt.CursorShape.CrossCursor)
        elif self.person_at(self._cursor):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._cursor = event.position()
        zone, self._dragged_from = self._dragged_zone(), None
        if zone:
            self.zone_drawn.emit(zone)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        area = QRectF(self.rect())
        if self._frame is None:
            painter.fillRect(area, QColor(theme.WELL))
        else:
            draw_pictures(
                painter,
                area,
                self._frame,
                self._step,
                self.events,
                mirrored=self.mirrored,
                simulated=self.simulated,
                selected=self.selected,
                zone=self._dragged_zone() or self.zone,
            )
            self._draw_depth_reading(painter, self._frame)
        if self.dimmed:
            painter.fillRect(area, QColor(8, 11, 16, 170))
        if notice := "Drag a box around the zone" if self.is_drawing_zone else self.notice:
            self._draw_notice(painter, notice)

    def _first_pane(self) -> QRectF:
        area = QRectF(self.rect())
        return _panes(self._frame, area)[0][1] if self._frame else area

    def _shares_at(self, point: QPointF) -> QPointF:
        return placing_in(self._first_pane(), (1, 1), self.mirrored).inverted()[0].map(point)

    def _dragged_zone(self) -> Zone | None:
        """It keeps the distances of the zone that it replaces."""
        if not self.is_drawing_zone or self._dragged_from is None or self._cursor is None:
            return None
        box = QRectF(self._shares_at(self._dragged_from), self._shares_at(self._cursor))
        box = box.normalized().intersected(QRectF(0, 0, 1, 1))
        if min(box.width(), box.height()) < _SMALLEST_ZONE:
            return None
        left, top, right, bottom = (
            round(share, 3) for share in (box.left(), box.top(), box.right(), box.bottom())
        )
        return replace(self.zone or Zone(), left=left, top=top, right=right, bottom=bottom)

    def _draw_depth_reading(self, painter: QPainter, frame: Frame) -> None:
        depth = self.depth_at(self._cursor) if self._cursor else None
        if self._cursor is None or depth is None:
            return
        unit = "mm" if frame.intrinsics else "(no scale)"
        corner = QPointF(min(self._cursor.x() + 12, self.width() - 120), self._cursor.y() - 24)
        corner.setY(max(0, corner.y()))
        draw_chip(painter, corner, f"{depth} {unit}" if depth else "unknown")

    def _draw_notice(self, painter: QPainter, notice: str) -> None:
        room = QRectF(self.rect()).adjusted(40, 0, -40, 0)
        painter.setFont(theme.font(16))
        area = painter.boundingRect(room, int(WRAPPED), notice)
        area.setSize(area.size() + QSizeF(2, 0))
        if self._frame is not None and not self.dimmed:
            area.moveBottom(self.height() - 22)
        draw_pill(painter, area.adjusted(-16, -10, 16, 10), "#e0080b10", theme.RADIUS)
        draw_text(painter, area, notice, theme.TEXT, 16, WRAPPED)


def draw_pictures(
    painter: QPainter,
    area: QRectF,
    frame: Frame,
    step: Step | None,
    events: Reversible[Event] = (),
    *,
    mirrored: bool = False,
    simulated: bool = False,
    selected: int | None = None,
    zone: Zone | None = None,
) -> None:
    """Fit the frame's pictures into `area`. Onto a QImage, any thread may do this."""
    for index, (pixels, pane) in enumerate(_panes(frame, area)):
        painter.save()
        painter.setClipRect(pane)
        if pixels is None:
            painter.fillRect(pane, QColor(theme.WELL))
        else:
            shown = pane.size() * painter.device().devicePixelRatioF()
            painter.drawImage(pane, _image(pixels, shown, frame, step, mirrored))
        # Colour beside depth is not registered to it, so only the first pane is marked.
        if zone and not index:
            draw_zone(painter, pane, zone, mirrored)
        kind = "Landmarks" if pixels is None else "Depth" if pixels is frame.depth else "Colour"
        chip = draw_chip(painter, pane.topLeft() + QPointF(6, 6), kind)
        if simulated:
            corner = chip.topRight() + QPointF(4, 0)
            draw_chip(painter, corner, "Simulated", theme.WELL, theme.WARNING)
        if step and not index:
            draw_people(painter, pane, frame, step, events, mirrored, selected)
        painter.restore()


def _panes(frame: Frame, area: QRectF) -> list[tuple[np.ndarray | None, QRectF]]:
    """A frame of landmarks has one pane, without pixels."""
    pictures = [each for each in (frame.depth, frame.color) if each is not None]
    sizes = [each.shape[1::-1] for each in pictures] or [frame.size]
    aspects = [max(width, 1) / max(height, 1) for width, height in sizes]
    gaps = _PANE_GAP * (len(sizes) - 1)
    height = min(area.height(), (area.width() - gaps) / sum(aspects))
    left = area.center().x() - (gaps + height * sum(aspects)) / 2
    panes = []
    for index, aspect in enumerate(aspects):
        pane = QRectF(left, area.center().y() - height / 2, height * aspect, height)
        panes.append((pictures[index] if pictures else None, QRectF(pane.toRect())))
        left = pane.right() + _PANE_GAP
    return panes


def _image(
    pixels: np.ndarray, shown: QSizeF, frame: Frame, step: Step | None, mirrored: bool
) -> QImage:
    """One of the frame's pictures, no larger than it is shown."""
    size = shown.boundedTo(QSizeF(*pixels.shape[1::-1])).expandedTo(QSizeF(1, 1)).toSize()
    width, height = size.width(), size.height()
    if pixels is frame.depth:
        small = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_NEAREST)
        people = [each.person for each in step.people if not each.is_hidden] if step else []
        return depth_image(small, people, frame.intrinsics is not None, mirrored)
    small = cv2.resize(pixels, (width, height))
    small = cv2.flip(small, 1) if mirrored else small
    image = QImage(small.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
