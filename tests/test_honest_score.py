"""The score that training prints for new people, against what other real people then get."""

import pytest

from kinetrace.app.teaching.training import for_one_model, read_dataset
from kinetrace.core.evaluation.folds import Fold, new_people_folds
from kinetrace.core.evaluation.held_out import score_folds
from kinetrace.core.models.recipe import Recipe
from kinetrace.devices.datasets import find_examples
from kinetrace.devices.datasets.people import with_people


def test_the_score_for_new_people_is_within_ten_points_of_what_others_get(data, tmp_path):
    folders = [data / "iri-gestures/moving"]
    dataset = with_people(find_examples(folders), folders)
    takes = for_one_model(read_dataset(dataset, tmp_path)).takes
    ours = [take for take in takes if take.subject in ("s1", "s3", "s5")]
    others = [take for take in takes if take not in ours]
    printed, got = (
        score_folds(takes, folds, Recipe(), "").overall
        for folds in (new_people_folds(ours, seed=0), [Fold(ours, others)])
    )
    print(f"printed: {printed}\nothers: {got}")
    assert (printed.named.total, got.named.total) == (63, 42)
    assert printed.named.value == pytest.approx(got.named.value, abs=0.1)
    assert printed.found.value == pytest.approx(got.found.value, abs=0.1)
