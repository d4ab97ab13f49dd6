"""Classifiers: from feature vectors to a score for each label."""

from collections.abc import Mapping
from typing import Protocol, Self

import numpy as np

from kinetrace.core.classifiers.baselines.hmm import Hmm
from kinetrace.core.classifiers.baselines.knn import Knn
from kinetrace.core.classifiers.baselines.mlp import Mlp
from kinetrace.core.classifiers.baselines.svm import Svm
from kinetrace.core.classifiers.crc import Crc
from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.settings import FitSettings


class Classifier(Protocol):
    """A class may also have either of two attributes.

    needs: the modules of the `experiments` extra that its `fit` imports.
    pieces: it takes the features of this many successive pieces of an action, joined in one row.
    """

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        """Learn one-hot (n, labels) `targets`. Rows with the same group are not independent."""

    def scores(self, features: np.ndarray) -> np.ndarray:
        """(n, labels): about 1 for a sure match and about 0 for none."""

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything that `scores` needs, as plain arrays for the model file."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self: ...


CLASSIFIERS: dict[str, type[Classifier]] = {
    "elm": Elm,
    "crc": Crc,
    "svm": Svm,
    "knn": Knn,
    "mlp": Mlp,
    "hmm": Hmm,
}
