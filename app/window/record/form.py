"""What to record: the gestures, the person and the number of takes."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
)

from kinetrace.app.reports.wording import counted
from kinetrace.app.teaching.guide import expected_duration_s
from kinetrace.app.teaching.performer import EXAMPLES
from kinetrace.app.teaching.plan import gesture_names, plan_takes
from kinetrace.app.teaching.takes import SIMULATED_PERSON
from kinetrace.app.window import theme
from kinetrace.app.window.widgets.parts import Card, button, tab_button, text_label
from kinetrace.core.errors import KinetraceError
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.limits import MAX_LABEL_CHARACTERS

NUMBER_KEYS = 9
_GUIDED = "Name your gestures, press Start and step back. Prompts lead the way."
_LEFT_OUT = ' A name counts once, in any letter case, and "nothing" is not a gesture.'
_FREE = "One long recording, in which number keys mark the gestures."


class PlanForm(Card):
    """gestures: the names as they will be stored."""

    def __init__(self, start: Callable[[], object]) -> None:
        super().__init__()
        self.gestures: list[str] = []
        self._known: Sequence[str] = ()
        self._is_simulated = self._has_source = False
        self._own_name = ""

        self.guided_tab = tab_button("Guided", self._refresh)
        self.free_tab = tab_button("Free", self._refresh)
        self.guided_tab.setChecked(True)
        self.names = QPlainTextEdit(tabChangesFocus=True)
        self.names.setPlaceholderText("next slide\nlights on\n…")
        self.names.setAccessibleName("Gestures, one on each line")
        self.example = button("Fill in an example", self._fill_in_example)
        self.person = QLineEdit(placeholderText="Optional", maxLength=MAX_LABEL_CHARACTERS)
        self.person.setAccessibleName("Person")
        self.takes = QSpinBox(minimum=1, maximum=20, value=3)
        self.takes.setAccessibleName("Takes of each gesture")
        self.then_train = QCheckBox("Then train and go to Live")
        self.then_train.setChecked(True)
        self.landmarks_only = QCheckBox("Keep landmarks only, no pictures")
        self.summary = text_label(wrap=True)
        self.start_button = button("Start", start, "primary")
        self.start_button.setMinimumHeight(40)
        self._about = text_label(role="muted", wrap=True)
        self._takes_heading = text_label("Takes of each", "heading")
        self._lay_out()
        self.names.textChanged.connect(self._refresh)
        self.takes.valueChanged.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        tabs = QButtonGroup(self)
        for tab in (self.guided_tab, self.free_tab):
            tabs.addButton(tab)
            self.header.addWidget(tab)
        details = QGridLayout()
        details.setColumnStretch(0, 1)
        details.addWidget(text_label("Person", "heading"), 0, 0)
        details.addWidget(self.person, 1, 0)
        details.addWidget(self._takes_heading, 0, 1)
        details.addWidget(self.takes, 1, 1)
        self.body.setSpacing(theme.GAP)
        self.body.addLayout(self.header)
        self.body.addWidget(self._about)
        self.body.addWidget(text_label("Gestures, one on each line", "heading"))
        self.body.addWidget(self.names, 1)
        self.body.addWidget(self.example)
        self.body.addLayout(details)
        for widget in (self.landmarks_only, self.then_train, self.summary, self.start_button):
            self.body.addWidget(widget)

    @property
    def is_guided(self) -> bool:
        return self.guided_tab.isChecked()

    @property
    def subject(self) -> str:
        return clean_text(self.person.text())

    def set_known_gestures(self, known: Sequence[str]) -> None:
        self._known = known
        self._refresh()

    def set_source(self, has_source: bool, is_simulated: bool) -> None:
        if is_simulated != self._is_simulated:
            typed = self.person.text()
            self.person.setText(SIMULATED_PERSON if is_simulated else self._own_name)
            self.person.setEnabled(not is_simulated)
            self._own_name = typed
        self._has_source, self._is_simulated = has_source, is_simulated
        self._refresh()

    def _fill_in_example(self) -> None:
        self.names.setPlainText("\n".join(name.replace("_", " ") for name in EXAMPLES))

    def _refresh(self) -> None:
        problem = ""
        try:
            self.gestures = gesture_names(self.names.toPlainText(), self._known)
        except KinetraceError as error:
            self.gestures, problem = [], str(error)
        self._about.setText(_GUIDED if self.is_guided else _FREE)
        for widget in (self._takes_heading, self.takes, self.then_train):
            widget.setVisible(self.is_guided)
        self.example.setVisible(self._is_simulated and not self.gestures)
        is_complete = not problem and (bool(self.gestures) or not self.is_guided)
        self.start_button.setEnabled(is_complete and self._has_source)
        self.summary.setText(problem or f"{self._summary()}{self._left_out()}")
        theme.styled(self.summary, "error" if problem else "muted")

    def _left_out(self) -> str:
        lines = sum(bool(clean_text(line)) for line in self.names.toPlainText().splitlines())
        return _LEFT_OUT if lines > len(self.gestures) else ""

    def _summary(self) -> str:
        count = len(self.gestures)
        if not self._has_source:
            return "Waiting for the camera."
        if not self.is_guided and count > NUMBER_KEYS:
            return f"Only the first {NUMBER_KEYS} get a key. Label the others in Replay."
        if not self.is_guided:
            return f"{counted(count, 'gesture')} to mark." if count else "Or label it in Replay."
        if not count:
            return "Name at least one gesture."
        seconds = expected_duration_s(plan_takes(self.gestures, "", self.takes.value()))
        minutes = counted(max(1, round(seconds / 60)), "minute")
        return f"{counted(count, 'gesture')}, about {minutes}."
