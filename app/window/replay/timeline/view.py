"""The timeline widget: its view of the recording, and the mouse."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar

from kinetrace.app.window import theme
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline.axis import GUTTER_PX, Axis, Lane, clock_text
from kinetrace.app.window.replay.timeline.drags import Drag, Grip, grip_on_labels
from kinetrace.app.window.replay.timeline.lanes import draw_label, draw_lanes
from kinetrace.app.window.widgets.painting import PaintedWidget, draw_outline
from kinetrace.app.window.widgets.parts import as_tooltip
from kinetrace.core.events import Event, Label

_DRAG_THRESHOLD_PX = 4
_ZOOM_PER_NOTCH = 1.3
_CURSORS = {
    Grip.START: Qt.CursorShape.SizeHorCursor,
    Grip.END: Qt.CursorShape.SizeHorCursor,
    Grip.BODY: Qt.CursorShape.OpenHandCursor,
    Grip.NEW_LABEL: Qt.CursorShape.CrossCursor,
}


class Timeline(PaintedWidget):
    """scroll_bar: for the owner to place below.

    drawn(start, end): a stretch was drawn in the labels' lane, and wants a name.
    activated(lane, time): a double click.
    """

    drawn = Signal(float, float)
    activated = Signal(object, float)

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.axis = Axis()
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal, self)
        policy = self.scroll_bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.scroll_bar.setSizePolicy(policy)
        self.scroll_bar.valueChanged.connect(lambda ms: self.show_span(ms / 1000, self.axis.span_s))
        self._review = review
        self._drag: Drag | None = None
        self._lanes: QPixmap | None = None
        self._position_s = 0.0
        self.setMinimumSize(320, 118)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline")
        review.recording_changed.connect(self._on_recording)
        review.analysis_changed.connect(self._redraw)
        review.labels_changed.connect(self._redraw)
        review.player.changed.connect(self._follow_playhead)

    def sizeHint(self) -> QSize:
        return QSize(800, 132)

    def show_span(self, start_s: float, span_s: float) -> None:
        self._set_axis(self.axis.showing(start_s, span_s))

    def zoom(self, factor: float) -> None:
        self.reveal(self._position_s)
        self._set_axis(self.axis.zoomed(factor, self._position_s))

    def reveal(self, time_s: float) -> None:
        if not self.axis.start_s <= time_s <= self.axis.end_s:
            self.show_span(time_s - 0.1 * self.axis.span_s, self.axis.span_s)

    def place_of(self, start_s: float, end_s: float) -> QRectF:
        return self.axis.block(self.axis.lane(Lane.LABELS, self._review.lane_index), start_s, end_s)

    def cancel_drag(self) -> None:
        self._drag = None
        self._redraw()

    def _on_recording(self) -> None:
        duration_s = self._review.player.duration_s or 1.0
        self._drag, self._position_s = None, 0.0
        self._set_axis(replace(self.axis, duration_s=duration_s, start_s=0, span_s=duration_s))

    def _set_axis(self, axis: Axis) -> None:
        self.axis = axis
        self._redraw()
        with QSignalBlocker(self.scroll_bar):
            self.scroll_bar.setRange(0, round(1000 * (axis.duration_s - axis.span_s)))
            self.scroll_bar.setPageStep(round(1000 * axis.span_s))
            self.scroll_bar.setValue(round(1000 * axis.start_s))
        self.scroll_bar.setVisible(axis.span_s < axis.duration_s)

    def _redraw(self) -> None:
        if (people := len(self._review.lanes)) != self.axis.people:
            self.axis = replace(self.axis, people=people)
            self.setMinimumHeight(self.axis.least_height_px)
        self._lanes = None
        self.update()

    def _follow_playhead(self) -> None:
        player, before_s = self._review.player, self._position_s
        self._position_s = player.position_s
        # Someone who has scrolled away from a running playhead is left where they are.
        is_followed = not player.is_playing or self.axis.start_s <= before_s <= self.axis.end_s
        if self._position_s != before_s and is_followed and not self._drag:
            self.reveal(self._position_s)
        self.update()

    def draw(self, painter: QPainter) -> None:
        axis, drag, player = self.axis, self._drag, self._review.player
        painter.drawPixmap(0, 0, self._painted_lanes())
        painter.setClipRect(QRectF(GUTTER_PX - 5, 0, self.width(), self.height()))
        if player.range:
            tint = QColor(theme.ACCENT if player.is_looping else theme.TEXT)
            span = axis.block(QRectF(GUTTER_PX + 6, 0, self.width(), self.height()), *player.range)
            if axis.x(player.range[1]) > GUTTER_PX:
                painter.fillRect(QRectF(span.left(), 0, span.width(), 3), tint)
                tint.setAlpha(32)
                painter.fillRect(span, tint)
        chosen = drag.draft if drag and drag.draft else self._review.selected
        if chosen and chosen.end > axis.start_s:
            block = self.place_of(chosen.start, chosen.end)
            if drag and drag.draft:
                draw_label(painter, block, chosen)
            draw_outline(painter, block.adjusted(-0.5, -1, 0.5, 1), "white", 2)
        x = min(axis.x(player.position_s), self.width() + 9)
        painter.fillRect(QRectF(x - 0.75, 0, 1.5, self.height()), QColor(theme.WARNING))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.WARNING))
        painter.drawPolygon(QPolygonF([QPointF(x - 5, 0), QPointF(x + 5, 0), QPointF(x, 7)]))

    def _painted_lanes(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if self._lanes is None or self._lanes.devicePixelRatio() != ratio:
            self._lanes = QPixmap(self.size() * ratio)
            self._lanes.setDevicePixelRatio(ratio)
            self._lanes.fill(QColor(self.background))
            lifted = self._drag.label if self._drag and self._drag.has_moved else None
            with QPainter(self._lanes) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_lanes(painter, self.axis, self._review, lifted)
        return self._lanes

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_axis(replace(self.axis, width_px=self.width(), height_px=self.height()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, up = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        if abs(across) > abs(up) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            span_s = self.axis.span_s
            self.show_span(self.axis.start_s - (across or up) * span_s / 10, span_s)
        else:
            about_s = self.axis.time_at(event.position().x())
            self._set_axis(self.axis.zoomed(_ZOOM_PER_NOTCH**up, about_s))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        if self.axis.lane_at(y) in (Lane.LABELS, Lane.MODEL):
            self._review.choose_lane(self.axis.person_at(y))
        grip, label = self._grip_at(event.position())
        if event.button() == Qt.MouseButton.MiddleButton:
            grip, label = Grip.VIEW, None
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            grip, label = Grip.RANGE, None
        elif grip is not Grip.PLAYHEAD:
            self._review.select(label)
        if event.button() == Qt.MouseButton.RightButton:
            self._review.player.seek(self.axis.time_at(x))  # The menu acts at the playhead
            return
        self._drag = Drag(grip, x, self.axis.time_at(x), label)
        if grip is Grip.PLAYHEAD:
            self._review.player.seek(self._drag.from_s)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, x = self._drag, event.position().x()
        if drag is None:
            self._hover(event.position())
        elif drag.has_moved or abs(x - drag.from_x) >= _DRAG_THRESHOLD_PX:
            if not drag.has_moved:
                drag.has_moved = True
                self._redraw()
            self._drag_to(drag, x)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None:
            return
        self.cancel_drag()
        old, new = drag.label, drag.draft
        if old and new:
            self._review.edit(lambda editor: editor.change(old, self._review.relocated(old, new)))
        elif new:
            self.drawn.emit(new.start, new.end)
        elif not drag.has_moved and drag.grip is not Grip.VIEW:
            self._review.player.seek(drag.from_s)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            point = event.position()
            self.activated.emit(self.axis.lane_at(point.y()), self.axis.time_at(point.x()))

    def _grip_at(self, point: QPointF) -> tuple[Grip, Label | None]:
        if self._review.editor and self.axis.lane_at(point.y()) is Lane.LABELS:
            lane = self._review.lanes[self.axis.person_at(point.y())]
            return grip_on_labels(lane.labels, self.axis, point.x())
        return Grip.PLAYHEAD, None

    def _drag_to(self, drag: Drag, x: float) -> None:
        player, editor, time_s = self._review.player, self._review.editor, self.axis.time_at(x)
        if drag.grip is Grip.VIEW:
            self.show_span(drag.from_s - (x - GUTTER_PX) / self.axis.px_per_s, self.axis.span_s)
            return
        if drag.grip is Grip.RANGE:
            player.set_range((drag.from_s, time_s))
        elif editor and drag.grip is not Grip.PLAYHEAD:
            if drag.label and drag.label not in editor.labels:  # Changed outside meanwhile
                self.cancel_drag()
                return
            drag.draft = drag.draft_for(self._review.lane.labels, time_s)
            if drag.label and drag.draft:
                time_s = drag.draft.end if drag.grip is Grip.END else drag.draft.start
        player.seek(time_s)  # The picture shows the edge that is being placed

    def _hover(self, point: QPointF) -> None:
        grip, label = self._grip_at(point)
        self.setCursor(_CURSORS.get(grip, Qt.CursorShape.ArrowCursor))
        in_model_lane = self.axis.lane_at(point.y()) is Lane.MODEL
        lane = self._review.lanes[self.axis.person_at(point.y())]
        found = lane.event_at(self.axis.time_at(point.x())) if in_model_lane else label
        self.setToolTip(as_tooltip(self._in_words(found)) if found else "")

    def _in_words(self, found: Label | Event) -> str:
        lines = [found.label, f"{clock_text(found.start)} to {clock_text(found.end)}"]
        disagreements = self._review.disagreements
        if found in disagreements.missed:
            lines.append("The model did not find this.")
        if found in disagreements.wrong:
            lines.append("No label agrees with this.")
        if isinstance(found, Event):
            lines.append(f"Score {found.score:.2f}. Double-click to accept it as a label.")
        return "\n".join(lines)
