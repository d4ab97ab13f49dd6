"""A plain body of flat boards, whose every movement is known exactly."""

import numpy as np

from kinetrace.core.representation.motion_sampler import Moment, MotionSampler
from kinetrace.core.representation.samples import Observation
from kinetrace.core.timing import SAMPLE_S

SPACING_MM = 15.0


def board(left, right, bottom, top, z):
    x, y = np.meshgrid(np.arange(left, right, SPACING_MM), np.arange(bottom, top, SPACING_MM))
    return np.column_stack([x.ravel(), y.ravel(), np.full(x.size, z)]).astype(np.float32)


def body(hand=None, at=(0, 0, 0)):
    """A trunk 2.5 m away, with a hand at (x, y) in front of it and to one side."""
    parts = [board(-200, 200, 0, 1650, 2500)]
    if hand is not None:
        parts.append(board(hand[0] - 80, hand[0] + 80, hand[1] - 80, hand[1] + 80, 2150))
    return np.concatenate(parts) + np.float32(at)


def sweep(start, end, count=16, at=(0, 0, 0)):
    return [body(hand, at) for hand in np.linspace(start, end, count)]


def raising(count=16, at=(0, 0, 0)):
    return sweep((500, 500), (500, 1700), count, at)


def trace(clouds, anchor_moves_at=(), **options):
    moments = [
        Moment(Observation(n * SAMPLE_S, cloud, SPACING_MM, True), n in anchor_moves_at)
        for n, cloud in enumerate(clouds)
    ]
    return MotionSampler().run(moments, **options)
