"""The camera's pictures, with the person and the held anchor marked."""

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF, QTransform

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import (
    WRAPPED,
    PaintedWidget,
    draw_chip,
    draw_pill,
    draw_text,
    gradient,
    indexed_image,
)
from kinetrace.core.frame import Frame
from kinetrace.core.recognition.steps import Step
from kinetrace.core.tracking.depth.cutout import BEHIND_MM

_PANE_GAP = 6
_ROOM_RANGE_MM = 6000
_BODY_RANGE_MM = 1100
# Index 0 is unknown depth, up to 127 the room from near to far, and from 128 the person.
_DEPTH_PALETTE = [
    QColor(theme.WELL).rgb(),
    *gradient(["#b4c2d9", "#66789a", "#323f5c", "#161d2e"], 127),
    *gradient(["#fffbd6", "#b6f5c8", theme.ACCENT, "#1a8fa8", "#1d5596"], 128),
]


class PictureView(PaintedWidget):
    """Depth and colour side by side, or whichever of them the frame has.

    Set these at any time; the next `show_frame` or `update` shows them.

    mirrored: as in a mirror, which is what someone in front of a live camera expects.
    simulated: mark the pictures as simulated.
    dimmed: the pictures are stale.
    notice: words across the pictures, such as what is wrong.
    """

    def __init__(self) -> None:
        super().__init__()
        self.mirrored = False
        self.simulated = False
        self.dimmed = False
        self.notice = ""
        self._frame: Frame | None = None
        self._step: Step | None = None
        self._cursor: QPointF | None = None
        self.setMinimumSize(240, 140)
        self.setMouseTracking(True)
        self.setAccessibleName("Camera picture")

    def show_frame(self, frame: Frame | None, step: Step | None = None) -> None:
        self._frame, self._step = frame, step
        self.update()

    def depth_at(self, point: QPointF) -> int | None:
        """The depth shown at a point of this widget: 0 if unknown, None off the depth picture."""
        if self._frame is None or self._frame.depth is None:
            return None
        depth, area = _panes(self._frame, QRectF(self.rect()))[0]
        pixel = _placing(depth, area, self.mirrored).inverted()[0].map(point)
        height, width = depth.shape
        if not (0 <= pixel.x() < width and 0 <= pixel.y() < height):
            return None
        return int(depth[int(pixel.y()), int(pixel.x())])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._cursor = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        area = QRectF(self.rect())
        if self._frame is None:
            painter.fillRect(area, QColor(theme.WELL))
        else:
            draw_pictures(painter, area, self._frame, self._step, self.mirrored, self.simulated)
            self._draw_depth_reading(painter, self._frame)
        if self.dimmed:
            painter.fillRect(area, QColor(8, 11, 16, 170))
        if self.notice:
            self._draw_notice(painter)

    def _draw_depth_reading(self, painter: QPainter, frame: Frame) -> None:
        depth = self.depth_at(self._cursor) if self._cursor else None
        if self._cursor is None or depth is None:
            return
        unit = "mm" if frame.intrinsics else "(no scale)"
        corner = QPointF(min(self._cursor.x() + 12, self.width() - 120), self._cursor.y() - 24)
        corner.setY(max(0, corner.y()))
        draw_chip(painter, corner, f"{depth} {unit}" if depth else "unknown")

    def _draw_notice(self, painter: QPainter) -> None:
        room = QRectF(self.rect()).adjusted(40, 0, -40, 0)
        painter.setFont(theme.font(16))
        area = painter.boundingRect(room, int(WRAPPED), self.notice)
        area.setSize(area.size() + QSizeF(2, 0))
        if self._frame is not None and not self.dimmed:
            area.moveBottom(self.height() - 22)
        draw_pill(painter, area.adjusted(-16, -10, 16, 10), "#e0080b10", theme.RADIUS)
        draw_text(painter, area, self.notice, theme.TEXT, 16, WRAPPED)


def draw_pictures(
    painter: QPainter,
    area: QRectF,
    frame: Frame,
    step: Step | None,
    mirrored: bool = False,
    simulated: bool = False,
) -> None:
    """Fit the frame's pictures into `area`. Onto a QImage, any thread may do this."""
    for index, (pixels, pane) in enumerate(_panes(frame, area)):
        # Colour beside depth is not registered to it, so only the first pane is marked.
        marks = None if index else step
        person = marks.sighting.person if marks else None
        mask = person.mask.astype(np.uint8) if person else None
        shown = pane.size() * painter.device().devicePixelRatioF()
        size = shown.boundedTo(QSizeF(*pixels.shape[1::-1])).expandedTo(QSizeF(1, 1)).toSize()
        is_depth = pixels is frame.depth
        small = cv2.resize(
            pixels,
            (size.width(), size.height()),
            interpolation=cv2.INTER_NEAREST if is_depth else cv2.INTER_LINEAR,
        )
        if is_depth:
            small = _shade_depth(small, mask, is_metric=frame.intrinsics is not None)
        if mirrored:
            small = cv2.flip(small, 1)
        image = indexed_image(small, _DEPTH_PALETTE) if is_depth else _color_image(small)
        painter.drawImage(pane, image)

        painter.save()
        painter.setClipRect(pane)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if mask is not None and not is_depth:
            _draw_outline(painter, mask, _placing(mask, pane, mirrored))
        if marks and marks.anchor_px:
            placing = _placing(pixels, pane, mirrored)
            _draw_anchor(painter, marks.anchor_px, marks.anchor_radius_px, placing)
        chip = draw_chip(painter, pane.topLeft() + QPointF(6, 6), "Depth" if is_depth else "Colour")
        if simulated:
            corner = chip.topRight() + QPointF(4, 0)
            draw_chip(painter, corner, "Simulated", theme.WELL, theme.WARNING)
        painter.restore()


def _panes(frame: Frame, area: QRectF) -> list[tuple[np.ndarray, QRectF]]:
    pictures = [each for each in (frame.depth, frame.color) if each is not None]
    aspects = [each.shape[1] / each.shape[0] for each in pictures]
    gaps = _PANE_GAP * (len(pictures) - 1)
    height = min(area.height(), (area.width() - gaps) / sum(aspects))
    left = area.center().x() - (gaps + height * sum(aspects)) / 2
    panes = []
    for pixels, aspect in zip(pictures, aspects, strict=True):
        pane = QRectF(left, area.center().y() - height / 2, height * aspect, height)
        panes.append((pixels, QRectF(pane.toRect())))
        left = pane.right() + _PANE_GAP
    return panes


def _placing(pixels: np.ndarray, pane: QRectF, mirrored: bool) -> QTransform:
    """From a picture's pixels to the place where it is shown."""
    across, down = pane.width() / pixels.shape[1], pane.height() / pixels.shape[0]
    if mirrored:
        return QTransform(-across, 0, 0, down, pane.right(), pane.top())
    return QTransform(across, 0, 0, down, pane.left(), pane.top())


def _shade_depth(depth: np.ndarray, mask: np.ndarray | None, is_metric: bool) -> np.ndarray:
    """Indices into the depth palette. The person gets a narrow range, which brings out the arms."""
    room_range = _ROOM_RANGE_MM if is_metric else max(1, int(depth.max()))
    indices = cv2.convertScaleAbs(depth, alpha=127 / room_range).clip(0, 127)
    if mask is None:
        return indices
    smooth_mask = cv2.resize(mask * np.uint8(255), depth.shape[::-1])
    on_person = (smooth_mask > 100) & (depth > 0)
    body = depth[on_person].astype(np.float32)
    if body.size:
        body_range = _BODY_RANGE_MM if is_metric else room_range
        behind = body - np.median(body[::16])
        shades = np.clip(200 + 128 * behind / body_range, 128, 255)
        # The mask may be a frame old, and then covers the wall where an arm was.
        is_room = is_metric & (behind > BEHIND_MM)
        indices[on_person] = np.where(is_room, indices[on_person], shades)
    return indices


def _color_image(color: np.ndarray) -> QImage:
    height, width, _ = color.shape
    image = QImage(color.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _draw_outline(painter: QPainter, mask: np.ndarray, placing: QTransform) -> None:
    painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        corners = cv2.approxPolyDP(contour, 0.8, closed=True).reshape(-1, 2) + 0.5
        painter.drawPolygon(placing.map(QPolygonF([QPointF(*each) for each in corners.tolist()])))


def _draw_anchor(
    painter: QPainter, anchor_px: tuple[float, float], radius_px: float, placing: QTransform
) -> None:
    """A cross on the held anchor, and a ring for how far the body may stray before it moves."""
    centre = placing.map(QPointF(*anchor_px))
    radius = radius_px * placing.m22()
    painter.setPen(QPen(QColor(255, 255, 255, 130), 1))
    painter.drawEllipse(centre, radius, radius)
    painter.setPen(QPen(QColor("white"), 2))
    for arm in (QPointF(5, 0), QPointF(0, 5)):
        painter.drawLine(centre - arm, centre + arm)
