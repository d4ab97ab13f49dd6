"""Features of a moment, from the poses of the last three seconds. They are part of landmarks/1."""

from enum import StrEnum

import numpy as np

from kinetrace.core.features.landmarks import arms, small
from kinetrace.core.features.landmarks.spans import HISTORY
from kinetrace.core.jit import kernel
from kinetrace.core.representation.landmarks.layout import MIRROR_ORDER, MIRROR_SIGNS


class BodyPart(StrEnum):
    """Where a gesture is made. Each has its own features, so that an arm cannot drown a nod."""

    ARMS = "arms"
    FINGERS = "fingers"
    HEAD = "head"


SIZES = {
    BodyPart.ARMS: arms.SIZE,
    BodyPart.FINGERS: small.FINGERS_SIZE,
    BodyPart.HEAD: small.HEAD_SIZE,
}
_NUMBERS = {part: number for number, part in enumerate(BodyPart)}


def describe_moments(
    part: BodyPart, poses: np.ndarray, moments: np.ndarray, is_left: bool = False
) -> np.ndarray:
    """A row for each index in `moments`, from evenly sampled poses up to that one.

    The left side is described in a mirror.
    """
    rows = np.zeros((len(moments), SIZES[part]), np.float32)
    poses, moments = np.ascontiguousarray(poses), np.asarray(moments, np.int64)
    _describe(_NUMBERS[part], poses, moments, bool(is_left), rows)
    return rows


@kernel
def _describe(
    part: int, poses: np.ndarray, moments: np.ndarray, is_left: bool, rows: np.ndarray
) -> None:
    past = np.empty((poses.shape[1], HISTORY), np.float32)
    for n in range(len(moments)):
        for column in range(len(past)):
            source, sign = (MIRROR_ORDER[column], MIRROR_SIGNS[column]) if is_left else (column, 1)
            for ago in range(HISTORY):
                past[column, ago] = sign * poses[max(moments[n] - ago, 0), source]
        if part == 0:
            arms.describe(past, rows[n])
        elif part == 1:
            small.describe_fingers(past, rows[n])
        else:
            small.describe_head(past, rows[n])
