"""Small versions of the published measurements, on real people who were left out of training."""

import pytest

from kinetrace.core import Recipe, Recognizer, read_takes, train
from kinetrace.core.evaluation.reports import protocol_report
from kinetrace.core.evaluation.scoring import EventScore, score_events
from kinetrace.devices.datasets import load_examples
from staging import Clip, Conditions, in_playable_order, stage

# Swipes, wave, clap, throw, crossed arms, X, both circles, triangle, push, knock and catch: the
# actions that are hardest to tell apart.
ACTIONS = (1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 18, 19, 20)


def examples_of(data, people, takes):
    names = [f"a{a}_s{s}_t{t}_depth.mat" for a in ACTIONS for s in people for t in takes]
    return load_examples([data / "utd-mhad" / name for name in names]).examples


@pytest.fixture(scope="module")
def takes(data):
    return read_takes(examples_of(data, (1, 3, 5, 7), (1, 2)))


def test_strangers_clips_are_named_as_well_as_ever(takes):
    report = protocol_report(takes, Recipe(), "leave-one-subject-out")
    assert report.accuracy >= 0.87


def test_a_strangers_actions_are_found_in_a_stream_as_well_as_ever(data, takes):
    model = train([take for take in takes if take.subject != "7"], Recipe())
    score = EventScore()
    for take in (1, 2):
        clips = in_playable_order(list(map(Clip.from_example, examples_of(data, [7], [take]))), 0)
        recording = stage(clips, Conditions(fps=15), seed=take)
        events = list(Recognizer(model).events(recording))
        score += score_events(events, recording.labels, recording.duration_s)
    assert score.f1 >= 0.84
