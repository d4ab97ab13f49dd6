"""Keys are really pressed only in child processes, on an X server of the test's own."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from kinetrace.app.outputs import Dispatcher
from kinetrace.app.outputs.keys import parse_keys
from kinetrace.core.errors import KinetraceError

ROOT = Path(__file__).parents[3]
OTHER_PROGRAM = """
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QRasterWindow

def say(*words):
    print(*words, flush=True)

class Window(QRasterWindow):
    def keyPressEvent(self, event):
        if event.key() not in (0x1000020, 0x1000021) and not event.isAutoRepeat():
            is_typed = event.text().isprintable() and event.text().strip()
            say(event.text() if is_typed else QKeySequence(event.keyCombination()).toString())

    def keyReleaseEvent(self, event):
        if event.text() == "w" and not event.isAutoRepeat():
            say("w up")

    def mousePressEvent(self, event):
        say(event.button().name, *event.globalPosition().toPoint().toTuple())

    def wheelEvent(self, event):
        say("wheel", event.angleDelta().y())

application = QGuiApplication()
window = Window()
window.setGeometry(0, 0, 1280, 720)
window.show()
QTimer.singleShot(0, lambda: say(window.winId()))
QTimer.singleShot(120_000, application.quit)
application.exec()
"""

# It does what it reads, a line at a time.
SENDER = """
import sys
from kinetrace.app.cli.signals import unwinding_when_stopped
from kinetrace.app.outputs import Binding, Bindings, Dispatcher, PointerBinding
from tests.app.outputs.people import landmarks, person, step

gestures = (
    *(Binding("next", "Page Down"), Binding("save", "ctrl+s"), Binding("greet", text="Hé!")),
    *(Binding("menu", mouse="right_click"), Binding("scroll", mouse="scroll_down")),
    Binding("hold", "w", while_held=True, cooldown_s=0),
)
bindings = Bindings(gestures, pointer=PointerBinding("right_hand", dwell_s=0.3))
with unwinding_when_stopped(), Dispatcher(bindings) as dispatcher:
    for now, line in enumerate(sys.stdin):
        word = line.strip()
        if word == "arm":
            dispatcher.arm()
        elif word == "point":
            for n, at in enumerate([(0.25, 0)] + [(0.7, 0.375)] * 12):
                dispatcher.step(step(now + n / 15, person(marks=landmarks(right=at))))
        elif word == "leave":
            dispatcher.step(step(now))
        else:
            dispatcher.step(step(now, person(holding=word), **{word: 1}))
        print(dispatcher.is_armed, dispatcher.problem, flush=True)
"""


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("a", ("a",)),
        (" Ctrl + Page Down ", ("ctrl", "page_down")),
        ("control+shift+S", ("ctrl", "shift", "s")),
        ("Return", ("enter",)),
        ("+", ("+",)),
        ("-", ("-",)),
        ("ctrl++", ("ctrl", "+")),
    ],
)
def test_keys_are_read_as_people_write_them(text, keys):
    assert parse_keys(text) == keys


@pytest.mark.parametrize("text", ["", "ab", "a+b", "ctrl+", "f99", "Esc", "ctrl+escape"])
def test_what_cannot_be_pressed_is_refused(text):
    with pytest.raises(KinetraceError):
        parse_keys(text)


def test_arming_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pynput", None)
    control = Dispatcher()
    with pytest.raises(KinetraceError, match=r"pynput\. Run.*:\n.*(pynput|--add keys)"):
        control.arm()
    assert not control.is_armed


def test_another_program_gets_keys_text_and_the_mouse_and_nothing_stays_down(own_display, require):
    require(find_spec("pynput"), "the keys extra")

    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=own_display, check=True, timeout=30)

    def python(script):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([sys.executable, "-c", script], env=own_display, cwd=ROOT, **pipes)

    def do(word, expected=0):
        print(word, file=sender.stdin, flush=True)
        assert sender.stdout.readline().strip() in ("True", "False")
        return heard(expected)

    def heard(count):
        return [other.stdout.readline().strip() for _ in range(count)]

    with python(OTHER_PROGRAM) as other, python(SENDER) as sender:
        try:
            xdotool("windowfocus", "--sync", *heard(1))
            do("save")  # Not armed yet
            do("arm")
            assert do("next", 1) + do("save", 1) == ["PgDown", "Ctrl+S"]
            assert do("greet", 3) == ["H", "é", "!"]
            button, *place = do("point", 1)[0].split()
            assert button == "LeftButton"
            assert list(map(int, place)) == pytest.approx([960, 180], abs=40)
            assert do("menu", 1)[0].startswith("RightButton")
            assert do("scroll", 3) == ["wheel -120"] * 3

            assert do("hold", 1) + do("leave", 1) == ["w", "w up"]
            assert do("hold", 1) == ["w"]
            xdotool("key", "Escape")
            assert sorted(heard(2)) == ["Esc", "w up"]
            do("next")  # Disarmed
            do("arm")
            assert do("hold", 1) == ["w"]
            sender.terminate()
            assert (heard(1), sender.wait()) == (["w up"], 143)
        finally:
            other.terminate()
            sender.kill()
