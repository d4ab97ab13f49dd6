"""What any human body is like, seen by a depth camera."""

import numpy as np

MAX_DISTANCE_MM = 9000


def is_flat(points: np.ndarray) -> bool:
    """Whether points (n, 3) lie as close to one plane as a door's do, and no body's."""
    centre = points.mean(axis=0)
    offsets = (points - centre).astype(float)
    variance = np.linalg.eigvalsh(offsets.T @ offsets / len(points))[0]
    return bool(variance < (9 + 1.2e-6 * centre[2] ** 2) ** 2)
