"""Switching OSC on, arming key presses, and editing the project's bindings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QListWidget, QVBoxLayout, QWidget

from kinetrace.app.outputs import (
    Binding,
    Bindings,
    Control,
    OscTarget,
    load_bindings,
    save_bindings,
)
from kinetrace.app.window import theme
from kinetrace.app.window.live.binding_dialog import BindingDialog
from kinetrace.app.window.widgets.parts import button, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event
from kinetrace.core.recognition.posture.reader import EVENT_PREFIX, Posture

# The target that this user last switched on. Being a setting, no project can bring it along.
_OSC_CONSENT = "control/osc_on_for"


class ControlPanel(QWidget):
    """Passes the live source's events, and no others, to `control`."""

    armed_changed = Signal(bool)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.control = Control()
        self._bindings = Bindings()
        self._shown_armed = False
        self._complaint = ""

        self.osc_switch = QCheckBox("Send OSC to")
        self.osc_switch.clicked.connect(self._apply_osc)
        self.osc_target = QLineEdit()
        self.osc_target.setAccessibleName("OSC host and port")
        self.osc_target.editingFinished.connect(self._on_target_edited)
        self.arm_button = button("", self.toggle_armed)
        self.list = QListWidget()
        self.list.setAccessibleName("Bindings")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(3)
        self.list.itemActivated.connect(self._edit)
        self.list.currentRowChanged.connect(self._refresh)
        self._no_bindings = text_label(
            "None yet. Add one to give a gesture a key, an OSC address of its own, a threshold "
            "and a cool-down.",
            "hint",
            wrap=True,
        )
        self.add_button = button("Add…", self._add)
        self.edit_button = button("Edit…", self._edit)
        self.remove_button = button("Remove", self._remove)
        self.problem = text_label(role="warning", wrap=True)
        self.last_sent = text_label(role="hint", wrap=True)
        self._lay_out()

        # Esc and failures to send are noticed on other threads.
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        workspace.live.event_found.connect(self._on_event)
        workspace.live.source_closing.connect(self._on_source_closing)
        workspace.live.status_changed.connect(self._refresh)
        workspace.model_changed.connect(self.disarm)
        workspace.project_changed.connect(self._load_project)
        self._load_project()

    def _lay_out(self) -> None:
        osc_row, buttons = QHBoxLayout(), QHBoxLayout()
        osc_row.addWidget(self.osc_switch)
        osc_row.addWidget(self.osc_target, 1)
        for each in (self.add_button, self.edit_button, self.remove_button):
            buttons.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        column.addLayout(osc_row)
        column.addWidget(self.arm_button)
        advice = "Keys go to the program in front. Esc disarms them from anywhere."
        column.addWidget(text_label(advice, "hint", wrap=True))
        column.addWidget(self.problem)
        column.addSpacing(6)
        column.addWidget(text_label("Bindings", "heading"))
        column.addWidget(self._no_bindings)
        column.addWidget(self.list, 1)
        column.addWidget(self.last_sent)
        column.addLayout(buttons)

    def toggle_armed(self) -> None:
        if self.control.is_armed:
            self.disarm()
        else:
            self._attempt(self._arm)

    def disarm(self) -> None:
        self.control.disarm()
        self._refresh()

    def finish(self) -> None:
        self.disarm()
        self.control.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While armed, our window ignores keys: a gesture's Space must not pause the camera."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.disarm()
        event.accept()
        return True

    def _arm(self) -> None:
        if not any(binding.key for binding in self._bindings.gestures):
            raise KinetraceError("No gesture presses a key yet. Add a binding with a key first.")
        self.control.arm()

    def _on_event(self, event: Event) -> None:
        if done := self.control.send(event):
            self.last_sent.setText(f"{event.label}: {done}")

    def _on_source_closing(self) -> None:
        self.control.restart()
        self.disarm()

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            self._complaint = ""
            work()
        except KinetraceError as error:
            self._complaint = str(error)
        self._refresh()

    def _load_project(self) -> None:
        self.disarm()
        self._adopt(Bindings())
        self._attempt(lambda: self._adopt(load_bindings(self._workspace.project.bindings_path)))
        target = self._bindings.osc_target
        is_on = not self._complaint and self._workspace.settings.value(_OSC_CONSENT) == str(target)
        self.osc_target.setText(str(target))
        self.osc_switch.setChecked(is_on)
        self.control.send_osc_to(target if is_on else None)

    def _adopt(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self.control.bind(bindings.gestures)
        self.list.clear()
        self.list.addItems([_describe(binding) for binding in bindings.gestures])

    def _change(self, change: Callable[[Bindings], Bindings]) -> None:
        """Change what the file holds now, so that no edit from elsewhere is overwritten."""
        project = self._workspace.project
        bindings = change(load_bindings(project.bindings_path))
        with project.saving():
            save_bindings(bindings, project.bindings_path)
        self._adopt(bindings)

    def _on_target_edited(self) -> None:
        if self.osc_target.isModified():
            self._apply_osc()

    def _apply_osc(self) -> None:
        self._attempt(self._switch_osc)

    def _switch_osc(self) -> None:
        is_on = self.osc_switch.isChecked()
        self.osc_switch.setChecked(False)
        self.control.send_osc_to(None)
        self._workspace.settings.remove(_OSC_CONSENT)
        target = OscTarget.parse(self.osc_target.text())
        self.osc_target.setText(str(target))
        if is_on:
            self.osc_switch.setChecked(True)
            self.control.send_osc_to(target)
            self._workspace.settings.setValue(_OSC_CONSENT, str(target))
        if target != self._bindings.osc_target:
            self._change(lambda bindings: replace(bindings, osc_target=target))

    def _unbound_labels(self) -> list[str]:
        model = self._workspace.live.model
        bound = {binding.label for binding in self._bindings.gestures}
        labels = set(model.labels if model else ())
        if self._workspace.tuning.posture_events:
            labels |= {EVENT_PREFIX + posture for posture in Posture}
        return sorted(labels - bound, key=str.casefold)

    def _add(self) -> None:
        self._open_dialog(Binding(self._unbound_labels()[0]))

    def _edit(self) -> None:
        self._open_dialog(self._bindings.gestures[self.list.currentRow()])

    def _open_dialog(self, binding: Binding) -> None:
        self.disarm()
        labels = sorted({binding.label, *self._unbound_labels()}, key=str.casefold)
        BindingDialog(self, labels, binding, partial(self._replace, binding.label)).open()

    def _remove(self) -> None:
        label = self._bindings.gestures[self.list.currentRow()].label
        self._attempt(partial(self._replace, label))

    def _replace(self, label: str, *new: Binding) -> None:
        gone = {label, *(binding.label for binding in new)}

        def change(bindings: Bindings) -> Bindings:
            kept = [binding for binding in bindings.gestures if binding.label not in gone]
            gestures = sorted([*kept, *new], key=lambda binding: binding.label.casefold())
            return replace(bindings, gestures=tuple(gestures))

        self._change(change)
        self._complaint = ""

    def _refresh(self) -> None:
        is_armed = self.control.is_armed
        self.arm_button.setText("Disarm key presses" if is_armed else "Arm key presses")
        if is_armed != self._shown_armed:
            self._shown_armed = is_armed
            theme.styled(self.arm_button, "danger" if is_armed else "")
            if window := self.window().windowHandle():
                (window.installEventFilter if is_armed else window.removeEventFilter)(self)
            self.armed_changed.emit(is_armed)
        self.problem.setText(self._complaint or self.control.problem)
        self.problem.setVisible(bool(self.problem.text()))
        self._no_bindings.setVisible(not self._bindings.gestures)
        self.add_button.setEnabled(bool(self._unbound_labels()))
        for each in (self.edit_button, self.remove_button):
            each.setEnabled(self.list.currentRow() >= 0)


def _describe(binding: Binding) -> str:
    does = ", ".join(filter(None, (binding.key, binding.osc_address))) or "OSC"
    limits = f"from {binding.threshold:.0%}, cool-down {binding.cooldown_s:g} s"
    return f"{binding.label} → {does}\n{limits}"
