"""What will be learned, how, and the button that does it."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QProgressBar,
    QRadioButton,
    QWidget,
)

from kinetrace.app.reports.wording import CLASSIFIER_NAMES, FEATURE_NAMES
from kinetrace.app.window import theme
from kinetrace.app.window.train.curator import Curator
from kinetrace.app.window.train.gesture_list import GestureList
from kinetrace.app.window.train.trainer import Trainer
from kinetrace.app.window.widgets.parts import Card, button, choice_box, text_label
from kinetrace.core.models.recipe import Recipe


class TrainingForm(Card):
    def __init__(self, trainer: Trainer, curator: Curator, compare: Callable[[], None]) -> None:
        super().__init__("Gestures to learn")
        self._trainer, self._curator = trainer, curator
        self.gestures = GestureList(curator)
        self.only_mine = QRadioButton("Only my gestures")
        self.only_mine.setChecked(True)
        self.with_bundled = QRadioButton("Mine and the bundled ones")
        self.features = choice_box(FEATURE_NAMES, Recipe().features)
        self.classifier = choice_box(CLASSIFIER_NAMES, Recipe().classifier)
        self.method_button = button("", self._toggle_method)
        self.method_button.setStyleSheet(
            f"QPushButton {{ text-align: left; background: none; border: none; padding: 4px 0; "
            f"color: {theme.MUTED}; }} QPushButton:hover, QPushButton:focus "
            f"{{ color: {theme.TEXT}; }}"
        )
        self.stage = text_label(role="muted")
        self.bar = QProgressBar()
        self.train_button = button("Train", self.train, "primary")
        self.cancel_button = button("Cancel", self.cancel)
        self.compare_button = button("Compare methods…", compare)
        self.restore_button = button("Restore the previous model", trainer.restore_previous)
        self._method = QWidget()
        self._lay_out()
        for choice in (self.features, self.classifier):
            choice.currentTextChanged.connect(self._name_method)
        for worker in (trainer, curator):
            worker.progressed.connect(self._show_progress)
        self._name_method()

    def _lay_out(self) -> None:
        rows = QFormLayout(self._method)
        rows.setContentsMargins(0, 0, 0, 4)
        rows.addRow(self.features)
        rows.addRow(self.classifier)
        self.features.setAccessibleName("Features")
        self.classifier.setAccessibleName("Classifier")
        self.body.setSpacing(8)
        self.body.addWidget(self.gestures, 1)
        self.body.addWidget(text_label("The model knows", "heading"))
        for choice in (self.only_mine, self.with_bundled, self.method_button, self._method):
            self.body.addWidget(choice)
        row = QHBoxLayout()
        row.addWidget(self.stage, 1)
        row.addWidget(self.cancel_button)
        self.body.addLayout(row)
        for widget in (self.bar, self.train_button, self.compare_button, self.restore_button):
            self.body.addWidget(widget)
        self._method.hide()
        self.train_button.setMinimumHeight(40)

    def train(self) -> None:
        if self.train_button.isEnabled():
            recipe = Recipe(self.features.currentData(), self.classifier.currentData())
            self._trainer.train(recipe, self.with_bundled.isChecked())

    def cancel(self) -> None:
        self._trainer.cancel()
        self._curator.cancel()

    def show_state(self, can_train: bool, can_restore: bool) -> None:
        is_busy = self._trainer.is_busy or self._curator.is_busy
        for widget in (self.stage, self.bar, self.cancel_button):
            widget.setVisible(is_busy)
        for choice in (self.only_mine, self.with_bundled, self._method):
            choice.setEnabled(not is_busy)
        self.gestures.allow_edits(not is_busy)
        for command in (self.train_button, self.compare_button):
            command.setEnabled(can_train and not is_busy)
        self.restore_button.setEnabled(can_restore and not is_busy)
        if not is_busy:
            self._show_progress("Starting", 0, 1)

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        self.stage.setText(f"{stage}…")
        self.bar.setRange(0, max(total, 1))
        self.bar.setValue(done)

    def _toggle_method(self) -> None:
        self._method.setVisible(self._method.isHidden())
        self._name_method()

    def _name_method(self) -> None:
        is_usual = Recipe(self.features.currentData(), self.classifier.currentData()) == Recipe()
        chosen = "the usual one" if is_usual else "your choice"
        self.method_button.setText(f"{'▸' if self._method.isHidden() else '▾'} Method: {chosen}")
