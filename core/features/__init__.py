"""Descriptors of one action. A feature is a function from its samples to a float32 vector."""

from collections.abc import Callable, Sequence

import numpy as np

from kinetrace.core.features import contour, default, dmti_mshog, hog3d, log_gabor, mhi_hu
from kinetrace.core.representation.samples import Sample

Feature = Callable[[Sequence[Sample]], np.ndarray]

FEATURES: dict[str, Feature] = {
    "default": default.describe,
    "mhi-hu": mhi_hu.describe,
    "hog3d": hog3d.describe,
    "dmti-mshog": dmti_mshog.describe,
    "log-gabor": log_gabor.describe,
    "contour": contour.describe,
}
