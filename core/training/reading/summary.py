"""The little that training must know of each take's motion before it augments any."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kinetrace.core.classifiers.linear import unit_rows
from kinetrace.core.features import default
from kinetrace.core.representation.motion.gradients import CELLS
from kinetrace.core.representation.samples import Sample

_LEAST_MOTION = 200.0  # Below this, where the picture changes is a matter of noise
_FIRST_ROW_OF_LEGS = 3


class Summary(NamedTuple):
    """unit_features: their product with another take's says how alike the two are, up to 1.
    legs_share: of the motion.
    """

    unit_features: np.ndarray
    legs_share: float

    @classmethod
    def of(cls, action: Sequence[Sample]) -> Self:
        """Of at least one sample."""
        front = np.sum([sample.histogram for sample in action], axis=0).reshape(3, CELLS, -1)[0]
        legs_share = front[_FIRST_ROW_OF_LEGS:].sum() / max(front.sum(), _LEAST_MOTION / 3)
        return cls(unit_rows(default.describe(action)), float(legs_share))
