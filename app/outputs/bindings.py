"""What each gesture and value does, and the project's file that keeps it."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from kinetrace.app.outputs.desktop import MOUSE_ACTIONS
from kinetrace.app.outputs.keys import parse_keys
from kinetrace.app.outputs.messages import OscArgument
from kinetrace.app.outputs.osc import OscTarget, check_address, check_arguments
from kinetrace.app.outputs.pressing import TAP_S
from kinetrace.app.outputs.sound import SOUNDS
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import EVENT_PREFIX
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.recognition.posture.reader import Posture
from kinetrace.core.recognition.values import AXES
from kinetrace.devices.stored import read_json, write_json

FORMAT_VERSION = 2
MOST_TEXT_CHARACTERS = 1000
LONGEST_S = 3600.0
SLIDER_PREFIX = "slider:"
POINTER_PARTS = ("right_hand", "left_hand", "head")
# Each value that can drive a MIDI control, such as "right_reach.y": its name, axis and range.
CONTROL_VALUES = {
    f"{name}.{axis}".rstrip("."): (name, index, usual)
    for name, axes in AXES.items()
    for index, (axis, usual) in enumerate(axes.items())
}


class _Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    def _check(self, owner: str, **ranges: tuple[float, float]) -> None:
        for name, (least, most) in ranges.items():
            if (number := getattr(self, name)) is not None and not least <= number <= most:
                span = f"{least:g} or more" if most > LONGEST_S else f"from {least:g} to {most:g}"
                raise KinetraceError(f"The {name} of {owner} must be {span}, not {number:g}.")

    def _check_choice(self, name: str, choices: tuple[str, ...]) -> None:
        if (choice := getattr(self, name)) not in choices:
            listed = ", ".join(filter(None, choices))
            raise KinetraceError(f"The {name} cannot be “{choice}”. Choose from {listed}.")


class Binding(_Entry, frozen=True):
    """What one gesture does. docs/control.md explains each field."""

    label: str
    key: str = ""
    osc_address: str = ""
    threshold: float = 0.0
    cooldown_s: float = 1.0
    hold_s: float = 0.0
    osc_arguments: tuple[OscArgument, ...] = (1.0,)
    text: str = ""
    mouse: str = ""
    midi_note: int | None = None
    midi_control: int | None = None
    midi_value: int = 127
    midi_channel: int = 1
    while_held: bool = False
    press_s: float = TAP_S
    sound: str = ""
    pauses: bool = False

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "label", clean_text(self.label))  # As models have it
        if not self.label:
            raise KinetraceError("A binding needs a gesture.")
        self._check(self.label, threshold=(0, 1), cooldown_s=(0, 1e300), hold_s=(0, LONGEST_S))
        self._check(self.label, press_s=(0, LONGEST_S), midi_channel=(1, 16))
        self._check(self.label, midi_note=(0, 127), midi_control=(0, 127), midi_value=(0, 127))
        self._check_choice("mouse", ("", *MOUSE_ACTIONS))
        self._check_choice("sound", ("", *SOUNDS))
        if self.key:
            parse_keys(self.key)
        if self.osc_address:
            check_address(self.osc_address)
        check_arguments(self.osc_arguments)
        if len(self.text) > MOST_TEXT_CHARACTERS or not re.sub(r"\s", "", self.text).isprintable():
            raise KinetraceError(
                f"The text of {self.label} must be printable, and of at most "
                f"{MOST_TEXT_CHARACTERS} characters."
            )

    @property
    def uses_desktop(self) -> bool:
        return bool(self.key or self.text or self.mouse)

    @property
    def uses_midi(self) -> bool:
        return self.midi_note is not None or self.midi_control is not None


class ControlBinding(_Entry, frozen=True):
    """A value as a MIDI control, which is 0 at `low` and 127 at `high`, by default its range."""

    value: str
    midi_control: int
    midi_channel: int = 1
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        if not self.value.startswith(SLIDER_PREFIX):
            self._check_choice("value", tuple(CONTROL_VALUES))
        self._check(self.value, midi_control=(0, 127), midi_channel=(1, 16))
        ends = [end for end in (self.low, self.high) if end is not None]
        if not all(map(math.isfinite, ends)) or len(set(ends)) < len(ends):
            raise KinetraceError(f"The low and high of {self.value} must be different numbers.")


class PointerBinding(_Entry, frozen=True):
    """The mouse pointer follows a part of the body. With `dwell_s` 0 it never clicks by itself."""

    follows: str
    gain: float = 1.0
    dwell_s: float = 0.0
    sound: str = ""

    def __post_init__(self) -> None:
        self._check_choice("follows", POINTER_PARTS)
        self._check_choice("sound", ("", *SOUNDS))
        self._check("the pointer", gain=(0.2, 10), dwell_s=(0, 60))


@dataclass(frozen=True, slots=True)
class Bindings:
    """Whether an output is on or keys are armed is not among these: a file switches nothing on."""

    gestures: tuple[Binding, ...] = ()
    osc_target: OscTarget = field(default_factory=OscTarget)
    controls: tuple[ControlBinding, ...] = ()
    pointer: PointerBinding | None = None

    def __post_init__(self) -> None:
        names = [binding.label for binding in self.gestures]
        names += [
            f"MIDI control {c.midi_control} on channel {c.midi_channel}" for c in self.controls
        ]
        for name, count in Counter(names).items():
            if count > 1:
                raise KinetraceError(f"{name} has two bindings. Keep one of them.")

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(binding.label for binding in self.gestures)

    @property
    def slider_names(self) -> set[str]:
        values = (control.value for control in self.controls)
        return {
            value.removeprefix(SLIDER_PREFIX) for value in values if value not in CONTROL_VALUES
        }

    @property
    def uses_desktop(self) -> bool:
        return bool(self.pointer) or any(binding.uses_desktop for binding in self.gestures)

    def unknown_to(self, labels: Collection[str]) -> str:
        """A warning if a model with these labels can never give some bound gesture, or empty."""
        postures = {EVENT_PREFIX + posture for posture in Posture}
        unknown = ", ".join(f"“{label}”" for label in sorted(self.labels - {*labels} - postures))
        return (
            unknown and f"The model has no gesture {unknown}, so what is bound to it never happens."
        )


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    osc_target: str | int = str(OscTarget())
    gestures: tuple[Binding, ...] = ()
    controls: tuple[ControlBinding, ...] = ()
    pointer: PointerBinding | None = None


def load_bindings(path: Path) -> Bindings:
    """The bindings in a file. A project without that file has none."""
    return read_json(path, FORMAT_VERSION, _from_fields)


def save_bindings(bindings: Bindings, path: Path) -> None:
    target = str(bindings.osc_target)
    stored = _Stored(target, bindings.gestures, bindings.controls, bindings.pointer)
    write_json(path, FORMAT_VERSION, stored)


def _from_fields(fields: dict[str, Any], version: int) -> Bindings:
    if version == 1 and "gestures" in fields:  # It allowed notes of one's own beside them
        fields = {name: fields[name] for name in _Stored.__struct_fields__ if name in fields}
    stored = msgspec.convert(fields, _Stored)
    target = OscTarget.parse(str(stored.osc_target))
    return Bindings(stored.gestures, target, stored.controls, stored.pointer)
