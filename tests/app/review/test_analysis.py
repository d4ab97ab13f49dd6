from contextlib import suppress
from functools import partial
from itertools import count

import numpy as np

from kinetrace.app.review.analysis import Analysis
from kinetrace.app.review.comparison import compare
from kinetrace.core.errors import CancelledError
from kinetrace.core.events import Event, Label
from kinetrace.core.models.file import load_model
from kinetrace.core.progress import quietly
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.files import open_file
from kinetrace.devices.source import SourceOptions


def test_an_interrupted_analysis_holds_what_straight_playback_gives(data):
    opener = partial(open_file, data / "utd-mhad" / "a8_s7_t1_depth.mat")
    analysis, calls = Analysis(opener, load_model, Tuning()), count(1)

    def cancel_often(stage, done, total):
        if next(calls) % 7 == 0:
            raise CancelledError

    with suppress(CancelledError):
        analysis.run(cancel_often)
    assert analysis.step_at(0)
    assert analysis.step_at(1) is None
    while not analysis.is_done:
        with suppress(CancelledError):
            analysis.run(cancel_often)

    recognizer = Recognizer(load_model())
    with opener() as source:
        straight = [recognizer.step(frame) for frame in source]
    events = (*(event for step in straight for event in step.events), *recognizer.finish())
    assert events and analysis.events == events
    assert np.allclose(analysis.energy()[1], [step.energy for step in straight])
    for time_s, step in zip(source.times, straight, strict=True):
        kept = analysis.step_at(time_s)
        assert np.array_equal(kept.projections, step.projections)
        assert np.array_equal(kept.sighting.person.mask, step.sighting.person.mask)
        assert (kept.top, kept.anchor_px) == (step.top, step.anchor_px)


def test_a_clip_without_an_event_is_still_named(data):
    opener = partial(open_file, data / "utd-mhad" / "a4_s1_t1_depth.mat")
    analysis = Analysis(opener, load_model, Tuning(disabled_labels=frozenset(load_model().labels)))
    analysis.run(quietly)
    assert (analysis.events, analysis.clip_guess.label) == ((), "clap")


def test_depth_on_an_implausible_scale_ends_the_analysis_with_its_reason(data):
    clip = data / "utd-mhad" / "a1_s1_t1_depth.mat"
    analysis = Analysis(
        partial(open_file, clip, SourceOptions(depth_scale=8)), load_model, Tuning()
    )
    analysis.run(quietly)
    assert analysis.is_done
    assert "--depth-scale" in analysis.problem


def test_disagreements_wait_for_the_model_and_spare_idle_stretches():
    right, other = Label(0, 1, "wave"), Label(2, 3, "clap")
    labels = [right, other, Label(4, 5, "nothing"), Label(8, 9, "push")]
    events = [Event("wave", 0, 1, 1.5, 1), Event("wave", 2, 3, 3.5, 1)]
    found = compare(events, labels, until_s=6)
    assert (found.missed, found.wrong) == ({other}, {events[1]})
    assert not compare(events, [], until_s=6)
