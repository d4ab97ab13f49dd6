"""The pictures of an annotated video. They are painted on images, which any thread may do."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from kinetrace.app.review.analysis import Analysis
from kinetrace.app.window import theme
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.replay.timeline.lanes import color_of
from kinetrace.app.window.widgets.activity import person_in
from kinetrace.app.window.widgets.motion import draw_projections
from kinetrace.app.window.widgets.painting import RIGHT, draw_text
from kinetrace.app.window.widgets.picture import draw_pictures
from kinetrace.core.events import Event, Label
from kinetrace.core.frame import Frame

_WIDTH, _HEIGHT = 1280, 720
_PICTURES = QRectF(0, 0, _WIDTH, 500)
_PROJECTIONS = QRectF(700, 516, 560, 194)
_LABEL = QRectF(24, 520, 650, 84)
_EVENT = QRectF(24, 616, 650, 84)


def annotated_pictures(
    frames: Iterable[Frame], analysis: Analysis, labels: Sequence[Label]
) -> Iterator[tuple[float, np.ndarray]]:
    """Each frame's time, and its picture over the label, the model's event and the projections."""
    events = sorted(analysis.events, key=lambda event: event.start)
    for frame in frames:
        step = analysis.step_at(frame.time)
        image = QImage(_WIDTH, _HEIGHT, QImage.Format.Format_RGB32)
        image.fill(QColor(theme.SURFACE))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(_PICTURES, QColor(theme.WELL))
            draw_pictures(painter, _PICTURES, frame, step)
            draw_projections(painter, _PROJECTIONS, person_in(step), frame.depth is not None)
            _draw_caption(painter, _LABEL, "Label", _under_way(labels, frame.time))
            _draw_caption(painter, _EVENT, "Model", _under_way(events, frame.time))
            clock = QRectF(_LABEL.left(), _LABEL.top(), _LABEL.width(), 22)
            draw_text(painter, clock, clock_text(frame.time), size_px=16, align=RIGHT)
        image.convertTo(QImage.Format.Format_RGB888)
        yield frame.time, np.array(image.constBits(), np.uint8).reshape(_HEIGHT, _WIDTH, 3)


def _under_way(stretches: Sequence[Label | Event], time_s: float) -> Label | Event | None:
    index = bisect_right(stretches, time_s, key=lambda one: one.start) - 1
    return stretches[index] if index >= 0 and time_s <= stretches[index].end else None


def _draw_caption(
    painter: QPainter, area: QRectF, heading: str, shown: Label | Event | None
) -> None:
    if isinstance(shown, Event):
        heading = f"{heading} · {shown.score:.0%}"
    draw_text(painter, QRectF(area.left(), area.top(), 400, 22), heading, size_px=16, bold=True)
    if shown:
        below = area.adjusted(0, 22, 0, 0)
        draw_text(painter, below, shown.label, color_of(shown.label), 42, bold=True)
