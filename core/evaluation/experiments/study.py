"""A data set's takes, with features that are computed once and kept on disk."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import compress
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING
from kinetrace.core.features import FEATURES
from kinetrace.core.files import replacing
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.representation.sampler import trial_samples
from kinetrace.core.training.classification import Described, describe_takes, fingerprint
from kinetrace.core.training.reading.takes import Take


class Study:
    """The labelled takes in which somebody is in view."""

    def __init__(self, takes: Sequence[Take], cache: Path, progress: Progress = quietly) -> None:
        self.takes = [take for take in takes if take.label != NOTHING and take.observations]
        self.labels = np.array([take.label for take in self.takes], str)
        if len(set(self.labels)) < 2:
            raise KinetraceError(
                "An experiment needs somebody in view in the takes of at least two labels. "
                "Give it a whole data set."
            )
        self.progress = progress
        self._cache = cache
        self._stamp = [version("kinetrace"), *map(fingerprint, self.takes)]

    def rows(self, name: str, compute: Callable[[Take], np.ndarray]) -> np.ndarray:
        """`compute` of each take. `name` must tell it from every other computation."""
        return self._cached(
            name,
            compute(self.takes[0]),
            lambda: np.array(list(map_on_all_cores(compute, self.takes, name, self.progress))),
        )

    def recorded(self, features: str) -> np.ndarray:
        """(takes, size): each take as it was recorded, as in the papers."""
        describe = FEATURES[features]
        return self.rows(f"Features {features}", lambda take: describe(take.action_samples()))

    def varied(self, features: str) -> np.ndarray:
        """(takes, copies, size): with the turned and stretched copies that `evaluate` trains on."""
        return self._cached(
            f"Copies {features}",
            FEATURES[features](trial_samples()),
            lambda: describe_takes(self.takes, Recipe(features), self.progress).features,
        )

    def described(self, features: np.ndarray, among: np.ndarray | None = None) -> Described:
        """The result of any method above, for the takes that are true in `among`."""
        among = np.ones(len(self.takes), bool) if among is None else among
        features = features[among].reshape(among.sum(), -1, features.shape[-1])
        labels = np.repeat(self.labels[among, None], features.shape[1], axis=1)
        return Described(list(compress(self.takes, among)), features, labels)

    def _cached(
        self, name: str, probe: np.ndarray, compute: Callable[[], np.ndarray]
    ) -> np.ndarray:
        """`probe` is a sample result, so that an edited feature never meets its old values."""
        key = hashlib.sha256(ascii((name, self._stamp)).encode() + probe.tobytes()).hexdigest()
        entry = self._cache / f"{key[:32]}.npy"
        # A cache that is missing, damaged or read-only costs time and nothing else.
        with contextlib.suppress(OSError, EOFError, ValueError):
            return np.load(entry)
        computed = compute()
        with contextlib.suppress(OSError):
            self._cache.mkdir(parents=True, exist_ok=True)
            with replacing(entry) as draft:
                np.save(draft, computed)
        return computed
