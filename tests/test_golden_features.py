"""The released representation must never change: saved models depend on it."""

from pathlib import Path

import numpy as np
import pytest

from kinetrace.core import load_model
from kinetrace.core.features import FEATURES
from kinetrace.core.features.landmarks import BodyPart, action, describe_moments
from kinetrace.core.features.windows import describe_for_spotting
from kinetrace.core.representation.landmarks.poses import PoseNormaliser
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.representation.samples import Observation, SampleRun

FOLDER = Path(__file__).parent / "fixtures" / "format-1"


@pytest.fixture(scope="module", params=["depth", "color", "relative-depth"])
def pinned(request):
    model = load_model(FOLDER / f"{request.param}.npz")
    with np.load(FOLDER / f"{request.param}.golden.npz") as stored:
        golden = dict(stored)
    clouds = np.split(golden["points_mm"], np.cumsum(golden["table"][:-1, 1]).astype(int))
    surfaces = [
        Observation(time, cloud, spacing_mm, bool(legs))
        for (time, _, spacing_mm, legs), cloud in zip(golden["table"].tolist(), clouds, strict=True)
    ]
    return model, sample_all(surfaces, model.modality), golden


def assert_same_vector(found, wanted):
    """Processors round differently, and a fourth root magnifies that in nearly empty cells."""
    assert found.shape == wanted.shape
    assert np.linalg.norm(found - wanted) <= 0.01 * np.linalg.norm(wanted)


def test_features_are_those_of_the_first_release(pinned):
    _, samples, golden = pinned
    np.testing.assert_allclose([sample.energy for sample in samples], golden["energy"], atol=1e-3)
    assert_same_vector(
        describe_for_spotting(SampleRun.of(samples), np.array([0, 8])), golden["windows"]
    )
    names = [key.removeprefix("features.") for key in golden if key.startswith("features.")]
    assert "default" in names
    for name in names:
        assert_same_vector(FEATURES[name](samples), golden[f"features.{name}"])


def test_scores_are_those_of_the_first_release(pinned):
    model, samples, golden = pinned
    (vocabulary,) = model.vocabularies
    spotted = vocabulary.spotter.scores(golden["windows"])
    np.testing.assert_allclose(spotted, golden["spotter_scores"], atol=1e-3)
    classified = vocabulary.classifier.scores(golden["features.default"][None])
    np.testing.assert_allclose(classified, golden["classifier_scores"], atol=1e-3)
    guess = model.classify(samples)
    assert (guess.label, guess.score) == (golden["label"], pytest.approx(golden["score"], abs=5e-3))


def test_the_landmarks_features_never_change():
    with np.load(FOLDER.with_name("landmarks-1.golden.npz")) as stored:
        golden = dict(stored)
    for name, is_metric in (("color", False), ("depth", True)):
        given = (golden[f"{name}.{part}"] for part in ("bodies", "hands", "heads"))
        poses = PoseNormaliser().run(*given, is_metric)
        np.testing.assert_allclose(poses, golden[f"{name}.poses"], atol=1e-4)
        for part in BodyPart:
            rows = describe_moments(part, poses, np.arange(0, len(poses), 12))
            np.testing.assert_allclose(rows, golden[f"{name}.{part}"], atol=2e-3)
    assert_same_vector(action.describe(golden["color.poses"]), golden["color.action"])
