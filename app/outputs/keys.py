"""The names of keys, as people write them."""

import re

from kinetrace.core.errors import KinetraceError

# pynput's names for the keys that it has on Windows, macOS and Linux alike.
MODIFIERS = ("ctrl", "alt", "shift", "cmd")
NAMED_KEYS = (
    *("space", "enter", "left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("tab", "backspace", "delete", "media_play_pause", "media_next", "media_previous"),
    *("media_volume_up", "media_volume_down", "media_volume_mute"),
    *(f"f{number}" for number in range(1, 21)),
)

_OTHER_NAMES = {
    "control": "ctrl",
    "option": "alt",
    "command": "cmd",
    "win": "cmd",
    "super": "cmd",
    "return": "enter",
    "del": "delete",
    "pgup": "page_up",
    "pgdn": "page_down",
    "escape": "esc",
}
_BY_PLAIN_NAME = {name.replace("_", ""): name for name in MODIFIERS + NAMED_KEYS} | _OTHER_NAMES


def parse_keys(text: str) -> tuple[str, ...]:
    """The keys of a combination such as "Ctrl + Page Down": any modifiers, then one key."""
    keys = []
    for part in re.split(r"\+(?=.)", text.strip().lower()):
        part = part.strip()
        keys.append(_BY_PLAIN_NAME.get(re.sub(r"[ _-]", "", part), part))
    *held, last = keys
    if last == "esc":
        raise KinetraceError("Esc disarms key presses, so no gesture can press it. Choose another.")
    is_key = last in NAMED_KEYS + MODIFIERS or (len(last) == 1 and last.isprintable())
    if not is_key or not set(held) <= set(MODIFIERS):
        raise KinetraceError(
            f"“{text}” is not a key. Write one character, a name such as space, right, page_down "
            "or f5, or a combination such as ctrl+shift+s."
        )
    return tuple(keys)
