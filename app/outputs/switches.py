"""The outputs that a command line switches on, for the window and `recognize` alike."""

from dataclasses import dataclass
from pathlib import Path

from kinetrace.app.outputs.bindings import Bindings
from kinetrace.app.outputs.dispatcher import Dispatcher
from kinetrace.app.outputs.log import EventLog
from kinetrace.app.outputs.midi import MidiSender
from kinetrace.app.outputs.osc import OscSender, OscTarget
from kinetrace.core.errors import KinetraceError


@dataclass(frozen=True, slots=True)
class Switches:
    """The user's consent, which never comes from a project.

    midi: the port's name, or a part of it.
    origins: web sites that may read the WebSocket, beside pages from this computer.
    """

    osc: OscTarget | None = None
    keys: bool = False
    midi: str = ""
    websocket: int = 0
    origins: tuple[str, ...] = ()
    log: Path | None = None
    values: bool = False
    landmarks: bool = False

    @property
    def is_any_on(self) -> bool:
        return bool(self.osc or self.keys or self.midi or self.websocket or self.log)


def switch(dispatcher: Dispatcher, before: Switches, after: Switches) -> None:
    """Open and close what differs, but for the keys. KinetraceError says what cannot be opened."""
    dispatcher.sends_values, dispatcher.sends_landmarks = after.values, after.landmarks
    if after.osc != before.osc:
        dispatcher.connect("OSC", OscSender(after.osc) if after.osc else None)
    if after.log != before.log:
        dispatcher.connect("log", EventLog(after.log) if after.log else None)
    if after.midi != before.midi:
        dispatcher.send_midi_to(MidiSender(after.midi) if after.midi else None)
    if after.websocket != before.websocket:
        from kinetrace.app.outputs.websocket import WebSocketServer  # Loads asyncio

        port = after.websocket
        dispatcher.connect("WebSocket", WebSocketServer(port, after.origins) if port else None)


def check_keys_are_bound(bindings: Bindings) -> None:
    if not bindings.uses_desktop:
        raise KinetraceError(
            "No gesture is bound to a key or the mouse yet. Add such a binding in the window.",
            settings=("keys", "project"),
        )
