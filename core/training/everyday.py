"""What everyday movement does to a fixed hidden layer: every user's negatives, ready made.

Ridge regression needs nothing of its negatives but their sum of products, since their targets are
zero. That one matrix holds hours of movement, and no sample of it.
"""

from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.features.landmarks import BodyPart
from kinetrace.core.frame import Modality


@dataclass(frozen=True, slots=True)
class Everyday:
    """elm: the hidden layer, without outputs.
    products: (nodes, nodes), the mean over everyday moments of its values' outer product.
    """

    elm: Elm
    products: np.ndarray

    def arrays(self) -> dict[str, np.ndarray]:
        """The products are kept as their Cholesky factor, which rounding cannot make indefinite."""
        factor = np.linalg.cholesky(self.products.astype(float) + 1e-7 * np.eye(len(self.products)))
        return self.elm.arrays() | {
            "factor": factor[np.tril_indices_from(factor)].astype(np.float16)
        }


def key_of(part: BodyPart, modality: Modality) -> str:
    """Only the arms look different in depth."""
    return f"{modality}.{part}." if part is BodyPart.ARMS else f"{part}."


@cache
def load_everyday(part: BodyPart, modality: Modality) -> Everyday:
    prefix = key_of(part, modality)
    bundled = resources.files("kinetrace.assets") / "everyday.npz"
    with bundled.open("rb") as file, np.load(file) as stored:
        arrays = {key.removeprefix(prefix): stored[key] for key in stored if key.startswith(prefix)}
    elm = Elm.from_arrays(arrays)
    factor = np.zeros((len(elm.biases),) * 2, np.float32)
    factor[np.tril_indices_from(factor)] = arrays["factor"]
    return Everyday(elm, factor @ factor.T)
