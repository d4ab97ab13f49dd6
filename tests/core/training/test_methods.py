import sys
from importlib.util import find_spec

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.models.file import load_model, save_model
from kinetrace.core.models.methods import check_recipe, in_pieces
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.classification import describe_takes
from kinetrace.core.training.fitting import train
from tests.core.performances import GESTURES, exam, lesson_takes


@pytest.mark.parametrize(
    ("features", "classifier"), [("dmti-mshog", "crc"), ("default", "hmm"), ("hog3d", "svm")]
)
def test_a_combination_is_saved_and_runs_on_a_stream(features, classifier, tmp_path, require):
    require(find_spec("hmmlearn" if classifier == "hmm" else "sklearn"), "an extra")
    save_model(train(lesson_takes(), Recipe(features, classifier)), tmp_path / "model.npz")
    assert exam().found_by(load_model(tmp_path / "model.npz")) == list(GESTURES)


@pytest.mark.parametrize(("classifier", "module"), [("svm", "sklearn"), ("hmm", "hmmlearn")])
def test_a_missing_extra_is_named_with_its_remedy(classifier, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(
        KinetraceError, match=rf"{module}.*Run.*:\n.*(hmm|experiments|scikit-learn)"
    ):
        check_recipe(Recipe(classifier=classifier))
    check_recipe(Recipe(classifier="crc"))


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(KinetraceError, match=r"Features sift.*dmti-mshog"):
        check_recipe(Recipe("sift"))


def test_pieces_overlap_by_half_and_cover_the_action():
    ends = in_pieces(lambda piece: np.array([piece[0], piece[-1]]), 3)(range(8))
    assert ends.tolist() == [0, 3, 2, 5, 4, 7]


def test_a_takes_copies_do_not_depend_on_the_other_takes():
    takes, recipe = lesson_takes()[:2], Recipe("mhi-hu")
    together, alone = (describe_takes(some, recipe).features for some in (takes, takes[1:]))
    assert np.array_equal(together[1], alone[0])
    assert not np.array_equal(alone[0, 0], alone[0, 1])
