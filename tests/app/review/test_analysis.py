from contextlib import suppress
from itertools import count

import numpy as np
import pytest

from kinetrace.app.review.analysis import Analysis
from kinetrace.app.review.comparison import compare
from kinetrace.core.errors import CancelledError
from kinetrace.core.events import Event, Label
from kinetrace.core.models.file import load_model
from kinetrace.core.progress import quietly
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Tuning
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.files import open_file
from kinetrace.devices.source import SourceOptions


def analysis_of(path, tuning=None, cache=None, **options):
    recording = FileFrames(path, SourceOptions(**options))
    return Analysis(
        recording, lambda modality: load_model(None, modality), tuning or Tuning(), cache
    )


def test_an_interrupted_analysis_holds_what_straight_playback_gives(data):
    clip = data / "utd-mhad" / "a8_s7_t1_depth.mat"
    analysis, calls = analysis_of(clip, Tuning(gestures="all")), count(1)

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

    recognizer = Recognizer(load_model(), Tuning(gestures="all"))
    with open_file(clip) as source:
        straight = [recognizer.step(frame) for frame in source]
    events = (*(event for step in straight for event in step.events), *recognizer.finish())
    assert events and analysis.events == events
    for time_s, step in zip(source.times, straight, strict=True):
        kept = analysis.step_at(time_s)
        assert np.array_equal(kept.projections, step.projections)
        assert np.array_equal(kept.sighting.person.mask, step.sighting.person.mask)
        assert (kept.top, kept.anchor_px, kept.energy) == (step.top, step.anchor_px, step.energy)


def test_reopening_and_a_new_sensitivity_run_nothing_again(data, tmp_path, monkeypatch):
    clip = data / "utd-mhad" / "a8_s7_t1_depth.mat"
    first = analysis_of(clip, cache=tmp_path)
    first.run(quietly)
    tunings = [Tuning(level, gestures="all", posture_events=True) for level in (0, 1)]
    tunings.append(Tuning(gestures={"clap"}))
    with open_file(clip) as source:
        expected = [tuple(Recognizer(first.model, one).events(source)) for one in tunings]
    monkeypatch.setattr(Recognizer, "step", None)
    again = analysis_of(clip, Tuning(0.1), cache=tmp_path)
    again.run(quietly)
    for again.tuning, events in zip(tunings, expected, strict=True):
        assert again.events == events
    assert expected[1] and np.array_equal(
        again.step_at(1).projections, first.step_at(1).projections
    )
    with pytest.raises(TypeError):
        analysis_of(clip, Tuning(decay_s=1), cache=tmp_path).run(quietly)


def test_a_clip_without_an_event_is_still_named(data):
    analysis = analysis_of(data / "utd-mhad" / "a4_s1_t1_depth.mat", Tuning(gestures=()))
    analysis.run(quietly)
    assert (analysis.events, analysis.clip_guess.label) == ((), "clap")


def test_depth_on_an_implausible_scale_ends_the_analysis_with_its_reason(data):
    clip = data / "utd-mhad" / "a1_s1_t1_depth.mat"
    analysis = analysis_of(clip, depth_scale=8)
    analysis.run(quietly)
    assert analysis.is_done
    assert "depth scale" in analysis.problem


def test_disagreements_wait_for_the_model_and_spare_idle_stretches():
    right, other = Label(0, 1, "wave"), Label(2, 3, "clap")
    labels = [right, other, Label(4, 5, "nothing"), Label(8, 9, "push")]
    events = [Event("wave", 0, 1, 1.5, 1), Event("wave", 2, 3, 3.5, 1)]
    found = compare(events, labels, until_s=6)
    assert (found.missed, found.wrong) == ({other}, {events[1]})
    assert not compare(events, [], until_s=6)
