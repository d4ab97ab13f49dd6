"""MIDI notes and control changes, through the optional supriya-midi (RtMidi)."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kinetrace.app.outputs.pressing import Presser
from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice

if TYPE_CHECKING:
    from supriya_midi import MidiOut

OWN_PORT = "Kinetrace"  # A port that other programs connect to. Windows has no such ports
_NOTE_OFF, _NOTE_ON, _CONTROL_CHANGE = 0x80, 0x90, 0xB0


class MidiPart(NamedTuple):
    """A note, or a control that is at `value` while it is down and then at 0. Channels are 1-16."""

    is_note: bool
    channel: int
    number: int
    value: int


def midi_ports() -> list[str]:
    """Where MIDI can be sent. KinetraceError says why it cannot be."""
    return _ports(_open_midi())


class MidiSender(Presser[MidiPart]):
    """Sends to the port that has this name, or to the only one with it as a part of its name."""

    def __init__(self, name: str) -> None:
        self._out = _open_midi()
        ports, wanted = _ports(self._out), name.casefold()
        found = [port for port in ports if port.casefold() == wanted]
        found = found or [port for port in ports if wanted in port.casefold()]
        if len(found) != 1:
            raise KinetraceError(
                f"“{name}” names {len(found) or 'none'} of the MIDI ports. "
                f"There are: {', '.join(ports) or 'none'}."
            )
        try:
            if found[0] == OWN_PORT:
                self._out.open_virtual_port(OWN_PORT)
            else:
                self._out.open_port(ports.index(found[0]), OWN_PORT)
        except Exception as error:  # RtMidi's come as several types
            raise KinetraceError(f"The MIDI port {found[0]} cannot be opened ({error}).") from None
        self._controls: dict[tuple[int, int], int] = {}
        super().__init__("midi")

    def change(self, part: MidiPart) -> None:
        """Set a control, and leave it there."""
        self.mailbox.put(partial(self._set, part, True))

    def follow(self, channel: int, control: int, value: int) -> None:
        """Keep a control at a value that comes with every sample. Only changes are sent."""
        self.mailbox.put_value(partial(self._follow, MidiPart(False, channel, control, value)))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            with self._out:
                yield
        finally:
            self._out.delete()  # Only this removes a port of our own

    def _explain(self, error: Exception) -> str:
        return f"MIDI was switched off, because sending failed ({error})."

    def _follow(self, part: MidiPart) -> None:
        if self._controls.get((part.channel, part.number)) != part.value:
            self._set(part, True)

    def _set(self, part: MidiPart, is_down: bool) -> None:
        value = part.value if is_down else 0
        if part.is_note:
            status = _NOTE_ON if is_down else _NOTE_OFF
        else:
            status, self._controls[part.channel, part.number] = _CONTROL_CHANGE, value
        self._out.send_message([status + part.channel - 1, part.number, value])


def _ports(out: MidiOut) -> list[str]:
    from supriya_midi import RtMidiAPI

    return out.get_ports() + [OWN_PORT] * (out.get_current_api() != RtMidiAPI.WINDOWS_MM)


def _open_midi() -> MidiOut:
    try:
        import supriya_midi
    except ImportError as error:
        raise KinetraceError(
            f"MIDI needs the package supriya-midi ({error}). {install_advice('midi')}"
        ) from None
    tried = []
    for api in supriya_midi.get_compiled_apis():
        if api != supriya_midi.RtMidiAPI.RTMIDI_DUMMY:
            with suppress(RuntimeError, supriya_midi.RtMidiError):
                out = supriya_midi.MidiOut(api, OWN_PORT)
                out.get_port_count()  # JACK connects only now
                return out
            tried.append(supriya_midi.get_api_display_name(api))
    raise KinetraceError(f"This computer has no MIDI system running ({' or '.join(tried)}).")
