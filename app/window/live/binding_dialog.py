"""The forms for what a gesture does, and for what follows a value."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from kinetrace.app.outputs import Binding, ControlBinding, PointerBinding
from kinetrace.app.outputs.bindings import LONGEST_S, POINTER_PARTS
from kinetrace.app.outputs.desktop import MOUSE_ACTIONS
from kinetrace.app.outputs.keys import NAMED_KEYS
from kinetrace.app.outputs.osc import arguments_text, parse_arguments
from kinetrace.app.outputs.sliders import LARGEST_VALUE
from kinetrace.app.window.live.entry_dialog import (
    EntryDialog,
    named,
    number_box,
    rows_of,
    sound_box,
    whole_box,
)
from kinetrace.app.window.widgets.parts import TabbedCard, choice_box


class BindingDialog(EntryDialog[Binding]):
    def __init__(
        self,
        parent: QWidget,
        labels: Sequence[str],
        binding: Binding,
        save: Callable[[Binding], None],
        test: Callable[[Binding], str],
    ) -> None:
        super().__init__(parent, "Binding", save, test)
        self._binding = binding
        self.gesture = choice_box({label: label for label in labels}, binding.label)
        self.key = QComboBox()
        self.key.setLineEdit(QLineEdit(placeholderText="None, or such as right, a, ctrl+s"))
        self.key.setCompleter(None)  # type: ignore[arg-type]  # It would turn "s" into "space"
        self.key.addItems(["", *NAMED_KEYS])
        self.key.setEditText(binding.key)
        self.text = QLineEdit(binding.text, placeholderText="None")
        self.mouse = choice_box(named(("", *MOUSE_ACTIONS)), binding.mouse)
        self.address = QLineEdit(binding.osc_address)
        self.address.setPlaceholderText("None, or such as /lights/next")
        self.arguments = QLineEdit(arguments_text(binding.osc_arguments), placeholderText="None")
        self.midi_note = whole_box(binding.midi_note, 0, 127, may_be_none=True)
        self.midi_control = whole_box(binding.midi_control, 0, 127, may_be_none=True)
        self.midi_value = whole_box(binding.midi_value, 0, 127)
        self.midi_channel = whole_box(binding.midi_channel, 1, 16)
        self.pauses = QCheckBox("Pause all control, and resume it the next time")
        self.pauses.setChecked(binding.pauses)
        self.sound = sound_box(binding.sound)
        self.while_held = QCheckBox("Stay pressed while the pose is held")
        self.while_held.setChecked(binding.while_held)
        self.press = number_box(binding.press_s, 0, LONGEST_S, 0.05, " s")
        self.hold = number_box(binding.hold_s, 0, LONGEST_S, 0.25, " s")
        self.cooldown = number_box(binding.cooldown_s, 0, LONGEST_S, 0.5, " s")
        self.threshold = QSpinBox(suffix=" %", maximum=100, singleStep=5)
        self.threshold.setValue(round(100 * binding.threshold))
        self._lay_out()

    def _lay_out(self) -> None:
        pages = {
            "Keys and mouse": rows_of(
                {"Type the te&xt": self.text, "Press the &key": self.key, "&Mouse": self.mouse},
                "These work while keys are armed, in this order.",
            ),
            "OSC": rows_of(
                {"&Address": self.address, "A&rguments": self.arguments},
                'Sent after the standard messages. 1 is a whole number, 1.0 a float, and "1" or '
                "a word is text.",
            ),
            "MIDI": rows_of(
                {
                    "&Note": self.midi_note,
                    "Co&ntrol": self.midi_control,
                    "&Velocity or value": self.midi_value,
                    "Channe&l": self.midi_channel,
                }
            ),
            "Pause": rows_of({"": self.pauses}, "For someone who cannot reach Esc."),
        }
        self.pages = TabbedCard(pages)
        binding = self._binding
        in_use = (binding.uses_desktop, binding.osc_address, binding.uses_midi, binding.pauses)
        for page in [page for page, used in zip(pages.values(), in_use, strict=True) if used][:1]:
            self.pages.show_tab(page)
        timing = {
            "&Press for": self.press,
            "": self.while_held,
            "&Hold time": self.hold,
            "Cool-&down": self.cooldown,
            "&Threshold": self.threshold,
            "S&ound": self.sound,
        }
        advice = (
            "A pose acts only once it has lasted for the hold time. Nothing happens below the "
            "threshold, or during the cool-down after it last fired."
        )
        for part in (rows_of({"&Gesture": self.gesture}), self.pages, rows_of(timing, advice)):
            self.body.addWidget(part)

    def presses_keys(self, entry: Binding) -> bool:
        return entry.uses_desktop

    def entry(self) -> Binding:
        note, control = self.midi_note.value(), self.midi_control.value()
        # A one-line field cannot show all that the file may hold, so what is not edited is kept.
        text = self.text.text() if self.text.isModified() else self._binding.text
        arguments = self._binding.osc_arguments
        if self.arguments.text() != arguments_text(arguments):
            arguments = parse_arguments(self.arguments.text())
        return Binding(
            label=self.gesture.currentData(),
            key=self.key.currentText().strip(),
            text=text,
            mouse=self.mouse.currentData(),
            osc_address=self.address.text().strip(),
            osc_arguments=arguments,
            midi_note=None if note < 0 else note,
            midi_control=None if control < 0 else control,
            midi_value=self.midi_value.value(),
            midi_channel=self.midi_channel.value(),
            pauses=self.pauses.isChecked(),
            while_held=self.while_held.isChecked(),
            press_s=self.press.value(),
            hold_s=self.hold.value(),
            cooldown_s=self.cooldown.value(),
            threshold=self.threshold.value() / 100,
            sound=self.sound.currentData(),
        )


class ControlDialog(EntryDialog[ControlBinding]):
    """`ranges` has each value that can be chosen, with its usual least and greatest."""

    def __init__(
        self,
        parent: QWidget,
        ranges: Mapping[str, tuple[float, float]],
        binding: ControlBinding,
        save: Callable[[ControlBinding], None],
        test: Callable[[ControlBinding], str],
    ) -> None:
        super().__init__(parent, "MIDI control", save, test)
        self._ranges = ranges
        self.value = choice_box({name: name for name in ranges}, binding.value)
        self.control = whole_box(binding.midi_control, 0, 127)
        self.channel = whole_box(binding.midi_channel, 1, 16)
        self.low, self.high = (number_box(0, -LARGEST_VALUE, LARGEST_VALUE, 0.1) for _ in "lh")
        self._show_range()
        for box, end in ((self.low, binding.low), (self.high, binding.high)):
            box.setValue(box.value() if end is None else end)
        self.value.currentIndexChanged.connect(self._show_range)
        fields = {"&Value": self.value, "Co&ntrol": self.control, "Channe&l": self.channel}
        advice = (
            "A reach is where a hand is beside the person's own body: x from their left to their "
            "right, y upwards, z forwards. Swap the two ends to turn the control round."
        )
        ends = {"Send &0 at": self.low, "Send &127 at": self.high}
        self.body.addWidget(rows_of({**fields, **ends}, advice))

    def _usual_range(self) -> tuple[float, float]:
        return self._ranges.get(self.value.currentData(), (0, 1))

    def _show_range(self) -> None:
        for box, end in zip((self.low, self.high), self._usual_range(), strict=True):
            box.setValue(end)

    def entry(self) -> ControlBinding:
        ends = self.low.value(), self.high.value()
        return ControlBinding(
            self.value.currentData(),
            self.control.value(),
            self.channel.value(),
            *(() if ends == self._usual_range() else ends),
        )


class PointerDialog(EntryDialog[PointerBinding]):
    def __init__(
        self,
        parent: QWidget,
        binding: PointerBinding,
        save: Callable[[PointerBinding], None],
        test: Callable[[PointerBinding], str],
    ) -> None:
        super().__init__(parent, "Pointer", save, test)
        self.follows = choice_box(named(POINTER_PARTS), binding.follows)
        self.gain = number_box(binding.gain, 0.2, 10, 0.25)
        self.dwell = number_box(binding.dwell_s, 0, 60, 0.25, " s")
        self.dwell.setSpecialValueText("Never")
        self.sound = sound_box(binding.sound)
        fields = {
            "&Follows": self.follows,
            "&Gain": self.gain,
            "Clicks after &resting for": self.dwell,
            "S&ound": self.sound,
        }
        advice = (
            "It works while keys are armed and the hand is raised. With more gain a smaller "
            "movement crosses the screen, and the pointer is less steady."
        )
        self.body.addWidget(rows_of(fields, advice))

    def entry(self) -> PointerBinding:
        return PointerBinding(
            self.follows.currentData(),
            self.gain.value(),
            self.dwell.value(),
            self.sound.currentData(),
        )
