"""Hu's seven invariant moments of the motion history's projections."""

import math

import numpy as np

from kinetrace.core.jit import kernel

_SMALLEST = 1e-20


@kernel
def log_hu_moments(projections: np.ndarray) -> np.ndarray:
    """The (3, 7) values |log10 |h|| of uint8 (3, height, width) projections; 0 for an empty one.

    This is the "absolute value of the logarithm" of Chang et al. (2015). Brightness counts from 0
    to 1. The signs are dropped, so a mirror image has the same moments.
    """
    logs = np.zeros((len(projections), 7))
    for view in range(len(projections)):
        moments = _hu_moments(projections[view])
        if moments[0] > 0:
            for n in range(7):
                logs[view, n] = abs(math.log10(max(abs(moments[n]), _SMALLEST)))
    return logs


@kernel
def _hu_moments(image: np.ndarray) -> tuple[float, float, float, float, float, float, float]:
    height, width = image.shape
    mass, centre_x, centre_y = 0, 0, 0
    for row in range(height):
        for column in range(width):
            mass += image[row, column]
            centre_x += image[row, column] * column
            centre_y += image[row, column] * row
    if mass == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0

    n20 = n11 = n02 = n30 = n21 = n12 = n03 = 0.0
    for row in range(height):
        s0 = s1 = s2 = s3 = 0.0
        for column in range(width):
            x, value = column - centre_x / mass, image[row, column] / 255
            s0, s1, s2, s3 = s0 + value, s1 + value * x, s2 + value * x * x, s3 + value * x * x * x
        y = row - centre_y / mass
        n20, n11, n02 = n20 + s2, n11 + s1 * y, n02 + s0 * y * y
        n30, n21, n12, n03 = n30 + s3, n21 + s2 * y, n12 + s1 * y * y, n03 + s0 * y * y * y
    second, third = (mass / 255) ** -2.0, (mass / 255) ** -2.5
    n20, n11, n02 = n20 * second, n11 * second, n02 * second
    p, q = (n30 + n12) * third, (n21 + n03) * third
    r, s = (n30 - 3 * n12) * third, (3 * n21 - n03) * third
    return (
        n20 + n02,
        (n20 - n02) ** 2 + 4 * n11**2,
        r * r + s * s,
        p * p + q * q,
        r * p * (p * p - 3 * q * q) + s * q * (3 * p * p - q * q),
        (n20 - n02) * (p * p - q * q) + 4 * n11 * p * q,
        s * p * (p * p - 3 * q * q) - r * q * (3 * p * p - q * q),
    )
