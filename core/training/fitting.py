"""From takes to a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinetrace.core.classifiers.prototypes import Prototypes
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, GestureKind
from kinetrace.core.features.landmarks import BodyPart, action
from kinetrace.core.frame import Modality
from kinetrace.core.limits import MAX_MODEL_LABELS
from kinetrace.core.models.model import Model, Vocabulary
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.representation import LANDMARKS, MOTION_HISTORY
from kinetrace.core.training.classification import (
    describe_takes,
    fit_classifier,
    has_landmarks,
    independent_groups,
    representations_of,
)
from kinetrace.core.training.gestures import fit_detectors
from kinetrace.core.training.plans import GesturePlan, plan_gestures
from kinetrace.core.training.reading.takes import Take
from kinetrace.core.training.spotting import fit_spotting


def usable_takes(takes: Sequence[Take]) -> list[Take]:
    """The gestures that can be learned from. Raises if that leaves a label, or the model, empty."""
    gestures = [take for take in takes if take.label != NOTHING]
    if not gestures:
        raise KinetraceError("There is no labelled gesture to learn from. Record or label one.")
    usable = [take for take in gestures if take.action_s]
    labels = {take.label for take in usable}
    for take in gestures:
        if take.label not in labels:
            cause = "nothing moves" if take.observations else "nobody is in view"
            raise KinetraceError(
                f'{take.path}: {cause} in any take of "{take.label}". '
                "Record that gesture again, or remove its label."
            )
    if len(labels) > MAX_MODEL_LABELS:
        raise KinetraceError(
            f"There are {len(labels)} different labels, and a model holds {MAX_MODEL_LABELS}. "
            "Check the label column, or train on fewer."
        )
    return usable


def train(
    takes: Sequence[Take], recipe: Recipe, progress: Progress = quietly, base: Model | None = None
) -> Model:
    """Learn the takes' gestures. With `base`, the model knows that one's gestures too.

    Takes of `nothing` alone teach `base` to be silent on them.
    """
    if base and takes:
        base.check_suits(takes[0].modality)
        if all(take.label == NOTHING for take in takes):
            vetoes = fit_detectors(takes, {}, recipe, base, progress)
            own = Vocabulary((), recipe, None, None, None, (LANDMARKS,), vetoes)
            return replace(base, vocabularies=(own, *base.vocabularies)) if vetoes else base
    gestures = usable_takes(takes)
    modality, representations = gestures[0].modality, representations_of(gestures, recipe)
    plans = plan_gestures(gestures) if has_landmarks(gestures, recipe) else {}
    detected = {label for label, plan in plans.items() if _needs_detector(plan, modality)}
    if MOTION_HISTORY in representations and detected != {take.label for take in gestures}:
        own = fit_spotting(takes, gestures, recipe, progress)
    else:
        own = _classifying(gestures, recipe, progress)
    nothing = [take for take in takes if take.label == NOTHING]
    plans = {label: plan for label, plan in plans.items() if label in detected}
    own = replace(
        own,
        detectors=fit_detectors([*gestures, *nothing], plans, recipe, base, progress),
        # In depth the spotter is as quiet as the detectors, and finds what they miss.
        unspotted=frozenset(() if modality is Modality.DEPTH else detected),
    )
    return Model(modality, (own, *(base.vocabularies if base else ())))


def _needs_detector(plan: GesturePlan, modality: Modality) -> bool:
    """In depth, the motion history is better at an arm's movement that ends by itself."""
    # One take, as from a correction, is too little for the spotter.
    is_alone = len(plan.excursions) == 1 and plan.kind is not GestureKind.ONE_OFF
    return (
        modality is not Modality.DEPTH or plan.part is not BodyPart.ARMS or plan.goes_on or is_alone
    )


def _classifying(gestures: Sequence[Take], recipe: Recipe, progress: Progress) -> Vocabulary:
    """Without a spotter, for gestures that the detectors find."""
    described = describe_takes(gestures, recipe, progress)
    representations = representations_of(gestures, recipe)
    labels, classes = np.unique(described.labels.ravel(), return_inverse=True)
    rows, copies = described.features.reshape(len(classes), -1), described.labels.shape[1]
    groups = np.repeat(independent_groups(gestures), copies)
    classifier = fit_classifier(rows, classes, len(labels), groups, recipe)
    prototypes = Prototypes.fit(
        rows[:, : -action.SIZE] if len(representations) > 1 else rows,
        classes,
        np.arange(len(classes)) % 2 * recipe.both_hands,
        for_strangers=len({take.subject for take in gestures}) > 1,
    )
    return Vocabulary(tuple(labels.tolist()), recipe, None, classifier, prototypes, representations)
