"""One person's motion history from three sides, beside its Hu moments."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QPainter, QTransform
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.activity import person_in
from kinetrace.app.window.widgets.painting import (
    RIGHT,
    PaintedWidget,
    draw_text,
    gradient,
    indexed_image,
)
from kinetrace.app.window.widgets.parts import Card
from kinetrace.app.window.widgets.skeleton import draw_skeleton
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.landmarks import Joint, Landmarks
from kinetrace.core.recognition.steps import PersonStep, Step

if TYPE_CHECKING:
    from kinetrace.app.window.widgets.moments import MomentsView

_VIEWS = ("XY front", "YZ side", "XZ top")
_VIEW_AXES = ((0, 1), (2, 1), (0, 2))
_VIEW_COLORS = (theme.ACCENT, "#8fa8ff", theme.WARNING)
_HISTORY_PALETTE = gradient(
    [theme.WELL, "#35206b", "#a1307e", "#f2683c", "#ffd166", "#fffbe6"], 256
)
_SKELETON_ROOM = 5  # A pane's side, in shoulder widths
_Z_SCALE = 0.35  # The network's z would make an arm that points at the camera three arms long


class ProjectionsView(PaintedWidget):
    """The front, side and top views of the motion history. The brightest moved last."""

    def __init__(self) -> None:
        super().__init__()
        self.mirrored = False
        self.person: PersonStep | None = None
        self._has_depth = True
        self.setMinimumSize(270, 100)
        self.setAccessibleName("Motion history")

    def sizeHint(self) -> QSize:
        return QSize(420, 150)

    def show_person(self, person: PersonStep | None, has_depth: bool = True) -> None:
        self.person, self._has_depth = person, has_depth
        self.update()

    def draw(self, painter: QPainter) -> None:
        draw_projections(painter, QRectF(self.rect()), self.person, self._has_depth, self.mirrored)


def draw_projections(
    painter: QPainter,
    area: QRectF,
    person: PersonStep | None,
    has_depth: bool = True,
    mirrored: bool = False,
) -> None:
    """Fit the three views and their names into `area`. Onto a QImage, any thread may do this.

    Without depth, a view in which nothing has moved shows the skeleton from that side.
    """
    side = min(area.height(), (area.width() - 2 * theme.GAP) // 3)
    left = area.left() + (area.width() - 3 * side - 2 * theme.GAP) // 2
    top = area.top() + (area.height() - side) // 2
    x_axis = "← x" if mirrored else "x →"
    for view, (across, up) in enumerate(((x_axis, "↑ y"), ("z →", "↑ y"), (x_axis, "↑ z"))):
        pane = QRectF(left + view * (side + theme.GAP), top, side, side)
        painter.fillRect(pane, QColor(theme.WELL))
        is_flipped = mirrored and across == x_axis
        if person and person.projections[view].any():
            history = person.projections[view, :, ::-1] if is_flipped else person.projections[view]
            painter.drawImage(pane, indexed_image(history, _HISTORY_PALETTE))
        elif person and person.person.landmarks and not has_depth:
            _draw_skeleton_in(painter, pane, person.person.landmarks, view, is_flipped)
        line = QRectF(pane.left() + 5, top + 3, side - 10, 14)
        draw_text(painter, line, _VIEWS[view], _VIEW_COLORS[view], 11)
        if view and not has_depth:
            draw_text(painter, line.translated(0, 13), "estimated", size_px=10)
        line.moveBottom(pane.bottom() - 3)
        draw_text(painter, line, up, size_px=10)
        draw_text(painter, line, across, size_px=10, align=RIGHT)


def _draw_skeleton_in(
    painter: QPainter, pane: QRectF, landmarks: Landmarks, view: int, is_flipped: bool
) -> None:
    body = landmarks.body * (1, 1, _Z_SCALE, 1)
    left, right = body[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER], :3]
    width_px = float(np.linalg.norm(left - right))
    if not width_px > 0:
        return
    axes, zoom = _VIEW_AXES[view], pane.width() / (_SKELETON_ROOM * width_px)
    placing = QTransform().translate(pane.center().x(), pane.top() + 0.4 * pane.height())
    placing.scale(-zoom if is_flipped else zoom, -zoom if axes[1] == 2 else zoom)
    placing.translate(*-(left + right)[list(axes)] / 2)
    painter.save()
    painter.setClipRect(pane)
    draw_skeleton(painter, Landmarks(body), placing, QColor(theme.FAINT), axes)
    painter.restore()


class MotionPanel(QWidget):
    """Redrawn only when the history advances."""

    def __init__(self) -> None:
        super().__init__()
        self.projections = ProjectionsView()
        self._moments: MomentsView | None = None
        self._history_card = Card("3D motion history", self.projections)
        self._moments_card = Card("Hu moments (log)")
        self._moments_card.body.addStretch()
        # pyqtgraph is slow to import, so the chart waits until the first picture has been drawn.
        self._after_drawing = QTimer(self, interval=0, singleShot=True)
        self._after_drawing.timeout.connect(self._add_chart)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        for card in (self._history_card, self._moments_card):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            row.addWidget(card, 1)

    def show_frame(
        self, frame: Frame | None, step: Step | None = None, selected: int | None = None
    ) -> None:
        """Show the `selected` person if they are there, and otherwise the one in control."""
        if frame is not None and self._moments is None:
            self._after_drawing.start()
        person = person_in(step, selected)
        if person is self.projections.person:
            return
        title = "Skeleton" if frame and frame.poses else "3D motion history"
        whose = f" of person {person.number}" if step and person and step.people[1:] else ""
        self._history_card.heading.setText(title + whose)
        self._moments_card.setVisible(not (frame and frame.poses))  # They are of a picture
        self.projections.show_person(person, frame is None or frame.modality is not Modality.COLOR)
        self._show_moments()

    def _add_chart(self) -> None:
        from kinetrace.app.window.widgets.moments import MomentsView

        self._moments = MomentsView(_VIEWS, _VIEW_COLORS)
        self._moments_card.body.addWidget(self._moments, 1)
        self._show_moments()

    def _show_moments(self) -> None:
        if self._moments is not None:
            person = self.projections.person
            self._moments.show_moments(person.hu_moments if person else None)
