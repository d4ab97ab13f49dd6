"""The frame under the playhead, and what the recogniser made of it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from kinetrace.app.review.comparison import events_on_show
from kinetrace.app.window import theme
from kinetrace.app.window.replay.corrector import ReplayCorrector
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.widgets.motion import MotionPanel
from kinetrace.app.window.widgets.parts import Card, text_label
from kinetrace.app.window.widgets.picture import PictureView
from kinetrace.app.window.widgets.verdict import VerdictView
from kinetrace.core.recognition.steps import Step

_WORTH_NAMING = 0.25


class Viewer(QWidget):
    """step: the one on show; None while the analysis has not come this far."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.step: Step | None = None
        self.picture = PictureView()
        self.verdict = VerdictView()
        self.motion = MotionPanel()
        self.waiting = text_label(role="muted", wrap=True)
        self._review = review
        self.corrector = ReplayCorrector(review)
        verdict = Card("", self.verdict, self.waiting)
        verdict.body.addWidget(self.corrector, 0, Qt.AlignmentFlag.AlignLeft)
        verdict.setFixedHeight(120)
        column = QVBoxLayout()
        column.addWidget(Card("", self.picture), 1)
        column.addWidget(verdict)
        panels = self.motion.layout()
        assert isinstance(panels, QHBoxLayout)
        panels.setDirection(QHBoxLayout.Direction.TopToBottom)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        row.addLayout(column, 9)
        row.addWidget(self.motion, 5)
        self.picture.person_selected.connect(self._choose_person)
        review.labels_changed.connect(self._show_frame)
        review.recording_changed.connect(self._show_frame)
        review.analysis_changed.connect(self._show_frame)
        review.player.frame_changed.connect(self._show_frame)

    def _choose_person(self, number: int | None) -> None:
        if number is not None:
            self._review.choose_lane(self._review.tracks.lane_of.get(number, 0))
        self._show_frame()

    def _show_frame(self) -> None:
        review, frame = self._review, self._review.player.frame
        self.step = step = (
            review.analysis.step_at(frame.time) if frame and review.analysis else None
        )
        trouble = step.sighting.problem if step else None
        self.picture.notice = (trouble or "") if frame else review.player.problem or "Opening…"
        self.picture.simulated = bool(review.player.outline and review.player.outline.is_simulated)
        self.picture.events = events = events_on_show(review.events, step) if step else []
        others = step.people if step and step.people[1:] else ()
        self.picture.selected = next(
            (p.number for p in others if p.number in review.lane.numbers), None
        )
        self.picture.show_frame(frame, step)
        self.motion.show_frame(frame, step, self.picture.selected)
        self.verdict.show_step(step, events, self._remark())
        waiting = self._why_no_verdict()
        self.waiting.setText(waiting)
        self.waiting.setVisible(bool(waiting))
        self.verdict.setVisible(not waiting)

    def _remark(self) -> str:
        guess = self._review.analysis and self._review.analysis.clip_guess
        if guess and guess.score >= _WORTH_NAMING:
            return f"As one trimmed clip, this is most like {guess.label} ({guess.score:.0%})"
        return "Watching"

    def _why_no_verdict(self) -> str:
        review, analysis = self._review, self._review.analysis
        if analysis is None or review.player.frame is None:
            return ""
        if self.step:
            return analysis.model_problem
        if analysis.problem:
            return "The analysis stopped before this point."
        if analysis.reached_s < 0:
            return "Getting the recogniser ready…"
        return (
            f"Analysed up to {clock_text(review.analysed_s, 0)}. The motion history and the "
            "model's answer appear here when the analysis reaches the playhead."
        )
