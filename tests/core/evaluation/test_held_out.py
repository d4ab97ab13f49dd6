from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kinetrace.core.evaluation.folds import new_people_folds, same_people_folds
from kinetrace.core.evaluation.held_out import evaluate_held_out
from kinetrace.core.evaluation.scores import Rate, Share
from kinetrace.core.events import NOTHING
from tests.core.performances import QUICK, lesson_takes


def gestures():
    return [take for take in lesson_takes() if take.label != NOTHING]


def test_a_new_person_is_really_unseen_and_nobody_in_view_is_wrong():
    """The second person has swapped two names, so only a leak could get those right."""
    flap, _, salute, second_flap, _, second_salute = gestures()[:6]
    takes = [replace(take, subject="a") for take in (flap, salute)]
    takes += [replace(second_flap, subject="b", label="salute")]
    takes += [replace(second_salute, subject="b", label="flap")]
    takes += [replace(flap, subject="a", observations=(), action_s=None)]
    evaluation = evaluate_held_out(takes, QUICK)
    assert "not independent" in evaluation.same_people
    score = evaluation.new_people
    assert (score.overall.named, score.overall.found) == (Share(0, 5), Share(0, 5))
    assert (score.overall.false.count, len(score.unseen)) == (4, 1)
    assert score.alike() == [("flap", "salute")]
    summary = evaluation.summary()
    assert summary["same_people"] is None
    assert summary["new_people"]["false_per_minute"] == 4 * 60 / sum(
        a.duration_s for a in score.answers
    )


@given(
    st.lists(
        st.tuples(
            st.sampled_from("ABCDEFG "), st.sampled_from(["x", "y", NOTHING]), st.integers(0, 9)
        ),
        max_size=30,
    ),
    st.integers(0, 9),
)
def test_no_recording_or_person_is_on_both_sides_and_no_take_is_tested_twice(rows, seed):
    takes = [
        replace(gestures()[0], subject=person.strip(), label=label, path=Path(str(recording)))
        for person, label, recording in rows
    ]
    for divide, unit in ((same_people_folds, "path"), (new_people_folds, "subject")):
        if isinstance(folds := divide(takes, seed), str):
            continue
        tested = [take for fold in folds for take in fold.testing]
        assert len(set(tested)) == len(tested)
        for fold in folds:
            assert not {getattr(t, unit) for t in fold.training} & {
                getattr(t, unit) for t in fold.testing
            }
            assert {t.label for t in fold.testing} <= {t.label for t in fold.training} | {NOTHING}
            assert unit == "path" or all(t.subject or t.label == NOTHING for t in fold.training)


def test_each_of_three_recorded_takes_is_tested_against_the_other_two():
    takes = [replace(take, path=Path(str(number))) for number, take in enumerate(gestures())]
    for fold in same_people_folds(takes, seed=3):
        assert sorted(take.label for take in fold.testing) == ["flap", "jog", "salute"]
    assert "do not say who" in new_people_folds([replace(t, subject="") for t in takes], 0)


@pytest.mark.parametrize(("count", "total"), [(0, 3), (8, 9), (30, 30)])
def test_intervals_agree_with_scipy(count, total):
    assert Share(count, total).interval == pytest.approx(
        stats.binomtest(count, total).proportion_ci(method="wilson")
    )
    high = Rate(count, 120).interval[1]
    assert stats.poisson.cdf(count, 2 * high) == pytest.approx(0.025)
