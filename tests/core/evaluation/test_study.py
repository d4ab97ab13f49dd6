from dataclasses import replace

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.experiments.disturbances import (
    SCENES,
    as_grey_video,
    occluded,
    with_noise,
)
from kinetrace.core.evaluation.experiments.study import Study
from kinetrace.core.evaluation.experiments.trials import run_trial
from kinetrace.core.models.recipe import Recipe
from tests.core.performances import lesson_takes


def test_features_are_computed_once_until_the_takes_or_the_cache_change(tmp_path):
    calls = []

    def count_calls(takes):
        calls.clear()
        study = Study(takes, tmp_path)
        rows = study.rows(
            "lengths", lambda take: calls.append(1) or np.array([len(take.observations)])
        )
        assert rows[:, 0].tolist() == [len(take.observations) for take in study.takes]
        return len(calls) - 1

    takes = list(lesson_takes())
    assert (count_calls(takes), count_calls(takes)) == (9, 0)
    next(tmp_path.iterdir()).write_bytes(b"damaged")
    assert count_calls(takes) == 9
    takes[4] = replace(takes[4], observations=takes[4].observations[1:])
    assert count_calls(takes) == 9


def test_one_label_is_refused(tmp_path):
    with pytest.raises(KinetraceError, match="two labels"):
        Study(lesson_takes()[:1], tmp_path)


def test_a_trial_is_scored_on_the_tested_takes_alone(tmp_path):
    study, training = Study(lesson_takes(), tmp_path), np.arange(9) < 6
    features = study.recorded("default")
    features[6] = features[7]
    trial = run_trial(study, features, training, ~training, Recipe(classifier="knn"))
    assert trial.accuracy == pytest.approx(2 / 3)


@pytest.mark.parametrize("snr_db", [15, 30])
def test_noise_has_the_stated_ratio(snr_db):
    take = lesson_takes()[0]
    pairs = zip(take.observations, with_noise(take, snr_db).observations, strict=True)
    powers = [(a.points_mm.var(axis=0).mean(), (b.points_mm - a.points_mm).var()) for a, b in pairs]
    signal, noise = np.mean(powers, axis=0)
    assert 10 * np.log10(signal / noise) == pytest.approx(snr_db, abs=0.1)


def test_the_board_hides_a_fifth_of_the_height():
    take = lesson_takes()[0]
    levels = np.sort(occluded(take).observations[0].points_mm[:, 1])
    assert np.diff(levels).max() / np.ptp(levels) == pytest.approx(0.2, abs=0.03)


def test_weak_light_adds_noise_and_the_confusing_wall_takes_contrast():
    normal, weak, confusing = (
        as_grey_video(lesson_takes()[0], SCENES[name])[0].views[0]
        for name in ("normal", "weak light", "confusing background")
    )
    assert weak[:, :8].std() > 10 * normal[:, :8].std()
    assert confusing.std() < normal.std()
    assert confusing.mean() < 0.6 * normal.mean()
