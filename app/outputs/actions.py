"""What bindings do to keys, the mouse, MIDI and the loudspeaker, for the person in control."""

import math
from collections.abc import Mapping

import numpy as np

from kinetrace.app.outputs.bindings import (
    CONTROL_VALUES,
    SLIDER_PREFIX,
    Binding,
    Bindings,
    ControlBinding,
    PointerBinding,
)
from kinetrace.app.outputs.desktop import BUTTONS, Desktop
from kinetrace.app.outputs.keys import parse_keys
from kinetrace.app.outputs.messages import Values
from kinetrace.app.outputs.midi import MidiPart, MidiSender
from kinetrace.app.outputs.presence import Visitor
from kinetrace.app.outputs.sound import Speaker
from kinetrace.core.models.slider import Slider
from kinetrace.core.recognition.pointing import Pointer


class Actions:
    """Used under the dispatcher's lock. A presser that is None or off is left out."""

    def __init__(self) -> None:
        self.desktop: Desktop | None = None
        self.midi: MidiSender | None = None
        self.speaker: Speaker | None = None
        self._held: dict[str, Visitor] = {}
        self._pointer: tuple[Visitor, PointerBinding, Pointer] | None = None

    @property
    def is_armed(self) -> bool:
        return bool(self.desktop and self.desktop.is_on)

    @property
    def sends_midi(self) -> bool:
        return bool(self.midi and self.midi.is_on)

    def can_do(self, binding: Binding) -> bool:
        does_desktop = binding.uses_desktop and self.is_armed
        return does_desktop or (binding.uses_midi and self.sends_midi) or binding.pauses

    def do(self, binding: Binding, visitor: Visitor | None) -> list[str]:
        """Act, and say in a few words what was done."""
        seconds, done = binding.press_s, []
        if binding.while_held and visitor and visitor.keeps_up(binding.label):
            seconds, self._held[binding.label] = math.inf, visitor
        if self.desktop and self.desktop.is_on:
            done += press(self.desktop, binding, seconds)
        if self.midi and self.midi.is_on and binding.uses_midi:
            _play(self.midi, binding, seconds)
            done.append("sent MIDI")
        return done

    def sound(self, name: str) -> None:
        if name:
            self.speaker = self.speaker or Speaker()
            self.speaker.mailbox.put_value(name)

    def let_go(self, controller: Visitor | None = None) -> None:
        """Release everything but what this person still holds."""
        for label, visitor in list(self._held.items()):
            if visitor is not controller or not visitor.keeps_up(label):
                del self._held[label]
                for presser in (self.desktop, self.midi):
                    if presser and presser.is_on:
                        presser.release(label)
        if self._pointer and (self._pointer[0] is not controller or controller.state.is_hidden):
            self._pointer = None

    def follows_values(self, bindings: Bindings) -> bool:
        return bool((bindings.pointer and self.is_armed) or (bindings.controls and self.sends_midi))

    def follow(
        self, bindings: Bindings, visitor: Visitor, values: Values, sliders: Mapping[str, Slider]
    ) -> None:
        if self.midi and self.midi.is_on:
            for control in bindings.controls:
                if (share := _share(control, values, sliders)) is not None:
                    self.midi.follow(control.midi_channel, control.midi_control, round(127 * share))
        if self.desktop and self.desktop.is_on and (wanted := bindings.pointer):
            if not self._pointer or self._pointer[1] != wanted:
                self._pointer = visitor, wanted, Pointer(wanted.gain, wanted.dwell_s)
            aim = visitor.values.aims.get(wanted.follows)
            place, clicks = self._pointer[2].step(values.time, aim)
            if place:
                self.desktop.point(*place)
            if clicks and not self._held:  # Resting in the middle of a drag is no click
                self.desktop.click("left_click")
                self.sound(wanted.sound)


def press(desktop: Desktop, binding: Binding, seconds: float) -> list[str]:
    """The text first, so that a key such as Enter can follow it."""
    keys = parse_keys(binding.key) if binding.key else ()
    buttons = (binding.mouse,) if binding.mouse in BUTTONS else ()
    if binding.text:
        desktop.write(binding.text)
    if keys or buttons:
        desktop.press(binding.label, keys + buttons, seconds)
    if binding.mouse and not buttons:
        desktop.click(binding.mouse)
    said = (binding.text and "typed", binding.key and f"pressed {binding.key}", binding.mouse)
    return list(filter(None, said))


def _play(midi: MidiSender, binding: Binding, seconds: float) -> None:
    channel, value = binding.midi_channel, binding.midi_value
    parts = [] if binding.midi_note is None else [MidiPart(True, channel, binding.midi_note, value)]
    if binding.midi_control is not None:
        control = MidiPart(False, channel, binding.midi_control, value)
        if binding.while_held:
            parts.append(control)
        else:
            midi.change(control)
    if parts:
        midi.press(binding.label, tuple(parts), seconds)


def _share(control: ControlBinding, values: Values, sliders: Mapping[str, Slider]) -> float | None:
    if control.value in CONTROL_VALUES:
        name, axis, usual = CONTROL_VALUES[control.value]
        if name not in values.values:
            return None
        number, (low, high) = values.values[name][axis], usual
    else:
        name = control.value.removeprefix(SLIDER_PREFIX)
        if name not in values.sliders:
            return None
        number, low, high = values.sliders[name], sliders[name].low, sliders[name].high
    low = low if control.low is None else control.low
    high = high if control.high is None else control.high
    return float(np.clip((number - low) / ((high - low) or 1), 0, 1))
