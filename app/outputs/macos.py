"""What key presses need on macOS that pynput does not see to. Its pyobjc must be installed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ESC = 0x35  # A place on the keyboard, whatever the layout
_LOOK_EVERY_S = 0.01  # A tap holds a key down for several times as long


def accessibility_advice(ask: bool = False) -> str:
    """What to allow, if macOS would silently drop our key presses; else nothing.

    `ask` also shows the system's own dialog, which puts the program on that list.
    """
    import HIServices

    if HIServices.AXIsProcessTrustedWithOptions({HIServices.kAXTrustedCheckOptionPrompt: ask}):
        return ""
    return (
        "macOS does not let Kinetrace press keys or move the mouse. In System Settings > Privacy "
        "& Security > Accessibility, allow the program that starts it, such as Terminal."
    )


@contextmanager
def watching_esc(on_esc: Callable[[], None]) -> Iterator[None]:
    """In place of pynput's listener, whose thread reads the keyboard's layout.

    macOS ends a program with a window that does so anywhere but on its main thread.
    """
    import Quartz

    def watch() -> None:
        while not done.wait(_LOOK_EVERY_S):
            if Quartz.CGEventSourceKeyState(Quartz.kCGEventSourceStateHIDSystemState, _ESC):
                on_esc()
                return

    done = threading.Event()
    thread = threading.Thread(target=watch, name="esc", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
