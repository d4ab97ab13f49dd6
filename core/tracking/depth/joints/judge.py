"""A small perceptron that scores each possible arm, and corrects its joints."""

import numpy as np

from kinetrace.core.jit import kernel

# Its outputs: a score against the side's other arms, the log odds that the hand is right, and
# corrections (out, up, back) of the shoulder, elbow, wrist and hand.
SCORE, HAND_ODDS, CORRECTIONS = 0, 1, 2
OUTPUT_COUNT = CORRECTIONS + 4 * 3
CORRECTION_UNIT_MM = 100.0

# Each layer is float32 (inputs + 1, outputs), with its biases in the last row.
type Layers = tuple[np.ndarray, ...]


@kernel
def judge(layers: Layers, features: np.ndarray, side: int, arms_mm: np.ndarray) -> np.ndarray:
    """The outputs for each arm, whose joints (n, 4, 3) are corrected in place."""
    values = features
    for number in range(len(layers)):
        values = _layer(layers[number], values, number > 0)
    for arm in range(len(arms_mm)):
        for joint in range(4):
            for axis in range(3):
                shift_mm = values[arm, CORRECTIONS + 3 * joint + axis] * CORRECTION_UNIT_MM
                arms_mm[arm, joint, axis] += -shift_mm if side and axis == 0 else shift_mm
    return values


@kernel
def _layer(weights: np.ndarray, inputs: np.ndarray, rectify: bool) -> np.ndarray:
    outputs = np.empty((len(inputs), weights.shape[1]), np.float32)
    for row in range(len(inputs)):
        for j in range(weights.shape[1]):
            outputs[row, j] = weights[-1, j]
        for i in range(inputs.shape[1]):
            value = inputs[row, i]
            if value > 0 or not rectify:
                for j in range(weights.shape[1]):
                    outputs[row, j] += value * weights[i, j]
    return outputs
