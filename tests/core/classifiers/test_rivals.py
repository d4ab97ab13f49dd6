"""The CRC and the baselines, against the literal formula, scikit-learn and hmmlearn."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.core.classifiers import CLASSIFIERS
from kinetrace.core.classifiers.baselines.mlp import Mlp, train_network
from kinetrace.core.classifiers.baselines.tuning import best_setting
from kinetrace.core.classifiers.crc import represent
from kinetrace.core.classifiers.reduction import fit_reduction
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.classification import fit_classifier

RIVALS = [name for name in CLASSIFIERS if name != "elm"]


@pytest.fixture(autouse=True)
def extra(require, request):
    from importlib.util import find_spec

    require(find_spec("sklearn"), "the experiments extra")
    if "hmm" in request.node.name:
        require(find_spec("hmmlearn"), "the hmm extra")


def clusters(class_count, each, seed=0, spread=0.4):
    classes = np.arange(class_count * each) % class_count
    centres = np.random.default_rng(99).uniform(0, 2, (class_count, 60))
    noise = np.random.default_rng(seed).normal(0, spread, (len(classes), 60))
    return (centres[classes] + noise).astype(np.float32), classes


def fitted(name, class_count=4, each=12, spread=0.4):
    rows, classes = clusters(class_count, each, spread=spread)
    groups = np.arange(len(rows)) // class_count
    return (
        fit_classifier(rows, classes, class_count, groups, Recipe(classifier=name)),
        rows,
        classes,
    )


def literal_weights(samples, vector):
    a = samples.T
    penalties = 0.001 * np.diag(np.linalg.norm(vector[:, None] - a, axis=0) ** 2)
    return np.linalg.inv(a.T @ a + penalties) @ a.T @ vector


@given(st.integers(1, 40), st.integers(2, 20), st.integers(0, 100))
def test_crc_weights_are_those_of_the_literal_formula(count, size, seed):
    rows = np.random.default_rng(seed).normal(size=(count + 1, size))
    expected = literal_weights(rows[1:], rows[0])
    assert represent(rows[1:], rows[0]) == pytest.approx(expected, rel=1e-4, abs=1e-6)


def test_crc_scores_are_one_less_the_residuals_of_the_unreduced_features():
    crc, rows, classes = fitted("crc")
    tested = clusters(4, 2, seed=1)[0]
    # Of a tested vector, only what lies in the samples' span can be represented.
    tested = tested @ np.linalg.pinv(rows) @ rows
    samples, vectors = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (rows, tested))
    for vector, scores in zip(vectors.astype(float), crc.scores(tested), strict=True):
        weights = literal_weights(samples.astype(float), vector)
        residuals = [
            np.linalg.norm(vector - (weights * (classes == k)) @ samples) for k in range(4)
        ]
        assert 1 - scores == pytest.approx(residuals, abs=0.01)


def test_svm_agrees_with_scikit_learn():
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import SVC

    svm, rows, classes = fitted("svm", spread=1.5)
    theirs = OneVsRestClassifier(SVC(C=float(svm.cost), gamma=float(svm.gamma)))
    tested = clusters(4, 5, seed=1, spread=1.5)[0]
    margins = theirs.fit(svm.reduce(rows), classes).decision_function(svm.reduce(tested))
    assert 2 * svm.scores(tested) - 1 == pytest.approx(margins, abs=5e-3)


def test_knn_agrees_with_scikit_learn():
    from sklearn.neighbors import KNeighborsClassifier

    knn, rows, classes = fitted("knn", spread=1.5)
    theirs = KNeighborsClassifier(int(knn.neighbours), weights="distance")
    tested = clusters(4, 5, seed=1, spread=1.5)[0]
    shares = theirs.fit(knn.reduce(rows), classes).predict_proba(knn.reduce(tested))
    assert knn.scores(tested) == pytest.approx(shares, abs=1e-5)


@pytest.mark.parametrize("present", [(0, 1, 2, 3), (1, 3), (0, 2, 3)])
def test_mlp_agrees_with_scikit_learn_whichever_classes_it_met(present):
    rows, classes = clusters(4, 12, spread=1.5)
    front, met = fit_reduction(rows, 20, 0), np.isin(classes, present)
    network = train_network(front.reduce(rows[met]), classes[met], 16, 0.01, 0)
    scores = Mlp.from_network(front, network, 4).scores(rows)
    assert scores[:, present] == pytest.approx(network.predict_proba(front.reduce(rows)), abs=1e-5)


def test_hmm_agrees_with_hmmlearn():
    from hmmlearn.hmm import GaussianHMM

    hmm, _, _ = fitted("hmm")
    tested = clusters(4, 1, seed=1)[0]
    for index, ours in enumerate(hmm.log_likelihoods(tested).T):
        chain = GaussianHMM(4)
        chain.startprob_, chain.transmat_ = np.eye(4)[0], hmm.transitions[index]
        chain.means_, chain.covars_ = hmm.centres[index], hmm.variances[index]
        theirs = [chain.score(hmm.reduce(row.reshape(hmm.pieces, -1))) for row in tested]
        assert ours == pytest.approx(theirs, rel=1e-4)


@pytest.mark.parametrize("name", RIVALS)
@pytest.mark.parametrize(("class_count", "each"), [(1, 1), (1, 6), (2, 1), (5, 1), (2, 8), (5, 8)])
def test_new_samples_are_named_however_little_was_taught(name, class_count, each):
    classifier, rows, classes = fitted(name, class_count, each, spread=0.1)
    tested, truth = clusters(class_count, 3, seed=1, spread=0.1)
    scores = classifier.scores(np.vstack([tested, rows, np.zeros_like(rows[:1])]))
    assert scores.shape[1] == class_count
    assert np.isfinite(scores).all()
    assert scores[:-1].argmax(axis=1).tolist() == [*truth, *classes]


@pytest.mark.parametrize("name", RIVALS)
def test_stored_arrays_give_the_same_scores_without_the_extra(name, tmp_path, monkeypatch):
    classifier, rows, _ = fitted(name)
    np.savez(tmp_path / "stored.npz", allow_pickle=False, **classifier.arrays())
    for module in [m for m in sys.modules if m.startswith(("sklearn", "hmmlearn"))]:
        monkeypatch.setitem(sys.modules, module, None)
    with np.load(tmp_path / "stored.npz") as stored:
        loaded = CLASSIFIERS[name].from_arrays(stored)
    assert np.array_equal(loaded.scores(rows), classifier.scores(rows))


@pytest.mark.parametrize("name", RIVALS)
def test_damaged_arrays_are_refused(name):
    arrays = fitted(name)[0].arrays()
    for key, array in arrays.items():
        damages = [array.astype(str), np.full(array.shape, np.nan), np.zeros(0)]
        for damaged in damages + ([array[1:]] if array.ndim else []):
            with pytest.raises((ValueError, TypeError)):
                CLASSIFIERS[name].from_arrays(arrays | {key: damaged})
    if "classes" in arrays:
        with pytest.raises(ValueError, match="do not fit"):
            CLASSIFIERS[name].from_arrays(arrays | {"classes": arrays["classes"] * 10**9})


def test_tuning_tries_each_setting_on_groups_that_it_did_not_learn():
    groups, targets = np.arange(40) // 5, np.eye(2)[np.arange(40) % 2]

    def trial(setting, kept, tried):
        assert not set(groups[kept]) & set(groups[tried])
        return targets[tried] * setting

    assert best_setting([-1, 2, 1], trial, targets, groups) == 2
    assert best_setting([-1, 2, 1], trial, targets, np.zeros(40)) == -1
