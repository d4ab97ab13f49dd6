"""What the forms for bindings and sliders share: saving, testing, and saying what is wrong."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.outputs.sound import SOUNDS
from kinetrace.app.window.widgets.parts import button, choice_box, text_label
from kinetrace.core.errors import KinetraceError

COUNTDOWN_S = 3
SECOND_MS = 1000


class EntryDialog[T](QDialog):
    """Stays open, and says why, until `save` takes the entry without a KinetraceError.

    `test` does once what an entry does, and says what that was.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        save: Callable[[T], None],
        test: Callable[[T], str] | None = None,
    ) -> None:
        super().__init__(parent)
        self._save, self._test = save, test
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.note = text_label(role="muted", wrap=True)
        self.error = text_label(role="error", wrap=True)
        choices = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(choices.Save | choices.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        if test:
            self.test_button = button("Test", lambda: self.attempt(self._begin_test))
            buttons.addButton(self.test_button, QDialogButtonBox.ButtonRole.ResetRole)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.attempt(self._when_due))
        self._when_due: Callable[[], object] = bool

        self.body = QVBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 16, 16, 16)
        column.setSpacing(10)
        column.addLayout(self.body, 1)
        for part in (self.note, self.error, buttons):
            column.addWidget(part)
        self.tell("")

    def entry(self) -> T:
        """What the form holds. KinetraceError says what is wrong with it."""
        raise NotImplementedError

    def presses_keys(self, entry: T) -> bool:
        return False

    def accept(self) -> None:
        if self.attempt(lambda: self._save(self.entry())):
            super().accept()

    def done(self, result: int) -> None:
        self._timer.stop()
        super().done(result)

    def attempt(self, work: Callable[[], object]) -> bool:
        try:
            work()
        except KinetraceError as error:
            self.tell("", str(error))
            return False
        return True

    def tell(self, note: str, error: str = "") -> None:
        for label, text in ((self.note, note), (self.error, error)):
            label.setText(text)
            label.setVisible(bool(text))
        self.resize(self.size().expandedTo(self.sizeHint()))

    def count_down(self, advice: str, then: Callable[[], object], left: int = COUNTDOWN_S) -> None:
        if not left:
            then()
            return
        self.tell(f"{advice} {left}…")
        self._when_due = lambda: self.count_down(advice, then, left - 1)
        self._timer.start(SECOND_MS)

    def _begin_test(self) -> None:
        entry, test = self.entry(), self._test
        assert test is not None

        def run() -> None:
            if self.presses_keys(entry) and self.isActiveWindow():
                raise KinetraceError("Nothing was pressed, because this form was still in front.")
            self.tell(f"Test: {test(entry)}.")

        if self.presses_keys(entry):
            self.count_down("Bring the other program to the front.", run)
        else:
            run()


def rows_of(fields: Mapping[str, QWidget], hint: str = "") -> QWidget:
    """A form. A field without a name takes a whole row."""
    page = QWidget()
    form = QFormLayout(page)
    form.setContentsMargins(0, 0, 0, 0)
    form.setSpacing(8)
    for name, field in fields.items():
        form.addRow(name.strip(), field)
    if hint:
        form.addRow(text_label(hint, "hint", wrap=True))
    return page


def named(choices: tuple[str, ...]) -> dict[str, str]:
    return {choice: choice.replace("_", " ").capitalize() or "None" for choice in choices}


def sound_box(current: str) -> QComboBox:
    return choice_box(named(("", *SOUNDS)), current)


def whole_box(value: int | None, least: int, most: int, may_be_none: bool = False) -> QSpinBox:
    box = QSpinBox(minimum=least - may_be_none, maximum=most)
    box.setSpecialValueText("None" * may_be_none)
    box.setValue(box.minimum() if value is None else value)
    return box


def number_box(
    value: float, least: float, most: float, step: float, unit: str = ""
) -> QDoubleSpinBox:
    box = QDoubleSpinBox(suffix=unit, decimals=2, singleStep=step)
    box.setRange(min(least, value), max(most, value))
    box.setValue(value)
    return box
