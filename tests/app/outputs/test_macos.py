"""Key presses on macOS, against stand-ins for pynput and pyobjc that have their traps."""

import sys
import threading
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from kinetrace.app.outputs import desktop
from kinetrace.core.errors import KinetraceError
from tests.devices.cameras.rig import until


@pytest.fixture
def mac(monkeypatch):
    state = SimpleNamespace(is_trusted=True, prompts=[], down=set(), pressed=[], layout_readers=[])

    def is_trusted(options):
        state.prompts.append(options["prompt"])
        return state.is_trusted

    def controller():
        state.layout_readers.append(threading.current_thread())
        return SimpleNamespace(touch=lambda *key_and_state: state.pressed.append(key_and_state))

    keyboard = SimpleNamespace(Controller=controller, Listener=Mock(side_effect=SystemError))
    modules = {
        "pynput": SimpleNamespace(keyboard=keyboard, mouse=Mock()),
        "HIServices": SimpleNamespace(
            AXIsProcessTrustedWithOptions=is_trusted, kAXTrustedCheckOptionPrompt="prompt"
        ),
        "Quartz": SimpleNamespace(
            CGEventSourceKeyState=lambda source, key: key in state.down,
            kCGEventSourceStateHIDSystemState=1,
        ),
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform="darwin"))
    return state


def test_a_missing_permission_is_asked_for_and_explained(mac):
    mac.is_trusted = False
    with pytest.raises(KinetraceError, match="Privacy & Security > Accessibility"):
        desktop.Desktop()
    assert mac.prompts == [True]


def test_keys_are_pressed_until_esc_and_only_the_main_thread_reads_the_layout(mac):
    armed = desktop.Desktop()
    armed.write("a")
    until(lambda: len(mac.pressed) == 2)
    mac.down.add(53)
    until(lambda: not armed.is_running)
    assert mac.pressed == [("a", True), ("a", False)] and not armed.problem
    assert mac.layout_readers == [threading.main_thread()]
