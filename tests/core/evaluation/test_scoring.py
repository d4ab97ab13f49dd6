import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.evaluation.scoring import EventScore, match_events, score_events
from kinetrace.core.events import NOTHING, Event, Label

LABELS = [Label(1, 3, "wave"), Label(5, 7, "clap"), Label(9, 11, "wave"), Label(12, 20, NOTHING)]


def event(label, start, end):
    return Event(label, start, end, end + 0.5, 0.9)


def test_an_event_is_right_once_with_its_label_and_its_middle_inside():
    events = [
        event("wave", 0.5, 2.5),
        event("wave", 2.5, 3),
        event("wave", 5, 7),
        event("clap", 6.5, 9),
        event("wave", 9, 12),
    ]
    assert match_events(events, LABELS) == [LABELS[0], None, None, None, LABELS[2]]
    score = score_events(events, LABELS, 30)
    assert (score.precision, score.recall, score.f1) == pytest.approx((2 / 5, 2 / 3, 0.5))
    assert score.false_per_minute == 6
    assert score.delays_s == (0, 1.5)
    assert score.median_delay_s == 0.75


def test_scores_add_up_by_counts():
    total = score_events([event("wave", 1, 3)], LABELS, 30) + score_events(
        [event("clap", 1, 2)], [], 90
    )
    assert (total.precision, total.recall, total.false_per_minute) == (0.5, 1 / 3, 0.5)


def test_silence_is_perfect_only_where_nothing_happens():
    assert (EventScore().f1, EventScore().median_delay_s) == (1, None)
    assert score_events([], LABELS, 30).f1 == 0


@given(st.lists(st.tuples(st.sampled_from(["wave", "clap"]), st.floats(0, 12)), max_size=12))
def test_matching_agrees_with_a_plain_search(drawn):
    events = [event(label, time, time) for label, time in drawn]
    hit = {a for a in LABELS for e in events if e.label == a.label and a.start <= e.end <= a.end}
    matches = [match for match in match_events(events, LABELS[::-1]) if match]
    assert (set(matches), len(matches)) == (hit, len(hit))
