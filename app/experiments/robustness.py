"""The papers' experiments on disturbed input. Every disturbance here is simulated."""

from functools import partial
from itertools import product

import numpy as np

from kinetrace.app.experiments.result import ACCURACY, Panel, Plan, Result, Row, accuracy_columns
from kinetrace.core.classifiers.baselines.hmm import Hmm
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.experiments.disturbances import (
    SCENES,
    Setting,
    as_grey_video,
    describe_pictures,
    occluded,
    with_noise,
)
from kinetrace.core.evaluation.experiments.trials import run_trial
from kinetrace.core.evaluation.protocols import random_share
from kinetrace.core.features import FEATURES
from kinetrace.core.frame import Modality
from kinetrace.core.models.methods import in_pieces
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.reading.takes import Take

_SNRS_DB = (15, 20, 25, 30)


def noise(plan: Plan) -> Result:
    def describe(name: str, snr_db: int, take: Take) -> np.ndarray:
        return FEATURES[name](with_noise(take, snr_db).action_samples())

    rows = []
    for name, snr_db in plan.each(list(product(plan.features, _SNRS_DB))):
        features = plan.study.rows(
            f"Features {name} at {snr_db} dB", partial(describe, name, snr_db)
        )
        rows += [
            {"method": f"{name} + {classifier}", "snr_db": snr_db}
            | _accuracy(plan, features, classifier, 0.3)
            for classifier in ("elm", "svm")
        ]
    return Result(
        "White noise",
        "With HOG3D on its own recordings, the HOG3D and ELM paper found that both classifiers "
        "improve from 15 to 30 dB, and that the ELM is much better than the SVM throughout. The "
        "figures are in a plot that the copy at hand lacks.",
        "The noise is simulated: Gaussian, on every coordinate of the person's points, in training "
        "and test takes alike. The signal's power is the points' variance about their centre. A "
        "random 30% of each label trains; sd is over the seeds.",
        sorted(rows, key=lambda row: row["method"]),
        [Panel("snr_db", ACCURACY, "method")],
    )


def conditions(plan: Plan) -> Result:
    study = plan.study
    if study.takes[0].modality is Modality.COLOR:
        raise KinetraceError("This experiment compares depth with pictures. Give it depth clips.")

    def on_pictures(scene: Setting, take: Take) -> np.ndarray:
        samples = as_grey_video(occluded(take) if scene.is_occluded else take, scene)
        return in_pieces(describe_pictures, Hmm.pieces)(samples)

    def behind_a_board(name: str, take: Take) -> np.ndarray:
        return FEATURES[name](occluded(take).action_samples())

    rows = []
    for condition, scene in plan.each(list(SCENES.items())):
        pictures = study.rows(f"Pictures, {condition}", partial(on_pictures, scene))
        methods = {"pictures + hmm": _accuracy(plan, pictures, "hmm", 0.5)}
        for name in plan.features:
            if scene.is_occluded:
                features = study.rows(f"Features {name}, occluded", partial(behind_a_board, name))
            else:
                features = study.recorded(name)
            methods[f"depth, {name} + elm"] = _accuracy(plan, features, "elm", 0.5)
        rows += [{"condition": condition, "method": key} | row for key, row in methods.items()]
    return Result(
        "Weak light, occlusion and a confusing background",
        "On their own recordings of 4 movements, Chang et al. (2015) found the 3D-MHI on depth and "
        "an HMM on 2D images equal in good conditions. In each bad one the HMM fell sharply and "
        "the 3D-MHI did not. The figures are in plots that the copy at hand lacks.",
        "**The conditions are simulated, and so are the pictures**, which are drawn from the "
        "depth: patterned clothes before a plain wall. Weak light is a twentieth of normal, made "
        "up by gain. The confusing wall has the clothes' pattern. Occlusion is a board that hides "
        "a fifth of the body's height from both cameras. Light and pattern leave the depth "
        "untouched by assumption, so those rows are no evidence about a real depth camera. As in "
        "the paper, half of the takes train, in the condition that is tested; sd is over the "
        "seeds.",
        rows,
        [Panel("condition", ACCURACY, "method")],
    )


def _accuracy(plan: Plan, features: np.ndarray, classifier: str, share: float) -> Row:
    accuracies = []
    for seed in plan.seeds:
        training = random_share(plan.study.takes, share, seed)
        recipe = Recipe(classifier=classifier, seed=seed)
        accuracies.append(run_trial(plan.study, features, training, ~training, recipe).accuracy)
    return accuracy_columns(accuracies)
