"""What the person in front of the camera is told, in type that reads from across a room."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from kinetrace.app.reports.wording import counted
from kinetrace.app.teaching.free import FreeRecording
from kinetrace.app.teaching.guide import Guide, Phase
from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import (
    CENTRE,
    WRAPPED,
    PaintedWidget,
    draw_pill,
    draw_text,
)
from kinetrace.core.events import NOTHING
from kinetrace.core.people import Problem

_SMALLEST_PX = 16
_PERFORM = "Do it once, or keep it up while this is lit"
_FIDGET = "Shift your weight, look around, scratch your head"


@dataclass(frozen=True, slots=True)
class Prompt:
    """dial: a few characters inside a ring, of which `dial_share` is drawn.
    is_lit: the whole panel lights up, which shows from the corner of an eye.
    progress: the takes done, and the takes in all.
    """

    caption: str = ""
    title: str = ""
    advice: str = ""
    dial: str = ""
    dial_share: float = 1.0
    color: str = theme.ACCENT
    is_lit: bool = False
    progress: tuple[int, int] = (0, 0)


def guided_prompt(guide: Guide, problem: str) -> Prompt:
    """`problem` is what is wrong with the picture, if anything."""
    planned, phase = guide.planned, guide.phase
    is_nothing = planned.gesture == NOTHING
    title = "Nothing in particular" if is_nothing else planned.gesture
    repeats = [index for index, each in enumerate(guide.plan) if each.gesture == planned.gesture]
    caption = f"Take {repeats.index(guide.index) + 1} of {len(repeats)}"
    seconds = str(max(1, math.ceil(guide.remaining_s)))
    share = guide.remaining_s / guide.total_s if guide.total_s else 1.0
    advice, dial, color = "Get ready", seconds, theme.ACCENT
    if phase is Phase.WAITING:
        advice = problem if problem and problem != Problem.NOBODY else "Step into view"
        dial, share, color = "?", 1.0, theme.WARNING
    elif phase is Phase.SETTLING:
        advice, color = "Keep still", theme.WARNING
    elif phase in (Phase.SAVED, Phase.DONE):
        advice, dial, share = "Saved. Relax", "✓", 1.0
    elif is_nothing:
        advice = problem or _FIDGET
    elif phase is Phase.PERFORMING:
        advice, dial = _PERFORM, "Go"
    elif problem:
        advice, color = problem, theme.WARNING
    progress = (guide.saved_count, len(guide.plan))
    caption = "Anything but your gestures" if is_nothing else caption
    return Prompt(caption, title, advice, dial, share, color, phase is Phase.PERFORMING, progress)


def free_prompt(free: FreeRecording, problem: str) -> Prompt:
    minutes, seconds = divmod(int(free.recording.recorder.duration_s), 60)
    caption, clock = f"{counted(len(free.marked), 'take')} marked", f"{minutes}:{seconds:02}"
    if free.marking is None:
        advice = problem or "Press a gesture's number as it begins"
        return Prompt(caption, "Recording", advice, clock, color=theme.DANGER)
    if free.marking == NOTHING:
        return Prompt(caption, "Nothing in particular", "Until the next key", clock, is_lit=True)
    return Prompt(caption, free.marking, "Until the gesture ends", clock, is_lit=True)


class PromptView(PaintedWidget):
    background = theme.BACKGROUND

    def __init__(self) -> None:
        super().__init__()
        self.prompt = Prompt()
        self.setMinimumSize(320, 280)

    def show_prompt(self, prompt: Prompt) -> None:
        if (prompt.title, prompt.advice) != (self.prompt.title, self.prompt.advice):
            self.setAccessibleName(f"{prompt.title}: {prompt.advice}")
        if prompt != self.prompt:
            self.prompt = prompt
            self.update()

    def draw(self, painter: QPainter) -> None:
        prompt, height = self.prompt, self.height()
        fill = theme.ACCENT if prompt.is_lit else theme.SURFACE
        draw_pill(painter, QRectF(self.rect()), fill, theme.RADIUS)
        ink, soft, color = theme.TEXT, theme.MUTED, prompt.color
        if prompt.is_lit:
            ink = soft = color = theme.WELL

        def band(top: float, bottom: float) -> QRectF:
            return QRectF(24, top * height, self.width() - 48, (bottom - top) * height)

        _draw_fitted(painter, band(0.03, 0.12), prompt.caption, soft, 0.06 * height)
        _draw_fitted(painter, band(0.12, 0.44), prompt.title, ink, 0.22 * height)
        self._draw_dial(painter, band(0.46, 0.76), color)
        _draw_fitted(painter, band(0.78, 0.94), prompt.advice, color, 0.09 * height)
        self._draw_progress(painter, QRectF(24, height - 22, self.width() - 48, 8), ink)

    def _draw_dial(self, painter: QPainter, band: QRectF, color: str) -> None:
        side = band.height()
        ring = QRectF(
            band.center() - QPointF(side, side) / 2, band.center() + QPointF(side, side) / 2
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(_faded(color), side / 20))
        painter.drawEllipse(ring)
        painter.setPen(QPen(QColor(color), side / 20, c=Qt.PenCapStyle.RoundCap))
        painter.drawArc(ring, 90 * 16, round(360 * 16 * self.prompt.dial_share))
        size_px = round(side * min(0.62, 0.95 / max(len(self.prompt.dial), 1)))
        draw_text(painter, ring, self.prompt.dial, color, size_px, CENTRE, bold=True)

    def _draw_progress(self, painter: QPainter, track: QRectF, ink: str) -> None:
        done, total = self.prompt.progress
        for index in range(total):
            pitch = track.width() / total
            part = QRectF(track.left() + index * pitch, track.top(), pitch - min(4, pitch / 4), 8)
            full = ink if self.prompt.is_lit else theme.ACCENT
            draw_pill(painter, part, full if index < done else _faded(ink))


def _faded(color: str) -> QColor:
    faded = QColor(color)
    faded.setAlpha(45)
    return faded


def _draw_fitted(painter: QPainter, area: QRectF, text: str, color: str, largest_px: float) -> None:
    """As large as fits, on several lines if that is larger."""
    size_px = round(largest_px)
    while size_px > _SMALLEST_PX:
        metrics = QFontMetrics(theme.font(size_px, bold=True))
        needed = metrics.boundingRect(area.toRect(), int(WRAPPED), text)
        if needed.width() <= area.width() and needed.height() <= area.height():
            draw_text(painter, area, text, color, size_px, WRAPPED, bold=True)
            return
        size_px = int(0.9 * size_px)
    draw_text(painter, area, text, color, _SMALLEST_PX, CENTRE, bold=True)
