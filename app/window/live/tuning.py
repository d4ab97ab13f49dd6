"""Sliders for the recogniser's tuning."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QVBoxLayout, QWidget

from kinetrace.app.window.widgets.parts import button, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.recognition.steps import Tuning


class TuningSlider(QWidget):
    """Follows and sets one number of the workspace's tuning. `steps` is (lowest, highest, step)."""

    def __init__(
        self,
        workspace: Workspace,
        field: str,
        title: str,
        steps: tuple[float, float, float],
        value_format: str,
        advice: str,
    ) -> None:
        super().__init__()
        self._workspace, self._field, self._format = workspace, field, value_format
        lowest, highest, self._step = steps
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(title)
        self.slider.setRange(round(lowest / self._step), round(highest / self._step))
        self.slider.setPageStep(2)
        self.slider.setMinimumHeight(18)
        self.slider.valueChanged.connect(self._on_moved)
        self._value = text_label()

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.addWidget(text_label(title, "heading"), 0, 0)
        grid.addWidget(self._value, 0, 1, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self.slider, 1, 0, 1, 2)
        grid.addWidget(text_label(advice, "hint", wrap=True), 2, 0, 1, 2)

        workspace.tuning_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        value = getattr(self._workspace.tuning, self._field)
        self._value.setText(self._format.format(value))
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(value / self._step))

    def _on_moved(self, position: int) -> None:
        change: dict = {self._field: round(position * self._step, 3)}
        self._workspace.tune(replace(self._workspace.tuning, **change))


_MOTION_SLIDERS = (
    (
        "jitter_px",
        "Jitter filter",
        (0, 250, 10),
        "{:.0f} px",
        "How far the body may stray from its anchor, the ring in the picture, at 1200x900.",
    ),
    (
        "motion_threshold_mm",
        "Motion threshold",
        (20, 200, 5),
        "{:.0f} mm",
        "The change in depth that counts as motion. Raise it if noise shows in the history.",
    ),
    (
        "decay_s",
        "History length",
        (0.5, 5, 0.1),
        "{:.1f} s",
        "How long motion takes to fade from the history.",
    ),
)


class TuningPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(18)
        for description in _MOTION_SLIDERS:
            column.addWidget(TuningSlider(workspace, *description))
        column.addWidget(button("Restore defaults", self._restore_defaults))
        column.addStretch()

    def _restore_defaults(self) -> None:
        defaults = {field: getattr(Tuning(), field) for field, *_ in _MOTION_SLIDERS}
        self._workspace.tune(replace(self._workspace.tuning, **defaults))
