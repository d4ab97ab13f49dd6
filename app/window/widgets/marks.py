"""What is drawn over a picture: each person's outline, skeleton, anchor and tag, and the zone."""

from collections.abc import Reversible

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QRegion, QTransform

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.activity import Activity, Certainty, activity_of, person_in
from kinetrace.app.window.widgets.painting import chip_size, draw_chip
from kinetrace.app.window.widgets.skeleton import body_bones, draw_skeleton
from kinetrace.core.events import Event
from kinetrace.core.frame import Frame
from kinetrace.core.people import Person, Zone
from kinetrace.core.recognition.steps import Step

type Chip = tuple[str, str, str]  # Text, ink and fill

_TAG_GAP_PX = 5
_LONGEST_TAG = 28  # Characters
_HEAD_ROOM = 0.12  # Of a skeleton's height, above its eyes


def placing_in(pane: QRectF, size: tuple[int, ...], mirrored: bool) -> QTransform:
    """From the pixels of a picture of this (width, height) to the place where it is shown."""
    across, down = pane.width() / size[0], pane.height() / size[1]
    if mirrored:
        return QTransform(-across, 0, 0, down, pane.right(), pane.top())
    return QTransform(across, 0, 0, down, pane.left(), pane.top())


def box_of(person: Person, size: tuple[int, int]) -> QRectF:
    """Around the person, in the frame's pixels."""
    if person.mask.any():
        box = QRectF(*cv2.boundingRect(person.mask.astype(np.uint8)))
        return placing_in(QRectF(0, 0, *size), person.mask.shape[::-1], False).mapRect(box)
    bones = body_bones(person.landmarks) if person.landmarks else np.zeros((0, 2, 3))
    points = np.vstack([bones.reshape(-1, 3)[:, :2], person.centre_px])
    box = QRectF(QPointF(*points.min(axis=0)), QPointF(*points.max(axis=0)))
    return box.adjusted(0, -_HEAD_ROOM * box.height(), 0, 0)


def draw_people(
    painter: QPainter,
    pane: QRectF,
    frame: Frame,
    step: Step,
    events: Reversible[Event],
    mirrored: bool,
    selected: int | None,
) -> None:
    """The anchor is that of the `selected` person, or else of the one in control."""
    placing = placing_in(pane, frame.size, mirrored)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for each in step.people:
        person, color = each.person, theme.person_color(each.number)
        if each.is_hidden:
            continue
        if frame.depth is None and not person.landmarks:
            painter.setPen(QPen(color, 1.5))
            _draw_outline(painter, person.mask, placing_in(pane, person.mask.shape[::-1], mirrored))
        if person.landmarks:
            ink = color if frame.depth is None else QColor("white")  # Depth paints the body itself
            draw_skeleton(painter, person.landmarks, placing, ink)
        if each.number == selected:
            painter.setPen(QPen(color, 1, Qt.PenStyle.DashLine))
            painter.drawRect(placing.mapRect(box_of(person, frame.size)).adjusted(-4, -4, 4, 4))
    if frame.poses is None and (followed := person_in(step, selected)) and followed.anchor_px:
        _draw_anchor(painter, followed.anchor_px, step.anchor_radius_px, placing)
    taken: list[QRectF] = []
    for each in step.people:
        # In line with the body's centre, which stays put as the arms move
        top = placing.map(QPointF(each.person.centre_px[0], box_of(each.person, frame.size).top()))
        fill = theme.FAINT if each.is_hidden else theme.person_color(each.number).name()
        star = " ★" if each.in_control and step.people[1:] else ""
        _draw_tag(painter, pane, top, [(f"{each.number}{star}", theme.WELL, fill)], taken)
        if activity := activity_of(each, step.time, events):
            number = [(str(each.number), theme.WELL, fill)] if step.people[1:] else []
            foot = QPointF(top.x(), pane.bottom())
            _draw_tag(painter, pane, foot, [*number, _chip_for(activity)], taken)


def draw_zone(painter: QPainter, pane: QRectF, zone: Zone, mirrored: bool) -> None:
    """Darken what lies outside it."""
    shares = QRectF(QPointF(zone.left, zone.top), QPointF(zone.right, zone.bottom))
    inside = placing_in(pane, (1, 1), mirrored).mapRect(shares).toRect()
    painter.save()
    painter.setClipRegion(QRegion(pane.toRect()).subtracted(inside))
    painter.fillRect(pane, QColor(8, 11, 16, 150))
    painter.restore()
    painter.setPen(QPen(QColor(theme.WARNING), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(inside).adjusted(0.5, 0.5, -0.5, -0.5))


def _chip_for(activity: Activity) -> Chip:
    text, own = activity.text, theme.label_color(activity.label).name()
    text = text if len(text) <= _LONGEST_TAG else f"{text[: _LONGEST_TAG - 1]}…"
    if activity.certainty is Certainty.HOLDING:
        return text, theme.WELL, own
    return text, own if activity.event else theme.MUTED, theme.SCRIM


def _draw_tag(
    painter: QPainter, pane: QRectF, above: QPointF, chips: list[Chip], taken: list[QRectF]
) -> None:
    """A row of chips over a point, inside the pane, and higher if its place is `taken`."""
    sizes = [chip_size(text) for text, _, _ in chips]
    area = QRectF(0, 0, sum(size.width() for size in sizes), sizes[0].height())
    area.moveLeft(max(min(above.x() - area.width() / 2, pane.right() - area.width()), pane.left()))
    area.moveBottom(above.y() - _TAG_GAP_PX)
    while any(map(area.intersects, taken)):
        area.translate(0, -area.height() - 2)
    area.moveTop(max(area.top(), pane.top()))
    taken.append(area)
    corner = area.topLeft()
    for chip in chips:
        corner = draw_chip(painter, corner, *chip).topRight()


def _draw_outline(painter: QPainter, mask: np.ndarray, placing: QTransform) -> None:
    contours, _ = cv2.findContours(
        mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    for contour in contours:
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
