import threading
import time

import numpy as np

from kinetrace.app.review.frames import FrameServer, Outline
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.devices.source import FileSource


class Counting(FileSource):
    """A hundred frames, of which number 50 is damaged. Decoding waits for `may_decode`."""

    name, modality, times = "counting", Modality.COLOR, np.arange(100) / 30

    def __init__(self):
        self.decoded = []
        self.may_decode = threading.Event()
        self.may_decode.set()
        self.is_closed = False

    def frames_from(self, index):
        for number in range(index, 100):
            self.may_decode.wait()
            if number == 50:
                raise KinetraceError("damaged")
            self.decoded.append(number)
            yield Frame(float(self.times[number]))

    def close(self):
        self.is_closed = True


def served(server, index):
    server.ask(index)
    while server.is_busy:
        time.sleep(0.001)
    return server.newest


def test_any_order_gives_the_right_frames_even_past_a_damaged_one():
    source = Counting()
    server = FrameServer(lambda: source)
    assert isinstance(served(server, 50), KinetraceError)
    for index in (51, 52, 54, 53, 99, 0, 0, 30):
        assert served(server, index).time == index / 30
    server.stop(10)
    assert source.is_closed


def test_scrubbing_decodes_only_the_latest_wish():
    source = Counting()
    source.may_decode.clear()
    server = FrameServer(lambda: source)
    for index in range(40, 0, -1):
        server.ask(index)
    source.may_decode.set()
    assert served(server, 0).time == 0
    server.stop(10)
    assert len(source.decoded) <= 3


def test_a_time_typed_as_it_is_shown_finds_its_frame():
    outline = Outline.of(Counting())
    assert [outline.index_at(round(time_s, 3)) for time_s in outline.times] == list(range(100))
