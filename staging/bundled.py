"""A bundled model has two parts, which are trained apart: motion history, and control gestures."""

from collections.abc import Sequence
from dataclasses import replace

from kinetrace.core import Modality, Model, Recipe, load_model
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.training.fitting import usable_takes
from kinetrace.core.training.reading.takes import Take
from kinetrace.core.training.spotting import fit_spotting


def with_motion_history(
    modality: Modality, takes: Sequence[Take], progress: Progress = quietly
) -> Model:
    """The bundled model, with its spotter, classifier and prototypes trained anew on `takes`."""
    (old,) = load_model(modality=modality).vocabularies
    new = fit_spotting(takes, usable_takes(takes), Recipe(both_hands=True), progress)
    kept = replace(new, detectors=old.detectors, unspotted=old.unspotted, off=old.off)
    return Model(modality, (kept,))
