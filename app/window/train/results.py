"""How good the project's model is, and what would make it better."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QButtonGroup,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.reports import wording
from kinetrace.app.reports.documents import export_report
from kinetrace.app.reports.stored import ModelReport
from kinetrace.app.reports.wording import counted
from kinetrace.app.window import theme
from kinetrace.app.window.train.figures import FiguresTable
from kinetrace.app.window.train.matrix import ConfusionMatrix, take_title
from kinetrace.app.window.widgets.parts import (
    Card,
    TabbedCard,
    as_tooltip,
    button,
    tab_button,
    text_label,
)
from kinetrace.app.window.widgets.saving import document_button
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.evaluation.scores import NEW_PEOPLE, SAME_PEOPLE, Score

_PLACE = Qt.ItemDataRole.UserRole
_ADVICE_ROWS_PX = 96
_MOST_ADVICE = 300
_MATRIX_HELP = "Rows: what was done. Columns: what it was taken for. Click a cell to see its takes."


class ScoreCard(Card):
    """One test's figure, or why there is none. Its heading shows the test's details."""

    def __init__(self, title: str, on_chosen: Callable[[], None]) -> None:
        super().__init__()
        self.tab = tab_button(title, on_chosen)
        self.figure = text_label()
        self.figure.setStyleSheet("font-size: 40px; font-weight: 600")
        self.words = text_label(role="muted", wrap=True)
        row = QHBoxLayout()
        row.setSpacing(14)
        row.addWidget(self.figure)
        row.addWidget(self.words, 1)
        self.body.addWidget(self.tab, 0, Qt.AlignmentFlag.AlignLeft)
        self.body.addLayout(row, 1)

    def show_test(self, test: Score | str) -> None:
        is_scored = isinstance(test, Score)
        self.tab.setEnabled(is_scored)
        self.figure.setVisible(is_scored)
        if isinstance(test, str):
            self.figure.setText("")
            self.words.setText(f"The data cannot tell. {test}")
            return
        # A lone gesture cannot be named wrongly.
        share = test.overall.named if len(test.by_gesture()) > 1 else test.overall.found
        self.figure.setText(wording.percent(share.value))
        self.words.setText(wording.score_text(test))


class Results(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: ModelReport | None = None
        self.headline = text_label(role="title", wrap=True)
        self.caveat = text_label(role="muted", wrap=True)
        self.live_button = button("Try it in Live", lambda: workspace.show_screen("Live"))
        self.export_button = document_button(workspace, "Export report", "report", self._export)
        self.tests = {
            name: ScoreCard(name, partial(self._show_details, name))
            for name in (NEW_PEOPLE, SAME_PEOPLE)
        }
        self.gestures, self.people = FiguresTable("Gesture"), FiguresTable("Person")
        self.matrix = ConfusionMatrix()
        self.matrix.setToolTip(_MATRIX_HELP)
        self.details = TabbedCard(
            {"Each gesture": self.gestures, "Mix-ups": self.matrix, "Each person": self.people}
        )
        self.details.body.addWidget(text_label(wording.HOW_MEASURED, "hint", wrap=True))
        self.advice = QListWidget()
        self.advice.setWordWrap(True)
        self.advice.setSpacing(2)
        self.advice.setAccessibleName("Worth a look")
        self.advice.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._advice_card = Card("Worth a look", self.advice)
        self._lay_out()
        self.matrix.take_chosen.connect(workspace.open_in_replay)
        self.advice.itemClicked.connect(self._open)
        self.advice.itemActivated.connect(self._open)

    def _lay_out(self) -> None:
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(self.headline)
        words.addWidget(self.caveat)
        top, row = Card(), QHBoxLayout()
        row.addLayout(words, 1)
        row.addWidget(self.export_button)
        row.addWidget(self.live_button)
        top.body.addLayout(row)
        tests, tabs = QHBoxLayout(), QButtonGroup(self)
        for card in self.tests.values():
            tests.addWidget(card, 1)
            tabs.addButton(card.tab)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.GAP)
        column.addWidget(top)
        column.addLayout(tests)
        column.addWidget(self.details, 1000)
        column.addWidget(self._advice_card)
        column.addStretch(1)

    def show_report(self, report: ModelReport, is_busy: bool) -> None:
        gestures = counted(len(report.gestures), "gesture")
        self.headline.setText(
            f"Your model: {gestures} from {counted(report.gestures.total(), 'take')}"
        )
        untested = "Testing it now…" if is_busy else "It has no score. Train again to test it."
        trained = f"Trained on {report.trained_at[:10]} at {report.trained_at[11:16]}."
        method = wording.method_text(report.recipe)
        self.caveat.setText(f"{trained} {method}. {'' if report.evaluation else untested}".strip())
        if report is self._shown:
            return
        self._shown, evaluation = report, report.evaluation
        for name, card in self.tests.items():
            card.setVisible(evaluation is not None)
            if evaluation:
                card.show_test(evaluation.tests[name])
        scored = [name for name, card in self.tests.items() if evaluation and card.tab.isEnabled()]
        self.details.setVisible(bool(scored))
        if scored:
            self.tests[scored[0]].tab.click()
        self._show_advice(report)

    def _show_details(self, name: str) -> None:
        test = self._shown and self._shown.evaluation and self._shown.evaluation.tests[name]
        if isinstance(test, Score):
            self.gestures.show_figures(test.by_gesture())
            self.people.show_figures(test.by_person())
            self.matrix.show_score(test)

    def _show_advice(self, report: ModelReport) -> None:
        self.advice.clear()
        score = report.evaluation.strictest if report.evaluation else None
        for first, second in score.alike() if score else ():
            way_out = "Check their labels, or change one of them and record it again."
            self._advise(f'"{first}" and "{second}" are too alike. {way_out}', theme.WARNING)
        for label in report.like_everyday:
            self._advise(wording.everyday_warning(label), theme.WARNING)
        folder = f"{self._workspace.project.folder}{os.sep}"
        for note in report.notes[:_MOST_ADVICE]:
            self._advise(note.replace(folder, ""), theme.TEXT)
        for take in [take for take in report.takes if take.doubt][:_MOST_ADVICE]:
            text = f'A take of "{take.label}": {take.doubt}. Click to see {take_title(take)}.'
            self._advise(text, theme.TEXT).setData(_PLACE, (str(take.path), take.start))
        self.advice.setFixedHeight(min(_ADVICE_ROWS_PX, 16 + 26 * self.advice.count()))
        self._advice_card.heading.setText(f"Worth a look ({self.advice.count()})")
        self._advice_card.setVisible(self.advice.count() > 0)

    def _advise(self, text: str, color: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.advice)
        item.setForeground(QColor(color))
        item.setToolTip(as_tooltip(text))
        return item

    def _open(self, item: QListWidgetItem) -> None:
        if place := item.data(_PLACE):
            self._workspace.open_in_replay(Path(place[0]), place[1])

    def _export(self, path: Path) -> None:
        if self._shown:
            export_report(path, self._shown, self._workspace.project.model_path)
