"""The ELM's experiments in Chang et al. (2015), sections 4.3 to 4.6."""

from dataclasses import replace
from itertools import product

import numpy as np

from kinetrace.app.experiments.result import (
    ACCURACY,
    PAPER,
    TEST_TIME,
    TRAINING_TIME,
    Panel,
    Plan,
    Result,
    trial_columns,
)
from kinetrace.core.classifiers.elm import ACTIVATIONS, Elm
from kinetrace.core.evaluation.experiments.trials import (
    TimedFit,
    run_trial,
    unregularised_accuracy,
    warm_up,
)
from kinetrace.core.evaluation.protocols import random_share
from kinetrace.core.models.recipe import Recipe

_TRAINING_SHARE = 1300 / 1500
_PAPER_DATA = "Chang et al. (2015) used 1,500 unpublished takes of 5 movements by 5 people."
_SPLIT = (
    "As in the paper, a random 13% of the takes is tested, so the same people are on both sides. "
    "Each seed draws another split and other weights; sd is over the seeds. Times are CPU time "
    "on one thread, without the features."
)
# Table 1: hidden nodes, accuracy in percent, and training time in seconds.
_TABLE_1 = (
    *((50, 85.5, 0.0312), (100, 80.0, 0.0624), (150, 83.0, 0.0936), (200, 94.0, 0.1248)),
    *((250, 78.5, 0.2028), (300, 90.0, 0.2184), (1000, 96.5, 3.354), (1500, 98.0, 6.396)),
    *((2000, 97.5, 8.3939), (2500, 96.0, 9.5785), (3000, 95.0, 10.3741), (3500, 96.0, 11.2789)),
)
_SHARES = (0.05, 0.1, 0.2, 500 / 1500, 0.5, 0.7, _TRAINING_SHARE)
_RIVALS = {
    "elm, 50 sigmoid": Recipe(hidden_nodes=50, activation="sigmoid"),
    "elm": Recipe(),
    "knn": Recipe(classifier="knn"),
    "svm": Recipe(classifier="svm"),
    "mlp": Recipe(classifier="mlp"),
}


def hidden_nodes(plan: Plan) -> Result:
    features, rows = _features(plan), []
    for name, (nodes, paper_pct, paper_s) in plan.each(list(product(features, _TABLE_1))):
        trials = _trials(plan, features[name], Recipe(hidden_nodes=nodes))
        plain = [
            unregularised_accuracy(plan.study, features[name], _split(plan, seed), trial.classifier)
            for seed, trial in zip(plan.seeds, trials, strict=True)
            if isinstance(trial.classifier, Elm)
        ]
        row = {"features": name, "hidden_nodes": nodes, **trial_columns(trials)}
        row["unregularised_pct"] = round(100 * np.mean(plain), 2)
        rows.append(
            row | ({PAPER: paper_pct, "paper_training_s": paper_s} if name == "mhi-hu" else {})
        )
    return Result(
        "Hidden nodes",
        f"{_PAPER_DATA} With mhi-hu, accuracy rose from about 85% at 50 nodes to 98% at 1,500. The "
        "HOG3D and ELM paper found a peak at 200 nodes on G3D and at 500 on UTKinect, and "
        "overfitting beyond.",
        f"Sine nodes. {_SPLIT} `unregularised_pct` has the same hidden layer with the plain "
        "pseudo-inverse of the HOG3D paper in place of ridge regression.",
        rows,
        [
            Panel("hidden_nodes", y, "features")
            for y in (ACCURACY, "unregularised_pct", TRAINING_TIME, TEST_TIME)
        ],
    )


def training_size(plan: Plan) -> Result:
    features, rows = _features(plan), []
    for name, share in plan.each(list(product(features, _SHARES))):
        trials = _trials(plan, features[name], Recipe(hidden_nodes=1000), share)
        count = int(_split(plan, 0, share).sum())
        rows.append({"features": name, "training_takes": count, **trial_columns(trials)})
        if name == "mhi-hu" and share == 500 / 1500:
            rows[-1][PAPER] = 96.5
    return Result(
        "Training-set size",
        f"{_PAPER_DATA} More training takes helped, but little: 500, a third of all, gave 96.5%.",
        f"1,000 sine nodes. The paper's figure stands beside our third. {_SPLIT}",
        rows,
        [Panel("training_takes", y, "features") for y in (ACCURACY, TRAINING_TIME)],
    )


def activations(plan: Plan) -> Result:
    recipes = {name: Recipe(hidden_nodes=1000, activation=name) for name in ACTIVATIONS}
    return _comparison(
        plan,
        "activation",
        recipes,
        "Activation functions",
        "The sine was much more accurate than the others, and the sigmoid much faster.",
        "1,000 nodes.",
    )


def classifiers(plan: Plan) -> Result:
    warm_up(["knn", "svm", "mlp"])
    return _comparison(
        plan,
        "classifier",
        _RIVALS,
        "ELM against kNN, SVM and back-propagation",
        "All four were about as accurate, and an ELM of 50 sigmoid nodes trained fastest.",
        "All work on principal axes that are found in the same way, and are tuned on a quarter of "
        "the training people: the ELM's penalty, 6 values of k, 9 pairs of the SVM's C and gamma, "
        "and 4 pairs of the network's size and decay. Training time includes that.",
    )


def _comparison(
    plan: Plan, column: str, recipes: dict[str, Recipe], title: str, paper: str, method: str
) -> Result:
    features = _features(plan)
    rows = [
        {
            "features": name,
            column: key,
            **trial_columns(_trials(plan, features[name], recipes[key])),
        }
        for name, key in plan.each(list(product(features, recipes)))
    ]
    return Result(
        title,
        f"{_PAPER_DATA} {paper} The figures are in plots that the copy at hand lacks.",
        f"{method} {_SPLIT}",
        rows,
        [Panel(column, y, "features") for y in (ACCURACY, TRAINING_TIME, TEST_TIME)],
    )


def _features(plan: Plan) -> dict[str, np.ndarray]:
    warm_up(["elm"])
    return {name: plan.study.recorded(name) for name in plan.features}


def _split(plan: Plan, seed: int, share: float = _TRAINING_SHARE) -> np.ndarray:
    return random_share(plan.study.takes, share, seed)


def _trials(
    plan: Plan, features: np.ndarray, recipe: Recipe, share: float = _TRAINING_SHARE
) -> list[TimedFit]:
    return [
        run_trial(
            plan.study,
            features,
            _split(plan, seed, share),
            ~_split(plan, seed),
            replace(recipe, seed=seed),
        )
        for seed in plan.seeds
    ]
