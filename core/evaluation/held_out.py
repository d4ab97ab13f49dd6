"""The one evaluation of the window and the commands: what a recipe's model will do live.

Each fold trains a real model, and its held-out takes are both named and played as a stream.
"""

from collections.abc import Sequence
from functools import partial

from kinetrace.core.evaluation.folds import Fold, new_people_folds, same_people_folds
from kinetrace.core.evaluation.scores import Answer, Evaluation, Score
from kinetrace.core.evaluation.scoring import match_events
from kinetrace.core.events import BODY_MOVEMENTS, NOTHING, Label
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.recognition.gestures import play
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import Take


def evaluate_held_out(
    takes: Sequence[Take],
    recipe: Recipe,
    progress: Progress = quietly,
    base: Model | None = None,
    tuning: Tuning | None = None,
) -> Evaluation:
    """`recipe` and `base` are those of `train`."""
    same, new = (
        folds
        if isinstance(folds, str)
        else score_folds(takes, folds, recipe, stage, progress, base, tuning)
        for folds, stage in (
            (same_people_folds(takes, recipe.seed), "Testing on the same people"),
            (new_people_folds(takes, recipe.seed), "Testing on new people"),
        )
    )
    return Evaluation(same, new)


def score_folds(
    takes: Sequence[Take],
    folds: Sequence[Fold],
    recipe: Recipe,
    stage: str,
    progress: Progress = quietly,
    base: Model | None = None,
    tuning: Tuning | None = None,
) -> Score:
    answers: list[Answer] = []
    for done, fold in enumerate(folds):

        def still_working(*_: object, done: int = done) -> None:
            progress(stage, done, len(folds))

        model = train(fold.training, recipe, still_working, base)
        passing = BODY_MOVEMENTS - {take.label for take in fold.training}
        attempt = partial(_answer, model, tuning, passing)
        answers += map_on_all_cores(attempt, fold.testing, stage, still_working)
    gestures = sum(take.label != NOTHING for take in takes)
    tested = sum(answer.label != NOTHING for answer in answers)
    return Score(tuple(answers), len(folds), gestures - tested)


def _answer(model: Model, tuning: Tuning | None, passing: frozenset[str], take: Take) -> Answer:
    """`passing` are bundled labels such as `walk`, which may be true of any take."""
    seen = take.observations
    samples = take.action_samples() if take.label != NOTHING else []
    events = [event for event in play(model, seen, tuning) if event.label not in passing]
    matches = match_events(events, [Label(take.start, take.end, take.label)])
    return Answer(
        take.path,
        take.start,
        take.label,
        take.subject,
        given=model.classify(samples).label if samples else NOTHING,
        is_found=any(matches),
        false_events=tuple(e.label for e, match in zip(events, matches, strict=True) if not match),
        duration_s=round(seen[-1].time - seen[0].time, 3) if seen else 0.0,
    )
