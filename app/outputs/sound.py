"""Short tones that tell a user who is not looking at the screen that a gesture was taken."""

import time
from collections.abc import Generator

import numpy as np

from kinetrace.app.outputs.mailbox import Mailbox
from kinetrace.app.outputs.sink import Sink

# Each sound's pitches in hertz, one after the other.
SOUNDS = {"click": (1760,), "beep": (880, 880), "rising": (660, 990), "falling": (660, 440)}
RATE_HZ = 44100
_PITCH_S = 0.09
_BUFFER_MS = 20
_DRAIN_S = 0.15  # The device still holds the end of the sound when it has asked for all of it


def tone(name: str) -> np.ndarray:
    """int16 samples at RATE_HZ."""
    times = np.arange(round(_PITCH_S * RATE_HZ)) / RATE_HZ
    envelope = 12_000 * np.sin(np.pi * times / _PITCH_S) ** 2
    parts = [envelope * np.sin(2 * np.pi * pitch * times) for pitch in SOUNDS[name]]
    return np.concatenate(parts).astype(np.int16)


class Speaker(Sink[str]):
    """Plays the sounds whose names are put into its mailbox as values."""

    def __init__(self) -> None:
        super().__init__("sound", Mailbox(most_values=2))

    def _run(self) -> None:
        import miniaudio

        # Left to itself it would take the silent back end, and report nothing.
        real = [each for each in miniaudio.Backend if each is not miniaudio.Backend.NULL]
        for name in iter(self.mailbox.get, None):
            samples = tone(name)
            stream = _stream(samples)
            next(stream)
            try:
                with miniaudio.PlaybackDevice(
                    nchannels=1, sample_rate=RATE_HZ, buffersize_msec=_BUFFER_MS, backends=real
                ) as device:
                    device.start(stream)
                    time.sleep(len(samples) / RATE_HZ + _DRAIN_S)
                self.problem = ""
            except miniaudio.MiniaudioError:
                self.problem = "A binding's sound cannot be played: no loudspeaker was found."


def _stream(samples: np.ndarray) -> Generator[bytes, int]:
    wanted = yield b""
    while True:
        chunk, samples = samples[:wanted], samples[wanted:]
        wanted = yield chunk.tobytes()
