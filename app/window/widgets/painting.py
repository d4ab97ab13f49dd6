"""The base of widgets that are redrawn with every frame."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from kinetrace.app.window import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
WRAPPED = CENTRE | Qt.TextFlag.TextWordWrap


class PaintedWidget(QWidget):
    """Paints its own background, so that Qt need not repaint the styled panels behind it."""

    background = theme.SURFACE

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError


def draw_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    color: str | QColor = theme.MUTED,
    size_px: int = 12,
    align: int = LEFT,
    bold: bool = False,
) -> None:
    """Draw plain text, cut short with an ellipsis unless it is wrapped."""
    painter.setFont(theme.font(size_px, bold))
    painter.setPen(QColor(color))
    if not align & Qt.TextFlag.TextWordWrap:
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, round(area.width())
        )
    painter.drawText(area, int(align), text)


def draw_pill(painter: QPainter, area: QRectF, color: str | QColor, radius: float = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(area, radius, radius)


def draw_outline(
    painter: QPainter,
    area: QRectF,
    color: str | QColor,
    width_px: float = 1,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
    radius: float = 4,
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(color), width_px, style))
    painter.drawRoundedRect(area, radius, radius)


def draw_chip(
    painter: QPainter, corner: QPointF, text: str, ink: str = theme.TEXT, fill: str = theme.SCRIM
) -> QRectF:
    """Draw a small caption on a patch whose top left is `corner`, and return the patch."""
    chip = _chip(text, ink, fill, painter.device().devicePixelRatioF())
    painter.drawImage(corner.toPoint(), chip)
    return QRectF(corner, chip.deviceIndependentSize())


@lru_cache(maxsize=64)
def chip_size(text: str) -> QSizeF:
    return QSizeF(QFontMetrics(theme.font(11, bold=True)).horizontalAdvance(text) + 14, 20)


@lru_cache(maxsize=64)
def _chip(text: str, ink: str, fill: str, pixel_ratio: float) -> QImage:
    """Kept, because the same few chips lie on every frame."""
    area = QRectF(QPointF(), chip_size(text))
    chip = QImage((area.size() * pixel_ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    chip.setDevicePixelRatio(pixel_ratio)
    chip.fill(0)
    with QPainter(chip) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_pill(painter, area, fill)
        draw_text(painter, area, text, ink, 11, CENTRE, bold=True)
    return chip


def indexed_image(indices: np.ndarray, palette: list[int]) -> QImage:
    """An image that owns its pixels, from uint8 (height, width) and 256 ARGB colours."""
    indices = np.ascontiguousarray(indices)
    height, width = indices.shape
    image = QImage(indices.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(palette)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def gradient(colors: list[str], steps: int) -> list[int]:
    """`steps` ARGB colours that run evenly through `colors`."""
    stops = np.array([QColor(color).getRgb()[:3] for color in colors])  # type: ignore[index]
    places = np.linspace(0, len(colors) - 1, steps)
    channels = [np.interp(places, np.arange(len(colors)), channel) for channel in stops.T]
    return [QColor(*map(round, rgb)).rgb() for rgb in zip(*channels, strict=True)]
