"""Whom to follow: how many people, and in which zone."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QHBoxLayout, QSpinBox, QWidget

from kinetrace.app.window.widgets.parts import button, text_label
from kinetrace.app.window.widgets.picture import PictureView
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.people import Zone

_FARTHEST_M = 20.0
_STEP_M = 0.1
_CONTROL = (
    "Keys and the large label follow the person in control, who has the star. Control passes to "
    "whoever gestures while that person is idle. Click a person to see their scores and motion, "
    "and to record them alone."
)
_ZONE = "Whoever's body has its centre outside the zone is ignored. It is kept with the project."


class PeoplePanel(QWidget):
    """The zone is drawn on `picture`."""

    def __init__(self, workspace: Workspace, picture: PictureView) -> None:
        super().__init__()
        self._workspace, self._picture = workspace, picture
        self.count = QSpinBox(minimum=1, maximum=MAX_PEOPLE)
        self.count.setKeyboardTracking(False)
        self.draw_button = button("Draw a zone", self._on_draw_clicked)
        self.draw_button.setCheckable(True)
        self.clear_button = button("Remove it", lambda: self._set_zone(Zone()))
        self.near, self.far = _distance_box(), _distance_box()

        buttons = QHBoxLayout()
        buttons.setSpacing(6)
        buttons.addWidget(self.draw_button)
        buttons.addWidget(self.clear_button)
        rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setVerticalSpacing(10)
        rows.addRow("Follow at most", self.count)
        rows.addRow(text_label(_CONTROL, "hint", wrap=True))
        rows.addRow(text_label("Zone", "heading"))
        rows.addRow(buttons)
        rows.addRow("No nearer than", self.near)
        rows.addRow("No farther than", self.far)
        rows.addRow(text_label(_ZONE, "hint", wrap=True))

        self.count.valueChanged.connect(
            lambda count: workspace.tune(replace(workspace.tuning, max_people=count))
        )
        self.near.valueChanged.connect(self._on_distance_changed)
        self.far.valueChanged.connect(self._on_distance_changed)
        picture.zone_drawn.connect(self._set_zone)
        workspace.tuning_changed.connect(self._refresh)
        self._refresh()

    def _on_draw_clicked(self) -> None:
        self._picture.is_drawing_zone = self.draw_button.isChecked()
        self._picture.update()

    def _on_distance_changed(self) -> None:
        near_m = self.near.value()
        far_m = max(self.far.value(), near_m + _STEP_M) if self.far.value() else math.inf
        zone = self._workspace.tuning.zone or Zone()
        self._set_zone(replace(zone, near_m=near_m, far_m=round(far_m, 2)))

    def _set_zone(self, zone: Zone) -> None:
        self.draw_button.setChecked(False)
        self._on_draw_clicked()
        self._workspace.tune(replace(self._workspace.tuning, zone=None if zone == Zone() else zone))
        self._refresh()

    def _refresh(self) -> None:
        tuning = self._workspace.tuning
        zone = tuning.zone or Zone()
        with QSignalBlocker(self.count), QSignalBlocker(self.near), QSignalBlocker(self.far):
            self.count.setValue(tuning.max_people)
            self.near.setValue(zone.near_m)
            self.far.setValue(zone.far_m if math.isfinite(zone.far_m) else 0)
        self.clear_button.setEnabled(tuning.zone is not None)


def _distance_box() -> QDoubleSpinBox:
    box = QDoubleSpinBox(suffix=" m", decimals=1, maximum=_FARTHEST_M, singleStep=_STEP_M)
    box.setSpecialValueText("No limit")
    box.setKeyboardTracking(False)
    return box
