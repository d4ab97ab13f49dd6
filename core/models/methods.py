"""From a recipe's names to its methods."""

from collections.abc import Collection, Iterable, Sequence
from importlib.util import find_spec

import numpy as np

from kinetrace.core.classifiers import CLASSIFIERS
from kinetrace.core.classifiers.elm import ACTIVATIONS
from kinetrace.core.errors import KinetraceError
from kinetrace.core.extras import extra_with, install_advice
from kinetrace.core.features import FEATURES, Feature, default
from kinetrace.core.features.landmarks import action
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.representation import LANDMARKS, MOTION_HISTORY
from kinetrace.core.representation.samples import Sample, even_poses


def check_recipe(recipe: Recipe) -> None:
    """Call before any long work: raises for an unknown method, or one that is not installed."""
    for setting, name, choices in (
        ("features", recipe.features, FEATURES),
        ("classifier", recipe.classifier, CLASSIFIERS),
        ("activation", recipe.activation, ACTIVATIONS),
    ):
        if name not in choices:
            raise KinetraceError(
                f"{setting.capitalize()} {name} is unknown. Choose from {', '.join(choices)}.",
                settings=(setting,),
            )
    needs = getattr(CLASSIFIERS[recipe.classifier], "needs", ())
    check_installed(needs, f"Training the {recipe.classifier} classifier")


def check_installed(modules: Iterable[str], purpose: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise KinetraceError(
                f"{purpose} needs {module}, which is not installed. "
                + install_advice(extra_with(module))
            )


def describer(recipe: Recipe) -> Feature:
    """What the recipe's classifier is given of an action's motion history."""
    describe = FEATURES[recipe.features]
    pieces = getattr(CLASSIFIERS[recipe.classifier], "pieces", None)
    return in_pieces(describe, pieces) if pieces else describe


def describe_action(
    samples: Sequence[Sample], recipe: Recipe, representations: Collection[str]
) -> tuple[np.ndarray, np.ndarray]:
    """What the classifier is given of an action, and what its likeness to a label is judged by."""
    parts = []
    if MOTION_HISTORY in representations:
        parts = list(describe_motion(samples, recipe))
    if LANDMARKS in representations:
        landmarks = action.describe(even_poses(samples))
        parts = [np.concatenate([parts[0], landmarks]), parts[1]] if parts else [landmarks] * 2
    return parts[0], parts[1]


def describe_motion(samples: Sequence[Sample], recipe: Recipe) -> tuple[np.ndarray, np.ndarray]:
    """By the recipe's features, and by the default ones."""
    usual, describe = default.describe(samples), describer(recipe)
    return usual if describe is default.describe else describe(samples), usual


def in_pieces(describe: Feature, count: int) -> Feature:
    """The feature of `count` equally long pieces, each of which overlaps half of the next."""

    def describe_pieces(samples: Sequence[Sample]) -> np.ndarray:
        edges = np.arange(count + 2) * len(samples) // (count + 1)
        pieces = zip(edges.tolist(), edges[2:].tolist(), strict=False)
        return np.concatenate([describe(samples[a : max(b, a + 1)]) for a, b in pieces])

    return describe_pieces
