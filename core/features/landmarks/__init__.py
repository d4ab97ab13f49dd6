"""Features of a moment, from the poses of the last three seconds. They are part of landmarks/1."""

from enum import StrEnum

import numpy as np

from kinetrace.core.features.landmarks import arms, small
from kinetrace.core.features.landmarks.spans import HISTORY
from kinetrace.core.jit import kernel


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


def describe_moments(part: BodyPart, poses: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """A row for each index in `moments`, from evenly sampled poses up to that one."""
    rows = np.zeros((len(moments), SIZES[part]), np.float32)
    _describe(_NUMBERS[part], np.ascontiguousarray(poses), np.asarray(moments, np.int64), rows)
    return rows


@kernel
def _describe(part: int, poses: np.ndarray, moments: np.ndarray, rows: np.ndarray) -> None:
    past = np.empty((poses.shape[1], HISTORY), np.float32)
    for n in range(len(moments)):
        for ago in range(HISTORY):
            pose = poses[max(moments[n] - ago, 0)]
            for column in range(len(pose)):
                past[column, ago] = pose[column]
        if part == 0:
            arms.describe(past, rows[n])
        elif part == 1:
            small.describe_fingers(past, rows[n])
        else:
            small.describe_head(past, rows[n])
