"""Painting the timeline's lanes, at a cost that grows with the view's width, not its contents."""

from collections.abc import Iterable, Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPolygonF

from kinetrace.app.review.lanes import LabelLane, Span
from kinetrace.app.window import theme
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline.axis import GUTTER_PX, Axis, Lane
from kinetrace.app.window.widgets.painting import CENTRE, draw_outline, draw_pill, draw_text
from kinetrace.core.events import Event, Label
from kinetrace.core.timing import MAX_GAP_S

_NARROWEST_PILL_PX = 6
_NARROWEST_NAME_PX = 26


def draw_lanes(painter: QPainter, axis: Axis, review: Review, lifted: Label | None) -> None:
    """All that stays put while the playhead moves. `lifted` is being dragged, and is left out."""
    motion, tracks, is_alone = axis.lane(Lane.MOTION), review.tracks, axis.people == 1
    _draw_well(painter, motion, "Motion")
    for person, lane in enumerate(review.lanes):
        labels, model = (axis.lane(row, person) for row in (Lane.LABELS, Lane.MODEL))
        _draw_well(painter, model, "Model")
        if is_alone:
            _draw_well(painter, labels, "Labels")
            continue
        number, *later = lane.numbers or (0,)
        ink, is_chosen = (
            QColor(theme.person_color(number) if number else theme.MUTED),
            person == review.lane_index,
        )
        title = f"{number}, {later[0]}{'…' * (len(later) > 1)}" if later else f"Person {number}"
        _draw_well(painter, labels, title if number else "Labels", ink, is_chosen)
        if is_chosen:
            painter.fillRect(
                QRectF(GUTTER_PX - 4, labels.top(), 2, model.bottom() - labels.top()), ink
            )
    painter.setClipRect(QRectF(GUTTER_PX, 0, axis.width_px, axis.height_px))
    _draw_ruler(painter, axis)
    if review.lane_index < tracks.lane_count:
        _draw_energy(painter, axis, tracks.times, tracks.energy[:, review.lane_index])
    _draw_unanalysed(painter, axis, review.analysed_s)
    for person in range(len(review.lanes)):
        _draw_person(painter, axis, review, person, lifted)
    if not (review.labels or any(review.proposals) or lifted):
        hint = "Drag here to label an action"
        draw_text(painter, axis.lane(Lane.LABELS), hint, theme.FAINT, 11, CENTRE)


def _draw_well(
    painter: QPainter, area: QRectF, name: str, ink: str | QColor = theme.MUTED, bold: bool = False
) -> None:
    draw_text(
        painter, QRectF(0, area.top(), GUTTER_PX - 5, area.height()), name, ink, 11, bold=bold
    )
    draw_pill(painter, area, theme.WELL)


def _draw_person(
    painter: QPainter, axis: Axis, review: Review, person: int, lifted: Label | None
) -> None:
    lane, disagreements = review.lanes[person], review.disagreements
    labels, model = (axis.lane(row, person) for row in (Lane.LABELS, Lane.MODEL))
    _draw_proposals(painter, axis, labels, review.proposals_in(person), lane.labels)
    for label, block in _blocks(axis, labels, (one for one in lane.labels.labels if one != lifted)):
        draw_label(painter, block, label)
    for event, block in _blocks(axis, model, lane.events):
        _draw_event(painter, block, event)
    missed, wrong = (
        disagreements.missed.intersection(lane.labels.labels),
        disagreements.wrong.intersection(lane.events),
    )
    for _, block in (*_blocks(axis, labels, missed), *_blocks(axis, model, wrong)):
        _mark_disagreement(painter, block)


def draw_label(painter: QPainter, block: QRectF, label: Label) -> None:
    if block.width() < _NARROWEST_PILL_PX:
        painter.fillRect(block, theme.label_color(label.label))
        return
    draw_pill(painter, block.adjusted(0.5, 0, -0.5, 0), theme.label_color(label.label))
    _draw_name(painter, block, label.label, theme.WELL)


def _blocks[Stretch: Label | Event](
    axis: Axis, area: QRectF, all_: Iterable[Stretch]
) -> Iterator[tuple[Stretch, QRectF]]:
    """Those in view with their places. Of several within one pixel, only the first."""
    start_s, end_s, px_per_s = axis.start_s, axis.end_s, axis.px_per_s
    taken = set()
    for one in all_:
        columns = int(one.start * px_per_s), int(one.end * px_per_s)
        if one.end >= start_s and one.start <= end_s and columns not in taken:
            taken.add(columns)
            yield one, axis.block(area, one.start, one.end)


def _draw_name(painter: QPainter, block: QRectF, name: str, ink: str | QColor) -> None:
    if block.width() >= _NARROWEST_NAME_PX:
        left = max(block.left(), GUTTER_PX) + 5
        area = QRectF(left, block.top(), block.right() - left - 3, block.height())
        draw_text(painter, area, name, ink, 11, bold=True)


def _draw_event(painter: QPainter, block: QRectF, event: Event) -> None:
    color = theme.label_color(event.label)
    if block.width() < _NARROWEST_PILL_PX:
        painter.fillRect(block, color.darker(140))
        return
    draw_pill(painter, block.adjusted(0.5, 0, -0.5, 0), color.darker(360))
    _draw_name(painter, block, event.label, color)


def _mark_disagreement(painter: QPainter, block: QRectF) -> None:
    """A bar below, set off by a gap, so that it does not rest on colour alone."""
    danger = QColor(theme.DANGER)
    painter.fillRect(QRectF(block.left(), block.bottom() - 3, block.width(), 2), QColor(theme.WELL))
    painter.fillRect(QRectF(block.left(), block.bottom() - 1, block.width(), 3), danger)


def _draw_ruler(painter: QPainter, axis: Axis) -> None:
    ruler, motion = axis.lane(Lane.RULER), axis.lane(Lane.MOTION)
    for time_s, text in axis.ticks():
        x = round(axis.x(time_s))
        painter.fillRect(QRectF(x, 4, 1, motion.bottom() - 4), QColor(theme.BORDER))
        if ruler.left() <= x < ruler.right() - 44:
            draw_text(painter, QRectF(x + 5, 0, 64, ruler.height() - 2), text, size_px=10)


def _draw_energy(painter: QPainter, axis: Axis, times: np.ndarray, energy: np.ndarray) -> None:
    # Nothing is known of a damaged stretch, so no line crosses it.
    gaps = np.flatnonzero(np.diff(times) > MAX_GAP_S)
    after, edges = (
        np.repeat(gaps + 1, 2),
        np.column_stack([times[gaps] + 0.1, times[gaps + 1] - 0.1]),
    )
    times, energy = np.insert(times, after, edges.ravel()), np.insert(energy, after, 0)
    first, last = np.searchsorted(times, (axis.start_s, axis.end_s))
    shown = slice(max(0, first - 1), last + 1)
    if not len(times[shown]):
        return
    area = axis.lane(Lane.MOTION)
    xs = GUTTER_PX + (times[shown] - axis.start_s) * axis.px_per_s
    # Each column shows its highest value, so that no short movement vanishes when zoomed out.
    column_starts = np.flatnonzero(np.diff(xs // 2, prepend=-np.inf))
    peaks = np.maximum.reduceat(energy[shown], column_starts)
    full_scale = max(1.0, float(np.percentile(energy, 99.5)))
    ys = area.bottom() - np.minimum(peaks / full_scale, 1) * (area.height() - 3)
    points = list(map(QPointF, xs[column_starts].tolist(), ys.tolist(), strict=False))
    feet = [QPointF(points[-1].x(), area.bottom()), QPointF(points[0].x(), area.bottom())]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.ACCENT).darker(135))
    painter.drawPolygon(QPolygonF(points + feet))


def _draw_unanalysed(painter: QPainter, axis: Axis, analysed_s: float) -> None:
    if analysed_s < min(axis.end_s, axis.duration_s):
        for area in (
            axis.lane(Lane.MOTION),
            *(axis.lane(Lane.MODEL, n) for n in range(axis.people)),
        ):
            block = axis.block(area, analysed_s, axis.duration_s)
            painter.fillRect(
                block, QBrush(QColor(theme.FAINT).darker(140), Qt.BrushStyle.BDiagPattern)
            )


def _draw_proposals(
    painter: QPainter, axis: Axis, area: QRectF, proposals: Iterable[Span], lane: LabelLane
) -> None:
    for start, end in proposals:
        is_legible = (end - start) * axis.px_per_s >= _NARROWEST_PILL_PX
        in_view = end >= axis.start_s and start <= axis.end_s
        if is_legible and in_view and lane.free_part(start, end):
            block = axis.block(area, start, end).adjusted(0.5, 0.5, -0.5, -0.5)
            draw_outline(painter, block, theme.FAINT, style=Qt.PenStyle.DashLine)
            if block.width() >= _NARROWEST_NAME_PX:
                draw_text(painter, block, "?", theme.FAINT, 11, CENTRE)
