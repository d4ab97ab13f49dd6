"""Steps made by hand, and outputs that only write down what they are told."""

import sys
import time
from contextlib import nullcontext

import numpy as np

from kinetrace.app.outputs.desktop import Desktop
from kinetrace.app.outputs.pressing import Presser
from kinetrace.core.events import Event
from kinetrace.core.landmarks import Joint, Landmarks
from kinetrace.core.people import Person, Sighting
from kinetrace.core.recognition.steps import NO_HISTORY, PersonStep, Step

SIZE = (640, 480)


def landmarks(right=(0, -1.3), left=(0, -1.3), middle=(320, 200), width_px=100):
    """Each wrist is so many shoulder widths from its shoulder: to the person's right, and up."""
    body = np.full((33, 4), (np.nan, np.nan, np.nan, 0), np.float32)
    places = {Joint.NOSE: (0, 0.6)}
    for side, wrist, across in (("RIGHT", right, 0.5), ("LEFT", left, -0.5)):
        for part, share in (("SHOULDER", 0), ("ELBOW", 0.5), ("WRIST", 1)):
            places[Joint[f"{side}_{part}"]] = np.add((across, 0), np.multiply(share, wrist))
    for joint, place in places.items():
        body[joint] = (*np.subtract(middle, np.multiply(width_px, place)), 0, 1)
    return Landmarks(body)


def person(number=1, marks=None, **state):
    """In control if they are number 1, unless stated."""
    nothing = np.zeros((0, 3), np.float32), 0.0, np.zeros((6, 8), bool)
    seen = Person(*nothing, (160.0, 360.0), True, 0, number, marks, distance_mm=2500.0)
    return PersonStep(number, seen, **{"in_control": number == 1} | state)


def event(label="clap", at=3.0, score=0.75, person=1):
    return Event(label, start=1.0, end=2.5, at=at, score=score, person=person)


def step(time, *people, **events):
    """`clap=2` is an event of person 2."""
    found = tuple(event(label, time, person=number) for label, number in events.items())
    seen = Sighting(people[0].person if people else None)
    return Step(time, found, None, (), seen, None, 0.0, 0.0, NO_HISTORY, people=people, size=SIZE)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def fake_desktop(monkeypatch):
    """Arming now presses nothing real. Gives the list of what it would have done."""
    done = []

    class Fake(Desktop):
        def __init__(self):
            Presser.__init__(self, "desktop")

        def _connected(self):
            return nullcontext()

        def _set(self, part, is_down):
            done.append(("+" if is_down else "-") + part)

        def _click(self, action):
            done.append(action)

        def _point(self, x, y):
            done.append((x, y))

    monkeypatch.setattr(sys.modules["kinetrace.app.outputs.dispatcher"], "Desktop", Fake)
    return done


def fake_midi(monkeypatch, ports=("Synth A", "Synth B")):
    """The same for MIDI: the messages' bytes."""
    sent = []

    class Out(nullcontext):
        get_ports = staticmethod(lambda: list(ports))
        send_message = staticmethod(sent.append)
        get_current_api = open_port = open_virtual_port = delete = staticmethod(lambda *_: None)

    monkeypatch.setattr("kinetrace.app.outputs.midi._open_midi", Out)
    return sent
