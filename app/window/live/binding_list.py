"""The project's bindings and sliders in one list, and the ways to change it."""

from copy import replace
from functools import partial
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QMenu, QPushButton, QVBoxLayout, QWidget

from kinetrace.app.outputs import Binding, Bindings, ControlBinding, PointerBinding
from kinetrace.app.outputs.bindings import CONTROL_VALUES, SLIDER_PREFIX
from kinetrace.app.outputs.sliders import TaughtSlider
from kinetrace.app.window.live.binding_dialog import BindingDialog, ControlDialog, PointerDialog
from kinetrace.app.window.live.entry_dialog import EntryDialog
from kinetrace.app.window.live.slider_dialog import SliderDialog
from kinetrace.app.window.widgets.parts import button, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.events import EVENT_PREFIX
from kinetrace.core.recognition.posture.reader import Posture

type Entry = Binding | ControlBinding | PointerBinding | TaughtSlider


class BindingList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._outputs = workspace, workspace.outputs
        self._entries: list[Entry] = []
        self.list = QListWidget()
        self.list.setSpacing(3)
        self.list.setAccessibleName("Bindings")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemActivated.connect(self._edit)
        self.list.currentRowChanged.connect(self._enable)
        self._none_yet = text_label(
            "None yet. Give a gesture a key, a click, OSC or MIDI; or let a hand move the pointer, "
            "a MIDI control or a slider that you teach.",
            "hint",
            wrap=True,
        )
        self.menu = QMenu(self)
        self._gesture_action = self.menu.addAction("Gesture…", self._add_gesture)
        self.menu.addAction("Pointer…", self._add_pointer)
        self.menu.addAction("MIDI control…", self._add_control)
        self.menu.addAction("Taught slider…", self._add_slider)
        self.menu.aboutToShow.connect(self._enable)
        self.add_button = QPushButton("Add")
        self.add_button.setMenu(self.menu)
        self.edit_button = button("Edit…", self._edit)
        self.remove_button = button("Remove", self._remove)

        buttons = QHBoxLayout()
        for each in (self.add_button, self.edit_button, self.remove_button):
            buttons.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(text_label("Bindings", "heading"))
        column.addWidget(self._none_yet)
        column.addWidget(self.list, 1)
        column.addLayout(buttons)
        self._outputs.changed.connect(self._show)
        workspace.live.status_changed.connect(self._enable)
        self._show()

    def _show(self) -> None:
        bindings = self._outputs.bindings
        pointer = [bindings.pointer] if bindings.pointer else []
        entries: list[Entry] = [*bindings.gestures, *pointer, *bindings.controls]
        entries += self._outputs.sliders
        if entries != self._entries:
            self._entries = entries
            self.list.clear()
            self.list.addItems([_describe(entry) for entry in entries])
        self._none_yet.setVisible(not entries)
        self._enable()

    def _enable(self) -> None:
        self._gesture_action.setEnabled(bool(self._unbound_labels()))
        for each in (self.edit_button, self.remove_button):
            each.setEnabled(self.list.currentRow() >= 0)

    def _unbound_labels(self) -> list[str]:
        model = self._workspace.live.model
        labels = set(model.labels if model else ())
        if self._workspace.tuning.posture_events:
            labels |= {EVENT_PREFIX + posture for posture in Posture}
        return sorted(labels - self._outputs.bindings.labels, key=str.casefold)

    def _add_gesture(self) -> None:
        self._open(Binding(self._unbound_labels()[0]), is_new=True)

    def _add_pointer(self) -> None:
        self._open(self._outputs.bindings.pointer or PointerBinding("right_hand", dwell_s=1.0))

    def _add_control(self) -> None:
        taken = {control.midi_control for control in self._outputs.bindings.controls}
        # The modulation wheel, and then numbers that the standard leaves free.
        free = next((n for n in (1, *range(20, 32), *range(102, 120)) if n not in taken), 1)
        self._open(ControlBinding("right_reach.y", free), is_new=True)

    def _add_slider(self) -> None:
        taken = {slider.name for slider in self._outputs.sliders}
        name = next(name for n in count(1) if (name := f"slider{n}") not in taken)
        self._open(TaughtSlider(name, ()))

    def _edit(self) -> None:
        self._open(self._entries[self.list.currentRow()])

    def _remove(self) -> None:
        self._outputs.attempt(partial(self._replace, self._entries[self.list.currentRow()]))

    def _open(self, entry: Entry, is_new: bool = False) -> None:
        dispatcher = self._outputs.dispatcher
        dispatcher.disarm()
        save, test = partial(self._replace, None if is_new else entry), dispatcher.test
        dialog: EntryDialog
        match entry:
            case Binding():
                labels = sorted({entry.label, *self._unbound_labels()}, key=str.casefold)
                dialog = BindingDialog(self, labels, entry, save, test)
            case ControlBinding():
                dialog = ControlDialog(self, self._ranges(), entry, save, test)
            case PointerBinding():
                dialog = PointerDialog(self, entry, save, test)
            case TaughtSlider():
                dialog = SliderDialog(self, self._workspace.live, entry, save)
        dialog.open()

    def _ranges(self) -> dict[str, tuple[float, float]]:
        ranges = {name: usual for name, (_, _, usual) in CONTROL_VALUES.items()}
        for slider in self._outputs.sliders:
            values = [pose.value for pose in slider.poses]
            ranges[SLIDER_PREFIX + slider.name] = min(values), max(values)
        return ranges

    def _replace(self, old: Entry | None, new: Entry | None = None) -> None:
        if not isinstance(old, TaughtSlider):
            self._outputs.change_bindings(partial(_replaced, old=old, new=new))
        elif isinstance(new, TaughtSlider):
            self._outputs.replace_slider(old.name, new)
            self._outputs.change_bindings(partial(_renamed, old=old.name, new=new.name))
        else:
            self._outputs.replace_slider(old.name)


def _replaced(bindings: Bindings, old: Entry | None, new: Entry | None) -> Bindings:
    if isinstance(old, PointerBinding):
        return replace(bindings, pointer=new if isinstance(new, PointerBinding) else None)
    gone = {each.label for each in (old, new) if isinstance(each, Binding)}
    gestures = [binding for binding in bindings.gestures if binding.label not in gone]
    controls = [control for control in bindings.controls if control != old]
    if isinstance(new, Binding):
        gestures = sorted([*gestures, new], key=lambda binding: binding.label.casefold())
    elif isinstance(new, ControlBinding):
        controls.append(new)
    return replace(bindings, gestures=tuple(gestures), controls=tuple(controls))


def _renamed(bindings: Bindings, old: str, new: str) -> Bindings:
    """The controls that follow a slider keep following it."""
    controls = [
        replace(each, value=SLIDER_PREFIX + new) if each.value == SLIDER_PREFIX + old else each
        for each in bindings.controls
    ]
    return replace(bindings, controls=tuple(controls))


def _describe(entry: Entry) -> str:
    match entry:
        case TaughtSlider():
            return f"Slider {entry.name}\n{len(entry.poses)} poses"
        case ControlBinding():
            return (
                f"{entry.value} → MIDI\ncontrol {entry.midi_control}, channel {entry.midi_channel}"
            )
        case PointerBinding():
            clicks = f"clicks after {entry.dwell_s:g} s" if entry.dwell_s else "never clicks"
            return f"{entry.follows} → pointer\ngain {entry.gain:g}, {clicks}"
    does = (entry.text and "text", entry.key, entry.mouse, entry.osc_address)
    does_too = ("MIDI" * entry.uses_midi, "pause" * entry.pauses)
    limits = (
        "while held" * entry.while_held,
        f"after {entry.hold_s:g} s" * bool(entry.hold_s),
        f"from {entry.threshold:.0%}" * bool(entry.threshold),
        f"cool-down {entry.cooldown_s:g} s",
    )
    first = ", ".join(filter(None, (*does, *does_too))) or "OSC"
    return f"{entry.label} → {first}\n{', '.join(filter(None, limits))}"
