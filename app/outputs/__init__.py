"""Gestures, presence and values for other programs. No Qt: the window and commands share this."""

from kinetrace.app.outputs.bindings import (
    Binding,
    Bindings,
    ControlBinding,
    PointerBinding,
    load_bindings,
    save_bindings,
)
from kinetrace.app.outputs.dispatcher import Dispatcher
from kinetrace.app.outputs.osc import OscSender, OscTarget

__all__ = [
    "Binding",
    "Bindings",
    "ControlBinding",
    "Dispatcher",
    "OscSender",
    "OscTarget",
    "PointerBinding",
    "load_bindings",
    "save_bindings",
]
