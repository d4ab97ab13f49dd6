"""Recognition gives the same events from the frames that it looks at as from all of them."""

from dataclasses import replace

import numpy as np
import pytest

from kinetrace.core import Recognizer
from kinetrace.devices import open_source
from kinetrace.devices.files.video.frames import TrackReading
from tests.app.cli.commands import record
from tests.core.performances import exam, taught_model


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """The performance at twice its rate, unevenly timed."""
    frames = [frame for frame in exam().frames if frame.time < exam().labels[1].end + 0.2]
    step_s, random = frames[1].time - frames[0].time, np.random.default_rng(0)
    doubled = [
        replace(frame, time=frame.time + step_s * share)
        for frame in frames
        for share in (0, random.uniform(0.3, 0.7))
    ]
    return record(tmp_path_factory.mktemp("sampled") / "a.mkv", doubled)


def test_the_events_are_identical_and_the_other_frames_are_not_decoded(recording, monkeypatch):
    source = open_source(recording)
    whole = list(Recognizer(taught_model()).events(source))
    decoded, numbered = [], TrackReading._numbered
    monkeypatch.setattr(
        TrackReading, "_numbered", lambda self, new: decoded.extend(new) or numbered(self, new)
    )
    assert whole and list(Recognizer(taught_model()).events(source.sampled())) == whole
    assert len(decoded) < 0.6 * len(source.times)


def test_it_ends_with_the_last_frame_before_a_limit(recording):
    source = open_source(recording)
    times = [frame.time for frame in source.sampled(until_s=1.05)]
    assert times[-1] == source.times[source.times <= 1.05][-1]
