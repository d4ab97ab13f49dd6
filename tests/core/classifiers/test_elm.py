import numpy as np
import pytest
from scipy.special import expit

from kinetrace.core.classifiers.elm import ACTIVATIONS, Elm
from kinetrace.core.classifiers.linear import principal_axes, product
from kinetrace.core.models.recipe import Recipe

TEXTBOOK = {
    "sigmoid": expit,
    "sin": np.sin,
    "hardlim": lambda x: np.heaviside(x, 1),
    "tribas": lambda x: np.interp(x, (-1, 0, 1), (0, 1, 0)),
    "radbas": lambda x: np.exp(-np.square(x)),
}


def clusters(count, seed=0):
    """Three classes of two opposite clusters each, which no straight line separates."""
    centres = np.random.default_rng(99).normal(size=(3, 20))
    random, classes = np.random.default_rng(seed), np.arange(count) % 3
    features = centres[classes] * random.choice((-1, 1), (count, 1))
    return (features + random.normal(0, 0.25, features.shape)).astype(np.float32), classes


def fit(count=150, **choices):
    features, classes = clusters(count)
    return Elm.fit(features, np.eye(3)[classes], np.arange(count) // 10, Recipe(**choices))


@pytest.mark.parametrize("activation", TEXTBOOK)
@pytest.mark.parametrize(("count", "nodes"), [(400, 100), (90, 300)], ids=["primal", "dual"])
def test_the_output_weights_are_ridge_regressions(activation, count, nodes):
    from sklearn.linear_model import Ridge

    elm = fit(count, hidden_nodes=nodes, activation=activation)

    def hidden(features):
        reduced = (features.astype(float) - elm.mean) @ elm.axes.T
        return TEXTBOOK[activation](reduced @ elm.hidden_weights.T + elm.biases)

    (features, classes), (unseen, truth) = clusters(count), clusters(60, seed=1)
    ridge = Ridge(elm.penalty, fit_intercept=False).fit(hidden(features), np.eye(3)[classes])
    np.testing.assert_allclose(elm.scores(unseen), ridge.predict(hidden(unseen)), atol=0.02)
    assert np.mean(elm.scores(unseen).argmax(axis=1) == truth) > 0.75


def test_the_papers_five_activations_are_offered():
    assert set(ACTIVATIONS) == set(TEXTBOOK)


def test_the_seed_fixes_the_model():
    first, again, other = (fit(hidden_nodes=64, seed=seed).arrays() for seed in (3, 3, 4))
    np.testing.assert_equal(first, again)
    assert not np.array_equal(first["hidden_weights"], other["hidden_weights"])


@pytest.mark.parametrize("seed", range(4))
def test_rounding_does_not_flip_an_axis(seed):
    random = np.random.default_rng(seed)
    features = random.normal(size=(300, 80)) * 0.9 ** np.arange(80)
    first, second = (
        principal_axes(features + random.normal(0, 1e-5, (300, 80)), 40, np.random.default_rng(0))
        for _ in range(2)
    )
    assert ((first[1] * second[1]).sum(axis=1) > 0).all()


def test_saving_changes_no_answer():
    elm, (unseen, _) = fit(hidden_nodes=200), clusters(30, seed=1)
    np.testing.assert_array_equal(Elm.from_arrays(elm.arrays()).scores(unseen), elm.scores(unseen))


@pytest.mark.parametrize("count", [1, 6])
def test_identical_examples_in_one_group_can_be_learned(count):
    features = np.ones((count, 20), np.float32)
    elm = Elm.fit(features, np.ones((count, 1)), np.zeros(count), Recipe(hidden_nodes=32))
    assert elm.scores(features[:1]) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("rows", [1, 2, 3, 8, 9])
@pytest.mark.parametrize("outputs", [1, 4, 7])
def test_the_product_is_numpys_at_every_edge(rows, outputs):
    values = np.random.default_rng(0).normal(size=(rows + outputs, 37)).astype(np.float32)
    left, right = values[:rows], values[rows:]
    np.testing.assert_allclose(product(left, right), left @ right.T, atol=1e-4)


def test_features_of_another_size_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        product(np.zeros((1, 5)), np.zeros((2, 6), np.float32))
