"""The motion history's projections beside their Hu moments."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import (
    RIGHT,
    WRAPPED,
    PaintedWidget,
    draw_text,
    gradient,
    indexed_image,
)
from kinetrace.app.window.widgets.parts import Card
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.recognition.steps import Step

if TYPE_CHECKING:
    from kinetrace.app.window.widgets.moments import MomentsView

_VIEWS = ("XY front", "YZ side", "XZ top")
_VIEW_COLORS = (theme.ACCENT, "#8fa8ff", theme.WARNING)
_HISTORY_PALETTE = gradient(
    [theme.WELL, "#35206b", "#a1307e", "#f2683c", "#ffd166", "#fffbe6"], 256
)
_NEEDS_DEPTH = "Needs a depth camera"


class ProjectionsView(PaintedWidget):
    """The front, side and top views of the motion history. The brightest moved last."""

    def __init__(self) -> None:
        super().__init__()
        self.mirrored = False
        self._projections: np.ndarray | None = None
        self._has_depth = True
        self.setMinimumSize(270, 100)
        self.setAccessibleName("Motion history")

    def sizeHint(self) -> QSize:
        return QSize(420, 150)

    def show_projections(self, projections: np.ndarray | None, has_depth: bool = True) -> None:
        self._projections, self._has_depth = projections, has_depth
        self.update()

    def draw(self, painter: QPainter) -> None:
        area = QRectF(self.rect())
        draw_projections(painter, area, self._projections, self._has_depth, self.mirrored)


def draw_projections(
    painter: QPainter,
    area: QRectF,
    projections: np.ndarray | None,
    has_depth: bool = True,
    mirrored: bool = False,
) -> None:
    """Fit the three views and their names into `area`. Onto a QImage, any thread may do this."""
    side = min(area.height(), (area.width() - 2 * theme.GAP) // 3)
    left = area.left() + (area.width() - 3 * side - 2 * theme.GAP) // 2
    top = area.top() + (area.height() - side) // 2
    x_axis = "← x" if mirrored else "x →"
    for view, (across, up) in enumerate(((x_axis, "↑ y"), ("z →", "↑ y"), (x_axis, "↑ z"))):
        pane = QRectF(left + view * (side + theme.GAP), top, side, side)
        painter.fillRect(pane, QColor(theme.WELL))
        if view and not has_depth:
            draw_text(painter, pane.adjusted(8, 0, -8, 0), _NEEDS_DEPTH, align=WRAPPED)
            continue
        if projections is not None:
            is_flipped = mirrored and across == x_axis
            history = projections[view, :, ::-1] if is_flipped else projections[view]
            painter.drawImage(pane, indexed_image(history, _HISTORY_PALETTE))
        line = QRectF(pane.left() + 5, top + 3, side - 10, 14)
        draw_text(painter, line, _VIEWS[view], _VIEW_COLORS[view], 11)
        line.moveBottom(pane.bottom() - 3)
        draw_text(painter, line, up, size_px=10)
        draw_text(painter, line, across, size_px=10, align=RIGHT)


class MotionPanel(QWidget):
    """Redrawn only when the history advances."""

    def __init__(self) -> None:
        super().__init__()
        self.projections = ProjectionsView()
        self._moments: MomentsView | None = None
        self._step: Step | None = None
        self._has_depth = True
        self._moments_card = Card("Hu moments (log)")
        self._moments_card.body.addStretch()
        # pyqtgraph is slow to import, so the chart waits until the first picture has been drawn.
        self._after_drawing = QTimer(self, interval=0, singleShot=True)
        self._after_drawing.timeout.connect(self._add_chart)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        for card in (Card("3D motion history", self.projections), self._moments_card):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            row.addWidget(card, 1)

    def show_frame(self, frame: Frame | None, step: Step | None = None) -> None:
        if frame is not None and self._moments is None:
            self._after_drawing.start()
        if _projections_of(step) is _projections_of(self._step):
            return
        self._step = step
        self._has_depth = frame is None or frame.modality is not Modality.COLOR
        self.projections.show_projections(_projections_of(step), self._has_depth)
        self._show_moments()

    def _add_chart(self) -> None:
        from kinetrace.app.window.widgets.moments import MomentsView

        self._moments = MomentsView(_VIEWS, _VIEW_COLORS)
        self._moments_card.body.addWidget(self._moments, 1)
        self._show_moments()

    def _show_moments(self) -> None:
        if self._moments is not None:
            moments = self._step.hu_moments if self._step else None
            self._moments.show_moments(moments, self._has_depth)


def _projections_of(step: Step | None) -> np.ndarray | None:
    return step.projections if step else None
