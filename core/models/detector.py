"""Scoring every moment from the landmarks, so that a gesture need not end to be known."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.linear import product
from kinetrace.core.events import GestureKind
from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.jit import kernel
from kinetrace.core.models.scores import USUAL_LEAST_SCORE, USUAL_SCORE

type Layer = tuple[np.ndarray, np.ndarray]  # Weights (outputs, inputs), and biases


@dataclass(frozen=True, slots=True)
class Gesture:
    """One output of a detector.

    began_s, ended_s: how long before it shows the gesture usually began and ended.
    threshold, usual: the outputs that score 0.5, and that a usual take reaches.
    is_like_everyday: everyday movement comes close to it, so that it is missed or fires by itself.
    silences_spotter: it is `nothing`, and speaks against its own vocabulary's spotter.
    """

    label: str
    kind: GestureKind
    began_s: float
    ended_s: float
    threshold: float
    usual: float
    is_like_everyday: bool = False
    silences_spotter: bool = False

    def __post_init__(self) -> None:
        if not (0 < self.threshold < self.usual and 0 <= self.ended_s <= self.began_s < np.inf):
            raise ValueError("the gesture's numbers are out of order")


@dataclass(frozen=True, slots=True)
class Detector:
    """An ELM on the features of one part of the body, for the right side or else the left.

    encoder: rectified layers in front of the ELM. The bundled detectors learned theirs from many
        people; a user's few takes get none.
    needs_lifted_hand: it is not asked while its hand hangs. Nor do its one-off gestures count
        while the trunk sinks or rises.
    """

    part: BodyPart
    is_left: bool
    gestures: tuple[Gesture, ...]
    elm: Elm
    encoder: tuple[Layer, ...] = ()
    needs_lifted_hand: bool = False
    _marks: np.ndarray = field(init=False, repr=False)

    def __post_init__(self) -> None:
        marks = [(gesture.threshold, gesture.usual) for gesture in self.gestures]
        if len(marks) != len(self.elm.output_weights):
            raise ValueError("the weights do not fit the gestures")
        object.__setattr__(self, "_marks", np.array(marks, float).reshape(-1, 2))

    def scores(self, poses: np.ndarray, moments: np.ndarray) -> np.ndarray:
        """(moments, gestures) from 0 to 1, calibrated so that one sensitivity suits them all."""
        rows = describe_moments(self.part, poses, moments, self.is_left)
        outputs = self.elm.scores(encode(rows, self.encoder))
        return _calibrated(outputs, self._marks)

    def header(self) -> dict[str, Any]:
        gestures = [asdict(gesture) for gesture in self.gestures]
        return {
            "part": self.part,
            "is_left": self.is_left,
            "gestures": gestures,
            "layers": len(self.encoder),
            "needs_lifted_hand": self.needs_lifted_hand,
        }

    def arrays(self) -> dict[str, np.ndarray]:
        # Ridge weights cancel each other, and need more digits than a classifier's.
        arrays = self.elm.arrays() | {"output_weights": self.elm.output_weights}
        for index, (weights, biases) in enumerate(self.encoder):
            arrays |= {f"layer{index}.weights": weights, f"layer{index}.biases": biases}
        return arrays

    @classmethod
    def from_stored(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        def floats(name: str) -> np.ndarray:
            return np.asfortranarray(arrays[name], np.float32)

        gestures = tuple(
            Gesture(**entry | {"label": str(entry["label"]), "kind": GestureKind(entry["kind"])})
            for entry in header["gestures"]
        )
        encoder = tuple(
            (floats(f"layer{index}.weights"), floats(f"layer{index}.biases"))
            for index in range(header["layers"])
        )
        part, is_left = BodyPart(header["part"]), bool(header["is_left"])
        return cls(
            part,
            is_left,
            gestures,
            Elm.from_arrays(arrays),
            encoder,
            bool(header["needs_lifted_hand"]),
        )


def encode(rows: np.ndarray, layers: Sequence[Layer]) -> np.ndarray:
    for weights, biases in layers:
        rows = product(rows, weights, biases)
        np.maximum(rows, 0, out=rows)
    return rows


@kernel
def _calibrated(outputs: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Straight through the threshold and the usual output, and curving down to 0 below them."""
    scores = np.empty(outputs.shape)
    for row in range(len(outputs)):
        for n in range(len(marks)):
            output, threshold, usual = outputs[row, n], marks[n, 0], marks[n, 1]
            if output < threshold:
                scores[row, n] = USUAL_LEAST_SCORE * (max(output, 0) / threshold) ** 1.5
            else:
                gain = (USUAL_SCORE - USUAL_LEAST_SCORE) / (usual - threshold)
                score = USUAL_LEAST_SCORE + gain * (output - threshold)
                scores[row, n] = 1 if score > 1 else score
    return scores
