"""What the recogniser makes of the movement: the label in large type, and the top scores."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFontMetrics, QPainter

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import (
    RIGHT,
    WRAPPED,
    PaintedWidget,
    draw_pill,
    draw_text,
)
from kinetrace.core.events import Event, Guess
from kinetrace.core.recognition.steps import Step

_UNINTERRUPTED_S = 1.0  # An event is shown this long even if the next action has begun
_SHOWN_S = 2.0
_POSTURE_WIDTH = 150
_SCORE_ROWS = 5


class VerdictView(PaintedWidget):
    """The label, as tall as the widget allows, with the posture beside it.

    text, caption, posture, shown_event: what is on show.
    """

    def __init__(self) -> None:
        super().__init__()
        self.text = self.caption = self.posture = ""
        self.shown_event: Event | None = None
        self._color = theme.FAINT
        self.setMinimumSize(200, 60)

    def sizeHint(self) -> QSize:
        return QSize(600, 84)

    def show_step(
        self, step: Step | None, last_event: Event | None = None, remark: str = "Watching"
    ) -> None:
        """Show the latest event for a moment, and otherwise the action under way, if any."""
        text, caption = ("No action", remark) if step else ("Waiting", "")
        color = theme.FAINT
        self.shown_event = None
        if step and step.provisional:
            text, caption, color = f"{step.provisional.label}…", "Under way", theme.MUTED
        if step and last_event:
            age_s = step.time - last_event.at
            if 0 <= age_s < (_UNINTERRUPTED_S if step.provisional else _SHOWN_S):
                text, caption = last_event.label, f"Recognised · {last_event.score:.0%}"
                color, self.shown_event = theme.label_color(text).name(), last_event
        shown = (text, caption, color, (step and step.posture) or "")
        if shown != (self.text, self.caption, self._color, self.posture):
            self.text, self.caption, self._color, self.posture = shown
            self.setAccessibleName(f"{caption}: {text}")
            self.update()

    def draw(self, painter: QPainter) -> None:
        width = self.width() - (_POSTURE_WIDTH if self.posture else 0)
        area = QRectF(0, 12, width, self.height() - 12)
        size_px = round(0.8 * area.height())
        needed = QFontMetrics(theme.font(size_px, bold=True)).horizontalAdvance(self.text)
        size_px = max(18, min(size_px, int(0.96 * size_px * width / max(needed, 1))))
        draw_text(painter, QRectF(0, 0, width, 16), self.caption, bold=True)
        draw_text(painter, area, self.text, self._color, size_px, bold=True)
        if self.posture:
            heading = QRectF(width, 0, _POSTURE_WIDTH, 16)
            draw_text(painter, heading, "Posture", align=RIGHT, bold=True)
            area = QRectF(width, area.top(), _POSTURE_WIDTH, area.height())
            draw_text(painter, area, self.posture, theme.TEXT, 28, RIGHT)


class ScoresView(PaintedWidget):
    """The best few labels, each with a bar for its score."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[str, int]] = []
        self.setMinimumSize(150, 24 * _SCORE_ROWS)
        self.setAccessibleName("Top scores")

    def show_scores(self, guesses: tuple[Guess, ...]) -> None:
        rows = [(guess.label, round(100 * guess.score)) for guess in guesses[:_SCORE_ROWS]]
        if rows != self._rows:
            self._rows = rows
            self.update()

    def draw(self, painter: QPainter) -> None:
        if not self._rows:
            area = QRectF(self.rect())
            draw_text(painter, area, "Scores appear while\nsomeone moves", align=WRAPPED)
        pitch = min(46, self.height() / _SCORE_ROWS)
        for row, (label, percent) in enumerate(self._rows):
            top = row * pitch + (pitch - 24) / 2
            track = QRectF(0, top + 19, self.width(), 4)
            draw_pill(painter, track, theme.RAISED, 2)
            ink = theme.MUTED if row else theme.TEXT
            draw_text(painter, QRectF(0, top, self.width() - 40, 17), label, ink, 13)
            draw_text(painter, QRectF(0, top, self.width(), 17), f"{percent}%", ink, align=RIGHT)
            track.setWidth(self.width() * percent / 100)
            draw_pill(painter, track, theme.label_color(label), 2)
