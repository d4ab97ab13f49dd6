"""MIDI against a JACK server of the test's own and JACK's monitor, with no sound card."""

import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from kinetrace.app.outputs.midi import MidiSender
from kinetrace.core.errors import KinetraceError
from tests.app.outputs.people import wait_for
from tests.test_examples import running

SENDER = """
from kinetrace.app.outputs import Binding, Bindings, ControlBinding, Dispatcher
from kinetrace.app.outputs.midi import MidiSender
from tests.app.outputs.people import landmarks, person, step

held = Binding("hold", midi_note=60, midi_value=100, midi_channel=3, while_held=True)
with Dispatcher(Bindings((held,), controls=(ControlBinding("right_reach.y", 1),))) as dispatcher:
    dispatcher.send_midi_to(MidiSender("monitor"))
    dispatcher.step(step(1, person(marks=landmarks(right=(0, 1)), holding="hold"), hold=1))
"""


def test_a_held_note_and_a_control_reach_another_program_and_the_note_ends(require):
    require(shutil.which("jackd") and find_spec("supriya_midi"), "JACK and the midi extra")
    name = f"kinetrace-test-{os.getpid()}"
    jack = {"JACK_DEFAULT_SERVER": name, "JACK_NO_START_SERVER": "1"}
    jack["LD_PRELOAD"] = "libjack.so.0"  # The wheel's own copy speaks an older protocol
    options = {
        "env": os.environ | jack,
        "text": True,
        "cwd": Path(__file__).parents[3],
    }
    with running("jackd", "-r", "-n", name, "-d", "dummy", stdout=subprocess.DEVNULL, **options):
        subprocess.run(["jack_wait", "-w", "-t", "60"], check=True, capture_output=True, **options)
        with running(
            "stdbuf", "-oL", "jack_midi_dump", stdout=subprocess.PIPE, **options
        ) as monitor:
            wait_for(lambda: "monitor" in subprocess.check_output(["jack_lsp"], **options))
            subprocess.run([sys.executable, "-c", SENDER], check=True, **options)
            heard = [monitor.stdout.readline().split()[1:4] for _ in range(3)]
            monitor.send_signal(signal.SIGINT)  # Killed, it would hold the server up
            monitor.wait()
    assert heard == [["92", "3c", "64"], ["b0", "01", "7f"], ["82", "3c", "00"]]


def test_midi_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "supriya_midi", None)
    with pytest.raises(KinetraceError, match="supriya-midi"):
        MidiSender("any")
