"""Figures and methods in words, the same in the window, the terminal and the exported page."""

from collections.abc import Mapping

from kinetrace.core.evaluation.scores import Figures, Rate, Score, Share
from kinetrace.core.models.recipe import Recipe

FEATURE_NAMES = {
    "default": "Kinetrace's own features",
    "mhi-hu": "Hu moments of the motion history",
    "hog3d": "Gradients in space and time (HOG3D)",
    "dmti-mshog": "Gradients of motion trace images",
    "log-gabor": "Log-Gabor texture",
    "contour": "The body's outline",
}
CLASSIFIER_NAMES = {
    "elm": "Extreme learning machine",
    "crc": "Collaborative representation",
    "svm": "Support vector machine",
    "knn": "Nearest neighbours",
    "mlp": "Multilayer perceptron",
    "hmm": "Hidden Markov models",
}
COLUMNS = ("Takes", "Named right", "Found live", "Missed", "False a minute")
HOW_MEASURED = (
    "Each take was tried on a model trained without it: named as a trimmed clip, and played as a "
    "stream at the usual sensitivity. Brackets hold 95% intervals, which take the takes to be "
    "independent; people differ more than that."
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """To the nearest, except that only all is 100% and only none is 0%."""
    whole = round(100 * share)
    return f"{min(max(whole, 1), 99) if 1e-9 < share < 1 - 1e-9 else whole}%"


def share_text(share: Share) -> str:
    low, high = share.interval
    return f"{percent(share.value)} ({100 * low:.0f}-{100 * high:.0f})"


def rate_text(rate: Rate) -> str:
    low, high = rate.interval
    return f"{rate.per_minute:.1f} ({low:.1f}-{high:.1f})"


def cells(figures: Figures) -> tuple[str, ...]:
    """One for each of COLUMNS."""
    found = figures.found
    shares = share_text(figures.named), share_text(found)
    return str(found.total), *shares, str(found.total - found.count), rate_text(figures.false)


def score_text(score: Score) -> str:
    named, found, false = (overall := score.overall).named, overall.found, overall.false
    untested = f" {counted(score.untested, 'take')} could not be tested." if score.untested else ""
    return (
        f"{named.count} of {named.total} named right, {share_text(named)}. Played as a stream, "
        f"{found.count} found, {share_text(found)}, with {counted(false.count, 'false event')} "
        f"in {false.duration_s / 60:.1f} min.{untested}"
    )


def method_names(recipe: Recipe) -> tuple[str, str]:
    """The features and the classifier."""
    features, classifier = recipe.features, recipe.classifier
    return FEATURE_NAMES.get(features, features), CLASSIFIER_NAMES.get(classifier, classifier)


def method_text(recipe: Recipe) -> str:
    return ", ".join(method_names(recipe))


def people_text(takes_by_person: Mapping[str, int], people_from: str) -> str:
    people = ", ".join(f"{name} ({count})" for name, count in takes_by_person.items())
    return f"People{f', from {people_from}' if people_from else ''}: {people or 'none named'}."


def everyday_warning(label: str) -> str:
    return (
        f'"{label}" is close to everyday movement, so it may be missed or fire by itself. '
        "Make it larger or more unusual, and record it again."
    )
