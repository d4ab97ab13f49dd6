"""Keys, text and the mouse for whichever program is in front, through the optional pynput."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

from kinetrace.app.outputs.macos import accessibility_advice, watching_esc
from kinetrace.app.outputs.pressing import Presser
from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import install_advice

# A button's part is its name here. Every other part is a key's name.
BUTTONS = {"left_click": "left", "right_click": "right", "middle_click": "middle"}
SCROLLS = {
    "scroll_up": (0, 3),
    "scroll_down": (0, -3),
    "scroll_left": (-3, 0),
    "scroll_right": (3, 0),
}
DOUBLE_CLICK = "double_click"
MOUSE_ACTIONS = (*BUTTONS, DOUBLE_CLICK, *SCROLLS)


class Desktop(Presser[str]):
    """Armed from when it is made until Esc is pressed, in any program, or `abort` is called."""

    def __init__(self) -> None:
        try:
            from pynput import keyboard, mouse
        except ModuleNotFoundError:
            raise KinetraceError(
                f"Keys and the mouse need the package pynput. {install_advice('keys')}"
            ) from None
        except ImportError:
            raise KinetraceError(
                "Keys cannot be pressed here, because there is no desktop to press them on. "
                "On Linux, run Kinetrace inside an X11 session."
            ) from None
        if sys.platform == "darwin" and (advice := accessibility_advice(ask=True)):
            raise KinetraceError(advice)
        self._keyboard, self._mouse = keyboard, mouse
        # Not on the sink's thread: macOS reads the keyboard's layout on the main one only.
        self._keys, self._pointer = keyboard.Controller(), mouse.Controller()
        super().__init__("desktop")

    def write(self, text: str) -> None:
        self.mailbox.put(partial(self._write, text))

    def click(self, action: str) -> None:
        """Any of MOUSE_ACTIONS, at once. `press` holds a button."""
        self.mailbox.put(partial(self._click, action))

    def point(self, x: float, y: float) -> None:
        """Move the pointer, in shares of the main screen from its top left."""
        self.mailbox.put_value(partial(self._point, x, y))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        # Entering waits for the listener, so nothing is pressed before Esc can stop it.
        with (
            watching_esc(self.abort)
            if sys.platform == "darwin"
            else self._keyboard.Listener(on_press=self._notice)
        ):
            yield

    def _notice(self, key: object) -> bool:
        """False ends the listener at once. Stopped from outside, on X11 it ends at the next key."""
        if key == self._keyboard.Key.esc:
            self.abort()
        return self.is_on

    def _explain(self, error: Exception) -> str:
        return f"Keys and the mouse were disarmed, because one failed ({error!r})."

    def _set(self, part: str, is_down: bool) -> None:
        if part in BUTTONS:
            button = self._mouse.Button[BUTTONS[part]]
            (self._pointer.press if is_down else self._pointer.release)(button)
            return
        keys = self._keys_for(part)
        for key in keys if is_down else reversed(keys):
            self._keys.touch(key, is_down)

    def _keys_for(self, name: str) -> list[Any]:
        if len(name) > 1:
            return [self._keyboard.Key[name]]
        # On X11 pynput sends a character as a message to one window, which terminals and games
        # ignore. Given by its key symbol, which for Latin-1 is its code, it is really pressed.
        on_x11 = getattr(self._keys, "keyboard_mapping", {})
        _, modifiers = on_x11.get(ord(name), (None, None)) if ord(name) < 256 else (None, None)
        if modifiers not in (0, 1):
            return [name]
        return [self._keyboard.Key.shift] * modifiers + [self._keyboard.KeyCode.from_vk(ord(name))]

    def _write(self, text: str) -> None:
        for character in text.replace("\r\n", "\n"):
            if self.is_on:
                name = {"\n": "enter", "\t": "tab", " ": "space"}.get(character, character)
                self._press("text", (name,), 0)

    def _click(self, action: str) -> None:
        if action in SCROLLS:
            self._pointer.scroll(*SCROLLS[action])
        else:
            button = self._mouse.Button[BUTTONS.get(action, "left")]
            self._pointer.click(button, 2 if action == DOUBLE_CLICK else 1)

    def _point(self, x: float, y: float) -> None:
        screen = self._screen
        self._pointer.position = (
            screen["left"] + round(x * (screen["width"] - 1)),
            screen["top"] + round(y * (screen["height"] - 1)),
        )

    @cached_property
    def _screen(self) -> dict[str, int]:
        import mss

        with mss.MSS() as screens:
            return screens.primary_monitor
