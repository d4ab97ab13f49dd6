import miniaudio
import numpy as np
import pytest

from kinetrace.app.outputs import Binding, Bindings, Dispatcher
from kinetrace.app.outputs.sound import RATE_HZ
from tests.app.outputs.people import person, step, wait_for


def test_a_bindings_sound_is_handed_to_the_device_whole(monkeypatch):
    chunks = []

    class Device(miniaudio.PlaybackDevice):
        def __init__(self, **options):
            super().__init__(**options | {"backends": [miniaudio.Backend.NULL]})

        def start(self, stream):
            chunks.extend(stream.send(1000) for _ in range(10))

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Device)
    with Dispatcher(Bindings((Binding("clap", sound="rising"),))) as dispatcher:
        dispatcher.step(step(1, person(), person(2), clap=2))
        dispatcher.step(step(2, person(), person(2), clap=1))
        wait_for(lambda: len(chunks) == 10)
    halves = np.frombuffer(b"".join(chunks), np.int16).reshape(2, -1)
    pitches = np.abs(np.fft.rfft(halves)).argmax(axis=1) * RATE_HZ / halves.shape[1]
    assert pitches == pytest.approx([660, 990], abs=12)
