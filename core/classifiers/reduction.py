"""Principal axes in front of a classifier, and what classifiers share for their stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from kinetrace.core.classifiers.linear import chunks, principal_axes, product


@dataclass(frozen=True, slots=True)
class Reduced:
    """The base of a classifier that works on `axes . (x - mean)`, and whose fields are all arrays.

    The axes are found as the ELM's are, so that comparisons are of the classifiers alone.
    """

    mean: np.ndarray
    axes: np.ndarray

    @property
    def origin(self) -> np.ndarray:
        """What zeros reduce to. Adding it afterwards leaves the zeros, which `product` skips."""
        return -np.einsum("af,f->a", self.axes, self.mean)

    def reduce(self, features: np.ndarray) -> np.ndarray:
        batches = chunks(np.arange(len(features)))
        reduced = [product(features[rows] - self.mean, self.axes) for rows in batches]
        return np.concatenate(reduced, dtype=np.float64)

    def arrays(self) -> dict[str, np.ndarray]:
        stored = {field.name: getattr(self, field.name) for field in fields(self)}
        return stored | {"axes": self.axes.astype(np.float16)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        """Raises ValueError or KeyError for arrays that no training could have made."""
        found = {field.name: np.asarray(arrays[field.name]) for field in fields(cls)}
        if not all(
            a.dtype.kind in "fiu" and a.size and np.isfinite(a).all() for a in found.values()
        ):
            raise ValueError("an array is empty, or not of finite numbers")
        loaded = cls(**found | {"axes": np.asfortranarray(found["axes"], np.float32)})
        if loaded.axes.shape[1:] != loaded.mean.shape or not loaded.is_sound():
            raise ValueError("the arrays do not fit together")
        return loaded

    def is_sound(self) -> bool:
        return self.mean.ndim == 1


def fit_reduction(features: np.ndarray, count: int, seed: int) -> Reduced:
    mean, axes = principal_axes(features, count, np.random.default_rng(seed))
    return Reduced(mean, as_stored(axes))


def as_stored(axes: np.ndarray) -> np.ndarray:
    """Rounded as the model file rounds them, so that saving changes no answer."""
    largest = np.finfo(np.float16).max
    return np.asfortranarray(axes.clip(-largest, largest).astype(np.float16), np.float32)


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = rows @ (-2 * others.T.astype(np.float64))
    squares += np.square(rows).sum(axis=1)[:, None]
    squares += np.square(others, dtype=np.float64).sum(axis=1)
    return np.maximum(squares, 0, out=squares)


def are_classes(classes: np.ndarray, rows: np.ndarray) -> bool:
    """Whether there is a class number for each row, and a row for each class up to the highest."""
    return (
        classes.dtype.kind in "iu"
        and classes.shape == rows.shape[:1]
        and np.array_equal(seen := np.unique(classes), np.arange(len(seen)))
    )
