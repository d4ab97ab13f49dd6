"""A bundled model has two parts, which are trained apart: motion history, and control gestures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kinetrace.core import Modality, Model, Recipe, load_model
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.training.fitting import usable_takes
from kinetrace.core.training.reading.takes import Take
from kinetrace.core.training.spotting import fit_spotting


def with_motion_history(
    modality: Modality,
    takes: Sequence[Take],
    progress: Progress = quietly,
    base: Path | None = None,
) -> Model:
    """`base` or the bundled model, with its spotter, classifier and prototypes trained anew."""
    (old,) = load_model(base, modality).vocabularies
    new = fit_spotting(takes, usable_takes(takes), Recipe(both_hands=True), progress)
    kept = replace(new, detectors=old.detectors, unspotted=old.unspotted, off=old.off)
    return Model(modality, (kept,))
