"""Teaching a slider: show a pose, give it a number, and try the result at once."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QProgressBar, QWidget

from kinetrace.app.outputs.sliders import LARGEST_VALUE, MOST_POSES, TaughtPose, TaughtSlider
from kinetrace.app.window import theme
from kinetrace.app.window.live.entry_dialog import EntryDialog, number_box, rows_of
from kinetrace.app.window.session import LiveSession, LiveState
from kinetrace.app.window.widgets.parts import button, text_label
from kinetrace.core.errors import KinetraceError
from kinetrace.core.models.slider import Slider, pose_features, typical_pose
from kinetrace.core.recognition.steps import Step

_POSE_S = 1.0
_BAR_STEPS = 1000


class SliderDialog(EntryDialog[TaughtSlider]):
    """Learns from the person in control."""

    def __init__(
        self,
        parent: QWidget,
        live: LiveSession,
        slider: TaughtSlider,
        save: Callable[[TaughtSlider], None],
    ) -> None:
        super().__init__(parent, "Slider", save)
        self._live, self._poses = live, list(slider.poses)
        self._fitted: Slider | None = None
        self._samples: list[np.ndarray] | None = None  # While a pose is being taken
        self._taking_since: float | None = None

        self.name = QLineEdit(slider.name)
        self.list = QListWidget()
        self.list.setAccessibleName("Poses")
        self.list.setFixedHeight(110)
        self.number = number_box(0, -LARGEST_VALUE, LARGEST_VALUE, 0.5)
        self.number.setAccessibleName("The next pose's number")
        self.take_button = button("Show this pose", lambda: self.attempt(self._begin), "primary")
        self.remove_button = button("Remove", self._remove)
        self.bar = QProgressBar(maximum=_BAR_STEPS)
        self.reading = text_label(role="title")
        theme.styled(self.note, "title")  # The countdown is read from across the room
        advice = (
            "Show two or more poses, each with a number, such as an arm down for 0 and up for 1. "
            "Add one in between if the value is wrong there. No picture is kept."
        )
        row = QHBoxLayout()
        for part in (text_label("Number"), self.number, self.take_button, self.remove_button):
            row.addWidget(part)
        self.body.addWidget(rows_of({"&Name": self.name}, advice))
        self.body.addLayout(row)
        for shown in (self.list, self.reading, self.bar):
            self.body.addWidget(shown)
        live.stepped.connect(self._on_step)
        self.attempt(self._refit)

    def entry(self) -> TaughtSlider:
        return TaughtSlider(self.name.text().strip(), tuple(self._poses))

    def _begin(self) -> None:
        if len(self._poses) >= MOST_POSES:
            raise KinetraceError(f"A slider has at most {MOST_POSES} poses. Remove one first.")
        if self._live.status.state is not LiveState.RUNNING:
            raise KinetraceError("The camera is not running.")
        self._samples = None
        self.count_down(f"Take the pose for {self.number.value():g}.", self._take)

    def _take(self) -> None:
        self._samples, self._taking_since = [], None
        self.tell("Hold it…")

    def _on_step(self, step: Step) -> None:
        person = step.sighting.person
        pose = pose_features(person.landmarks) if person and person.landmarks else None
        self._show_value(self._fitted.read(pose) if self._fitted and pose is not None else None)
        if self._samples is None:
            return
        if self._taking_since is None:
            self._taking_since = step.time
        self._samples += [] if pose is None else [pose]
        if not 0 <= step.time - self._taking_since < _POSE_S:
            self.attempt(self._add_pose)

    def _add_pose(self) -> None:
        samples, self._samples = self._samples or [], None
        self._poses.append(TaughtPose.of(self.number.value(), typical_pose(samples)))
        self._poses.sort(key=lambda pose: pose.value)
        self.number.setValue(self._poses[-1].value + 1)
        self._refit()

    def _remove(self) -> None:
        if self._poses:
            del self._poses[self.list.currentRow()]
            self.attempt(self._refit)

    def _refit(self) -> None:
        self.list.clear()
        self.list.addItems([f"Pose for {pose.value:g}" for pose in self._poses])
        self.remove_button.setEnabled(bool(self._poses))
        self._fitted = None
        self._show_value(None)
        self.tell("")
        if len({pose.value for pose in self._poses}) > 1:
            self._fitted = TaughtSlider("new", tuple(self._poses)).fit()

    def _show_value(self, value: float | None) -> None:
        fitted = self._fitted
        if fitted is None or value is None:
            self.reading.setText("Not seen" if fitted else "No value yet")
            self.bar.setValue(0)
        else:
            self.reading.setText(f"{value:.2f}")
            self.bar.setValue(round(_BAR_STEPS * (value - fitted.low) / (fitted.high - fitted.low)))
