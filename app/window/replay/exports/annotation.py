"""The pictures of an annotated video. They are painted on images, which any thread may do."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from kinetrace.app.review.analysis import Analysis
from kinetrace.app.review.comparison import events_on_show
from kinetrace.app.window import theme
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.widgets.activity import person_in
from kinetrace.app.window.widgets.motion import draw_projections
from kinetrace.app.window.widgets.painting import RIGHT, draw_text
from kinetrace.app.window.widgets.picture import draw_pictures
from kinetrace.core.events import Event, Label, is_posture
from kinetrace.core.frame import Frame
from kinetrace.core.limits import MAX_PEOPLE

_WIDTH, _HEIGHT = 1280, 720
_PICTURES = QRectF(0, 0, _WIDTH, 500)
_PROJECTIONS = QRectF(700, 516, 560, 194)
_LABEL = QRectF(24, 520, 650, 84)
_EVENT = QRectF(24, 616, 650, 84)


def annotated_pictures(
    frames: Iterable[Frame], analysis: Analysis, labels: Sequence[Label]
) -> Iterator[tuple[float, np.ndarray]]:
    """Each frame's time, and its picture over the label, the model's event and the projections."""
    events = sorted(
        (e for e in analysis.events if not is_posture(e.label)), key=lambda event: event.start
    )
    for frame in frames:
        step = analysis.step_at(frame.time)
        image = _blank(_WIDTH, _HEIGHT)
        with _painter(image) as painter:
            painter.fillRect(_PICTURES, QColor(theme.WELL))
            draw_pictures(
                painter,
                _PICTURES,
                frame,
                step,
                events_on_show(analysis.events, step) if step else (),
            )
            draw_projections(painter, _PROJECTIONS, person_in(step), frame.depth is not None)
            _draw_caption(painter, _LABEL, "Label", _under_way(labels, frame.time))
            _draw_caption(painter, _EVENT, "Model", _under_way(events, frame.time))
            clock = QRectF(_LABEL.left(), _LABEL.top(), _LABEL.width(), 22)
            draw_text(painter, clock, clock_text(frame.time), size_px=16, align=RIGHT)
        yield frame.time, _pixels(image)


def plain_pictures(
    frames: Iterable[Frame], analysis: Analysis
) -> Iterator[tuple[float, np.ndarray]]:
    """The colour picture as it is. Without one, the depth or the skeletons as Replay shows them."""
    size = None
    for frame in frames:
        if size is None:
            full = frame.size if frame.color is None else frame.color.shape[1::-1]
            scale = min(1, _WIDTH / max(full))
            size = [4 * max(1, round(scale * side / 4)) for side in full]
        if frame.color is not None:
            yield frame.time, cv2.resize(frame.color, size, interpolation=cv2.INTER_AREA)
            continue
        image = _blank(*size)
        with _painter(image) as painter:
            draw_pictures(painter, QRectF(image.rect()), frame, analysis.step_at(frame.time))
        yield frame.time, _pixels(image)


def _blank(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.SURFACE))
    return image


def _painter(image: QImage) -> QPainter:
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    return painter


def _pixels(image: QImage) -> np.ndarray:
    """Of a width that leaves its lines without padding."""
    image.convertTo(QImage.Format.Format_RGB888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 3)


def _under_way(stretches: Sequence[Label | Event], time_s: float) -> list[Label | Event]:
    begun = bisect_right(stretches, time_s, key=lambda one: one.start)
    return [one for one in stretches[max(0, begun - MAX_PEOPLE) : begun] if time_s <= one.end]


def _draw_caption(
    painter: QPainter, area: QRectF, heading: str, shown: Sequence[Label | Event]
) -> None:
    """Several people's share the line."""
    heading = " · ".join(
        [heading, *(f"{one.score:.0%}" for one in shown if isinstance(one, Event))]
    )
    draw_text(painter, QRectF(area.left(), area.top(), 400, 22), heading, size_px=16, bold=True)
    for place, one in enumerate(shown):
        width = area.width() / len(shown)
        below = QRectF(area.left() + place * width, area.top() + 22, width, area.height() - 22)
        draw_text(
            painter,
            below,
            one.label,
            theme.label_color(one.label),
            42 if len(shown) == 1 else 26,
            bold=True,
        )
