"""How good the new model is, and what would make it better."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from kinetrace.app.teaching.training import counted
from kinetrace.app.window import theme
from kinetrace.app.window.train.matrix import ConfusionMatrix, take_title
from kinetrace.app.window.train.trainer import Outcome
from kinetrace.app.window.widgets.parts import Card, as_tooltip, button, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.training.reading.takes import Take

_TAKE = Qt.ItemDataRole.UserRole
_ADVICE_ROWS_PX = 120
_MATRIX_HELP = "Rows: what was done. Columns: what it was taken for. Click a cell to see its takes."


def verdict(outcome: Outcome, is_busy: bool) -> tuple[str, str, str]:
    """The figure, the sentence beside it, and what that does not promise."""
    gestures, report = outcome.lessons.gestures, outcome.report
    names = counted(len({take.label for take in gestures}), "gesture")
    live = f"Your model is live: {names} from {counted(len(gestures), 'take')}"
    if not outcome.is_tested:
        return (
            "",
            live,
            "Testing it now…" if is_busy else "It was not tested. Train again to test it.",
        )
    if report is None:
        need = "two gestures with two takes each, and with several people the same gestures"
        return "", live, f"There is no score yet. A fair test needs {need}."
    tested = len(report.predictions)
    right = sum(take.label == given for take, given in report.predictions)
    caveats = [f"{live}."]
    if len({take.subject for take in gestures}) == 1:
        caveats.append("All are of one person, so expect less of someone else.")
    if untested := len(gestures) - tested:
        caveats.append(f"{counted(untested, 'take')} had nothing to be tested against.")
    if outcome.has_bundled:
        caveats.append("The bundled gestures were not part of the test.")
    caveats.append("The score is for telling takes apart; Live also has to notice them.")
    headline = f"{right} of {tested} right {report.method}"
    return f"{100 * right // tested}%", headline, " ".join(caveats)


class Results(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Outcome | None = None
        self.figure = text_label()
        self.figure.setStyleSheet("font-size: 48px; font-weight: 600")
        self.headline = text_label(role="title", wrap=True)
        self.caveat = text_label(role="muted", wrap=True)
        self.live_button = button("Try it in Live", lambda: workspace.show_screen("Live"))
        self.matrix = ConfusionMatrix()
        self.advice = QListWidget()
        self.advice.setWordWrap(True)
        self.advice.setSpacing(2)
        self.advice.setAccessibleName("Worth a look")
        self.advice.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._matrix_card = Card("Which gestures get mixed up", self.matrix)
        self._matrix_card.header.addWidget(text_label(_MATRIX_HELP, "hint"))
        self._advice_card = Card("Worth a look", self.advice)
        self._lay_out()
        self.matrix.take_chosen.connect(self._open)
        self.advice.itemClicked.connect(lambda item: self._open(item.data(_TAKE)))
        self.advice.itemActivated.connect(lambda item: self._open(item.data(_TAKE)))

    def _lay_out(self) -> None:
        words = QVBoxLayout()
        words.setSpacing(4)
        words.addWidget(self.headline)
        words.addWidget(self.caveat)
        row = QHBoxLayout()
        row.setContentsMargins(6, 4, 4, 4)
        row.setSpacing(20)
        row.addWidget(self.figure)
        row.addLayout(words, 1)
        row.addWidget(self.live_button)
        score = Card()
        score.body.addLayout(row)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.GAP)
        column.addWidget(score)
        column.addWidget(self._matrix_card, 1000)
        column.addWidget(self._advice_card)
        column.addStretch(1)

    def show_outcome(self, outcome: Outcome, is_busy: bool) -> None:
        labels = self.figure, self.headline, self.caveat
        for label, text in zip(labels, verdict(outcome, is_busy), strict=True):
            label.setText(text)
            label.setVisible(bool(text))
        if outcome is self._shown:
            return
        self._shown = outcome
        self._matrix_card.setVisible(outcome.report is not None)
        self.advice.clear()
        if outcome.report:
            self.matrix.show_report(outcome.report)
            for first, second in outcome.report.alike:
                way_out = "Check their labels, or change one of them and record it again."
                self._advise(f'"{first}" and "{second}" are too alike. {way_out}', theme.WARNING)
        for take, reason in outcome.flags:
            self._advise(f'A take of "{take.label}": {reason}. Click to see it.', theme.TEXT, take)
        for note in outcome.lessons.notes:
            self._advise(note, theme.MUTED)
        self.advice.setFixedHeight(min(_ADVICE_ROWS_PX, 16 + 26 * self.advice.count()))
        self._advice_card.setVisible(self.advice.count() > 0)

    def _advise(self, text: str, color: str, take: Take | None = None) -> None:
        item = QListWidgetItem(text, self.advice)
        item.setForeground(QColor(color))
        item.setData(_TAKE, take)
        item.setToolTip(as_tooltip(take_title(take) if take else text))

    def _open(self, take: Take | None) -> None:
        if take:
            self._workspace.open_in_replay(take.path, take.start)
