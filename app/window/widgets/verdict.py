"""What the recogniser makes of the movement: the label in large type, and the top scores."""

from collections.abc import Reversible

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFontMetrics, QPainter

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.activity import Certainty, activity_of, person_in
from kinetrace.app.window.widgets.painting import (
    RIGHT,
    WRAPPED,
    PaintedWidget,
    draw_pill,
    draw_text,
)
from kinetrace.core.events import Event, Guess
from kinetrace.core.recognition.steps import PersonStep, Step

_POSTURE_WIDTH = 150
_SCORE_ROWS = 5


class VerdictView(PaintedWidget):
    """The label of the person in control, as tall as the widget allows, and their posture.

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
        self, step: Step | None, events: Reversible[Event] = (), remark: str = "Watching"
    ) -> None:
        """`events` are everybody's, in the order of their decision."""
        text, caption = ("No action", remark) if step else ("Waiting", "")
        color, person = theme.FAINT, person_in(step)
        activity = activity_of(person, step.time, events) if step and person else None
        self.shown_event = event = activity.event if activity else None
        if activity:
            text = activity.text
            caption = f"{activity.certainty} · {event.score:.0%}" if event else activity.certainty
            is_guess = activity.certainty is Certainty.UNDER_WAY
            color = theme.MUTED if is_guess else theme.label_color(activity.label).name()
        if step and person and step.people[1:]:
            caption = f"Person {person.number} is in control · {caption}"
        shown = (text, str(caption), color, (person and person.posture) or "")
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
    """One person's best few labels, each with a bar for its score.

    rows: the labels and their percentages.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[str, int]] = []
        self._held_for: Event | None = None
        self.setMinimumSize(150, 24 * _SCORE_ROWS)
        self.setAccessibleName("Top scores")

    def show_person(self, person: PersonStep | None, event: Event | None = None) -> None:
        """While their `event` is on show, it leads with its own score and the rest hold still."""
        guesses = list(person.top) if person else []
        if event and event == self._held_for:
            return
        if event:
            rivals = [g for g in guesses if g.label != event.label and g.score <= event.score]
            guesses = [Guess(event.label, event.score), *rivals]
        self._held_for = event
        rows = [(guess.label, round(100 * guess.score)) for guess in guesses[:_SCORE_ROWS]]
        if rows != self.rows:
            self.rows = rows
            self.update()

    def draw(self, painter: QPainter) -> None:
        if not self.rows:
            area = QRectF(self.rect())
            draw_text(painter, area, "Scores appear while\nsomeone moves", align=WRAPPED)
        pitch = min(46, self.height() / _SCORE_ROWS)
        for row, (label, percent) in enumerate(self.rows):
            top = row * pitch + (pitch - 24) / 2
            track = QRectF(0, top + 19, self.width(), 4)
            draw_pill(painter, track, theme.RAISED, 2)
            ink = theme.MUTED if row else theme.TEXT
            draw_text(painter, QRectF(0, top, self.width() - 40, 17), label, ink, 13)
            draw_text(painter, QRectF(0, top, self.width(), 17), f"{percent}%", ink, align=RIGHT)
            track.setWidth(self.width() * percent / 100)
            draw_pill(painter, track, theme.label_color(label), 2)
