"""Several methods on one project, each under the test that Train gives a model."""

from collections.abc import Iterator, Sequence

from kinetrace.app.reports.wording import method_text
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.folds import Fold, new_people_folds, same_people_folds
from kinetrace.core.evaluation.held_out import score_folds
from kinetrace.core.evaluation.scores import NEW_PEOPLE, SAME_PEOPLE, Score
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress
from kinetrace.core.training.reading.takes import Take


def strictest_test(takes: Sequence[Take], seed: int) -> tuple[str, list[Fold]]:
    """Its name, and its folds."""
    for name, divide in ((NEW_PEOPLE, new_people_folds), (SAME_PEOPLE, same_people_folds)):
        if not isinstance(folds := divide(takes, seed), str):
            return name, folds
    raise KinetraceError(f"Methods cannot be compared yet. {folds}")


def compare_methods(
    takes: Sequence[Take], folds: Sequence[Fold], recipes: Sequence[Recipe], progress: Progress
) -> Iterator[tuple[Recipe, Score]]:
    for done, recipe in enumerate(recipes):

        def overall(stage: str, fold: int, total: int, done: int = done) -> None:
            progress(stage, done * total + fold, len(recipes) * total)

        yield recipe, score_folds(takes, folds, recipe, method_text(recipe), overall)
