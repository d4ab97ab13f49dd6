"""The method of Chang et al. (2015): the 3 x 7 log Hu moments of the action's motion history."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.representation.motion.history import fade
from kinetrace.core.representation.motion.moments import log_hu_moments
from kinetrace.core.representation.samples import Sample
from kinetrace.core.timing import SAMPLE_S

# Each moment's degree in the normalised central moments, so that all seven vary alike.
DEGREES = np.array([1, 2, 2, 2, 4, 3, 4])


def describe(samples: Sequence[Sample]) -> np.ndarray:
    """The history fades over exactly the action's length, as one image of the whole action."""
    images = fade(samples[-1].ages_s, samples[-1].time - samples[0].time + SAMPLE_S)
    return (log_hu_moments(images) / DEGREES).astype(np.float32).ravel()
